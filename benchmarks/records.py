"""The result files: what was run, where, and what came of it."""

import os
import platform
import subprocess
from pathlib import Path

import torch

from spacy_xling.files import read_json, write_json
from spacy_xling.workflow.release.metadata import build_meta

RESULTS = Path(__file__).parent / "results"
LANGUAGES = ("de", "nl", "sv", "es", "fr", "pt", "pl", "sk", "sl", "et", "fi")
ANALYSED = ("de", "es", "pl", "et")  # one of each family
STRATEGIES = ("prob", "delta", "pos")  # the paper's


def commit():
    """With `-dirty` if a tracked file has changed."""
    command = "git", "describe", "--always", "--dirty", "--abbrev=12"
    found = subprocess.run(command, cwd=RESULTS.parent, capture_output=True, text=True)
    return found.stdout.strip() or None


COMMIT = commit()  # of the code that was loaded, whatever is checked out later


def machine(encoder, gpu=False):
    return {
        "processor": torch.cpu.get_capabilities().get("cpu_name", platform.machine()),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "precision": encoder.loaded().precision,
        "gpu": gpu,
    }


def hardware(plan):
    return machine(plan.encoder, plan.settings.gpu >= 0)


def recipe(plan):
    """All that shapes the parser, with no path of this machine."""
    meta = build_meta(plan, {}, {})
    return {
        "settings": meta["xling"]["settings"],
        "profile": plan.profile.model_dump(
            by_alias=True, exclude_unset=True, exclude={"phrases"}
        ),
        "sources": [source["name"] for source in meta["sources"]],
    }


def size(corpus):
    return {"sentences": corpus.sentences, "words": corpus.words}


def check(path, plan):
    if path.exists() and read_json(path)["recipe"] != recipe(plan):
        raise SystemExit(f"{path} has other settings. Delete it, or write elsewhere.")


def record(path, plan, measure):
    """The file's result, which `measure(plan)` gives if there is no file yet."""
    check(path, plan)
    if not path.exists():
        facts = {"commit": COMMIT, "hardware": hardware(plan), "recipe": recipe(plan)}
        write_json(path, facts | measure(plan))
    return read_json(path)


def load(name):
    """The results that there are in a folder, by language."""
    paths = {lang: RESULTS / name / f"{lang}.json" for lang in LANGUAGES}
    return {lang: read_json(path) for lang, path in paths.items() if path.exists()}
