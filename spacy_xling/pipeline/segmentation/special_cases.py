"""A user's special cases: strings that are always cut into the same tokens."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from spacy.attrs import NAMES, intify_attrs
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ...letters import plain_letters
from .surroundings import Surroundings

SPREAD = 3  # the most characters that a letter and its accents are written with

Case = list[dict[str, str]]  # each token's ORTH, and perhaps its NORM


class Piece(NamedTuple):
    """A token of a special case, where it was found."""

    start: int
    end: int
    number: int  # in its case, from 1
    norm: str | None


def checked(string: str, tokens: Iterable[dict[Any, str]]) -> Case:
    """With names for keys. A wrong case raises the same error as it does in spaCy."""
    tokens = list(tokens)
    Tokenizer(Vocab()).add_special_case(string, tokens)
    return [
        {NAMES[key]: value for key, value in intify_attrs(token).items()}
        for token in tokens
    ]


def find(cases: dict[str, Case], text: str, edges: Collection[int]) -> Iterator[Piece]:
    """The longest case wins. It starts and ends where a token might, at `edges`."""
    ordinary = _respelled(cases, plain_letters)
    in_capitals = _respelled(ordinary, str.upper) | ordinary
    around = Surroundings(text)
    longest = SPREAD * max(map(len, in_capitals))
    places = sorted(edges)
    done = 0
    for i, start in enumerate(places):
        known = in_capitals if around.is_in_capitals(start) else ordinary
        ends = places[i + 1 : bisect_right(places, start + longest)]
        for end in reversed(ends if start >= done else ()):
            if case := known.get(plain_letters(text[start:end])):
                yield from _pieces(case, text, start, end)
                done = end
                break


def _respelled(cases: dict[str, Case], spell: Callable[[str], str]) -> dict[str, Case]:
    return {
        spell(string): [token | {"ORTH": spell(token["ORTH"])} for token in case]
        for string, case in cases.items()
    }


def _pieces(case: Case, text: str, start: int, end: int) -> Iterator[Piece]:
    """A token ends at the last place where the text has no more letters than it."""
    sizes = [len(plain_letters(text[start:at])) for at in range(start, end + 1)]
    done, size = start, 0
    for number, token in enumerate(case, 1):
        size += len(token["ORTH"])
        last = start + bisect_right(sizes, size) - 1
        yield Piece(done, last, number, token.get("NORM"))
        done = last
