"""Habits of writing that many languages share: footnotes, lists and lost spaces."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ...letters import PRESENTATION, plain_letter
from ...ud import INVISIBLE, nfc

ADDRESS = regex.compile(r"(?:https?://|www\.|[\w.+-]{1,64}@\w)\S*+")
TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…]")
AFTER_BLANK_LINE = regex.compile(r"(?:\n[^\S\n]*+\n|\u2029)\s*+")
BULLETS = "•‣⁃∙▪▫■□●○◦◆◇►▶▸➢➤✓✔\uf0a7\uf0b7"  # Word's own are the last two

_SUPERSCRIPT = "[⁰¹²³⁴-⁹]"
_REFERENCE = (
    r"\[(?:\^?\d[\d,;–\- ]{0,20}|\p{L}\p{M}*|\p{L}[\p{L}\p{M}.]{0,11} \d{1,3})\]"
)
# `[1]` or `[note 2]` anywhere but at a line's start. Other brackets and small marks
# count only if they touch a stop or a long word, since `m²` is one word.
FOOTNOTE = regex.compile(
    rf"(?=\[)(?<!(?:^|\n)[^\S\n]{{0,20}}){_REFERENCE}(?![\p{{L}}(])"
    rf"|(?<=[\p{{Sentence_Terminal}},\]][\p{{Pe}}\p{{Pf}}\p{{Pi}}\"']{{0,2}})"
    rf"(?:\[\p{{L}}[^\[\]\n]{{0,30}}\]|{_SUPERSCRIPT}[,⁰¹²³⁴-⁹]*|[†‡]+|\*{{1,3}})"
    r"(?![\p{L}\d(*])"
    rf"|(?<=[\p{{L}}\p{{M}}]{{4}}){_SUPERSCRIPT}+(?![\p{{L}}\d])"
)

_CLOSED = r"[\p{Pe}\p{Pf}“\"']{0,2}"
_CASELESS = r"[[\p{Lo}\p{M}\p{Georgian}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
_CAPITALISED = r"[„“«(¿¡]?\p{Lu}\p{M}*(?:[\p{Ll}\p{M}]++(?![\w(/]|\.\w)|[\s'’])"
# `ab.Wir` lacks a space, but `z.B.`, `example.com` and `System.Console.Write` do not.
_LOST_SPACE = regex.compile(
    r"(?V1)(?:\.(?<=(?<![\w./\\])(?:[\p{L}\p{M}'’\-]*[\p{Ll}\p{M}]{2}|(?:\p{Lu}\p{M}*){2,}|\d+|[\p{Pe}\p{Pf}])\.)"
    rf"{_CLOSED}(?={_CAPITALISED})"
    rf"|\.(?<={_CASELESS}{{4}}\.)(?={_CASELESS}{{4}})"
    rf"|[?!](?<=[\p{{L}}\p{{M}}\d][?!]{{1,3}}){_CLOSED}(?={_CAPITALISED}|{_CASELESS})"
    r"|\](?<=[.?!](?:\[\w{1,3}\]){1,9})(?=\p{Lu})"
    r"|[\p{Sentence_Terminal}--[.?!․。．！？｡]](?=\p{L}))"
)
# These scripts have no spaces between words, and may put a zero-width one there.
_WORD_BREAK = regex.compile(
    r"\u200b(?<=[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\u200b)(?=[\p{L}\p{N}])"
)

_MARKER = regex.compile(
    rf"[^\S\n]*+(?P<marker>(?P<sure>[{BULLETS}]+)"
    r"|(?P<sign>(?:[*+\-–—·→⇒]|\p{So}\ufe0f?)(?=[^\S\n]|\p{Lu}))"
    r"|(?P<number>\(?(?:\d{1,3}(?:\.\d{1,2})*[.)]|\p{L}\p{M}*\)|\p{Ll}\p{M}*\.)(?=[^\S\n])))"
    r"[^\S\n]*+(?=\S)"
)
_FIRST_NUMBER = regex.compile(r"\(?[1a][.)]")
_LINE = regex.compile(r"[^\n]*+\n?")
_FINISHED = regex.compile(r"(?r)[\p{Sentence_Terminal}…:：]\W{0,3}$")


class Tidied(NamedTuple):
    text: str
    offsets: Sequence[int]  # where each of its offsets lies in the original

    def edited(self, spans: list[tuple[int, int]], filler: str) -> "Tidied":
        """With `filler` in place of each of the spans, which are in order."""
        if not spans:
            return self
        parts: list[str] = []
        offsets: list[int] = []
        done = 0
        for start, end in spans:
            parts += self.text[done:start], filler
            offsets += self.offsets[done:start]
            offsets += [self.offsets[end]] * len(filler)
            done = end
        return Tidied(
            "".join(parts) + self.text[done:], [*offsets, *self.offsets[done:]]
        )


def tidied(text: str) -> Tidied:
    """In NFC and plain letters, without invisible characters, with any lost spaces."""
    result = Tidied(text, range(len(text) + 1))
    result = result.edited([m.span() for m in _WORD_BREAK.finditer(text)], " ")
    result = result.edited([m.span() for m in INVISIBLE.finditer(result.text)], "")
    result = _composed(_in_plain_letters(result))
    lost = outside_addresses(_LOST_SPACE, result.text)
    return result.edited([(match.end(), match.end()) for match in lost], " ")


def without_footnotes(text: Tidied) -> Tidied:
    return text.edited([m.span() for m in outside_addresses(FOOTNOTE, text.text)], "")


def outside_addresses(pattern: regex.Pattern, text: str) -> Iterator[regex.Match]:
    """The matches, but for those that a web or e-mail address goes on after."""
    addresses = None
    for match in pattern.finditer(text):
        if addresses is None:
            addresses = _address_offsets(text)
        if match.end() not in addresses:
            yield match


def _address_offsets(text: str) -> set[int]:
    if not ("@" in text or "://" in text or "www." in text):
        return set()
    spans = (
        (match.start(), match.start() + len(match.group().rstrip("0123456789[]")))
        for match in ADDRESS.finditer(text)
    )
    return {at for start, end in spans for at in range(start + 1, end)}


def _in_plain_letters(given: Tidied) -> Tidied:
    if unicodedata.is_normalized("NFKC", given.text) and "\u0640" not in given.text:
        return given
    parts: list[str] = []
    offsets: list[int] = []
    done = 0
    for form in PRESENTATION.finditer(given.text):
        at, letters = form.start(), plain_letter(form.group())
        parts += given.text[done:at], letters
        offsets += given.offsets[done:at]
        offsets += [given.offsets[at]] * len(letters)
        done = form.end()
    return Tidied("".join(parts) + given.text[done:], [*offsets, *given.offsets[done:]])


def _composed(given: Tidied) -> Tidied:
    if unicodedata.is_normalized("NFC", given.text):
        return given
    parts: list[str] = []
    offsets: list[int] = []
    for cluster in regex.finditer(r"\s|\X", given.text):
        start, end = cluster.span()
        parts.append(nfc(cluster.group()))
        places = (min(start + i, end - 1) for i in range(len(parts[-1])))
        offsets.extend(given.offsets[place] for place in places)
    return Tidied("".join(parts), [*offsets, given.offsets[-1]])


class Item(NamedTuple):
    """The offsets of a list's item."""

    marker: int
    content: int
    next_line: int


def marker_end(line: str) -> int:
    """Where the content starts if the line looks like a list's item, and else 0."""
    return match.end() if (match := _MARKER.match(line)) else 0


def list_items(text: str) -> Iterator[Item]:
    """The lines that start with a bullet or a number.

    A wrapped sentence may have a dash or a number at a line's start by chance. So those
    count only after a finished line, or in a run of lines that start in the same way.
    """
    lines = list(_LINE.finditer(text))
    markers = [_MARKER.match(text, *line.span()) for line in lines]
    kinds = [m and (m["sure"] or m["sign"] or "number") for m in markers]
    last = -2  # the line of the last item
    for i, marker in enumerate(markers):
        if not marker:
            continue
        before = lines[i - 1].group().strip() if i else ""
        follows = not before or _FINISHED.search(before[-8:])
        may_lead = not marker["number"] or _FIRST_NUMBER.fullmatch(marker["number"])
        leads = may_lead and kinds[i + 1 : i + 2] == [kinds[i]]
        if (
            marker["sure"]
            or follows
            or leads
            or (last == i - 1 and kinds[last] == kinds[i])
        ):
            last = i
            yield Item(marker.start("marker"), marker.end(), lines[i].end())
