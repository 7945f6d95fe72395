"""The teacher of `distil` is the model that the user made."""

from pathlib import Path

import pytest

from spacy_xling.workflow import commands

from .. import toy

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def settings_of(monkeypatch, quick):
    """Those that a command would work with."""
    Path("pairs.tsv").write_text(f"We wait.\t{toy.text_of(toy.sentences('de')[0])}\n")

    def run(command, *variables):
        plans = []
        monkeypatch.setitem(commands.COMMANDS, command, plans.append)
        commands.run_command(command, [*quick, *variables])
        return plans[0].settings

    return run


def test_it_has_the_last_runs_translations(settings_of, weights):
    made = settings_of("package", "bitext=true", "raw=pairs.tsv", f"weights={weights}")
    assert made.bitext
    assert settings_of("label") == settings_of("package-student") == made
    assert not settings_of("evaluate").bitext
    settings_of("package")
    assert not settings_of("label").bitext


def test_a_variable_that_is_given_wins(settings_of):
    settings_of("package", "alpha=0.1", "seed=3", "version=2.0.0")
    found = settings_of("label", "seed=5")
    assert (found.alpha, found.seed, found.version) == (0.1, 5, "1.0.0")
