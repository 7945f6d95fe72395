"""A wheel gives away neither the user's words nor the paths of their machine."""

import zipfile
from pathlib import Path

import pytest
import spacy

from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.release.privacy import save_for_others

from ... import toy
from ...util import analysis

GERMAN = toy.sentences("de")
SECRETS = "Quixbald", "Vrumhilde", "zwackeln", "Pnorf"
PRIVATE = (
    "Quixbald und Vrumhilde zwackeln die Boje {}. Pnorf sehen die Quixbald-Insel von "
    "Vrumhilde. Zwackeln wir mit Pnorf."
)
TREE = toy.conllu(
    "Quixbald/PROPN/2/nsubj zwackeln/VERB/0/root Pnorf/NOUN/2/obj+ ./PUNCT/2/punct"
)


def leaks(wheel, *paths):
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name).lower() for name in archive.namelist()}
    wanted = [str(each).lower() for each in (*SECRETS, *paths)]
    return [(n, word) for n in files for word in wanted if word.encode() in files[n]]


@pytest.mark.parametrize("command", ["package", "package-student", "package-plain"])
def test_the_workflows_wheels(started, quick, tmp_path_factory, command):
    Path("raw.txt").write_text("\n".join(map(PRIVATE.format, range(40))))
    Path("trees.conllu").write_text(TREE)
    given = "raw=raw.txt", "target_trees=trees.conllu", "student_pool=30"
    run_command(command, [*quick, *given])
    (wheel,) = Path("packages").glob("xx_*.whl")
    assert not leaks(wheel, tmp_path_factory.getbasetemp())


@pytest.mark.usefixtures("shipped")
def test_a_tuned_wheel(xling, tmp_path, tmp_path_factory):
    (trees := tmp_path / "trees.conllu").write_text("".join([*GERMAN[:20], TREE]))
    xling("tune", "base:qaa", trees, "-o", tmp_path / "out", "--wheel", tmp_path)
    (wheel,) = tmp_path.glob("xx_*.whl")
    assert not leaks(wheel, tmp_path_factory.getbasetemp())


def test_what_is_dropped_changes_no_result(model, tmp_path):
    nlp, texts = spacy.load(model), list(map(toy.text_of, GERMAN[:20]))
    before = list(map(analysis, nlp.pipe(texts)))
    nlp.get_pipe("trainable_lemmatizer").trees.add("ging", "Quixbald")
    save_for_others(nlp, tmp_path)
    assert b"Quixbald" not in (tmp_path / "trainable_lemmatizer/trees").read_bytes()
    assert list(map(analysis, spacy.load(tmp_path).pipe(texts))) == before
