"""The variables of the model that the user made last, which `distil` learns from."""

from pathlib import Path

from wasabi import msg

from ..files import read_json, write_json
from ..languages import language_code
from .settings import VARIABLES
from .store import TRAINING
from .variables import given_values

# They do not shape the teacher.
_OTHERS = {
    *("lang", "gpu", "ray", "workers", "cache_gb", "prune", "version"),
    *("phrases", "phrases_lang", "phrases_test", "student_encoder", "student_pool"),
}


def note_run(lang: str, assignments: list[str]) -> None:
    """Only what differs from project.yml, whose later edits are to count."""
    changes = {k: v for k, v in _changes(assignments).items() if k not in _OTHERS}
    write_json(_note(lang), changes)


def as_last_run(assignments: list[str]) -> list[str]:
    """With the last run's value for each variable that this one leaves alone."""
    lang = given_values(assignments).get("lang", VARIABLES["lang"].default)
    if not (note := _note(language_code(lang))).exists():
        return assignments
    own = _changes(assignments)
    kept = [f"{k}={value}" for k, value in read_json(note).items() if k not in own]
    if kept:
        msg.info(f"The teacher is the model of the last run, with {' '.join(kept)}")
    return [*assignments, *kept]


def _changes(assignments: list[str]) -> dict[str, str]:
    """spaCy's runner passes on every variable, and writes `False` as `false`."""
    usual, given = given_values([]), given_values(assignments)

    def plain(value: str) -> str:
        return value.lower() if value in ("True", "False") else value

    return {
        name: value
        for name in VARIABLES
        if plain(value := given.get(name, "")) != plain(usual.get(name, ""))
    }


def _note(lang: str) -> Path:
    return TRAINING / lang / "last-run.json"
