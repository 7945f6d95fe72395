"""Scores a file of trees in brackets by another, and shows the scores."""

from wasabi import table

from ..errors import XlingError
from ..formats.brackets import leaves_differ
from ..structures.bracket_scores import score_phrases
from ..structures.phrases import Phrase, PhraseTree
from .scores import Scores

_COLUMNS = {
    "labelled": "Labelled",
    "unlabelled": "Unlabelled",
    "with_punct": "Labelled, with punctuation",
}
_ROWS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "exact": "Exact match",
}


def phrase_scores(
    gold: list[PhraseTree], found: list[list[Phrase]]
) -> dict[str, Scores]:
    return {
        "labelled": score_phrases(gold, found),
        "unlabelled": score_phrases(gold, found, labelled=False),
        "with_punct": score_phrases(gold, found, punctuation=True),
    }


def require_same_words(
    names: list[str], gold: list[PhraseTree], system: list[PhraseTree]
) -> None:
    """evalb would leave such a tree out of its scores."""
    for a, b in zip(gold, system):
        if cause := leaves_differ(b.words, a.words):
            raise XlingError(
                f"{names[1]}, line {b.line}: it has {cause[0]} where {names[0]}, line "
                f"{a.line}, has {cause[1]}. Parse the gold file to keep its words."
            )
    if len(gold) != len(system):
        raise XlingError(
            f"{names[0]} has {len(gold):,} trees, and {names[1]} has {len(system):,}."
        )


def phrase_table(scores: dict[str, Scores]) -> str:
    rows = [
        [name, *(f"{scores[column][key]:.2f}" for column in _COLUMNS)]
        for key, name in _ROWS.items()
    ]
    header = ["Phrases", *_COLUMNS.values()]
    return table(rows, header=header, divider=True, aligns=("l", "r", "r", "r"))
