"""The steps that run `spacy train`. Their checkpoints hold no encoder."""

import math
import shutil
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train
from spacy.language import Language
from thinc.api import Config

from .corpora import source_corpus, target_corpus
from .run import CACHE, Run
from .settings import CONFIGS
from .store import summary

MODEL = "model-last"  # no score ever picks a checkpoint
MAX_REPEATS = 12


def train_step(
    run: Run,
    name: str,
    config_name: str,
    recipe: dict[str, Any],
    overrides: dict[str, Any],
    parts: list[tuple[dict[str, int], float]],
) -> Path:
    """Train a config of `configs/`, as changed by a recipe of the profile.

    `parts` has the size of each training corpus, and the share of it in an epoch.
    """
    settings = run.settings
    config = Config().from_disk(CONFIGS / f"{config_name}.cfg", interpolate=False)
    fixed = {
        "paths.cache": str(CACHE),
        "encoder.name": run.encoder_config["name"],
        "encoder.layers": run.encoder_config["layers"],
        "system.seed": settings.seed,
    }
    for key, value in (recipe.get("config", {}) | fixed | overrides).items():
        _set(config, key, value)
    batcher = config["training"]["batcher"]
    batcher["size"] = settings.batch_size or batcher["size"]
    batches = (
        sum(size[batcher["unit"]] * share for size, share in parts) / batcher["size"]
    )
    steps = max(math.ceil(recipe["epochs"] * batches), recipe["min_steps"])
    steps = settings.steps or min(steps, recipe.get("max_steps", steps))
    config["training"].update(max_steps=steps, eval_frequency=max(steps // 4, 1))
    schedule = config["training"]["optimizer"]["learn_rate"]
    if isinstance(schedule, dict) and "warmup_steps" in schedule:
        schedule["warmup_steps"] = min(schedule["warmup_steps"], steps // 4)

    def build(folder: Path) -> dict[str, Any]:
        config.to_disk(folder / "config.cfg", interpolate=False)
        train(folder / "config.cfg", folder, use_gpu=settings.gpu)
        shutil.rmtree(folder / "model-best")
        return {"steps": steps}

    inputs = {
        "config": config.to_str(interpolate=False),
        "encoder": run.cache.folder.name,
    }
    return run.store.step(name, inputs, build)


def _set(config: Config, dotted: str, value: Any) -> None:
    """Unlike spaCy's overrides, this can replace a block, or drop it with None."""
    *sections, key = dotted.split(".")
    block = config
    for section in sections:
        block = block[section]
    if value is None and isinstance(block[key], dict):
        del block[key]
    else:
        block[key] = value


def repeats(small: dict[str, int], large_words: float, ratio: float) -> int:
    """How often to repeat a small corpus, to reach a ratio to a large one."""
    return min(max(round(ratio * large_words / max(small["words"], 1)), 1), MAX_REPEATS)


def source_paths(run: Run) -> dict[str, Any]:
    source = source_corpus(run)
    return {
        "paths.source": str(source / "train.spacy"),
        "paths.dev": str(source / "dev.spacy"),
    }


def tagger(run: Run) -> Path:
    """On source and target tags. Without the latter, it is a step of the source's."""
    source, target = summary(source_corpus(run)), target_corpus(run)
    recipe, tagged = run.profile["tagger"], summary(target)["tagged"]
    overrides, parts = source_paths(run), [(source, 1.0)]
    owner, languages = run.source_lang, run.inputs.source_langs
    if tagged["words"]:
        share = repeats(tagged, source["words"], recipe["target_ratio"])
        overrides["paths.target"] = str(target / "tagged.spacy")
        overrides["corpora.train.parts.target.share"] = share
        parts.append((tagged, share))
        owner, languages = run.lang, [run.lang, *languages]
    overrides["initialize.components.pgn_tagger.languages"] = languages
    return train_step(run, f"{owner}/tagger", "tagger", recipe, overrides, parts)


def morphology_overrides(run: Run) -> dict[str, Any]:
    """spaCy's morphologizer and lemmatizer, each if the POS corpus has its column."""
    has = summary(target_corpus(run))
    wanted = {"morphologizer": has["features"], "trainable_lemmatizer": has["lemmas"]}
    if not any(wanted.values()):
        return {}
    return {
        "nlp.pipeline": [name for name in wanted if wanted[name]],
        **{f"components.{name}": None for name in wanted if not wanted[name]},
    }


def morphology(run: Run) -> Path | None:
    if not (overrides := morphology_overrides(run)):
        return None
    target = target_corpus(run)
    overrides |= dict.fromkeys(
        ["paths.target", "paths.dev"], str(target / "tagged.spacy")
    )
    recipe, parts = run.profile["morphology"], [(summary(target)["tagged"], 1.0)]
    return train_step(
        run, f"{run.lang}/morphology", "morphology", recipe, overrides, parts
    )


def source_parser(run: Run) -> Path:
    parts = [(summary(source_corpus(run)), 1.0)]
    name = f"{run.source_lang}/parser"
    return train_step(
        run, name, "parser", run.profile["parser"], source_paths(run), parts
    )


def first_teacher(run: Run) -> Path:
    """The source parser, which with `adapt` goes on to learn from rewritten trees."""
    source = source_parser(run)
    if not run.settings.adapt:
        return source
    recipe, parts = run.profile["adapt"], [(summary(source_corpus(run)), 1.0)]
    config = run.profile["parser"].get("config", {}) | recipe.get("config", {})
    return train_step(
        run,
        f"{run.source_lang}/adapted",
        "parser",
        recipe | {"config": config},
        source_paths(run) | starting_from(source) | adaptation(run),
        parts,
    )


def starting_from(parser: Path) -> dict[str, Any]:
    return {"components.biaffine_parser": {"source": str(parser / MODEL)}}


def adaptation(run: Run) -> dict[str, Any]:
    """The override that rewrites the source's trees, if `adapt` is set."""
    if not run.settings.adapt:
        return {}
    return {"corpora.train.parts.source.augmenter": run.profile["adapt"]["augmenter"]}


def joined(steps: list[Path], nlp: Language | None = None) -> Language:
    """Add the steps' components to a pipeline, or to a blank one."""
    nlp = nlp or spacy.blank("xx")
    for step in steps:
        trained = spacy.load(step / MODEL, vocab=nlp.vocab)
        for name in trained.pipe_names:
            nlp.add_pipe(name, source=trained)
    return nlp
