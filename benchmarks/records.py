"""The result files: what was run, where, and what came of it."""

import os
import platform
import subprocess
from pathlib import Path

import torch

from spacy_xling.selftrain.metadata import build_meta
from spacy_xling.storage import read_json, write_json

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


def hardware(run):
    return {
        "processor": torch.cpu.get_capabilities().get("cpu_name", platform.machine()),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "precision": run.encoder.precision,
        "gpu": run.settings.gpu >= 0,
    }


def recipe(run):
    """All that shapes the parser, with no path of this machine."""
    meta = build_meta(run, {}, {})
    return {
        "settings": meta["xling"]["settings"],
        "profile": run.profile,
        "sources": [source["name"] for source in meta["sources"]],
    }


def check(path, run):
    if path.exists() and read_json(path)["recipe"] != recipe(run):
        raise SystemExit(f"{path} has other settings. Delete it, or write elsewhere.")


def record(path, run, measure):
    """The file's result, which `measure(run)` gives if there is no file yet."""
    check(path, run)
    if not path.exists():
        facts = {"commit": COMMIT, "hardware": hardware(run), "recipe": recipe(run)}
        write_json(path, facts | measure(run))
    return read_json(path)


def load(name):
    """The results that there are in a folder, by language."""
    paths = {lang: RESULTS / name / f"{lang}.json" for lang in LANGUAGES}
    return {lang: read_json(path) for lang, path in paths.items() if path.exists()}
