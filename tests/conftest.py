import contextlib
import shutil
import sys
import tempfile

import pytest
import spacy
import torch
from huggingface_hub import constants
from hypothesis import settings

from spacy_xling import cli
from spacy_xling.base import choice, stored
from spacy_xling.bitext.model.weights import Weights
from spacy_xling.devices import collect_garbage_less_often
from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.phrasing import Phrasing
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.project import write_project
from spacy_xling.workflow.steps import outlook

from . import tiny, toy

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that no worker ends up waiting for it."""
    items.sort(key=lambda item: item.path.name != "test_whole_run.py")


def pytest_collection_finish():
    """By now the tests have imported all that they need."""
    collect_garbage_less_often()


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Tiny models gain nothing from more, and lose much on a busy machine."""
    torch.set_num_threads(1)


@pytest.fixture(scope="session", autouse=True)
def own_notes(tmp_path_factory):
    """Where a base notes the folder of its encoder."""
    with pytest.MonkeyPatch.context() as patch:
        folder = str(tmp_path_factory.mktemp("assets"))
        patch.setattr(constants, "HF_ASSETS_CACHE", folder)
        patch.setenv("HF_ASSETS_CACHE", folder)
        yield


@pytest.fixture(autouse=True)
def no_vocabularies(monkeypatch):
    """Choosing an encoder by the raw text would need the network."""
    monkeypatch.setattr(outlook, "CHOICE_CHARS", 0)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return str(tiny.write_encoder(tmp_path_factory.mktemp("encoder")))


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return toy.write_data(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def quick(data, encoder):
    """Variables for a run of a few seconds."""
    return [
        f"data={data}",
        f"encoder={encoder}",
        "rounds=1",
        "steps=2",
        "batch_size=80",
    ]


def new_project(folder):
    write_project(folder, "de", "sample", {})
    tiny.shrink_networks(folder)
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A new project with small networks, as the working directory."""
    monkeypatch.chdir(new_project(tmp_path / "project"))
    return tmp_path / "project"


@pytest.fixture(scope="session")
def first_steps(tmp_path_factory, quick):
    folder = new_project(tmp_path_factory.mktemp("first-steps"))
    with contextlib.chdir(folder):
        plan = Plan.of(quick)
        assert plan.assembly(0) and plan.first_teacher
    return folder


@pytest.fixture
def started(project, first_steps):
    """The same, once the `quick` run has done all that comes before its first round."""
    for name in "training", "cache":
        shutil.copytree(first_steps / name, project / name)


@pytest.fixture(scope="session")
def model(tmp_path_factory, quick):
    """The folder of a whole pipeline, trained long enough to know the toy German."""
    folder = tmp_path_factory.mktemp("trained")
    write_project(folder, "de", "sample", {})
    tiny.shrink_networks(folder, width=96)
    # A random encoder transfers nothing, so the source has to be German in disguise.
    (folder / "source.conllu").write_text("".join(toy.sentences("de")[:100]))
    with contextlib.chdir(folder):
        plan = Plan.of([*quick, "source=source.conllu", "steps=150", "batch_size=50"])
        plan.assembly(0).whole().to_disk(folder / "model")
    return folder / "model"


@pytest.fixture(scope="session")
def phrase_model(model, quick, data):
    """The same with a span parser, which knows the toy German's phrases."""
    variables = [*quick, "source=source.conllu", "steps=150", "batch_size=50"]
    with contextlib.chdir(model.parent):
        plan = Plan.of([*variables, f"phrases={data}/phrases/de.mrg"])
        Phrasing.of(plan).added_to(plan.assembly(0)).whole().to_disk("with-phrases")
    return model.with_name("with-phrases")


@pytest.fixture(scope="session")
def base(tmp_path_factory, encoder):
    """The folder of a base that knows the toy German as `fi`, and English."""
    folder = tmp_path_factory.mktemp("base")
    write_project(folder, "de", "sample", {})
    tiny.shrink_networks(folder, width=96)
    german = "".join(toy.sentences("de")[:100]).replace("\tobl\t", "\tobl:arg\t")
    english = "".join(toy.sentences("en")[:30])
    for name, lang, text in ("Finnish", "fi", german), ("English", "en", english):
        (treebank := folder / f"data/UD_{name}-Toy").mkdir(parents=True)
        (treebank / f"{lang}_toy-ud-test.conllu").write_text(text)
        (treebank / "README.md").write_text("License: CC BY 4.0\nContributors: Toy\n")
    variables = ["data=data", f"encoder={encoder}", "steps=150", "batch_size=50"]
    with contextlib.chdir(folder):
        run_command("package-base", variables)
    (written,) = (folder / "bases").iterdir()
    return written


@pytest.fixture
def shipped(base, encoder, monkeypatch):
    """That base, as if it were the package's only one."""
    monkeypatch.setattr(stored, "SHIPPED", base.parent)
    monkeypatch.setattr(choice, "LABSE", encoder)
    monkeypatch.setattr(choice, "XLMR", encoder)


@pytest.fixture(scope="session")
def nlp(model):
    return spacy.load(model)


@pytest.fixture(scope="session")
def weights(tmp_path_factory, encoder):
    """The joint model's, on the tiny encoder, for which equal words are alike."""
    path = tmp_path_factory.mktemp("weights") / "weights.json"
    changes = {"encoder": encoder, "layers": [1, 2], "least_similarity": 0.0}
    Weights.load().model_copy(update=changes).save(path)
    return path


@pytest.fixture
def xling(monkeypatch, capsys):
    """Run the command here. Gives its output, or raises SystemExit with its error."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["xling", *map(str, arguments)])
        capsys.readouterr()
        with tempfile.TemporaryFile() as file:
            file.write(stdin.encode())
            file.seek(0)
            monkeypatch.setattr(sys, "stdin", file)
            try:
                cli.main()
            except SystemExit as stop:
                if stop.code:
                    raise
        output, run.errors = capsys.readouterr()
        return output

    return run
