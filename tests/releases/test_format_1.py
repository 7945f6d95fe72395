"""What format 1 stored still works. These tests use the public surface alone."""

import hashlib
import json
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from weasel.util import load_project_config

from spacy_xling.bitext import Aligner

from ..util import analysis, assert_valid

STORED = Path(__file__).parent / "format-1"
FAST = STORED.with_name("format-1-fast")
PHRASES = STORED.with_name("format-1-phrases")


@pytest.fixture(scope="module")
def released():
    exact = {"components.xling_transformer.model.precision": "float32"}
    return spacy.load(STORED / "pipeline", config=exact)


def stored_docs(folder=STORED):
    docs = DocBin().from_disk(folder / "parses.spacy")
    return list(docs.get_docs(spacy.blank("xx").vocab))


@pytest.mark.parametrize(
    "folder, expected",
    [
        (STORED, "5c683c0433ad2dc7cac500b6b06a3b3f"),
        (FAST, "e148bc1a9659ee7b378f433eb1845980"),
        (PHRASES, "90f6af7e29bcc66771e1c00b1450716d"),
    ],
)
def test_the_fixture_has_not_changed(folder, expected):
    digest = hashlib.sha256()
    files = (path for path in folder.rglob("*") if path.is_file())
    for name in sorted(path.relative_to(folder).as_posix() for path in files):
        digest.update(name.encode() + (folder / name).read_bytes())
    assert digest.hexdigest()[:32] == expected


@pytest.mark.parametrize("folder, count", [(STORED, 10), (FAST, 8)])
def test_the_pipeline_parses_as_its_docbin_says(released, folder, count):
    nlp = released if folder == STORED else spacy.load(folder / "pipeline")
    stored = stored_docs(folder)
    assert len(stored) == count
    for old, new in zip(stored, nlp.pipe(doc.text for doc in stored)):
        assert analysis(new) == analysis(old)
        assert [s.text for s in new.sents] == [s.text for s in old.sents]
        for ours, theirs in zip(new, old, strict=True):
            assert ours._.words == [pytest.approx(w, abs=0.01) for w in theirs._.words]
            for name in "head_prob", "dep_prob", "pos_prob":
                assert ours._.get(name) == pytest.approx(theirs._.get(name), abs=0.01)


def test_the_span_parser_gives_the_phrases_of_its_docbin():
    nlp, (old,) = spacy.load(PHRASES / "pipeline"), stored_docs(PHRASES)
    stored = [sentence._.parse_string for sentence in old.sents]
    assert "(PP (X im) (NP (X Boje)))" in stored[1]
    assert [sentence._.parse_string for sentence in nlp(old.text).sents] == stored


def test_its_stored_ranges_still_serve_the_fast_precisions():
    old = stored_docs()[0]
    new = spacy.load(STORED / "pipeline")(old.text)
    assert [row[:4] for row in analysis(new)] == [row[:4] for row in analysis(old)]


def test_the_weights_give_the_same_links(released, monkeypatch):
    monkeypatch.chdir(STORED)  # they name the encoder's folder
    old = json.loads(Path("links.json").read_bytes())
    pair = Aligner(released, released, "weights.json")(old["source"], old["target"])
    expected = {(i, j): probability for i, j, probability in old["links"]}
    assert pair.links == pytest.approx(expected, abs=0.01)


def test_the_project_runs_its_workflows(xling, data, tmp_path, monkeypatch):
    """spaCy's runner expands the scripts, which then run in this process."""
    monkeypatch.chdir(shutil.copytree(STORED / "project", tmp_path / "project"))
    encoder = str(STORED / "encoder")
    variables = {"data": str(data), "encoder": encoder, "student_encoder": encoder}
    variables |= {"steps": 2, "batch_size": 80, "rounds": 1, "student_pool": 20}
    overrides = {f"vars.{name}": value for name, value in variables.items()}
    project = load_project_config(Path(), overrides=overrides)
    scripts = {command["name"]: command["script"] for command in project["commands"]}
    for workflow, name in ("selftrain", "xx_xling_de"), ("distil", "xx_xling_de_fast"):
        for command in project["workflows"][workflow]:
            for line in scripts[command]:
                xling(*shlex.split(line.removeprefix("python -m spacy_xling")))
        zipfile.ZipFile(f"packages/{name}-1.0.0-py3-none-any.whl").extractall("site")
        nlp = spacy.load(Path(f"site/{name}/{name}-1.0.0"))
        assert_valid(nlp("Wir warten im Hafen."), "Wir warten im Hafen.")


def test_the_docbin_trains_a_parser_with_the_projects_config(tmp_path):
    overrides = dict.fromkeys(["paths.source", "paths.dev"], f"{STORED}/parses.spacy")
    overrides |= {"paths.cache": str(tmp_path / "cache"), "training.max_steps": 4}
    overrides |= {"encoder.name": str(STORED / "encoder"), "encoder.layers": [1, 2]}
    overrides |= {"training.eval_frequency": 4}
    train(STORED / "project/configs/parser.cfg", tmp_path, overrides=overrides)
    scores = spacy.load(tmp_path / "model-last").meta["performance"]
    assert scores["biaffine_parser_loss"] > 0 and scores["dep_uas"] > 0
