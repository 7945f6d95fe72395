"""Cuts scripts without spaces where no segmenter does: roughly, into syllables."""

from collections.abc import Callable, Iterator

import regex

from .typography import Tidied

SHORT_RUN = 12  # characters, which may well be one word
NEARBY = 30  # characters on either side of a run

_KANA = r"[\p{Hiragana}\p{Katakana}ー]"
_ABUGIDA = r"[\p{Line_Break=Complex_Context}\p{Javanese}\p{Balinese}]"
_LETTER = rf"[[\p{{Han}}\p{{Yi}}\p{{Tibetan}}{_KANA}{_ABUGIDA}]&&[\p{{L}}\p{{M}}]]"
_RUN = regex.compile(rf"(?V1){_LETTER}[{_LETTER}\p{{M}}་༌\u200c\u200d]*+")
_SPACED_LETTER = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--{_LETTER}]")
_HAN = regex.compile(r"\p{Han}+")
_JAPANESE = regex.compile(_KANA)

_BEFORE = r"\p{Logical_Order_Exception}"  # a vowel that is written before its consonant
_STACKS = r"[\p{InSC=Invisible_Stacker}\p{InSC=Virama}]"
# These mark a syllable's last consonant, as Khmer's bantoc does.
_CLOSES = r"[\p{InSC=Pure_Killer}\p{InSC=Consonant_Killer}\u17cb]"
_SYLLABLE_START = regex.compile(
    r"(?V1)(?=[\p{Han}\p{Yi}])|(?<=[\p{Han}\p{Yi}་༌])(?=\p{L})"
    rf"|(?={_BEFORE})(?<!{_BEFORE})"
    rf"|(?<!{_STACKS}|{_BEFORE})(?=[\p{{L}}--\p{{InSC=Vowel_Dependent}}])"
    rf"(?!.\p{{M}}?{_CLOSES})"
    # Burmese always marks it. Elsewhere, a bare consonant is likely to be the last.
    rf"(?=\p{{Myanmar}}(?!{_STACKS})"
    rf"|{_ABUGIDA}(?!{_BEFORE})[\p{{M}}\p{{InSC=Vowel_Dependent}}])"
)
_JAPANESE_WORD = regex.compile(
    r"\p{Han}{1,2}|[\p{Katakana}ーﾞﾟ]+|\p{Hiragana}[ぁぃぅぇぉゃゅょっんー]*|\X"
)

Cutter = Callable[[str], list[str]]


def runs(text: Tidied) -> Iterator[tuple[int, int]]:
    """The stretches of such scripts, but for those that are likely to be one word."""
    for run in _RUN.finditer(text.text):
        start, end = run.span()
        is_word = end - start <= SHORT_RUN and (
            _is_quoted(text.text, start, end)
            or _is_word_break(text, start - 1)
            or _is_word_break(text, end)
        )
        if not is_word:
            yield start, end


def inner_cuts(run: str, cut_han: Cutter | None) -> set[int]:
    if cut_han and _HAN.fullmatch(run):
        cuts = [0]
        for word in cut_han(run):
            cuts.append(cuts[-1] + len(word))
        return set(cuts)
    pattern = _JAPANESE_WORD if _JAPANESE.search(run) else _SYLLABLE_START
    return {match.start() for match in pattern.finditer(run)}


def _is_quoted(text: str, start: int, end: int) -> bool:
    """Whether it stands amid another script, as a foreign name does."""
    around = text[max(start - NEARBY, 0) : start] + text[end : end + NEARBY]
    spaced = len(_SPACED_LETTER.findall(around))
    return spaced > max(sum(map(len, _RUN.findall(around))), end - start)


def _is_word_break(text: Tidied, at: int) -> bool:
    """Whether this is a space that stands for a zero-width one."""
    is_space = at > 0 and text.text[at : at + 1] == " "
    is_put_in = is_space and text.offsets[at] == text.offsets[at + 1]
    return is_put_in and bool(_RUN.match(text.text, at - 1))
