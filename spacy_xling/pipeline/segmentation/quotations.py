"""Tells where a sentence goes on after quoted speech, to say who spoke."""

import regex

from .characters import is_small
from .gaps import Gap

LONGEST_SPEECH = 300  # characters

_QUOTE = "\"'“”„‘’«»‹›「」『』"
_DASH = r"\-–—―"
_ASKS = regex.compile(r"[?!؟？！፧]")
_CLOSED = regex.compile(rf"[\p{{Sentence_Terminal}}…] ?[{_QUOTE}]")
_OPENING = regex.compile(rf"(?r)(?<![\w?!.؟])[{_QUOTE}](?=\w)|[«„“「] ?(?=\w)")
_INTRODUCED = regex.compile(rf"(?<=\w ?[,:،፣፦{_DASH}] ?)")
_HAS_DASH = regex.compile(f"[{_DASH}]")
_DASHED_SPEECH = regex.compile(
    rf"(?r)(?:^|[\n:\p{{Sentence_Terminal}}])[^\S\n]*[{_DASH}] ?"
    rf"\w(?:[^\n{_DASH}]|\b-\b)+[{_DASH} ]*$"
)
_WORDS = rf"\w[^{_QUOTE}:,،\p{{Sentence_Terminal}}]*+"
_CLAUSE = regex.compile(rf"[{_DASH} ]*+(?P<words>{_WORDS})(?![?!؟？！])")
# Where the verb comes last, a word like these stands between the speech and the verb.
_QUOTATIVE = regex.compile(
    r"என(?:்[றப]\w*)?|అని|అంటూ|ಎಂದ\w*|ಅಂತ|എന്ന[്ു]\w*|කියා|කියලා|বলে|বুলি|ବୋଲି|એમ"
    r"|अस[ें]|इति|भनेर|भनी|دەپ\w*|دېدى\w*|ብ[ሎላለ]\w*|ሲ[ልሉ]|이?라고|하고|と\w*|って\w*"
    r"|de(?:di|miş)\w*|diye|deb|де[пб]|дед[иі]\w*|гэж"
)


def changes_speaker(gap: Gap) -> bool:
    """Whether one quotation closes after its stop, and the next opens at once."""
    return bool(_CLOSED.search(gap.tail) and gap.lead and gap.lead[0] in _QUOTE)


def is_reported(gap: Gap, text: str, longest: int) -> bool:
    """Whether a clause such as `she asked` follows, of at most so many words.

    Speech that was introduced, as in `She asked: "Why?"`, needs no such clause.
    """
    asks, is_closed = _ASKS.search(gap.tail), _CLOSED.search(gap.tail)
    if not (asks or is_closed):
        return False
    has_dash = _HAS_DASH.search(gap.tail + gap.lead)
    if _QUOTATIVE.fullmatch(gap.word) and (has_dash or (is_closed and not gap.lead)):
        return True
    clause = _CLAUSE.match(text, gap.end, gap.end + LONGEST_SPEECH)
    least = 2 if gap.word[:1].isupper() else 1  # a name needs its verb
    if not (asks and clause and least <= len(clause["words"].split()) <= longest):
        return False
    before = text[max(gap.end - LONGEST_SPEECH, 0) : gap.end]
    if not is_closed:  # without capitals, a dash may as well start the answer
        may_go_on = has_dash and is_small(gap.word[:1])
        return bool(may_go_on and _DASHED_SPEECH.search(before))
    opening = _OPENING.search(before)
    return bool(opening) and not _INTRODUCED.match(before, opening.start())
