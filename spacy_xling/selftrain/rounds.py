"""A round of self-training: annotate the pool, select from it, retrain."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..corpus.docs import read_docs, write_docs
from ..errors import XlingError
from ..extensions import set_column
from ..storage import read_json
from . import selection, training
from .annotation import annotated_pool
from .corpora import pool, source_corpus, target_corpus
from .parallel import translated_pool
from .run import Run
from .store import summary


def parser_after(run: Run, round: int) -> Path:
    return retrained(run, round) if round else training.source_parser(run)


def components(run: Run, round: int) -> list[Path]:
    """The steps whose components follow the encoder, in order."""
    steps = training.tagger(run), training.morphology(run), parser_after(run, round)
    return [step for step in steps if step]


def annotated(run: Run, round: int) -> Path:
    joint = run.settings.bitext
    raw = translated_pool(run, pool(run)) if joint else pool(run)
    teacher = retrained(run, round - 1) if round > 1 else training.first_teacher(run)
    steps = [training.tagger(run), teacher]
    return annotated_pool(run, raw, steps, joint)


def selected(run: Run, round: int) -> Path:
    """Each round takes as many sentences more as the first took."""
    size = summary(pool(run))["sentences"]
    first = run.settings.select or max(int(size * run.profile["select_share"]), 1)
    return select_from(run, annotated(run, round), min(round * first, size))


def select_from(run: Run, source: Path, count: int) -> Path:
    """DocBins of the annotated pool's best sentences."""
    shards, strategy = sorted(source.glob("[!.]*.spacy")), run.settings.strategy

    def scores(name: str) -> Iterator[float | None]:
        if name == "stratified":
            yield from selection.stratified(scores("prob"), map(len, read_docs(source)))
            return
        for shard in shards:
            yield from read_json(shard.with_suffix(".json"))["scores"][name]

    def build(folder: Path) -> dict[str, Any]:
        chosen = selection.best(scores(strategy), count)
        if not chosen:
            raise XlingError(
                f"strategy={strategy} excludes every sentence of the pool."
            )
        numbers, words = itertools.count(), 0
        for shard in shards:
            docs = [doc for doc in read_docs(shard) if next(numbers) in chosen]
            for doc in docs if not run.settings.confidence else ():
                set_column(doc, "head_prob", [1.0] * len(doc))
            write_docs(folder / shard.name, docs)
            words += sum(map(len, docs))
        return {"sentences": len(chosen), "words": words}

    inputs = {
        "annotated": source.name,
        "strategy": strategy,
        "count": count,
        "confidence": run.settings.confidence,
    }
    return run.store.step(f"{run.lang}/selected", inputs, build)


def retrained(run: Run, round: int) -> Path:
    """On the selection, the source at weight α, and the user's own trees."""
    settings, recipe = run.settings, run.profile["retrain"]
    chosen, target = selected(run, round), target_corpus(run)
    share = recipe["source_share"] if settings.mix == "both" else 0.0
    parts = [(summary(chosen), 1.0), (summary(source_corpus(run)), share)]
    overrides = training.source_paths(run) | {
        "paths.target": str(chosen),
        "corpora.train.parts.source.share": share,
        "corpora.train.parts.source.weight": settings.alpha,
    }
    if (trees := summary(target)["trees"])["words"]:
        repeats = training.repeats(
            trees, summary(chosen)["words"], recipe["trees_ratio"]
        )
        overrides["paths.trees"] = str(target / "trees.spacy")
        overrides["corpora.train.parts.trees.share"] = repeats
        parts.append((trees, repeats))
    if recipe["continue"]:
        overrides |= training.starting_from(training.first_teacher(run))
    overrides |= training.adaptation(run)
    config = run.profile["parser"].get("config", {}) | recipe.get("config", {})
    recipe = recipe | {"config": config}
    return training.train_step(
        run, f"{run.lang}/parser", "parser", recipe, overrides, parts
    )
