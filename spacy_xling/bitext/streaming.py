"""Streams parallel text into a folder: the work behind `xling align`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, tee
from pathlib import Path

from spacy.tokens import Doc
from spacy.util import minibatch

from ..errors import XlingError
from ..formats.aligned_folder import (
    BRACKET_FILES,
    FILES,
    empty_tree,
    open_folder,
    require_replaceable,
    whole_sentence,
    whole_tree,
)
from ..formats.brackets import format_tree
from ..formats.conllu import Sentence
from ..formats.conllu_docs import add_comments, annotate
from ..formats.conllu_input import Kept, given_cells, read_input
from ..formats.guesses import mark_guesses
from ..formats.links import format_links
from ..formats.overwriting import protect
from ..formats.pairs import Entry, read_pairs, to_doc
from ..formats.text import describe, is_pipe
from ..pipeline.inspection import forget_tags
from ..pipeline.loading import factories, load_pipeline
from ..progress import progress
from .aligner import Aligner
from .halves import BATCH_PAIRS
from .model.decoding import Fallback
from .model.weights import Weights


def align_files(
    models: tuple[str, str],
    inputs: tuple[Path, Path | None],
    folder: Path,
    *,
    weights: Path | None,
    tokenized: bool,
    encoding: str,
    confidence: bool,
    overwrite: bool = False,
    subtypes: bool = False,
) -> Counter[Fallback | None]:
    """Returns how many pairs fell back for each reason. None counts the others."""
    protect([*inputs, weights], *(folder / name for name in FILES))
    require_replaceable(folder)
    Weights.load(weights)
    conllu = partial(read_input, overwrite=overwrite, confidence=confidence)
    read = partial(read_pairs, *inputs, encoding, read=conllu)
    total = _check(read, inputs)
    source, target = (load_pipeline(model, subtypes) for model in models)
    aligner = Aligner(source, target, weights)
    protect([*inputs, weights], *(folder / name for name in _files(aligner)))
    kept = Kept(), Kept()
    entries = _with_given_tags(aligner, read(), overwrite, kept)
    if (first := next(entries, None)) is None:
        raise XlingError(f"{inputs[0]} has no text.")
    entries = chain([first], entries)
    counts = align_entries(aligner, entries, folder, total, tokenized, confidence)
    for own, path in zip(kept, filter(None, inputs)):
        own.tell(describe(path), overwrite)
    return counts


def align_entries(
    aligner: Aligner,
    pairs: Iterator[Entry],
    folder: Path,
    total: int | None = None,
    tokenized: bool = False,
    confidence: bool = False,
) -> Counter[Fallback | None]:
    """The aligner learns from the first pairs, and then aligns them all."""
    (source, target), names = aligner.pipelines, _files(aligner)
    require_replaceable(folder, names)
    counts: Counter[Fallback | None] = Counter()
    ahead, everything = tee(pairs)
    with source.memory_zone(), target.memory_zone():
        aligner.learn(docs_of(aligner, ahead, tokenized))
    del ahead  # or all that follows would be held for it
    with (
        open_folder(folder, names) as files,
        progress("Aligning", total, "pairs") as bar,
    ):
        for entries in minibatch(everything, BATCH_PAIRS):
            for fallback, texts in _align(
                aligner, entries, tokenized, confidence, counts.total()
            ):
                counts[fallback] += 1
                for file, text in zip(files, texts, strict=True):
                    file.write(text.encode())
            bar.update(len(entries))
    return counts


def _files(aligner: Aligner) -> list[str]:
    sides = zip(BRACKET_FILES, aligner.pipelines)
    return [*FILES, *(name for name, nlp in sides if "span_parser" in factories(nlp))]


def _check(
    read: Callable[[], Iterator[Entry]], paths: tuple[Path, Path | None]
) -> int | None:
    """Count the pairs, so that a mistake shows at once. A pipe cannot be read twice."""
    if any(path and is_pipe(path) for path in paths):
        return None
    if not (total := sum(1 for _ in read())):
        raise XlingError(f"{paths[0]} has no text.")
    return total


def _with_given_tags(
    aligner: Aligner, entries: Iterator[Entry], overwrite: bool, kept: Iterable[Kept]
) -> Iterator[Entry]:
    for entry in entries:
        for nlp, side, own in zip(aligner.pipelines, entry[:2], kept):
            if isinstance(side, Sentence):
                if overwrite:
                    forget_tags(nlp, side)
                own.add(side)
        yield entry


def docs_of(
    aligner: Aligner, entries: Iterable[Entry], tokenized: bool
) -> Iterator[tuple[Doc, Doc]]:
    source, target = aligner.pipelines
    for e in entries:
        yield to_doc(source, e.source, tokenized), to_doc(target, e.target, tokenized)


def _align(
    aligner: Aligner, entries: list[Entry], tokenized: bool, confidence: bool, done: int
) -> list[tuple[Fallback | None, list[str]]]:
    """Each pair's fallback, and its text for each of the `_files`."""
    source, target = aligner.pipelines
    results, names = [], _files(aligner)
    with source.memory_zone(), target.memory_zone():
        pairs = docs_of(aligner, entries, tokenized)
        for number, (entry, pair) in enumerate(
            zip(entries, aligner.pipe(pairs)), done + 1
        ):
            texts = (
                _conllu(entry.source, pair.source, number, confidence),
                _conllu(entry.target, pair.target, number, confidence),
                f"{format_links(pair.links)}\n",
            )
            sides = zip(BRACKET_FILES, (pair.source, pair.target))
            trees = (_brackets(doc) for name, doc in sides if name in names)
            results.append((pair.fallback, [*texts, *trees]))
    return results


def _brackets(doc: Doc) -> str:
    return f"{format_tree(whole_tree(doc) or empty_tree())}\n"


def _conllu(given: str | Sentence, doc: Doc, number: int, confidence: bool) -> str:
    if isinstance(given, Sentence):
        cells, sentence = given_cells(given), annotate(given, doc[:], confidence)
    else:
        cells, sentence = None, whole_sentence(doc, confidence)
    add_comments(sentence, number)
    mark_guesses(sentence, cells)
    return str(sentence)
