"""A run's finished pipeline, beside the one before the user's trees."""

from ...evaluation.tables import Table, shown
from ...evaluation.trial import Trial, from_text, gains, gains_by_relation
from ...tuning.validation import CROSS_VALIDATED, TOO_FEW
from ..plan import Plan
from ..steps.correction import validated
from .comparison import SETS, scored_set


def final_trial(plan: Plan) -> tuple[str, Trial | None]:
    """Where it was held, and the trial. Without gold, the trees are cross-validated."""
    rounds, after = plan.settings.rounds, plan.final_scores
    if name := scored_set(after.scores):
        return f"on {SETS[name]}", Trial(
            getattr(plan.target.sentences, name),
            list(plan.scored(rounds).parses(name, "gold_words")),
            list(after.parses(name, "gold_words")),
            list(after.parses(name, "gold_upos")),
        )
    if not plan.target.sentences.trees:
        return "", None
    step = validated(plan.store, plan.assembly(rounds), plan.settings.seed)
    return CROSS_VALIDATED, step.trial()


def gain_tables(plan: Plan, trial: Trial) -> list[Table]:
    both = plan.scored(plan.settings.rounds), plan.final_scores
    tables = [gains(trial), gains_by_relation(trial)]
    if name := scored_set(both[1].scores):
        scores = (each.scores[name]["text"]["with_punct"] for each in both)
        tables.insert(1, from_text(*scores))
    return tables


def bought(plan: Plan) -> str:
    where, trial = final_trial(plan)
    if not trial:
        return TOO_FEW
    return shown(f"What the trees bought, {where}", gain_tables(plan, trial))
