from pathlib import Path

import pytest
import srsly


def test_init_sets_variables_and_spares_what_exists(xling, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my: text #1.txt").write_text("Hei.")
    xling("init", "new", "--lang", "no", "--raw", "my: text #1.txt")
    variables = srsly.read_yaml("new/project.yml")["vars"]
    assert (variables["lang"], variables["raw"]) == (
        "no",
        str(tmp_path / "my: text #1.txt"),
    )
    assert sorted(path.name for path in Path("new").iterdir()) == [
        "assets",
        "configs",
        "project.yml",
    ]
    with pytest.raises(SystemExit, match="not an empty folder"):
        xling("init", "new", "--lang", "de")


def test_init_with_translations(xling, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("no.txt").write_text("Hei.")
    Path("en.txt").write_text("Hello.")
    files = "--raw", "no.txt", "--translations", "en.txt"
    output = xling("init", "new", "--lang", "no", *files)
    variables = srsly.read_yaml("new/project.yml")["vars"]
    assert variables["translations"] == str(tmp_path / "en.txt")
    assert output.endswith("spacy project run selftrain-bitext\n")
