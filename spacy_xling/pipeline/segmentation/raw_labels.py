"""Tells which gaps of raw text lie between sentences, for the splitter to learn from.

Where a line is a sentence, the line ends say so. Where it is a paragraph, they show
only some of the boundaries, and the others follow from counts over the whole text, as
in Kiss and Strunk's Punkt (2006).
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from .characters import WORD, is_caseless, length
from .gaps import Gap, gaps
from .guesses import SPEECH, Guesser
from .quotations import changes_speaker
from .raw_lines import SHORT_WORD, RawLines, share

ANCHORS = 10  # made-up sentence ends that every text is given
SURE = 2.0  # the log-odds at which a stop ends a sentence even before a small letter
EXPECTED = 0.8  # of the signs that plain ends show, any other end is to show this share
RARELY = 5  # how many times less often a gap inside a sentence shows them


def labelled(raw: RawLines, guesser: Guesser) -> Iterator[tuple[Gap, bool]]:
    """Each gap, and whether a sentence starts after it."""
    # A text may show only stops that end nothing, as headlines do.
    long = (word for word, _ in raw.words.most_common() if length(word) > SHORT_WORD)
    for word in islice(long, ANCHORS):
        yield from ((gap, True) for gap in gaps(f"{word}. {word.capitalize()}"))
    paragraphs = raw.paragraphs()
    inner = [gap for gap in raw.gaps if raw.line_of(gap) in paragraphs]
    stops, others = (
        _odds_of_stops(raw, inner, guesser),
        _odds_of_marks(raw, inner),
    )
    for gap in raw.gaps:
        if changes_speaker(gap) and gap.end not in raw.line_starts:
            continue  # a line may hold a whole exchange, so it shows nothing
        if gap.end in raw.line_starts or raw.line_of(gap) not in paragraphs:
            yield gap, gap.end in raw.line_starts
        elif raw.follows_marker(gap) or gap.is_amid_marks:
            yield gap, False
        elif not raw.is_dot(gap):
            yield gap, others[gap.end] > 0 and guesser.reason(gap) != SPEECH
        elif raw.goes_on(gap):
            yield gap, stops[_key(gap)] > SURE
        else:
            yield gap, raw.is_opener(gap) or stops[_key(gap)] > 0


def _odds_of_stops(
    raw: RawLines, every: list[Gap], guesser: Guesser
) -> dict[str, float]:
    """For each word, the log-odds that its stop ends a sentence.

    Such a stop is often followed by a line's end or an opener. An abbreviation's
    is not, but is often followed by a small letter.
    """

    def is_start(gap: Gap) -> bool:
        return gap.end in raw.line_starts or raw.is_opener(gap)

    usual = share(is_start(gap) for gap in every if raw.is_plain_end(gap))
    odds = {}
    for key, group in _grouped(filter(raw.is_dot, every), _key).items():
        odds[key] = _odds_of_word(raw, group, guesser)
        if odds[key] <= SURE:
            small = sum(map(raw.goes_on, group))
            evidence = _evidence(list(map(is_start, group)), usual)
            # Names may follow a true end too, so a longer word needs a better reason.
            odds[key] += evidence if length(key) < SHORT_WORD else max(evidence, 0)
            odds[key] = min(odds[key] - small * math.log(RARELY), SURE)
    return odds


def _odds_of_word(raw: RawLines, group: list[Gap], guesser: Guesser) -> float:
    """By its looks. An abbreviation is short, and seldom lacks its stop."""
    word = group[0].bare
    if f"{word}." in guesser.abbreviations:
        return -2.0
    if not group[0].digits and share(bool(guesser.reason(g)) for g in group) >= 0.5:
        return -2.0
    if 0 < group[0].digits <= 2 and len(group) > raw.small_numbers / 3:
        return -2.0  # so many are ordinals
    if not WORD.fullmatch(word):
        return -1.0 if WORD.search(word) and "." in word else SURE
    size = length(word)
    forms = {word, word.lower(), word.capitalize()}
    without_stop = sum(raw.words[form] for form in forms) - len(group)
    if is_caseless(word[0]):  # a last verb may never lack its stop either
        return 2 * SURE if size > 3 else 1.0
    if size > SHORT_WORD or (size > 2 and without_stop > 3 * len(group)):
        return 2 * SURE
    if size == 1 and word.isupper():
        return -2.0
    habit = 2.0 if without_stop > len(group) else -min(len(group) / 2, 3.0)
    return min(size - 1.0 + habit, SURE)


def _odds_of_marks(raw: RawLines, every: list[Gap]) -> dict[int, float]:
    """For other punctuation, by how often it stands so at a line's end.

    Where a mark does not end sentences as a rule, it may after certain endings.
    """
    at_end = raw.line_starts.__contains__
    usual = share(at_end(gap.end) for gap in every if raw.is_plain_end(gap))
    marks = (gap for gap in every if not raw.is_dot(gap))
    odds: dict[int, float] = {}
    for group in _grouped(marks, partial(_context, raw)).values():
        prior = SURE if _is_likely(raw, group[0]) else -SURE
        general = _evidence([at_end(gap.end) for gap in group], usual)
        for alike in _grouped(group, lambda gap: gap.stem[-3:]).values():
            own = _evidence([at_end(gap.end) for gap in alike], usual) - SURE
            odds |= {gap.end: prior + max(general, own) for gap in alike}
    return odds


def _is_likely(raw: RawLines, gap: Gap) -> bool:
    """A quotation's capital tells nothing, since it may continue a sentence."""
    if raw.has_stop(gap):
        return not raw.goes_on(gap) or (raw.is_informal and gap.tail in "?!")
    return raw.is_opener(gap) and not gap.lead


def _context(raw: RawLines, gap: Gap) -> str:
    return f"{gap.tail}|{gap.lead}|{raw.goes_on(gap):d}{raw.is_opener(gap):d}"


def _evidence(signs: list[bool], usual: float) -> float:
    """The log-odds for boundaries, from which gaps show a sign that boundaries have.

    Some words end paragraphs less often than others do, so only a part is expected.
    """
    expected = EXPECTED * usual
    lacking = math.log((1 - expected) / (1 - expected / RARELY))
    return sum(math.log(RARELY) if sign else lacking for sign in signs)


def _grouped(found: Iterable[Gap], key: Callable[[Gap], str]) -> dict[str, list[Gap]]:
    groups = defaultdict(list)
    for gap in found:
        groups[key(gap)].append(gap)
    return groups


def _key(gap: Gap) -> str:
    """Stops with the same key are likely to be of the same kind."""
    if gap.digits:
        return "0" * min(max(gap.digits, 2), 4)
    word = gap.bare
    return f"{word if length(word) == 1 else word.lower()}."
