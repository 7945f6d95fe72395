"""The places between two spaces where a token may end, and their features."""

import re
from typing import NamedTuple

import regex

from .characters import GRAPHEME, UNSPACED, WORD, kind, shape

_ADDRESS = regex.compile(r"://|^www\.|\w@\w")
# Where a treebank might cut: beside a symbol, between digits and letters, and
# between characters of a script without spaces. Never inside a grapheme.
_SEAM = regex.compile(
    r"(?<=[^\p{L}\p{M}\d])|(?=[^\p{L}\p{M}\d])|(?<=\d)(?=\p{L})|"
    rf"(?<=[\p{{L}}\p{{M}}])(?=\d)|(?<={UNSPACED.pattern})|(?={UNSPACED.pattern})"
)
_LAST_RUN = regex.compile(r"(?r)\w*\W?$")
_FIRST_RUN = regex.compile(r"\W?\w*")


class Seam(NamedTuple):
    features: list[str]
    prior: float  # the log-odds of a cut, before any evidence


def inner_seams(token: str) -> list[int]:
    plain = (token.isalpha() or WORD.fullmatch(token)) and not UNSPACED.search(token)
    if plain or not 1 < len(token) <= 60 or _ADDRESS.search(token):
        return []
    graphemes = {match.start() for match in GRAPHEME.finditer(token)} - {0}
    return [m.start() for m in _SEAM.finditer(token) if m.start() in graphemes]


def seam_features(text: str, start: int, at: int, end: int, cut: bool) -> list[str]:
    """For the place `at`, inside or between spaCy's tokens, which span `start:end`."""
    before = (" " + re.sub(r"\s+", " ", text[max(at - 24, 0) : at]))[-12:]
    after = (re.sub(r"\s+", " ", text[at : at + 24]).rstrip() + " ")[:12]
    left, right = before[-1], after[0]
    kinds = f"{kind(left)}{kind(right)}"
    if "w" in kinds:
        sizes = f"{min(at - start, 4)}|{min(end - at, 4)}"
        contexts = [
            sizes,
            f"{left}|",
            f"|{right}",
            f"{left}|{min(at - start, 3)}{min(end - at, 3)}",
            f"{min(at - start, 3)}{min(end - at, 3)}|{right}",
            f"{text[start:at]}|t",
            f"t|{text[at:end]}",
        ]
        shared = [f"{left}|{right}", f"{before[-2:]}|", f"|{after[:2]}"]
        shared += [f"{before[-2:-1]}_|", f"|_{after[1:2]}"]
        return [f"{cut:d}{kinds}", *(f"{cut:d}{c}" for c in contexts), *shared]
    left_run = _LAST_RUN.search(before).group()
    right_run = _FIRST_RUN.match(after).group()
    contexts = [
        f"{kinds}",
        f"{kinds.lower()}~",
        f"{shape(before[-2:])}|{shape(after[:2])}",
        f"{shape(left_run)}|{shape(after[:3])}>",
        f"{left_run.lower()}|{kind(right).lower()}<",
        f"{kind(left).lower()}|{right_run.lower()}/",
    ]
    return [f"{cut:d}{context}" for context in contexts]
