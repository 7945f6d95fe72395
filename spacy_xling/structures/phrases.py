"""Phrase-structure trees, as lists of labelled spans. Nothing here recurses."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

Chain = tuple[str, ...]  # the labels of one span, from the highest down


class Phrase(NamedTuple):
    start: int
    stop: int
    label: str


class PhraseTree(NamedTuple):
    """The root and the words' tags are no phrases."""

    words: list[str]
    tags: list[str]
    phrases: list[Phrase]  # top down and from the left
    line: int = 0  # where it starts in its file


def top_down(phrases: Iterable[Phrase]) -> list[Phrase]:
    """Those of one span keep their order."""
    return sorted(phrases, key=lambda phrase: (phrase.start, -phrase.stop))


def chains(phrases: Iterable[Phrase]) -> dict[tuple[int, int], Chain]:
    """Each span's labels, from phrases that are in order."""
    by_span = groupby(phrases, lambda phrase: (phrase.start, phrase.stop))
    return {span: tuple(p.label for p in own) for span, own in by_span}


def unchained(labelled: Iterable[tuple[int, int, Chain]]) -> list[Phrase]:
    return top_down(
        Phrase(start, stop, label) for start, stop, chain in labelled for label in chain
    )


def edges(phrases: Iterable[Phrase], length: int) -> Iterator[tuple[list[str], int]]:
    """For each word: the labels that open before it, and how many close after it."""
    opening: list[list[str]] = [[] for _ in range(length)]
    closing = [0] * length
    for start, stop, label in phrases:
        opening[start].append(label)
        closing[stop - 1] += 1
    return zip(opening, closing)


def moved(
    phrases: Iterable[Phrase], starts: Sequence[int], stops: Sequence[int]
) -> list[Phrase]:
    """With other positions for their starts and stops. Any that is left empty goes."""
    found = (Phrase(starts[i], stops[j], label) for i, j, label in phrases)
    return top_down(phrase for phrase in found if phrase.start < phrase.stop)


def without_words(phrases: Iterable[Phrase], is_kept: Sequence[bool]) -> list[Phrase]:
    places = [0]
    for kept in is_kept:
        places.append(places[-1] + kept)
    return moved(phrases, places, places)
