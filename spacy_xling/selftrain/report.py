"""Gathers what a run's report shows."""

from collections import Counter
from itertools import islice
from pathlib import Path

from ..corpus.conllu import Row, Sentence, read_conllu
from ..corpus.docs import read_docs, words_of
from ..evaluation.changes import Word, compare
from ..evaluation.report import Selection, render
from ..extensions import get_column
from ..storage import atomic
from . import evaluate, rounds, tables
from .assembly import assemble
from .corpora import SHARD_SENTENCES, pool
from .metadata import SAMPLE_NOTICE, build_meta
from .run import Run
from .store import summary
from .treebanks import read_target

REPORTS = Path("reports")
EXAMPLES = 5
SHOWN = {"profile", "strategy", "rounds", "adapt", "bitext"}


def write_report(run: Run) -> Path:
    """It is named like the model's wheel."""
    last = run.settings.rounds
    steps = [evaluate.scores(run, rounds.components(run, n)) for n in (0, last)]
    before, after = map(summary, steps)
    meta = build_meta(run, before, after)
    if name := tables.scored_set(after):
        parses = (read_conllu(step / f"{name}-gold_words.conllu") for step in steps)
        gold = getattr(read_target(run.inputs), name)
        sentences, data = compare(next(parses), next(parses), gold), tables.SETS[name]
    else:
        sentences = _on_the_pool(run)
        data = f"{len(sentences):,} random sentences of the pool"
    page = render(
        sentences,
        name=f"xx_{meta['name']}",
        settings={"source": run.source_lang} | run.settings.model_dump(include=SHOWN),
        notice=SAMPLE_NOTICE.replace("`", "") if run.inputs.is_sample else "",
        data=data,
        title=tables.title(run, name) if name else "",
        scores=tables.rows(before[name], after[name]) if name else [],
        selections=[
            _selection("The pool", pool(run)),
            *(
                _selection(f"Round {number}", rounds.selected(run, number))
                for number in range(1, last + 1)
            ),
        ],
    )
    path = REPORTS / f"xx_{meta['name']}-{meta['version']}.html"
    with atomic(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
    return path


def _on_the_pool(run: Run) -> list[list[Word]]:
    sentences = [
        Sentence([], [Row(str(i), form) for i, form in enumerate(words_of(doc), 1)])
        for doc in islice(read_docs(pool(run)), SHARD_SENTENCES)
    ]
    before, after = (
        evaluate.parse(run, assemble(run, rounds.components(run, n)), sentences)
        for n in (0, run.settings.rounds)
    )
    return compare(before, after)


def _selection(name: str, step: Path) -> Selection:
    """The pool is in random order, so its first sentences are a fair sample."""
    lengths: Counter[int] = Counter()
    weight, examples = 0.0, []
    for number, doc in enumerate(read_docs(step)):
        lengths[len(doc)] += 1
        weight += sum(filter(None, get_column(doc, "head_prob")))
        if number < EXAMPLES:
            examples.append(" ".join(words_of(doc)))
    return Selection(name, lengths, weight / summary(step)["words"] or None, examples)
