"""Gathers what a run's report shows."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

from ...columns import get_column
from ...doc_arrays import words_of
from ...evaluation.changes import compare
from ...evaluation.parsing import parse
from ...evaluation.report import Selection, render
from ...evaluation.trial import advice, least_sure
from ...files import atomic
from ...formats.conllu import Row, Sentence
from ..assembly import Assembly
from ..plan import Plan
from ..steps.corpus import Corpus
from . import comparison
from .metadata import build_meta, is_sample, sample_notice
from .trials import final_gains, final_trial

REPORTS = Path("reports")
EXAMPLES = 5
POOL_SENTENCES = 500  # that are parsed where there is no gold
SHOWN = {"profile", "strategy", "rounds", "adapt", "bitext"}


def write_report(plan: Plan) -> Path:
    """It is named like the model's wheel."""
    last = plan.settings.rounds
    before, after = plan.scored(0), plan.scored(last)
    meta = build_meta(plan, before.scores, after.scores)
    if name := comparison.scored_set(after.scores):
        old, new = (scored.parses(name, "gold_words") for scored in (before, after))
        gold = getattr(plan.target.sentences, name)
        sentences, data = compare(old, new, gold), comparison.SETS[name]
    else:
        sentences = compare(*(_on_the_pool(plan, plan.assembly(n)) for n in (0, last)))
        data = f"{len(sentences):,} random sentences of the pool"
    page = render(
        sentences,
        name=f"xx_{meta['name']}",
        settings={"source": plan.origin} | plan.settings.model_dump(include=SHOWN),
        notice=sample_notice(plan).replace("`", "") if is_sample(plan) else "",
        data=data,
        title=comparison.title(plan, name) if name else "",
        scores=comparison.rows(before, after, name) if name else [],
        **_on_corrections(plan),
        selections=[
            _selection("The pool", plan.pool),
            *(_selection(f"Round {n}", plan.selected(n)) for n in range(1, last + 1)),
        ],
    )
    path = REPORTS / f"xx_{meta['name']}-{meta['version']}.html"
    with atomic(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
    return path


def _on_corrections(plan: Plan) -> dict[str, Any]:
    """What the user's trees bought, and what to correct next."""
    where, trial = final_trial(plan)
    if not trial:
        doubts = least_sure(_on_the_pool(plan, plan.finished))
        return {"measured": "", "bought": [], "advice": [doubts]}
    return {
        "measured": where,
        "bought": final_gains(plan, trial) if plan.target.sentences.trees else [],
        "advice": advice(trial.gold, trial.after, trial.tagged),
    }


def _on_the_pool(plan: Plan, assembly: Assembly) -> list[Sentence]:
    sentences = (
        Sentence([], [Row(str(i), form) for i, form in enumerate(words_of(doc), 1)])
        for doc in islice(plan.pool.docs(), POOL_SENTENCES)
    )
    return list(parse(plan.encoder.features, assembly.without_encoder(), sentences))


def _selection(name: str, corpus: Corpus) -> Selection:
    """The pool is in random order, so its first sentences are a fair sample."""
    lengths: Counter[int] = Counter()
    weight, examples = 0.0, []
    for number, doc in enumerate(corpus.docs()):
        lengths[len(doc)] += 1
        weight += sum(filter(None, get_column(doc, "head_prob")))
        if number < EXAMPLES:
            examples.append(" ".join(words_of(doc)))
    return Selection(name, lengths, weight / corpus.words or None, examples)
