"""Precision, recall and F1 of phrases, as evalb counts them with COLLINS.prm.

evalb is the scorer of Sekine and Collins. A phrase that a tree has twice counts twice.
"""

from collections import Counter
from collections.abc import Iterable

from .phrases import Phrase, PhraseTree, without_words

PUNCTUATION = frozenset([",", ":", ".", "``", "''"])  # tags, whose words are left out
SAME_LABEL = {"PRT": "ADVP"}


def counted(
    gold: PhraseTree, phrases: Iterable[Phrase], labelled: bool, punctuation: bool
) -> Counter[Phrase]:
    """The gold tags say which words are punctuation, whoever the phrases are from."""
    is_kept = [punctuation or tag not in PUNCTUATION for tag in gold.tags]
    return Counter(
        Phrase(start, stop, SAME_LABEL.get(label, label) if labelled else "")
        for start, stop, label in without_words(phrases, is_kept)
    )


def matches(gold: Counter[Phrase], found: Counter[Phrase]) -> tuple[int, int, int]:
    """How many phrases are right, were found and are in gold."""
    return (gold & found).total(), found.total(), gold.total()


def totals(counts: Iterable[tuple[int, int, int]]) -> dict[str, float]:
    """In per cent, from each sentence's `matches`."""
    rows = list(counts)
    right, found, gold = map(sum, zip((0, 0, 0), *rows))
    return {
        "precision": 100 * right / max(found, 1),
        "recall": 100 * right / max(gold, 1),
        "f1": 200 * right / max(found + gold, 1),
        "exact": 100 * sum(len(set(row)) == 1 for row in rows) / max(len(rows), 1),
    }


def score_phrases(
    gold: list[PhraseTree],
    found: list[list[Phrase]],
    labelled: bool = True,
    punctuation: bool = False,
) -> dict[str, float]:
    return totals(
        matches(
            counted(tree, tree.phrases, labelled, punctuation),
            counted(tree, phrases, labelled, punctuation),
        )
        for tree, phrases in zip(gold, found, strict=True)
    )
