import errno
import re
import shutil
import zipfile
from pathlib import Path

import pytest
import spacy

import spacy_xling
from spacy_xling.files import checksum, read_json
from spacy_xling.workflow import tune

from .. import toy
from ..releases.test_format_1 import STORED
from ..util import assert_valid, parse

GERMAN = [s.replace("\tdet\t", "\tclf\t") for s in toy.sentences("de")]
TEXT = "Die Möwe sehen die Boje."


@pytest.fixture(autouse=True)
def files(here):
    Path("trees.conllu").write_text("".join(GERMAN[200:280]))
    Path("few.conllu").write_text("".join(GERMAN[200:203]))
    Path("test.conllu").write_text("".join(GERMAN[300:320]))


def las(output):
    return [float(x) for x in re.search(r"\nLAS +(\S+) +(\S+)", output).groups()]


@pytest.mark.usefixtures("shipped")
def test_from_the_base_to_a_wheel(xling):
    given = "--test", "test.conllu", "--wheel", "dist", "--license", "CC BY-NC 4.0"
    with pytest.warns(UserWarning, match="non-commercial"):
        output = xling("tune", "base:qaa", "trees.conllu", "-o", "out", *given)
    before, after = las(output)
    assert before < 90 < after and re.search(r"\nclf +\d+ +0\.0 +100\.0", output)
    (wheel,) = Path("dist").glob("xx_xling_qaa_tuned-*.whl")
    zipfile.ZipFile(wheel).extractall("site")
    nlp = spacy.load(next(Path("site/xx_xling_qaa_tuned").glob("xx_*")))
    assert_valid(doc := nlp(TEXT), TEXT)
    assert (doc[0].dep_, doc[2].lemma_) == ("clf", "seh")
    assert {"CC BY-NC 4.0", "CC BY-SA 4.0"} <= set(nlp.meta["license"].split(" AND "))
    assert "trees.conllu" in [source["name"] for source in nlp.meta["sources"]]
    assert nlp.meta["xling"]["scores"]["after"]["las"] == pytest.approx(after, abs=0.1)


def test_a_format_1_pipeline_twice_and_the_input_stays(xling):
    def state():
        return {p: checksum(p) for p in Path("old").rglob("*") if p.is_file()}

    shutil.copytree(STORED / "pipeline", "old")
    before = state()
    assert "by cross-validation" in xling("tune", "old", "few.conllu", "-o", "new")
    assert "too few new sentences" in xling("tune", "new", "few.conllu", "-o", "newer")
    assert state() == before
    assert_valid(spacy.load("newer")(TEXT), TEXT)
    old, new, newer = (read_json(Path(x, "meta.json")) for x in ("old", "new", "newer"))
    assert new["name"] == newer["name"] == f"{old['name']}_tuned"
    assert len({meta["version"] for meta in (old, new, newer)}) == 3
    assert newer["performance"] == newer["xling"]["scores"] == {}


def test_the_loop_leaves_out_what_was_learned(xling, model):
    text = "Wir warten im Boje.\n\nDie Möwe sehen die Insel."
    xling("parse", model, "--to-correct", 2, stdin=text)
    review = Path("to-correct.conllu")
    review.write_text(review.read_text().replace("checked = no", "checked = yes"))
    xling("tune", model, review, "-o", "out")
    xling("parse", "out", "--to-correct", 2, "--review", "b", stdin=f"{text}\n\nJa.")
    assert [sentence.text for sentence in parse(Path("b").read_text())] == ["Ja."]


def test_a_sentence_that_differs_in_a_vowel_sign_is_learned(xling, model):
    for name, verb in ("boy", "गया"), ("girl", "गयी"):
        Path(name).write_text(toy.conllu(f"वह/PRON/2/nsubj {verb}/VERB/0/root"))
    output = xling("tune", model, "boy", "--test", "girl", "-o", "out")
    assert "on the test file" in output


def test_a_failed_wheel_loses_nothing_and_the_same_command_works(
    xling, model, monkeypatch
):
    def full_disk(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("dist").mkdir()
    others = [Path(f"dist/spacy_xling-{v}-py3-none-any.whl") for v in ("0.1", "9.0")]
    for wheel in others:
        wheel.write_text("theirs")
    command = "tune", model, "few.conllu", "-o", "out", "--wheel", "dist"
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="is saved in"):
        patch.setattr(tune, "pack", full_disk)
        xling(*command)
    assert_valid(spacy.load("out")(TEXT), TEXT)
    *_, last = xling(*command).splitlines()
    wheels = last.partition("pip install ")[2].split()
    assert len(wheels) == 2 and all(map(zipfile.is_zipfile, wheels))
    assert [wheel.read_text() for wheel in others] == ["theirs"] * 2
    with pytest.raises(SystemExit, match="out exists"):
        xling("tune", model, "test.conllu", "-o", "out")


def test_the_model_is_saved_before_anything_is_printed(xling, model, monkeypatch):
    saved = []

    def note(*lines, **options):
        saved.append(Path("out/meta.json").exists())

    monkeypatch.setattr(tune, "print", note, raising=False)
    assert not xling("tune", model, "few.conllu", "-o", "out") and saved == [True]


@pytest.mark.usefixtures("shipped")
def test_subtypes_need_their_flag_and_are_then_the_users_alone(xling):
    Path("own.conllu").write_text("".join(GERMAN[:80]).replace("\tclf", "\tdet:own"))
    with pytest.warns(UserWarning, match="det:own.*add --subtypes"):
        xling("tune", "base:qaa", "own.conllu", "--test", "test.conllu", "-o", "plain")
    xling("tune", "base:qaa", "own.conllu", "--subtypes", "-o", "own")

    def subtypes(nlp):
        return {t.dep_ for t in nlp(f"{TEXT} Wir warten in dem Boje.") if ":" in t.dep_}

    assert subtypes(spacy_xling.load("qaa", subtypes=True)) == {"obl:arg"}
    assert subtypes(spacy.load("own")) == {"det:own"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["few.conllu", "-o", "model"], "model exists"),
        (["few.conllu", "-o", "model/inside"], "is inside the model"),
        (["few.conllu", "-o", "few.conllu"], "few.conllu exists"),
        (["few.conllu", "-o", "out", "--wheel", "out/dist"], "outside the pipeline's"),
        (["few.conllu", "-o", "out", "--name", "Kazakh"], "must start with xx_"),
        (["few.conllu", "-o", "out", "--test", "few.conllu"], "none is left"),
        (["bare.conllu", "-o", "out"], "neither UPOS tags nor heads"),
        (["cycle.conllu", "-o", "out"], r"cycle.conllu, line \d+.*cycle"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*left out")
def test_a_mistake_writes_nothing(xling, model, arguments, message):
    shutil.copytree(model, "model")
    Path("bare.conllu").write_text(toy.conllu("Ja/_/_/_"))
    Path("cycle.conllu").write_text(toy.conllu("a/X/2/dep b/X/1/dep c/X/0/root"))
    before = set(Path().rglob("*"))
    with pytest.raises(SystemExit, match=message):
        xling("tune", "model", *arguments)
    assert set(Path().rglob("*")) == before
