import zipfile
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.train import train

from spacy_xling import XlingError
from spacy_xling.extensions import WEIGHT
from spacy_xling.formats.bracket_docs import to_tree
from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.data.phrases import PhraseTreebank
from spacy_xling.workflow.phrasing import Phrasing
from spacy_xling.workflow.plan import Plan

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def phrasing(quick, data):
    def make(lang, *variables):
        treebank = f"phrases={data}/phrases/{lang}.mrg"
        return Phrasing.of(Plan.of([*quick, treebank, *variables]))

    return make


def test_only_a_foreign_treebank_is_self_trained(phrasing):
    assert (phrasing("en").rounds, phrasing("de").rounds) == (1, 0)
    assert phrasing("en", "phrases_lang=de").rounds == 0
    assert phrasing("de", "phrases_lang=en", "rounds=2").rounds == 2


def test_a_round_learns_from_the_teachers_surest_trees(phrasing):
    own = phrasing("en", "steps=40")
    chosen, pool = list(own.selected_by(own.teacher(1)).docs()), own.plan.pool
    assert len(chosen) == int(pool.sentences * own.recipes.select_share)
    assert all(to_tree(doc).phrases and 0 < doc.user_data[WEIGHT] < 1 for doc in chosen)
    config = spacy.util.load_config(own.parser(1).folder / "config.cfg")
    assert config["components"]["span_parser"] == {"source": str(own.teacher(1).model)}
    source = config["corpora"]["train"]["parts"]["source"]
    assert source["weight"] == 0.4 and 0 < source["share"] < 1
    assert source["augmenter"]["shuffle"] and own.teacher(1) != own.parser(0)
    assert phrasing("en", "steps=40", "lang=nl").teacher(1) == own.teacher(1)
    unweighted = phrasing("en", "steps=40", "confidence=false").selected_by(
        own.teacher(1)
    )
    assert {doc.user_data[WEIGHT] for doc in unweighted.docs()} == {1}


@pytest.mark.usefixtures("started")
def test_the_wheel_has_the_span_parser(quick, data, capsys):
    folder = data / "phrases"
    variables = [f"phrases={folder}/en.mrg", f"phrases_test={folder}/de-test.mrg"]
    for command in "convert", "package":
        run_command(command, [*quick, *variables])
    printed = " ".join(capsys.readouterr().out.split())
    assert "is in another language than 'de'" in printed
    assert printed.count("Phrases on the test file") == 2
    (wheel,) = Path("packages").glob("xx_xling_de-*.whl")
    meta = srsly.json_loads(zipfile.ZipFile(wheel).read("xx_xling_de/meta.json"))
    assert meta["pipeline"][-3:] == ["biaffine_parser", "span_parser", "xling_tokens"]
    assert {"en.mrg"} == {s["name"] for s in meta["sources"] if s["role"] == "phrases"}
    assert "f1" in meta["xling"]["scores"]["phrases"]["labelled"]


def test_mistakes_show_before_any_training(quick, data, capsys):
    Path("broken.mrg").write_text("(S (X a))\n(S (X a)")
    Path("flat.mrg").write_text("(ROOT (X a))")
    good = f"phrases={data}/phrases/de.mrg"
    for variables, message in {
        ("phrases=broken.mrg",): "broken.mrg, line 2: this tree lacks",
        (good, "phrases_test=broken.mrg"): "broken.mrg, line 2",
        ("phrases=flat.mrg",): "has no trees with phrases",
        ("phrases_test=flat.mrg",): "needs a treebank to learn from",
        (good, "profile=paper"): "a block `phrases` in the profile 'paper'",
    }.items():
        with pytest.raises(XlingError, match=message):
            run_command("convert", [*quick, *variables])


def test_the_trees_to_score_on_are_not_learned():
    trees = [f"(ROOT (S (X a) (X w{i})))\n" for i in range(30)]
    paths = Path("all.mrg"), Path("few.mrg"), Path("others.mrg")
    for path, part in zip(paths, (trees[:20], trees[:5], trees[19:])):
        path.write_text("".join(part))
    with pytest.warns(UserWarning, match="Left out 5 trees"):
        assert len(PhraseTreebank(paths[:1], paths[1:2]).trees) == 15
    assert len(PhraseTreebank(paths[:1], paths[2:]).trees) == 20
    with pytest.raises(XlingError, match="has all the trees"):
        assert PhraseTreebank(paths[:1], paths[:1]).trees


def test_spacy_train_reads_a_treebank(data, encoder):
    overrides = {
        "paths.source": f"{data}/phrases/de.mrg",
        "paths.dev": f"{data}/phrases/de-test.mrg",
        "encoder.name": encoder,
        "encoder.layers": [1, 2],
        "training.max_steps": 150,
        "training.eval_frequency": 150,
        "training.batcher.size": 50,
        "training.optimizer.learn_rate.initial_rate": 0.01,
    }
    train("configs/phrases.cfg", "out", overrides=overrides)
    assert spacy.load("out/model-last").meta["performance"]["phrases_f"] > 0.9
