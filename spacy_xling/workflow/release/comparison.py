"""The table that ends a run: two pipelines' scores side by side."""

from collections.abc import Container

from wasabi import table

from ...base.stored import IN_BASE
from ...evaluation.phrase_scores import phrase_table
from ...evaluation.tables import NAMES
from ..phrasing import Phrasing
from ..plan import Plan
from ..steps.scoring import Scored
from .metadata import is_in_base, measure

# What the pipeline was given, the score, and whether punctuation counts.
_ROWS = (
    ("gold_upos", "uas", False),
    ("gold_upos", "las", False),
    ("gold_words", "upos", True),
    ("gold_words", "feats", True),
    ("gold_words", "lemmas", True),
    ("gold_words", "uas", False),
    ("gold_words", "las", False),
    ("text", "words", True),
    ("text", "sentences", True),
    ("text", "uas", True),
    ("text", "las", True),
)
_GIVEN = {"gold_upos": "words and UPOS", "gold_words": "words", "text": "running text"}
SETS = {"test": "the test file", "tuning": "the last third of dev"}


def comparison(plan: Plan, columns: dict[str, Scored]) -> str:
    """`columns` has each pipeline's scores under its heading."""
    before, after = columns.values()
    if not (name := scored_set(after.scores)):
        return "There are no scores without gold trees. Name some with `test`."
    return f"\n{title(plan, name)}\n" + table(
        rows(before, after, name),
        header=["Given", "Score", *columns, "Gain"],
        divider=True,
        aligns=("l", "l", "r", "r", "r"),
    )


def phrase_comparison(phrasing: Phrasing) -> str:
    if not phrasing.given.test_paths:
        return "There are no scores of phrases without `phrases_test`."
    stages = {0: "from the treebank alone"}
    stages.setdefault(phrasing.rounds, "self-trained")
    return "".join(
        f"\nPhrases on the test file, given words, {stage}\n"
        + phrase_table(phrasing.scored(phrasing.parser(round)).scores)
        for round, stage in stages.items()
    )


def scored_set(scores: Container[str]) -> str | None:
    return next((name for name in SETS if name in scores), None)


def title(plan: Plan, name: str) -> str:
    if measure(plan) == "agreement":
        return f"Agreement with the sample's model-labelled trees ({plan.target.lang})"
    caveat = f". {IN_BASE}" * is_in_base(plan)
    return f"Scores on {SETS[name]} ({plan.target.lang}){caveat}"


def rows(before: Scored, after: Scored, name: str) -> list[list[str]]:
    """On the data set of that name."""
    lacking = {"feats", "lemmas"} - set(after.optional[name])
    found = []
    for condition, key, punct in (row for row in _ROWS if row[1] not in lacking):
        part = "with_punct" if punct else "without_punct"
        old, new = (each.scores[name][condition][part][key] for each in (before, after))
        label = NAMES[key] + (", no punctuation" if not punct else "")
        found.append(
            [_GIVEN[condition], label, f"{old:.2f}", f"{new:.2f}", f"{new - old:+.2f}"]
        )
    return found
