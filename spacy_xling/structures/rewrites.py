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
JOINED = frozenset(("fixed", "flat", "goeswith"))  # these form one unit with their head


@dataclass(eq=False)
class Node:
    index: int  # in the original sentence
    upos: str
    relation: str
    head: "Node | None" = None  # for the root, and where it is unknown


def flatten_names(words: list[Node]) -> None:
    """Make a name's first word its head, where English has compounds under the last."""

    def top(word: Node) -> Node:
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


def relabel_compounds(words: list[Node]) -> None:
    """Most languages write a compound as one word, so a noun on a noun is `nmod`."""
    for word in words:
        if word.relation == "compound" and word.upos in ("NOUN", "PROPN"):
            word.relation = "nmod"


def omitted(words: list[Node], scale: float, random: Callable[[], float]) -> list[Node]:
    """Without some of the function words that have no dependents."""
    heads = {word.head for word in words}
    return [
        word
        for word in words
        if word in heads
        or not word.head
        or random() >= scale * OMITTED.get((word.upos, word.relation), 0.0)
    ]


def shuffled(words: list[Node], rate: float, random: Random) -> list[Node]:
    """At each head, with the chance `rate`, it and its subtrees take a random order.

    Subtrees come out in one piece, so no arcs cross.
    """
    family: dict[Node | None, list[Node]] = defaultdict(list)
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
            members = _reordered(members, head, random)
        stack += [(word, word is head) for word in reversed(members)]
    return order


def _reordered(members: list[Node], head: Node, random: Random) -> list[Node]:
    """A head and its dependents, of which the `UNMOVED` keep their places.

    The head never passes one of those, and never leaves one that is `JOINED` to it.
    """
    stays = [word is not head and word.relation in UNMOVED for word in members]
    at = members.index(head)
    start = max((i + 1 for i in range(at) if stays[i]), default=0)
    stop = min((i for i in range(at, len(members)) if stays[i]), default=len(members))
    is_joined = at + 1 < len(members) and members[at + 1].relation in JOINED
    place = at if is_joined else random.randrange(start, stop)
    free = [w for w, fixed in zip(members, stays) if not fixed and w is not head]
    random.shuffle(free)
    return [
        head if i == place else word if stays[i] else free.pop()
        for i, word in enumerate(members)
    ]
