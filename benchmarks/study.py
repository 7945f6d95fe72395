"""Repeats the experiments of Zhang and Zhang's section 5.

    python benchmarks/study.py data=FOLDER [name=value ...]    # in a project

Each retraining's result goes to results/study/VARIANT/LANG.json, and one that is
there is not run again. Scores are on the test file, given words and UPOS, without
punctuation.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from records import ANALYSED, LANGUAGES, RESULTS, STRATEGIES, record, size

from spacy_xling.evaluation import changes
from spacy_xling.evaluation.scores import score
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.steps.scoring import parse_tagged

FIXED = ("adapt=false", "rounds=1", "pool=10000", "select=2500", "strategy=pos")
SHORT_PAPER = "profile=paper steps=200 batch_size=50 pool=2000 select=500"

# Each part's languages, and the variables of its variants.
PARTS = {
    "both": (LANGUAGES, {name: f"strategy={name}" for name in STRATEGIES}),
    "target": (
        LANGUAGES,
        {f"{name}-target": f"strategy={name} mix=target" for name in STRATEGIES},
    ),
    "sizes": (ANALYSED, {f"select-{n}": f"select={n}" for n in (600, 1200, 5000)}),
    "weights": (
        ANALYSED,
        {"unweighted": "confidence=false"}
        | {f"alpha-{alpha}": f"alpha={alpha}" for alpha in (0.1, 0.7, 1.0)},
    ),
    "seeds": (
        ["de"],
        {
            f"{name}-seed-{seed}": f"strategy={name} seed={seed}"
            for seed in (1, 2)
            for name in STRATEGIES
        },
    ),
    "paper": (
        ["de"],
        {f"{name}-paper": f"strategy={name} {SHORT_PAPER}" for name in STRATEGIES},
    ),
}


def overlap(plan):
    """The per cent of the selection that each strategy selects too."""

    def texts(strategy):
        settings = plan.settings.model_copy(update={"strategy": strategy})
        return {doc.text for doc in replace(plan, settings=settings).selected(1).docs()}

    own = texts(plan.settings.strategy)
    return {name: 100 * len(own & texts(name)) / len(own) for name in STRATEGIES}


def measure(baselines, plan):
    gold = plan.target.sentences.test

    def parse(parser):
        parses = parse_tagged(plan.encoder, parser, gold)
        scores = score(gold, parses)["without_punct"]
        return parses, {name: scores[name] for name in ("uas", "las")}

    if (source := plan.source_parser) not in baselines:
        baselines[source] = parse(source)
    (old, before), (new, after) = baselines[source], parse(plan.parser(1))
    sentences = changes.compare(old, new, gold)
    words = changes.scored(*sentences)
    return {
        "selected": size(plan.selected(1)),
        "overlap": overlap(plan),
        "before": before,
        "after": after,
        "p": changes.gain_p_value(sentences),
        "by_upos": {g.name: g[1:4] for g in changes.by_upos(words)},
        "by_length": {g.name: g[1:4] for g in changes.by_length(words)},
    }


def main(
    variables: list[str],
    part: Annotated[list[str], typer.Option(help="Only these.")] = tuple(PARTS),
    lang: Annotated[list[str], typer.Option(help="Only these.")] = LANGUAGES,
    results: Annotated[Path, typer.Option(help="Their folder.")] = RESULTS,
):
    if unknown := set(part) - set(PARTS):
        raise SystemExit(f"A part is one of {list(PARTS)}, not {unknown.pop()!r}.")
    for languages, variants in map(PARTS.get, part):
        for code in (code for code in lang if code in languages):
            common = [*FIXED, *variables, f"lang={code}"]
            on_test = partial(measure, {})
            for name, own in variants.items():
                plan = Plan.of([*common, "base=false", *own.split()])
                result = record(results / f"study/{name}/{code}.json", plan, on_test)
                before, after = (result[when]["uas"] for when in ("before", "after"))
                print(f"{code}, {name}: UAS {before:.2f} → {after:.2f}", flush=True)


if __name__ == "__main__":
    typer.run(main)
