import gzip
import json

import pytest
from spacy.tokens import DocBin

from spacy_xling.doc_arrays import one_sentence
from spacy_xling.pipeline import streaming as files

from ..formats.test_conllu import CLEAN
from ..pipeline.test_applications import AWKWARD, TEXT
from ..util import assert_passes_validator, parse


@pytest.fixture(autouse=True)
def loaded(nlp, tmp_path, monkeypatch):
    """The model called `m` is the one in memory."""
    load = files.load_pipeline
    monkeypatch.setattr(
        files, "load_pipeline", lambda m, *_: nlp if m == "m" else load(m)
    )
    monkeypatch.chdir(tmp_path)


def test_any_text_passes_the_validator(xling, model, tmp_path):
    text = "\n\n".join(
        [TEXT, *AWKWARD, "Die Fa\u0308hre | _ # im\u00a0Boje.", "Wir warten im."]
    )
    text = text.replace("\ufffd", "")  # we keep it, and the validator forbids it
    (tmp_path / "in.txt.gz").write_bytes(gzip.compress(text.encode()))
    xling("parse", model, "in.txt.gz", "-o", "out.conllu", "--confidence")
    assert_passes_validator("out.conllu")
    first = parse((tmp_path / "out.conllu").read_text())[0]
    assert first.comments[:2] == ["# sent_id = 1", "# text = Wir warten im Boje."]
    assert [row.id for row in first.rows] == ["1", "2", "3-4", "3", "4", "5", "6"]
    assert (first.rows[1].deprel, first.rows[5].feats) == (
        "root",
        "Number=Sing|NumType=Card",
    )
    assert first.rows[5].misc.startswith("SpaceAfter=No|HeadProb=")


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", ["Wir warten .", "Die Boje ( neu ) ."]),
        ("lines", ["Wir warten . Die", "Boje ( neu ) ."]),
        ("tokens", ["Wir warten. Die", "Boje (neu) ."]),
    ],
)
def test_formats_from_standard_input(xling, format, expected):
    output = xling(
        "parse", "m", "-f", format, stdin="Wir warten. Die\nBoje (neu) .\n\n"
    )
    assert [" ".join(word.form for word in s.words) for s in parse(output)] == expected


def test_conllu_keeps_what_is_not_predicted(xling):
    given = CLEAN.replace("Jo\tJo\tPROPN", "im\tJo\tINTJ").replace(
        "2\tobl:arg", "5\tobl"
    )
    first, second = parse(xling("parse", "m", stdin=given))
    assert first.comments[:-1] == [*CLEAN.splitlines()[:2], "# sent_id = 1"]
    assert second.comments[:-1] == ["# sent_id = 2", "# text = #"]
    for row, line in zip(first.rows, given.splitlines()[2:14], strict=True):
        old, new = line.split("\t"), str(row).split("\t")
        assert (new[:6], new[8:]) == (old[:6], old[8:])
    retagged = parse(xling("parse", "m", "--overwrite", stdin=given))[0].words[6]
    assert retagged.upos != "INTJ" and retagged.lemma != "Jo"


def test_docbin(xling, nlp):
    xling(
        "parse", "m", "-f", "lines", "-o", "out.spacy", stdin="Wir warten im Boje.\nJa."
    )
    docs = list(DocBin().from_disk("out.spacy").get_docs(nlp.vocab))
    assert [doc.text for doc in docs] == ["Wir warten im Boje.", "Ja."]
    assert (docs[0][1].dep_, len(docs[0][2]._.words)) == ("ROOT", 2)


def test_least_certain(xling, nlp, tmp_path):
    lines = [
        "Wir warten im Boje.",
        "x 7 ! ! q heute die die",
        "Die Möwe sehen die Boje.",
        "q q",
    ]
    arguments = "parse", "m", "-f", "lines", "--least-certain", 2
    assert len(parse(xling(*arguments, stdin="\n".join(lines)))) == 4
    listed = parse((tmp_path / "least-certain.conllu").read_text())
    lines.sort(key=lambda line: nlp(one_sentence(nlp.make_doc(line)))[:]._.confidence)
    assert [sentence.text for sentence in listed] == lines[:2]
    with pytest.raises(SystemExit, match="may hold corrections"):
        xling(*arguments, stdin="Ja.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["m", "missing.txt"], "missing.txt does not exist"),
        (["m", "empty.txt"], "empty.txt has no text"),
        (["m", "latin.txt"], "latin.txt is not UTF-8"),
        (["m", "latin.txt", "--encoding", "nope"], "no encoding called 'nope'"),
        (["m", "late.conllu"], "late.conllu, line 18: expected 10 columns"),
        (["nope", "late.conllu"], "Cannot load 'nope'"),
        (["m", "out"], "would overwrite the input"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(xling, tmp_path, arguments, message):
    (tmp_path / "empty.txt").write_text(" \n")
    (tmp_path / "latin.txt").write_bytes("Fähre".encode("latin-1"))
    (tmp_path / "late.conllu").write_text(CLEAN + "oops\n")
    (tmp_path / "out").write_text("kept")
    with pytest.raises(SystemExit, match=f"^Error: [^\n]*{message}[^\n]*$"):
        xling("parse", *arguments, "-o", "out")
    assert (tmp_path / "out").read_text() == "kept"
    assert len(list(tmp_path.iterdir())) == 4


def test_encoding_option(xling, tmp_path):
    (tmp_path / "in.txt").write_bytes("Die Fähre.".encode("latin-1"))
    assert (
        parse(xling("parse", "m", "in.txt", "--encoding", "latin-1"))[0].text
        == "Die Fähre."
    )


def test_evaluate(xling, tmp_path):
    (tmp_path / "gold.conllu").write_text(CLEAN)
    system = CLEAN.replace("5\tdet", "2\tdet")
    scores = json.loads(xling("evaluate", "gold.conllu", "-", "--json", stdin=system))
    assert scores["with_punct"]["las"] == pytest.approx(100 * 10 / 11)
    assert scores["without_punct"]["las"] == pytest.approx(100 * 8 / 9)
    table = xling("evaluate", "gold.conllu", "gold.conllu")
    assert table.split()[-3:] == ["LAS", "100.00", "100.00"]


def test_overwrite_spares_columns_that_the_model_cannot_fill(xling, nlp):
    with nlp.select_pipes(disable=["morphologizer", "trainable_lemmatizer"]):
        verb = parse(xling("parse", "m", "--overwrite", stdin=CLEAN))[0].words[1]
    assert (verb.lemma, verb.feats) == ("rudern", "Tense=Pres")


def test_broken_conllu_is_not_taken_for_prose(xling):
    with pytest.raises(SystemExit, match="standard input, line 3.*spaces for tabs"):
        xling("parse", "m", stdin=CLEAN.replace("\t", " "))


def test_a_damaged_model_is_one_line(xling, nlp, tmp_path):
    nlp.to_disk("broken")
    (tmp_path / "broken/biaffine_parser/model").write_bytes(b"\x81")
    with pytest.raises(SystemExit, match="Cannot load 'broken'"):
        xling("parse", "broken", stdin="Ja.")


def test_a_descriptor_is_appended_to(xling, tmp_path):
    (tmp_path / "all").write_text("kept\n")
    with (tmp_path / "all").open("a") as file:
        xling("parse", "m", "-o", f"/dev/fd/{file.fileno()}", stdin="Ja.")
    assert (tmp_path / "all").read_text().startswith("kept\n# sent_id = 1")
