"""Rules counted over a corpus, as the lines of a Joshua or cdec grammar."""

import math
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .rules import Rule

# cdec reads no more than these on a side.
MAX_VARIABLES = 99
MAX_SYMBOLS = 200

RULES_IN_MEMORY = 50_000

Lexical = tuple[float, float]  # log lexical weights, given the foreign and the English

_INDEX = re.compile(r",[0-9]+\]")

# Each rule's count, and that of all the rules with each of its sides. The numbers of
# the English side's variables tell the foreign order, so they are no part of that side.
_TOTALS = """
    SELECT label, foreign_side, english, sum(count),
        sum(sum(count)) OVER (PARTITION BY foreign_side),
        sum(sum(count)) OVER (PARTITION BY unnumbered(english)),
        max(given_foreign), max(given_english), {rank}
    FROM rules GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""
_RANK = """
    row_number() OVER (
        PARTITION BY foreign_side
        ORDER BY sum(count) DESC, max(given_foreign) + max(given_english) DESC,
            label, english
    )
"""
_FREQUENCIES = ("p_given_lhs", "p_given_foreign", "p_given_english")
_LEXICAL = ("lex_given_foreign", "lex_given_english")


class Counted(NamedTuple):
    rule: Rule
    occurrences: int
    frequencies: tuple[float, ...]
    lexical: Lexical  # the highest of its occurrences'
    rank: int  # among the rules with its foreign side, from 1

    def line(self) -> str:
        features = zip(_FREQUENCIES, self.frequencies)
        return f"{self.rule} ||| count={self.occurrences} {format_features(features)}"

    def logarithmic_line(self) -> str:
        """A decoder adds up the values as they are written."""
        values = *map(math.log, (self.occurrences, *self.frequencies)), *self.lexical
        names = (f"log_{name}" for name in ("count", *_FREQUENCIES, *_LEXICAL))
        flags = "rule=1" + " singleton=1" * (self.occurrences == 1)
        return f"{self.rule} ||| {format_features(zip(names, values))} {flags}"


class Grammar:
    """Most rules occur once, so a temporary database holds and sorts them on disk."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[Rule, Lexical]] = Counter()  # not yet stored
        self._by_label: Counter[str] = Counter()
        self.too_long = 0
        self._store = sqlite3.connect("")
        self._store.execute(
            "CREATE TABLE rules "
            "(label, foreign_side, english, given_foreign, given_english, count)"
        )
        self._store.create_function("unnumbered", 1, lambda s: _INDEX.sub("]", s))

    def add(self, rule: Rule, lexical: Lexical = (0.0, 0.0)) -> None:
        if _is_readable(rule):
            self.counts[rule, lexical] += 1
        else:
            self.too_long += 1
        if len(self.counts) >= RULES_IN_MEMORY:
            self._flush()

    def rules(self, ranked: bool = False) -> Iterator[Counted]:
        """Sorted. Ranking them takes one more sort."""
        self._flush()
        query = _TOTALS.format(rank=_RANK if ranked else 1)
        for label, foreign, english, count, *rest in self._store.execute(query):
            totals = self._by_label[label], *rest[:2]
            frequencies = tuple(count / total for total in totals)
            rule, lexical = Rule(label, foreign, english), (rest[2], rest[3])
            yield Counted(rule, count, frequencies, lexical, rest[4])

    def close(self) -> None:
        self._store.close()

    def _flush(self) -> None:
        for (rule, _), count in self.counts.items():
            self._by_label[rule.label] += count
        rows = ((*rule, *own, count) for (rule, own), count in self.counts.items())
        self._store.executemany("INSERT INTO rules VALUES (?, ?, ?, ?, ?, ?)", rows)
        self.counts.clear()


def format_features(features: Iterable[tuple[str, float]]) -> str:
    return " ".join(f"{name}={_number(value)}" for name, value in features)


def _is_readable(rule: Rule) -> bool:
    symbols = 1 + max(rule.foreign.count(" "), rule.english.count(" "))
    return symbols <= MAX_SYMBOLS and rule.foreign.count("[") <= MAX_VARIABLES


def _number(value: float) -> str:
    """Six digits. cdec reads an exponent only after a decimal point."""
    text = f"{value:.6g}"
    return text if "." in text else text.replace("e", ".0e")
