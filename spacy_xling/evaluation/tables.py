from collections.abc import Iterable
from typing import Any, NamedTuple

from wasabi import table

from .scores import Scores

NAMES = {
    "sentences": "Sentences",
    "tokens": "Tokens",
    "words": "Words",
    "upos": "UPOS",
    "feats": "Features",
    "lemmas": "Lemmas",
    "uas": "UAS",
    "las": "LAS",
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        is_text = (any(c[:1].isalpha() for c in column) for column in zip(*self.rows))
        aligns: Any = ["l" if each else "r" for each in is_text]
        return self.title + table(self.rows, self.header, divider=True, aligns=aligns)


def shown(heading: str, tables: Iterable[Table]) -> str:
    """Those that have rows, under the heading. Without any, it is empty."""
    own = [str(each) for each in tables if each.rows]
    return "\n".join([f"\n{heading}\n{'=' * len(heading)}\n", *own]) if own else ""


def score_table(scores: dict[str, Scores]) -> str:
    rows = [
        [name, *(f"{part[key]:.2f}" if key in part else "" for part in scores.values())]
        for key, name in NAMES.items()
    ]
    header = ["F1", "With punctuation", "Without"]
    return table(rows, header=header, divider=True, aligns=("l", "r", "r"))
