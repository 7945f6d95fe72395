"""Streams parallel text into a folder: the work behind `xling align`."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from spacy.tokens import Doc
from spacy.util import minibatch

from ..errors import XlingError
from ..files import atomic
from ..formats.aligned_folder import FILES, whole_sentence
from ..formats.conllu import Sentence
from ..formats.conllu_docs import add_comments, annotate
from ..formats.links import format_links
from ..formats.pairs import Entry, read_pairs, to_doc
from ..formats.text import STDIN
from ..pipeline.loading import load_pipeline
from ..progress import progress
from .aligner import BATCH_PAIRS, Aligner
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
) -> Counter[Fallback | None]:
    """Returns how many pairs fell back for each reason. None counts the others."""
    if folder.exists() and not folder.is_dir():
        raise XlingError(f"{folder} is a file, not a folder.")
    Weights.load(weights)
    total = _check(lambda: read_pairs(*inputs, encoding), inputs)
    aligner = Aligner(load_pipeline(models[0]), load_pipeline(models[1]), weights)
    counts: Counter[Fallback | None] = Counter()
    with ExitStack() as stack:
        scratch = [stack.enter_context(atomic(folder / name)) for name in FILES]
        files = [
            stack.enter_context(p.open("w", encoding="utf-8", newline=""))
            for p in scratch
        ]
        bar = stack.enter_context(progress("Aligning", total, "pairs"))
        for entries in minibatch(read_pairs(*inputs, encoding), BATCH_PAIRS):
            for fallback, texts in _align(
                aligner, entries, tokenized, confidence, counts.total()
            ):
                counts[fallback] += 1
                for file, text in zip(files, texts):
                    file.write(text)
            bar.update(len(entries))
        if not counts:
            raise XlingError(f"{inputs[0]} has no text.")
    return counts


def _check(
    read: Callable[[], Iterator[Entry]], paths: tuple[Path, Path | None]
) -> int | None:
    """Count the pairs, so that a mistake shows at once. A pipe cannot be read twice."""
    if any(path and (path == STDIN or path.is_fifo()) for path in paths):
        return None
    if not (total := sum(1 for _ in read())):
        raise XlingError(f"{paths[0]} has no text.")
    return total


def _align(
    aligner: Aligner, entries: list[Entry], tokenized: bool, confidence: bool, done: int
) -> list[tuple[Fallback | None, tuple[str, str, str]]]:
    source, target = aligner.pipelines
    results = []
    with source.memory_zone(), target.memory_zone():
        pairs = (
            (to_doc(source, e.source, tokenized), to_doc(target, e.target, tokenized))
            for e in entries
        )
        for number, (entry, pair) in enumerate(
            zip(entries, aligner.pipe(pairs)), done + 1
        ):
            texts = (
                _conllu(entry.source, pair.source, number, confidence),
                _conllu(entry.target, pair.target, number, confidence),
                f"{format_links(pair.links)}\n",
            )
            results.append((pair.fallback, texts))
    return results


def _conllu(given: str | Sentence, doc: Doc, number: int, confidence: bool) -> str:
    if isinstance(given, Sentence):
        sentence = annotate(given, doc[:], confidence)
    else:
        sentence = whole_sentence(doc, confidence)
    add_comments(sentence, number)
    return str(sentence)
