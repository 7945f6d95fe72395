"""Cuts a stream of running text into pieces of bounded size, between sentences."""

from collections.abc import Iterable, Iterator

from spacy.language import Language

from .surroundings import NEARBY
from .typography import AFTER_BLANK_LINE

PIECE_CHARS = 10_000
_GIVE_UP_CHARS = 50_000


def cut_at_sentences(nlp: Language, parts: Iterable[str]) -> Iterator[str]:
    """Pieces that join up to the same text as `parts`."""
    held: list[str] = []
    size, due = 0, PIECE_CHARS
    for part in parts:
        for start in range(0, len(part), PIECE_CHARS):
            held.append(part[start : start + PIECE_CHARS])
            size += len(held[-1])
            if size < due:
                continue
            text = "".join(held)
            cut = _last_start(nlp, text)
            if not cut and size >= _GIVE_UP_CHARS:  # far past the limit on sentences
                cut = max(text.rfind(" "), text.rfind("\n")) + 1 or size
            if cut:
                yield text[:cut]
            held, size = [text[cut:]], size - cut
            due = size + PIECE_CHARS
    if size:
        yield "".join(held)


def _last_start(nlp: Language, text: str) -> int:
    """The offset of a late sentence, after a space if there is one such, or 0.

    A paragraph's start is best, since the splitter does not look past it.
    """
    breaks = (match.end() for match in AFTER_BLANK_LINE.finditer(text, len(text) // 2))
    if paragraph := max((at for at in breaks if at < len(text)), default=0):
        return paragraph
    with nlp.memory_zone():
        doc = nlp.make_doc(text)
        for name, component in nlp.pipeline:
            if nlp.get_pipe_meta(name).factory == "xling_senter":
                doc = component(doc)
        found = [token.idx for token in doc if token.is_sent_start]
    starts = [at for at in found if 0 < at < len(text) - NEARBY]
    return max([at for at in starts if text[at - 1].isspace()] or starts, default=0)
