"""Rules counted over a corpus, as the lines of a Joshua or cdec grammar."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from .rules import Rule

# cdec reads no more than these on a side.
MAX_VARIABLES = 99
MAX_SYMBOLS = 200

_INDEX = re.compile(r",[0-9]+\]")

# What each relative frequency is conditioned on. The numbers of the English side's
# variables tell the foreign order, so they are no part of that side.
_CONDITIONS: dict[str, Callable[[Rule], str]] = {
    "p_given_lhs": lambda rule: rule.label,
    "p_given_foreign": lambda rule: rule.foreign,
    "p_given_english": lambda rule: _INDEX.sub("]", rule.english),
}


class Grammar:
    """Holds every distinct rule in memory."""

    def __init__(self) -> None:
        self.counts: Counter[Rule] = Counter()
        self.too_long = 0

    def add(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            if _is_readable(rule):
                self.counts[rule] += 1
            else:
                self.too_long += 1

    def lines(self, min_count: int = 1) -> Iterator[str]:
        """The rules, sorted. Those below `min_count` still count in the frequencies."""
        totals = {name: self._totals(key) for name, key in _CONDITIONS.items()}
        for rule in sorted(r for r, n in self.counts.items() if n >= min_count):
            count = self.counts[rule]
            features = " ".join(
                f"{name}={_number(count / totals[name][key(rule)])}"
                for name, key in _CONDITIONS.items()
            )
            yield f"{rule} ||| count={count} {features}"

    def _totals(self, key: Callable[[Rule], str]) -> Counter[str]:
        totals: Counter[str] = Counter()
        for rule, count in self.counts.items():
            totals[key(rule)] += count
        return totals


def _is_readable(rule: Rule) -> bool:
    symbols = 1 + max(rule.foreign.count(" "), rule.english.count(" "))
    return symbols <= MAX_SYMBOLS and rule.foreign.count("[") <= MAX_VARIABLES


def _number(value: float) -> str:
    """Six digits. cdec reads an exponent only after a decimal point."""
    text = f"{value:.6g}"
    return text if "." in text else text.replace("e", ".0e")
