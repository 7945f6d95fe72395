"""The commands, with a pipeline that has a span parser."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
import spacy

from spacy_xling.bitext import Aligner
from spacy_xling.bitext.model.weights import OF_PHRASES, Weights

from .. import toy

A, B = "Die Möwe sehen die Fähre.", "Wir warten im Boje."
OF_B = (
    "(ROOT (S (NP (NML (PRON Wir))) (VERB warten) "
    "(PP (ADP in) (NP (DET dem) (NOUN Boje))) (PUNCT .)))\n"
)

pytestmark = pytest.mark.usefixtures("here")


def test_parse_writes_brackets(xling, phrase_model):
    assert xling("parse", phrase_model, "--brackets", stdin=f"{B} {B}") == OF_B * 2
    xling("parse", phrase_model, "-o", "b.conllu", stdin=B)
    xling("parse", phrase_model, "b.conllu", "-o", "b.mrg")
    assert Path("b.mrg").read_text() == OF_B
    rows = xling("parse", phrase_model, "b.mrg").splitlines()[3:-1]
    assert " ".join(row.split("\t")[1] for row in rows) == "Wir warten in dem Boje ."
    for name in "b.conllu", "b.mrg":
        with pytest.raises(SystemExit, match="would overwrite the input"):
            xling("parse", phrase_model, name, "-o", name, "--brackets")


def test_given_leaves_and_tags_stay(xling, phrase_model):
    found = xling("parse", phrase_model, "--brackets", stdin="(S (`` ``) (A -LSB-))")
    assert "(`` ``)" in found and "(A -LSB-)" in found


def test_a_model_without_phrases(xling, model):
    with pytest.raises(SystemExit, match="has no span_parser"):
        xling("parse", model, "--brackets", stdin=B)
    Path("b.mrg").write_text(OF_B)
    with pytest.raises(SystemExit, match="has no span_parser"):
        xling("parse", model, "-o", "b.mrg", stdin=B)
    xling("parse", model, "-o", "b.mrg.conllu", stdin=B)
    assert Path("b.mrg").read_text() == OF_B
    assert Path("b.mrg.conllu").read_text().startswith("# sent_id")


def test_evaluate(xling, phrase_model, data):
    gold = data / "phrases/de-test.mrg"
    parsed = xling("parse", phrase_model, gold, "--brackets")
    scores = json.loads(xling("evaluate", gold, "-", "--json", stdin=parsed))
    assert scores["labelled"]["f1"] > 95
    wrong = gold.read_text().replace("(S ", "(X ")
    scores = json.loads(xling("evaluate", gold, "-", "--json", stdin=wrong))
    assert scores["labelled"]["f1"] < 85 and scores["unlabelled"]["f1"] == 100
    assert "Exact match" in xling("evaluate", gold, gold)
    for text, message in {
        parsed.replace("Wir", "Ihr"): r"line \d+: it has 'Ihr' where .* has 'Wir'",
        parsed + OF_B: "has 30 trees, and standard input has 31",
        toy.sentences("de")[0]: "mrg has trees in brackets, and standard input has CoN",
    }.items():
        with pytest.raises(SystemExit, match=message):
            xling("evaluate", gold, "-", stdin=text)


def test_align_draw_and_rules(xling, phrase_model, model, weights):
    long = "Wir warten . " * 40
    Path("pairs.tsv").write_text(f"{B}\t{B}\n{B}\t\n{B}\t{long}\n")
    rest = "pairs.tsv", "-o", "out", "--weights", weights
    xling("align", phrase_model, phrase_model, *rest)
    assert Path("out/source.mrg").read_text() == OF_B * 3
    target = Path("out/target.mrg").read_text().splitlines(keepends=True)
    assert target[:2] == [OF_B, "(ROOT (X _))\n"] and target[2].count("warten") == 40
    drawn = ElementTree.fromstring(xling("draw", "out", 1))
    assert len(drawn.findall("*[@class='phrase']")) == 10
    assert "[PP] ||| in [NP,1] ||| in [NP,1] |||" in xling("rules", "out")

    xling("align", model, phrase_model, *rest)
    assert [path.name for path in Path("out").glob("*.mrg")] == ["target.mrg"]
    assert "[PP]" not in xling("rules", "out")
    Path("out/target.mrg").write_text("corrected")
    with pytest.raises(SystemExit, match="target.mrg is not as `xling align` wrote it"):
        xling("align", model, phrase_model, *rest)
    xling("align", model, model, *rest)
    assert Path("out/target.mrg").read_text() == "corrected"


def test_the_aligner_decides_the_phrases(phrase_model, weights):
    """Unless its weights are from before there were phrases."""
    nlp, own = spacy.load(phrase_model), Weights.load(weights)
    assert Aligner(nlp, nlp, weights)(A, A).target[:]._.labels == ("S",)
    costly = own.features | {"target phrase": -1000.0}
    own.model_copy(update={"features": costly}).save(Path("costly.json"))
    pair = Aligner(nlp, nlp, "costly.json")(A, A)
    assert (pair.source[:]._.labels, pair.target[:]._.labels) == (("S",), ())
    assert ">NML<" in pair.to_svg()
    older = {name: x for name, x in costly.items() if name not in OF_PHRASES[:2]}
    own.model_copy(update={"features": older}).save(Path("older.json"))
    assert Aligner(nlp, nlp, "older.json")(A, A).target[:]._.labels == ("S",)


def test_fit_moves_the_weights_of_phrases_only_with_phrases(
    xling, phrase_model, model, weights
):
    pair = "Wir warten in dem Boje .\tDie Möwe sehen die Fähre .\t0-1 1-2 3-3 4-4 5-5\n"
    Path("gold.tsv").write_text(pair * 4)
    before = Weights.load(weights).features["both phrases"]
    for other, moves in (phrase_model, True), (model, False):
        xling("fit", phrase_model, other, "gold.tsv", "--weights", weights, "-o", "w")
        assert (Weights.load("w").features["both phrases"] != before) == moves


def test_tuning_keeps_the_span_parser(xling, phrase_model):
    Path("trees.conllu").write_text("".join(toy.sentences("de")[:4]))
    xling("tune", phrase_model, "trees.conllu", "-o", "tuned")
    assert xling("parse", "tuned", "--brackets", stdin=B) == OF_B
