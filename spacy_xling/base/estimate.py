"""What to expect of a base on a language, judged by its own confidence."""

from collections.abc import Iterable
from statistics import fmean

from spacy.tokens import Doc

from ..columns import get_column

# The line from confidence to LAS, which benchmarks/base_estimate.py fits.
SLOPE = 0.93
INTERCEPT = 1.7
TYPICAL_ERROR = 8
UNKNOWN_BELOW = 35  # the LAS under which the encoder hardly knows a language


def mean_confidence(docs: Iterable[Doc]) -> float:
    """The parser's own chance of a word's head and relation, in per cent."""
    return 100 * fmean(
        head * relation
        for doc in docs
        for head, relation in zip(
            get_column(doc, "head_prob"), get_column(doc, "dep_prob")
        )
    )


def estimated_las(confidence: float) -> float:
    return min(max(SLOPE * confidence + INTERCEPT, 0), 100)


def outlook(confidence: float, translated: bool = False) -> str:
    las = estimated_las(confidence)
    trees = "corrected trees (`target_trees`)"
    unknown = "The encoder hardly knows this language, so raw text will add little."
    if las >= UNKNOWN_BELOW:
        advice = f"Raw text will add little. Translations help less than {trees}."
    else:
        workflow = "" if translated else " (`selftrain-bitext`)"
        advice = f"{unknown} Translations{workflow} add much, and so do 50 {trees}."
    return (
        f"Expect a LAS of about {las:.0f} from the base alone, give or take "
        f"{TYPICAL_ERROR}. LAS is the share of words with the right head and relation, "
        f"in per cent. {advice}"
    )
