from pathlib import Path

import corrections
import languages
import pytest
import study
import unseen

from spacy_xling.files import read_json

from ..util import calls_of

pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.usefixtures("started")
def test_it_records_resumes_and_never_mixes_settings(quick, data, capsys):
    def run(*variables):
        capsys.readouterr()
        languages.main("toy", [*quick, *variables], ["de"], Path("results"))
        return capsys.readouterr().out

    first, path = run(), Path("results/toy/de.json")
    result = read_json(path)
    assert result["selected"][0]["sentences"] == 20
    assert result["recipe"]["settings"]["seed"] == 0
    assert str(data.parent) not in path.read_text()
    Path("training").rename("elsewhere")
    assert first.endswith(run()) and not Path("training").exists()
    with pytest.raises(SystemExit, match="other settings"):
        run("seed=1")


def test_the_study_compares_strategies_on_one_annotation(quick):
    variables = [*quick, "steps=25", "select=5"]
    study.main(variables, ["both"], ["de"], Path("results"))
    prob, pos = (read_json(Path(f"results/study/{s}/de.json")) for s in ("prob", "pos"))
    assert pos["recipe"]["settings"]["strategy"] == "pos"
    assert prob["before"] == pos["before"] != pos["after"]
    assert prob["overlap"]["prob"] == 100 > prob["overlap"]["pos"]
    assert prob["overlap"]["pos"] == pos["overlap"]["prob"]
    assert len(list(Path("training/de").glob("annotated-*"))) == 1
    assert not list(Path("training/en").glob("adapted-*"))


@pytest.mark.usefixtures("shipped")
def test_unseen_languages_with_and_without_raw_text(data):
    unseen.main("toy", data, ["steps=2", "rounds=1"], None, Path("results"))
    de, en = (read_json(Path(f"results/toy/{lang}.json")) for lang in ("de", "en"))
    assert (de["lines"], en["lines"]) == (120, 0)
    assert de["before"]["las"] > 90 and "after" in de and "after" not in en
    assert abs(de["before"]["gaps"]["heads"]) < 20


@pytest.mark.usefixtures("shipped")
def test_corrections_are_compared_at_equal_numbers_of_words(data, monkeypatch):
    for name, value in ("SIZES", (0, 2)), ("WORDS", 9), ("DRAWS", 1):
        monkeypatch.setattr(corrections, name, value)
    lessons = calls_of(monkeypatch, corrections, "teach")
    corrections.main(data, ["de"], Path("results"))
    result = read_json(Path("results/corrections/de.json"))
    assert list(result["choice"]) == ["random", "to-correct", "least-certain"]
    for _, trees, *_ in lessons[1:]:
        assert sum(word.head != "_" for tree in trees for word in tree.words) == 9
