"""One self-contained HTML page on what self-training did."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from . import changes
from .changes import ComparedWord

MAX_DRAWN_WORDS = 14  # longer sentences are drawn only for lack of others


class Selection(NamedTuple):
    """A round's sentences, or the whole pool's."""

    name: str
    lengths: Counter[int]
    weight: float | None  # a word's mean, in the loss
    examples: list[str]

    @property
    def mean_length(self) -> float:
        return sum(self.lengths.elements()) / self.lengths.total()

    @property
    def shares(self) -> list[float]:
        """Of each class of `changes.LENGTHS`, in per cent."""
        counts = Counter(map(changes.length_class, self.lengths.elements()))
        return [100 * counts[name] / counts.total() for name in changes.LENGTHS]


def render(sentences: list[list[ComparedWord]], **facts: Any) -> str:
    """`facts` are the template's variables that the sentences do not give."""
    words = changes.scored(*sentences)
    if words:
        has_gold = words[0].after.right is not None
        bins = [
            changes.calibration(word.before for word in words),
            changes.calibration(word.after for word in words),
        ]
        facts |= {
            "has_gold": has_gold,
            "total": changes.group("All", words),
            "interval": changes.gain_interval(sentences),
            "by_upos": changes.by_upos(words),
            "by_length": changes.by_length(words),
            "bins": bins,
            "errors": list(map(changes.calibration_error, bins)),
            "examples": _examples(sentences, has_gold),
        }
    environment = Environment(
        loader=PackageLoader("spacy_xling.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("report.html")
    return template.render(
        {"bought": [], "advice": []} | facts, lengths=changes.LENGTHS
    )


def _examples(
    sentences: list[list[ComparedWord]], has_gold: bool
) -> dict[str, list[list[ComparedWord]]]:
    def most(
        count: int, value: Callable[[ComparedWord], int]
    ) -> list[list[ComparedWord]]:
        values = ((sum(map(value, changes.scored(s))), s) for s in sentences)
        ranked = sorted(
            (pair for pair in values if pair[0] > 0),
            key=lambda pair: (max(len(pair[1]), MAX_DRAWN_WORDS), -pair[0]),
        )
        return [sentence for _, sentence in ranked[:count]]

    if not has_gold:
        return {"Most changed": most(5, lambda word: word.changed)}
    return {
        "Most improved": most(3, lambda word: word.gain),
        "Most harmed": most(2, lambda word: -word.gain),
    }
