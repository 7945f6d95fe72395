"""What `xling parse` makes of its input: items, each of which becomes a Doc."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..doc_arrays import one_sentence
from ..formats.bracket_docs import to_tree, tree_to_doc
from ..formats.brackets import format_tree, parse_brackets
from ..formats.conllu import Sentence
from ..formats.conllu_docs import sentence_to_doc
from ..formats.detection import Format
from ..formats.text import Lines
from ..limits import MAX_LINE_CHARS
from ..structures.phrases import PhraseTree
from .loading import component
from .segmentation.paragraphs import STRETCH_LINES, unwrapped
from .segmentation.running_text import cut_at_sentences

MOST = 0.8  # of the lines must each be a sentence, for all of them to count as one
WRAPPED = 0.05  # and no more than this share may go on in the next
FEW_LINES = 10  # are the fewest that show such a habit
PARAGRAPH = 4  # sentences. A line with as many is split, whatever the others are.


class Item(NamedTuple):
    """What becomes a Doc: text, tokens, or a sentence whose words we keep."""

    format: Format
    content: str | Sentence | PhraseTree

    def size(self) -> int:
        """Roughly its words."""
        content = self.content
        return 1 + len(content) // 6 if isinstance(content, str) else len(content.words)

    def to_doc(self, nlp: Language) -> Doc:
        if isinstance(self.content, Sentence):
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


def items_of(
    nlp: Language, name: str, lines: Lines, format: Format, is_guessed: bool
) -> Iterator[Item]:
    """For any format but CoNLL-U."""
    texts = (line for _, line in lines)
    if format is Format.brackets:
        return (Item(format, tree) for tree in parse_brackets(name, lines))
    if format is not Format.text:
        return (Item(format, text.strip()) for text in texts if text.strip())
    return _by_layout(nlp, texts) if is_guessed else _running(nlp, texts)


def _running(nlp: Language, lines: Iterable[str]) -> Iterator[Item]:
    pieces = cut_at_sentences(nlp, (f"{line}\n" for line in lines))
    return (Item(Format.text, piece) for piece in pieces)


def _by_layout(nlp: Language, lines: Iterable[str]) -> Iterator[Item]:
    """Each stretch is judged for itself, since a file may join texts of both kinds."""
    judged = ((own, _as_lines(nlp, own)) for own in _stretches(lines))
    is_told = False
    for are_lines, group in groupby(judged, key=lambda pair: bool(pair[1])):
        if not are_lines:
            yield from _running(nlp, chain.from_iterable(map(itemgetter(0), group)))
            continue
        if not is_told:
            message = "Each line is taken as a sentence. -f text overrides that."
            print(message, file=sys.stderr)
        is_told = True
        yield from chain.from_iterable(map(itemgetter(1), group))


def _stretches(lines: Iterable[str]) -> Iterator[list[str]]:
    """They are bounded in characters too, and a short rest joins the last."""
    held: list[str] = []
    size = 0
    for line in lines:
        held.append(line)
        size += len(line)
        if len(held) == 2 * STRETCH_LINES or size > MAX_LINE_CHARS:
            stretch, held = held[:STRETCH_LINES], held[STRETCH_LINES:]
            size = sum(map(len, held))
            yield stretch
    yield held


def _as_lines(nlp: Language, lines: list[str]) -> list[Item]:
    """An item for each line if they are sentences, and else none."""
    senter, texts = component(nlp, "xling_senter"), [x.strip() for x in lines]
    texts = list(filter(None, texts))
    if len(texts) < 2 or len(list(unwrapped(lines))) < (1 - WRAPPED) * len(texts):
        return []
    counts = [1 + len(senter.starts(text)) if senter else 1 for text in texts]
    if len(texts) < FEW_LINES or counts.count(1) < MOST * len(texts):
        return []
    return [
        Item(Format.lines if count < PARAGRAPH else Format.text, text)
        for text, count in zip(texts, counts)
    ]
