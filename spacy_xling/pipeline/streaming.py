"""Streams a file through a pipeline: the work behind `xling parse`."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from .. import extensions
from ..base.stored import AUTO, IN_BASE
from ..doc_arrays import one_sentence
from ..errors import XlingError
from ..formats.bracket_docs import to_tree, tree_to_doc
from ..formats.brackets import format_tree, is_bracketed, parse_brackets
from ..formats.conllu import Sentence, parse_words
from ..formats.conllu_docs import add_comments, annotate, sentence_to_doc, to_sentence
from ..formats.conllu_input import read_input, refuse_losses
from ..formats.detection import Format, guess_format
from ..formats.outputs import is_docbin, is_stream, open_output
from ..formats.overwriting import overwrites, protect
from ..formats.text import STDIN, Lines, describe, read_lines
from ..progress import progress
from ..structures.phrases import PhraseTree
from .inspection import forget_tags, stored_files
from .loading import factories, load_pipeline
from .review.choice import Candidate
from .review.listing import Review, listed, text_format
from .segmentation.running_text import cut_at_sentences

BATCH_WORDS = 4_000


class Item(NamedTuple):
    """What becomes a Doc: text, tokens, or a sentence whose words we keep."""

    format: Format
    content: str | Sentence | PhraseTree

    def size(self) -> int:
        """Roughly its words."""
        content = self.content
        return 1 + len(content) // 6 if isinstance(content, str) else len(content.words)

    def tags(self) -> list[str] | None:
        """Those that a sentence has, before its parse is written into it."""
        content = self.content
        return (
            [w.upos for w in content.words] if isinstance(content, Sentence) else None
        )

    def to_doc(self, nlp: Language, overwrite: bool) -> Doc:
        if isinstance(self.content, Sentence):
            if overwrite:
                forget_tags(nlp, self.content)
            return sentence_to_doc(nlp.vocab, self.content, tree=False)
        if isinstance(self.content, PhraseTree):
            return tree_to_doc(nlp.vocab, self.content, phrases=False)
        if self.format is Format.text:
            return nlp.make_doc(self.content)
        if self.format is Format.lines:
            return one_sentence(nlp.make_doc(self.content))
        words = self.content.split()
        return one_sentence(Doc(nlp.vocab, words, spaces=[True] * len(words)))

    def bracketed(self, span: Span) -> str:
        """A given tree keeps its leaves and their tags, which evalb compares."""
        tree = to_tree(span)
        if isinstance(self.content, PhraseTree):
            tree = self.content._replace(phrases=tree.phrases)
        return f"{format_tree(tree)}\n"


def _contents(
    nlp: Language, name: str, lines: Lines, format: Format
) -> Iterator[str | PhraseTree]:
    if format is Format.brackets:
        return parse_brackets(name, lines)
    if format is Format.text:
        return cut_at_sentences(nlp, (f"{line}\n" for _, line in lines))
    return (line.strip() for _, line in lines if line.strip())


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
    name = describe(input)
    guessed, lines = guess_format(name, read_lines(input, encoding))
    is_guessed, format = not format, format or guessed
    _check_paths(input, output, review and review.path, format)
    protect(review.corrected if review else (), output)
    in_place = overwrites(output, input)
    replaced = parse_words(name, read_lines(output.resolve(), encoding))
    number = 0
    with ExitStack() as stack:
        write = stack.enter_context(open_output(output))
        write_review = review and stack.enter_context(open_output(review.path))
        nlp = load_pipeline(model, subtypes, encoder)
        if format is Format.conllu and nlp.meta.get("xling", {}).get("in_base"):
            warnings.warn(IN_BASE, stacklevel=1)
        protect(stored_files(nlp), output)
        if brackets := _writes_brackets(model, nlp, output, brackets):
            protect([input], output)
        chooser = review and review.chooser(nlp)
        if review and is_guessed and format is Format.text:
            format, lines = text_format(nlp, lines)
        contents = (
            read_input(
                input, encoding, lines, overwrite=overwrite, confidence=confidence
            )
            if format is Format.conllu
            else _contents(nlp, name, lines, format)
        )
        bar = stack.enter_context(progress("Parsing", None, "sentences"))
        for items in _batches(Item(format, content) for content in contents):
            with nlp.memory_zone():
                for item, doc in zip(
                    items, nlp.pipe(i.to_doc(nlp, overwrite) for i in items)
                ):
                    sentences, given = list[Sentence | str](), item.tags()
                    for span, sentence in _sentences(item, doc, confidence):
                        number += 1
                        add_comments(sentence, number)
                        sentences.append(item.bracketed(span) if brackets else sentence)
                        if in_place:
                            refuse_losses(name, next(replaced), sentence)
                        if chooser:
                            chooser.add(Candidate.of(sentence, span, given))
                    write(doc, sentences)
                    bar.update(len(sentences))
        if not number:
            raise XlingError(f"{name} has no text.")
        if write_review and chooser:
            if not (chosen := chooser.chosen()):
                warnings.warn(f"All of {name} has been corrected.", stacklevel=1)
            write_review(Doc(nlp.vocab), list(listed(nlp, chosen)))


def _writes_brackets(model: str, nlp: Language, output: Path, asked: bool) -> bool:
    if is_docbin(output):
        if asked:
            raise XlingError("--brackets writes text. A DocBin has the phrases anyway.")
        return False
    if "span_parser" in factories(nlp):
        return asked or is_bracketed(output)
    lacking = f"{model!r} has no span_parser, which the variable `phrases` adds"
    if asked:
        raise XlingError(f"{lacking}.")
    if is_bracketed(output):
        warnings.warn(f"{lacking}. So {output} gets CoNLL-U.", stacklevel=1)
    return False


def _check_paths(
    input: Path, output: Path, review: Path | None, format: Format
) -> None:
    """CoNLL-U may be replaced by its parse. Any other overlap would lose data."""
    if format is not Format.conllu or is_stream(output) or is_docbin(output):
        protect([input], output)
    if review and (review.resolve() == output.resolve() or is_docbin(review)):
        raise XlingError(f"--review needs a CoNLL-U file of its own, not {review}.")
    if review and review != STDIN and review.resolve().exists():
        raise XlingError(
            f"{review} exists, and may hold corrections. Name another with --review."
        )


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
) -> Iterator[tuple[Span, Sentence]]:
    if isinstance(item.content, Sentence):
        yield doc[:], annotate(item.content, doc[:], confidence)
    else:
        spans = (span for span in doc.sents if not all(map(extensions.is_blank, span)))
        yield from ((span, to_sentence(span, confidence)) for span in spans)
