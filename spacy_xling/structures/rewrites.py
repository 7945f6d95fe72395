"""Rewrites of a source tree that take out what is particular to its language."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

# The chance that a word is left out, by its tag and relation. Many languages say the
# same with an ending, or not at all.
OMITTED = {
    ("DET", "det"): 0.9,
    ("PART", "case"): 0.9,
    ("PART", "mark"): 0.7,
    ("PRON", "nsubj"): 0.6,
    ("ADP", "case"): 0.5,
    ("AUX", "aux"): 0.5,
    ("AUX", "cop"): 0.2,
}
# Their side of the head is set by UD's guidelines or by writing, and not by a grammar.
UNMOVED = frozenset(
    ("appos", "cc", "conj", "fixed", "flat", "goeswith", "list", "parataxis", "punct")
)


@dataclass(eq=False)
class Word:
    index: int  # in the original sentence
    upos: str
    relation: str
    head: "Word | None" = None  # for the root, and where it is unknown


def flatten_names(words: list[Word]) -> None:
    """Make a name's first word its head, where English has compounds under the last."""

    def top(word: Word) -> Word:
        while (
            word.relation in ("compound", "flat")
            and word.head
            and word.head.upos == "PROPN"
        ):
            word = word.head
        return word

    names = defaultdict(list)
    for word in words:
        if word.upos == "PROPN":
            names[top(word)].append(word)
    for old, (first, *rest) in names.items():
        if first is not old:
            first.head, first.relation = old.head, old.relation
            for word in words:
                if word in rest:
                    word.head, word.relation = first, "flat"
                elif word.head in rest:
                    word.head = first


def relabel_compounds(words: list[Word]) -> None:
    """Most languages write a compound as one word, so a noun on a noun is `nmod`."""
    for word in words:
        if word.relation == "compound" and word.upos in ("NOUN", "PROPN"):
            word.relation = "nmod"


def omitted(words: list[Word], scale: float, random: Callable[[], float]) -> list[Word]:
    """Without some of the function words that have no dependents."""
    heads = {word.head for word in words}
    return [
        word
        for word in words
        if word in heads
        or not word.head
        or random() >= scale * OMITTED.get((word.upos, word.relation), 0.0)
    ]


def shuffled(words: list[Word], rate: float, random: Random) -> list[Word]:
    """At each head, with the chance `rate`, it and its subtrees take a random order.

    Subtrees come out in one piece, so no arcs cross.
    """
    family: dict[Word | None, list[Word]] = defaultdict(list)
    for word in words:
        family[word.head].append(word)
        family[word].append(word)
    order = []
    stack = [(root, False) for root in reversed(family[None])]
    while stack:
        head, alone = stack.pop()
        if alone:
            order.append(head)
            continue
        members = family[head]
        if len(members) > 1 and random.random() < rate:
            free = [w for w in members if w is head or w.relation not in UNMOVED]
            moved = dict(zip(free, random.sample(free, len(free))))
            members = [moved.get(word, word) for word in members]
        stack += [(word, word is head) for word in reversed(members)]
    return order
