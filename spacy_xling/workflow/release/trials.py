"""A run's finished pipeline, beside the one before the user's trees."""

from ...evaluation.tables import Table
from ...evaluation.trial import Trial, bought, gain_tables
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


def final_gains(plan: Plan, trial: Trial) -> list[Table]:
    if not (name := scored_set(plan.final_scores.scores)):
        return gain_tables(trial)
    both = plan.scored(plan.settings.rounds), plan.final_scores
    return gain_tables(trial, [x.scores[name]["text"]["with_punct"] for x in both])


def summary(plan: Plan) -> str:
    where, trial = final_trial(plan)
    return bought(where, final_gains(plan, trial)) if trial else TOO_FEW
