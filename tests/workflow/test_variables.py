"""A variable is declared once, and its value comes from the right place."""

import re
import shlex
from pathlib import Path

import pytest
import srsly
from weasel.util import load_project_config

from spacy_xling import XlingError
from spacy_xling.workflow import variables
from spacy_xling.workflow.commands import BASE_COMMANDS, COMMANDS
from spacy_xling.workflow.settings import Settings
from spacy_xling.workflow.variable_help import docs_table, project_yml
from spacy_xling.workflow.variables import check_runner, read_settings

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.usefixtures("project")


def edit_project(**values):
    project = srsly.read_yaml("project.yml")
    project["vars"] |= values
    srsly.write_yaml("project.yml", project)


def test_the_files_that_make_variables_writes_are_up_to_date():
    assert (ROOT / "project.yml").read_text(encoding="utf-8") == project_yml()
    assert docs_table() in (ROOT / "docs/workflow.md").read_text(encoding="utf-8")


def test_project_yml_and_the_help_have_every_variable_and_command(xling):
    project = load_project_config(Path())
    own = [name for name in project["vars"] if name != "all"]
    (first,) = project["commands"][0]["script"]
    passed = [item.partition("=")[0] for item in shlex.split(first)[5:]]
    helped = re.findall(r"^ {4}(\w+) ", xling("step", "--help"), re.MULTILINE)
    assert own == passed == helped == list(Settings.model_fields)
    lines = (line for command in project["commands"] for line in command["script"])
    assert {line.split()[4] for line in lines} == {*COMMANDS, *BASE_COMMANDS}


def test_a_new_project_has_the_declared_defaults():
    in_project = read_settings([])[0]
    Path("project.yml").unlink()
    assert read_settings([])[0] == in_project


def test_the_command_line_beats_the_project_which_beats_the_profile(xling, data):
    edit_project(lang="nl", data=str(data), strategy="delta", rounds=0, adapt=False)
    assert f"lang: nl, data: {data}, strategy: delta" in xling("step", "data")
    settings, _ = read_settings(["lang=fi", "strategy="])
    assert (settings.lang, settings.strategy) == ("fi", "stratified")
    assert (settings.rounds, settings.adapt, settings.pool) == (0, False, 3000)


def test_a_misspelt_name_is_caught_wherever_it_stands():
    with pytest.raises(XlingError, match="no variable 'rouds'. Did you mean 'rounds'"):
        read_settings(["rouds=1"])
    edit_project(rouds=1)
    with pytest.warns(UserWarning, match="'rouds' of project.yml. Did you mean"):
        read_settings([])


@pytest.mark.parametrize(
    ("flags", "wrong"),
    [
        ("--vars.lang nl --vars.batch-size=9 --vars.mine x", None),
        ("--vars.lang nl --vars.lnag nl", "lnag"),
        ("--vars.pol=9", "pol"),
        ("--vars.batch-size 9", "batch-size"),
    ],
)
def test_the_runners_flags_are_checked_against_the_project(monkeypatch, flags, wrong):
    Path("project.yml").write_text(
        project_yml().replace("vars:\n", 'vars:\n  mine: "a"\n  uses: "${vars.mine}"\n')
        + "# ${vars.uses}\n"
    )
    command = f"python -m spacy project run selftrain . {flags}".split()
    monkeypatch.setattr(variables, "_parent_arguments", lambda: command)
    if wrong:
        with pytest.raises(XlingError, match=f"no variable '{wrong}' in project.yml"):
            check_runner()
    else:
        overrides = {"vars.lang": "nl", "vars.batch_size": 9, "vars.mine": "x"}
        assert check_runner() is None
        assert load_project_config(Path(), overrides=overrides)["vars"]["uses"] == "x"
