"""Streams a file through a pipeline: the work behind `xling parse`."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from spacy.tokens import Doc, Span

from .. import extensions
from ..base.stored import AUTO, IN_BASE
from ..errors import XlingError
from ..formats.conllu import Row, Sentence, parse_words
from ..formats.conllu_docs import add_comments, annotate, to_sentence
from ..formats.conllu_input import Kept, given_cells, read_input, refuse_losses
from ..formats.detection import Format, choose_format
from ..formats.guesses import forget_guesses, mark_guesses
from ..formats.outputs import open_output
from ..formats.overwriting import overwrites, protect
from ..formats.text import describe, read_lines
from ..progress import progress
from .inspection import forget_tags, stored_files
from .loading import load_pipeline
from .parse_inputs import Item, items_of
from .parse_outputs import check_paths, writes_brackets
from .review.choice import Candidate
from .review.listing import Review

BATCH_WORDS = 4_000


def parse_file(
    model: str,
    input: Path,
    output: Path,
    *,
    format: Format | None,
    encoding: str,
    overwrite: bool,
    confidence: bool,
    review: Review | None,
    subtypes: bool = False,
    encoder: str = AUTO,
    brackets: bool = False,
) -> None:
    """Memory is that of one batch, but for a DocBin, which is written in one piece."""
    name, is_guessed = describe(input), not format
    format, lines = choose_format(name, read_lines(input, encoding), format)
    check_paths(input, output, review and review.path, format)
    protect(review.corrected if review else (), output)
    in_place = overwrites(output, input)
    replaced = parse_words(name, read_lines(output.resolve(), encoding))
    number, kept = 0, Kept()
    with ExitStack() as stack:
        write = stack.enter_context(open_output(output))
        write_review = review and stack.enter_context(review.opened())
        nlp = load_pipeline(model, subtypes, encoder)
        if format is Format.conllu and nlp.meta.get("xling", {}).get("in_base"):
            warnings.warn(IN_BASE, stacklevel=1)
        protect(stored_files(nlp), output)
        if brackets := writes_brackets(model, nlp, output, brackets):
            protect([input], output)
        chooser = review and review.chooser(nlp)

        def given_sentences() -> Iterator[Item]:
            options = {"overwrite": overwrite, "confidence": confidence}
            for sentence in read_input(input, encoding, lines, **options):
                if overwrite:
                    forget_tags(nlp, sentence)
                kept.add(sentence)
                yield Item(Format.conllu, sentence)

        items = (
            given_sentences()
            if format is Format.conllu
            else items_of(nlp, name, lines, format, is_guessed)
        )
        bar = stack.enter_context(progress("Parsing", None, "sentences"))
        for batch in _batches(items):
            with nlp.memory_zone():
                for item, doc in zip(batch, nlp.pipe(i.to_doc(nlp) for i in batch)):
                    texts = list[Sentence | str]()
                    for span, sentence, given in _sentences(item, doc, confidence):
                        add_comments(sentence, number := number + 1)
                        if chooser:
                            chooser.add(Candidate.of(sentence, span, given))
                        if in_place:
                            given = _spared(name, next(replaced), sentence)
                        mark_guesses(sentence, given)
                        texts.append(item.bracketed(span) if brackets else sentence)
                    write(doc, texts)
                    bar.update(len(texts))
        if not number:
            raise XlingError(f"{name} has no text.")
        if write_review and chooser:
            if not (chosen := chooser.chosen()):
                warnings.warn(f"All of {name} has been corrected.", stacklevel=1)
            write_review(nlp, chosen)
    kept.tell(name, overwrite)


def _spared(name: str, old: Sentence, parsed: Sentence) -> list[Row]:
    """The words that the parse replaces in its input, which keep all but guesses."""
    forget_guesses(old)
    refuse_losses(name, old, parsed)
    return old.words


def _batches(items: Iterator[Item]) -> Iterator[list[Item]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += item.size()
        if size >= BATCH_WORDS:
            yield batch
            batch, size = [], 0
    yield batch


def _sentences(
    item: Item, doc: Doc, confidence: bool
) -> Iterator[tuple[Span, Sentence, list[Row] | None]]:
    """Each with its words as they were given, if they were."""
    if isinstance(item.content, Sentence):
        given = given_cells(item.content)
        yield doc[:], annotate(item.content, doc[:], confidence), given
    else:
        spans = (span for span in doc.sents if not all(map(extensions.is_blank, span)))
        yield from ((span, to_sentence(span, confidence), None) for span in spans)
