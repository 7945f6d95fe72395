"""Repeats the experiments of Zhang and Zhang's section 5.

    python benchmarks/study.py data=FOLDER [name=value ...]    # in a project

Each retraining's result goes to results/study/VARIANT/LANG.json, and one that is
there is not run again. Scores are on the test file, given words and UPOS, without
punctuation.
"""

import copy
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from records import ANALYSED, LANGUAGES, RESULTS, STRATEGIES, record

from spacy_xling.corpus.docs import read_docs
from spacy_xling.evaluation import changes
from spacy_xling.evaluation.scores import score
from spacy_xling.selftrain import evaluate, rounds, training
from spacy_xling.selftrain.run import Run
from spacy_xling.selftrain.settings import read_settings
from spacy_xling.selftrain.store import summary
from spacy_xling.selftrain.treebanks import read_target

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


def varied(run, variables):
    """A Run of the same language, with the encoder loaded already if it is the same."""
    settings, profile = read_settings(variables)
    if profile != run.profile:
        return Run(variables)
    other = copy.copy(run)
    other.settings, other.encoder, other.cache = settings, run.encoder, run.cache
    return other


def overlap(run):
    """The per cent of the selection that each strategy selects too."""

    def texts(strategy):
        other = copy.copy(run)
        other.settings = run.settings.model_copy(update={"strategy": strategy})
        return {doc.text for doc in read_docs(rounds.selected(other, 1))}

    own = texts(run.settings.strategy)
    return {name: 100 * len(own & texts(name)) / len(own) for name in STRATEGIES}


def measure(gold, baselines, run):
    def parse(parser):
        parses = evaluate.parse_tagged(run, parser, gold)
        scores = score(gold, parses)["without_punct"]
        return parses, {name: scores[name] for name in ("uas", "las")}

    if (source := training.source_parser(run)) not in baselines:
        baselines[source] = parse(source)
    (old, before), (new, after) = baselines[source], parse(rounds.retrained(run, 1))
    sentences = changes.compare(old, new, gold)
    words = changes.scored(*sentences)
    return {
        "selected": summary(rounds.selected(run, 1)),
        "overlap": overlap(run),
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
            run = Run(common)
            on_test = partial(measure, read_target(run.inputs).test, {})
            for name, own in variants.items():
                run = varied(run, [*common, *own.split()])
                result = record(results / f"study/{name}/{code}.json", run, on_test)
                before, after = (result[when]["uas"] for when in ("before", "after"))
                print(f"{code}, {name}: UAS {before:.2f} → {after:.2f}", flush=True)


if __name__ == "__main__":
    typer.run(main)
