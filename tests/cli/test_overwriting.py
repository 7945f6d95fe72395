"""No command writes over what it cannot reproduce."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from spacy_xling import XlingError
from spacy_xling.bitext.model.weights import Weights
from spacy_xling.formats.aligned_folder import FILES, RECEIPT, open_folder
from spacy_xling.formats.overwriting import protect
from spacy_xling.formats.text import STDIN

from ..formats.test_aligned_folder import PAIRS, write_folder
from ..formats.test_conllu import CLEAN
from ..util import parse

pytestmark = pytest.mark.usefixtures("here")

TAGGED = "1\tWir\t_\tINTJ\t_\t_\t_\t_\t_\t_\n2\twarten\t_\t_\t_\t_\t_\t_\t_\t_\n\n"


@pytest.fixture(autouse=True)
def gold(here):
    Path("gold").mkdir()
    write_folder(Path("gold"), PAIRS)
    Path("pairs.tsv").write_text("Wir warten\tWir warten\t0-0\n")


def all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(command, *arguments, message="would overwrite the input"):
    before = all_files()
    with pytest.raises(SystemExit, match=f"^Error: [^\n]*{message}[^\n]*$"):
        command(*arguments)
    assert all_files() == before


@pytest.mark.parametrize(
    "output",
    ["gold/links.txt", "new/../gold/links.txt", "soft", "hard", "to/links.txt"],
)
def test_however_an_input_is_named(xling, output):
    Path("soft").symlink_to("gold/links.txt")
    Path("hard").hardlink_to("gold/links.txt")
    Path("to").symlink_to("gold")
    sides = "gold/source.conllu", "gold/target.conllu"
    for command in (
        ["parse", "m", "gold/links.txt"],
        ["rules", "gold"],
        ["draw", "gold", 1],
        ["fit", "m", "m", "gold/links.txt"],
        ["fit", "m", "m", *sides, "--links", "gold/links.txt"],
        ["fit", "m", "m", *sides, "--weights", "gold/links.txt"],
    ):
        assert_refused(xling, *command, "-o", output)
    review = "parse", "m", "gold/links.txt", "--least-certain", 1, "--review", output
    assert_refused(xling, *review, message="may hold corrections")


def test_a_shells_redirections_count(monkeypatch):
    path = Path("pairs.tsv")
    with path.open("a+") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", file)
        patch.setattr(sys, "stdout", file)
        for input, output in (STDIN, path), (path, STDIN):
            with pytest.raises(XlingError, match="would overwrite the input"):
                protect([input], output)
    protect([Path(os.devnull)], Path(os.devnull))


def test_a_models_files_are_inputs(xling, model, weights, encoder):
    shutil.copytree(model, "m")
    for name in "m/config.cfg", "m/biaffine_parser/model":
        assert_refused(xling, "parse", "m", "pairs.tsv", "-f", "lines", "-o", name)
        fit = "fit", model, "m", "pairs.tsv", "--weights", weights
        assert_refused(xling, *fit, "-o", name)
    local = {"encoder": shutil.copytree(encoder, "encoder")}
    Weights.load(weights).model_copy(update=local).save(Path("w.json"))
    fit = "fit", "m", "m", "pairs.tsv", "--weights", "w.json"
    assert_refused(xling, *fit, "-o", "encoder/config.json")
    for _ in range(2):
        xling("parse", "m", "-o", "m/mine.conllu", stdin="Ja.")
    assert parse(Path("m/mine.conllu").read_text())[0].text == "Ja."


def test_parsing_in_place_only_fills_what_is_empty(xling, model):
    path = Path("a.conllu")
    in_place = "parse", model, path, "-o", path
    path.write_text(TAGGED + CLEAN.replace("2\tnsubj", "2\tnsubj:x"))
    assert_refused(
        xling, *in_place, message="line 6: .* its (HEAD|DEPREL) .* would be lost"
    )
    path.write_text(TAGGED)
    assert_refused(xling, *in_place, "--overwrite", message="UPOS 'INTJ' would be lost")
    path.chmod(0o600)
    xling(*in_place)
    assert parse(path.read_text())[0].has_tree and path.stat().st_mode & 0o777 == 0o600
    path.rename("a.spacy")
    assert_refused(xling, "parse", model, "a.spacy", "-o", "a.spacy")


def test_align_spares_its_inputs_even_if_it_wrote_them(run):
    run("align", "pairs.tsv", "-o", "out")
    for folder in "gold", "out":
        sides = f"{folder}/source.conllu", f"{folder}/target.conllu"
        assert_refused(run, "align", *sides, "-o", folder)


@pytest.mark.parametrize("name", FILES)
def test_align_spares_gold_that_is_no_input(xling, name):
    Path("out").mkdir()
    shutil.copy(f"gold/{name}", "out")
    for output in "out", "new/../out":
        arguments = "align", "m", "m", "pairs.tsv", "-o", output
        assert_refused(xling, *arguments, message=f"{name} is not as `xling align`")


def test_align_replaces_its_own_files_until_they_are_corrected(run):
    run("align", "-", "-o", "out", stdin="Ja\tJa\n")
    Path("out/links.txt").chmod(0o600)
    Path("out/source.conllu").unlink()
    arguments = "align", "pairs.tsv", "-o", "out"
    run(*arguments)
    assert Path("out/links.txt").read_text() == "0-0 1-1\n"
    assert Path("out/links.txt").stat().st_mode & 0o777 == 0o600
    Path("out/links.txt").write_text("0-1 1-0\n")
    assert_refused(run, *arguments, message="links.txt is not as")
    Path("out", RECEIPT).write_text("null")
    assert_refused(run, *arguments, message="source.conllu is not as")


def test_gold_that_arrives_during_a_run_is_spared():
    with pytest.raises(XlingError, match="is not as"), open_folder(Path("out")):
        Path("out/links.txt").write_text("0-0\n")
    assert [path.read_text() for path in Path("out").iterdir()] == ["0-0\n"]
