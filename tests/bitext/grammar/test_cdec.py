"""The options of `xling rules` that a decoder needs."""

import gzip
import re
from graphlib import TopologicalSorter
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_xling.bitext.grammar import cdec
from spacy_xling.bitext.grammar.filtering import Sentences
from spacy_xling.bitext.grammar.rules import Rule

from ...formats.test_aligned_folder import sentence, write_folder


def pair(english, foreign, links):
    return sentence(english, "DET NOUN", [2, 0]), sentence(foreign), links


BOTH = {(0, 0), (1, 1)}
PAIRS = [
    pair("The house", "Das Haus", BOTH),
    pair("the house", "das Haus", BOTH),
    pair("that <boat>", "das Boot", BOTH),
    pair("the boat", "Boot ja", {(1, 0)}),
    pair("the ferry", "Fähre", {(1, 0)}),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_folder(tmp_path, PAIRS)


def parsed(text):
    rows = (line.split(" ||| ") for line in text.splitlines())
    return {
        tuple(row[:3]): {k: float(v) for k, v in re.findall(r"(\S+)=(\S+)", row[-1])}
        for row in rows
    }


def test_features_on_paper(xling, folder):
    xling("rules", folder, "--cdec", "--lowercase", "-o", "out")
    rules = parsed(gzip.decompress((folder / "out/grammar.gz").read_bytes()).decode())
    assert rules["[DET]", "das", "the"] == pytest.approx(
        {
            "log_count": log(2),
            "log_p_given_lhs": log(2 / 3),
            "log_p_given_foreign": log(2 / 3),
            "log_p_given_english": 0,
            "log_lex_given_foreign": log(2 / 3),
            "log_lex_given_english": 0,
            "rule": 1,
        },
        abs=1e-5,
    )
    # "the" is all that translates nothing, and "Boot" has two translations.
    own = rules["[NOUN-P]", "boot ja", "the boat"]
    assert own["log_lex_given_foreign"] == pytest.approx(log(1 / 2), abs=1e-5)
    assert own["singleton"] == 1
    assert rules["[NOUN]", "[UNKNOWN,1]", "[UNKNOWN,1]"] == {"log_p_unknown": 0}

    glue = parsed((folder / "out/glue").read_text())
    every = rules | glue
    glued = {foreign[1:-3] for _, foreign, _ in glue if " " not in foreign}
    assert glued == {label[1:-1] for label, *_ in rules} | {"UNKNOWN"}
    unary = TopologicalSorter()
    for label, foreign, _ in every:
        unary.add(label[1:-1], *re.findall(r"^\[(\S+),1\]$", foreign))
    assert list(unary.static_order())[-1] == "GLUE"
    assert {name for own in every.values() for name in own} <= set(cdec.FIRST_WEIGHTS)
    assert "that &lt;boat&gt;\n" in (folder / "out/english.txt").read_text()


def test_pruning_keeps_the_frequencies(xling, folder):
    def rules(*options):
        return parsed(xling("rules", folder, "--lowercase", *options))

    every, top = rules(), rules("--top", 1)
    assert top.items() < every.items()
    assert sorted(rule[1] for rule in top) == sorted({rule[1] for rule in every})
    assert ("[DET]", "das", "the") in top
    assert rules("--prune", 1) == every
    # The first has a scope of 3 and occurs three times. The second has 2, and once.
    wide = {rule for rule in every if rule[1] in ("[DET,1] [NOUN,2]", "[NOUN,1]")}
    assert len(wide) == 2 and every.keys() - rules("--prune", 2).keys() == wide
    assert "rules too rare for --prune: 2." in xling.errors


def test_scope():
    sides = [
        "a",
        "a [X,1] b",
        "a [X,1]",
        "[X,1] a [X,2]",
        "a [X,1] [X,2]",
        "[X,1] [X,2]",
    ]
    assert [Rule("X", side, "").scope for side in sides] == [0, 0, 1, 2, 2, 3]


def test_filtering_and_the_decoders_input(xling, folder):
    (folder / "test.txt").write_text("Das  [Schiff]\n\nFa\u0308hre\n\n")
    options = "--lowercase", "--filter", "test.txt"
    sides = {rule[1] for rule in parsed(xling("rules", folder, *options))}
    assert sides == {"das", "das [NOUN,1]", "fähre", "[NOUN,1]", "[DET,1] [NOUN,2]"}
    assert "33.3% of the words of test.txt are in no rule" in xling.errors
    xling("rules", folder, *options, "--cdec", "-o", "out")
    assert (folder / "out/input.txt").read_text() == "das &#91;schiff&#93;\n_\nfähre\n"
    for arguments, message in {
        ("--cdec",): "Name it with -o",
        ("--cdec", "-o", "test.txt"): "test.txt is a file",
        ("--cdec", "-o", "out", "--filter", "out/input.txt"): "overwrite the input",
        ("--filter", "test.txt", "-o", "test.txt"): "overwrite the input",
    }.items():
        with pytest.raises(SystemExit, match=message):
            xling("rules", folder, *arguments)


@given(
    st.lists(st.text("abc", max_size=6), max_size=3),
    st.lists(st.sampled_from(["a", "b", "[X,1]"]), min_size=1, max_size=5),
)
def test_the_filter_against_a_regular_expression(texts, symbols):
    pattern = "".join(symbols).replace("[X,1]", ".+")
    expected = any(re.search(pattern, text) for text in texts)
    assert Sentences(map(list, texts)).match(" ".join(symbols)) == expected
