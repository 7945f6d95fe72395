import zipfile
from pathlib import Path

import pytest
from packaging.utils import parse_wheel_filename

from spacy_xling import __version__
from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.release import wheels
from spacy_xling.workflow.release.packages import library_wheel
from spacy_xling.workflow.release.wheels import own_wheel
from spacy_xling.workflow.store import Store


def test_no_other_wheel_is_deleted_or_replaced(tmp_path):
    versions = "0.1.0", __version__, "9.0.0"
    others = {tmp_path / f"spacy_xling-{v}-py3-none-any.whl" for v in versions}
    for path in others:
        path.write_text("mine")
    wheel = own_wheel(tmp_path)
    assert own_wheel(tmp_path) == wheel and set(tmp_path.iterdir()) == {*others, wheel}
    assert all(path.read_text() == "mine" for path in others)
    assert str(parse_wheel_filename(wheel.name)[1]) == __version__


@pytest.mark.usefixtures("project")
def test_after_an_upgrade_a_project_drops_only_what_it_wrote(monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(wheels, "__version__", "0.1.0")
        library_wheel(Store())
    (mine := Path("packages/spacy_xling-0.2.0-py3-none-any.whl")).touch()
    wheel = library_wheel(Store())
    assert set(Path("packages").iterdir()) == {mine, wheel}


def test_a_model_of_the_same_name_is_never_lost(started, quick, capsys):
    (path := Path("packages/xx_xling_de-1.0.0-py3-none-any.whl")).parent.mkdir()
    path.write_text("the only copy")
    run_command("package", [*quick, "rounds=0"])
    (kept,) = Path("packages/earlier").glob("*/*.whl")
    assert kept.read_text() == "the only copy" and zipfile.is_zipfile(path)
    library = f"packages/spacy_xling-{__version__}-py3-none-any.whl"
    assert f"pip install {library} {path}\n" in capsys.readouterr().out


def test_the_librarys_wheel_has_what_a_new_project_needs(tmp_path):
    template = zipfile.Path(own_wheel(tmp_path), "spacy_xling/template/")
    assert (template / "configs/profiles/default.yml").exists()
    assert (template / "assets/sample/raw/de.txt").exists()
