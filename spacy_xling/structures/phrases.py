"""Phrase-structure trees, as lists of labelled spans. Nothing here recurses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from random import Random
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


def shuffled_phrases(
    phrases: Sequence[Phrase], stays: Sequence[bool], rate: float, random: Random
) -> tuple[list[int], list[Phrase]]:
    """In each phrase, with the chance `rate`, the parts take a random order.

    A word that `stays` keeps its place among them. It gives the words' new order, and
    the phrases in that order.
    """
    parts: dict[int | None, list[tuple[bool, int]]] = defaultdict(list)
    path: list[int | None] = [None]
    numbers = iter(range(len(phrases)))
    for word, (opening, closing) in enumerate(edges(phrases, len(stays))):
        for number in islice(numbers, len(opening)):
            parts[path[-1]].append((False, number))
            path.append(number)
        parts[path[-1]].append((True, word))
        del path[len(path) - closing :]
    order, found, stack = list[int](), [], parts[None][::-1]
    while stack:
        is_word, number = stack.pop()
        if is_word:
            order.append(number)
            continue
        start, stop, label = phrases[number]
        found.append(Phrase(len(order), len(order) + stop - start, label))
        own = parts[number]
        if random.random() < rate:
            free = [
                k for k, (is_word, i) in enumerate(own) if not (is_word and stays[i])
            ]
            for k, part in zip(free, random.sample([own[k] for k in free], len(free))):
                own[k] = part
        stack += reversed(own)
    return order, found
