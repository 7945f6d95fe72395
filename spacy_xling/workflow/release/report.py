"""Gathers what a run's report shows."""

from collections import Counter
from itertools import islice
from pathlib import Path

from ...doc_arrays import words_of
from ...evaluation.changes import ComparedWord, compare
from ...evaluation.report import Selection, render
from ...extensions import get_column
from ...files import atomic
from ...formats.conllu import Row, Sentence
from ..plan import Plan
from ..steps.corpus import Corpus
from ..steps.scoring import parse
from . import comparison
from .metadata import build_meta, is_sample, sample_notice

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
        sentences = _on_the_pool(plan)
        data = f"{len(sentences):,} random sentences of the pool"
    page = render(
        sentences,
        name=f"xx_{meta['name']}",
        settings={"source": plan.origin} | plan.settings.model_dump(include=SHOWN),
        notice=sample_notice(plan).replace("`", "") if is_sample(plan) else "",
        data=data,
        title=comparison.title(plan, name) if name else "",
        scores=comparison.rows(before, after, name) if name else [],
        selections=[
            _selection("The pool", plan.pool),
            *(_selection(f"Round {n}", plan.selected(n)) for n in range(1, last + 1)),
        ],
    )
    path = REPORTS / f"xx_{meta['name']}-{meta['version']}.html"
    with atomic(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
    return path


def _on_the_pool(plan: Plan) -> list[list[ComparedWord]]:
    sentences = [
        Sentence([], [Row(str(i), form) for i, form in enumerate(words_of(doc), 1)])
        for doc in islice(plan.pool.docs(), POOL_SENTENCES)
    ]
    before, after = (
        parse(plan.encoder, plan.assembly(n).without_encoder(), sentences)
        for n in (0, plan.settings.rounds)
    )
    return compare(before, after)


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
