import gzip
import io
import time
import zipfile
from pathlib import Path

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab
from xopen import xopen

from spacy_xling import XlingError
from spacy_xling.formats.brackets import is_bracketed, read_brackets
from spacy_xling.formats.catalog import PROSE, identify
from spacy_xling.formats.detection import Format, choose_format, guess_format
from spacy_xling.formats.docbin import docs_to_bytes
from spacy_xling.formats.outputs import is_docbin, open_bytes, open_output
from spacy_xling.formats.pairs import read_pairs, read_side
from spacy_xling.formats.text import is_parallel, read_conllu_lines, read_lines
from spacy_xling.workflow.data.raw_text import RawText

TEXTS = [
    ("JSON Lines", '{"text": "Wir warten."}\n{"text": "Ja."}\n'),
    ("JSON", '[\n  {\n    "id": 1\n  }\n]'),
    ("JSON", '["Wir warten.", "Ja."]'),
    ("XML", '<?xml version="1.0"?>\n<lift/>'),
    ("XML", '<!-- a -->\n<doc id="1">\nWir warten.'),
    ("XML", "<TEI>\n<text><s>Ja.</s></text>"),
    ("XML", "<text>\nWir warten.\n</text>"),
    ("HTML", "<!DOCTYPE html>\n<title>Ja</title>"),
    ("HTML", "<p>Wir warten.</p>\nJa."),
    ("Toolbox", "\\ref 1\n\\tx Wir warten\nim Hafen.\n\\ft We wait."),
    ("Toolbox", "\\_sh v3.0  400  Text"),
    ("RTF", r"{\rtf1\ansi Ja.}"),
    ("PDF", "%PDF-1.4\n1 0 obj"),
    ("CSV", 'id,text\n1,"Ja, wir\nwarten."\n2,Nein.'),
    ("CSV", "Nummer;Satz\na;Ja, gut.\nb;Nein."),
    ("CSV", "क्रम,पाठ\n1,हाँ\n2,नहीं"),
    ("CSV", '"We wait.","Wir warten."\n"Yes.","Ja."'),
    ("brackets of its own", "(S (NP (NN\t(Kapal))) (VB\t(tiba di sini)) (Z\t(.)))"),
    ("brackets of its own", "1\t(NP (NN (kapal laut)) (JJ (tua)) (Z (.)))"),
    ("Sinica", "#2:2.[0] VP(time:Dd:已|Head:VA11:走)#，(COMMACATEGORY)"),
    ("Sinica", "NP(property:VH11:大|Head:Nab:船)"),
]


def zipped(member):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(member, "Wir warten.")
    return data.getvalue()


BINARIES = {
    "Parquet": b"PAR1\x15\x04\x15\xe0\x00",
    "spreadsheet": zipped("xl/workbook.xml"),
    "word processor": zipped("word/document.xml"),
    "zip archive": zipped("a.txt"),
    "PDF": b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n\x00",
    "DocBin": docs_to_bytes([Doc(Vocab(), ["Ja"])]),
    "image": b"\x89PNG\r\n\x1a\n\x00",
}


def numbered(text):
    return enumerate(text.split("\n"), 1)


def readers(path, encoding="utf-8"):
    other = path.with_name("other.txt")
    other.write_text("Ja.\n")
    return [
        lambda: guess_format(str(path), read_lines(path, encoding))[1],
        lambda: read_conllu_lines(path),
        lambda: read_brackets(path, encoding),
        lambda: read_pairs(path, None, encoding),
        lambda: read_side(path, encoding),
        RawText((path,), encoding).lines,
        RawText((path,), encoding).pairs,
        RawText((other,), encoding, (path,)).lines,
    ]


def assert_refused(path, kind, encoding="utf-8"):
    for read in readers(path, encoding):
        with pytest.raises(XlingError, match=f"{path.name} is [^.]*{kind}") as error:
            list(read())
        assert "\n" not in str(error.value) and "latin-1" not in str(error.value)


@pytest.mark.parametrize(("kind", "text"), TEXTS)
def test_markup_is_refused_by_its_first_lines(tmp_path, kind, text):
    data = f"\ufeff\n{text}".replace("\n", "\r\n").encode()
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress(data))
    assert_refused(path, kind)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
@pytest.mark.parametrize("kind", BINARIES)
def test_a_binary_format_is_refused_by_its_first_bytes(tmp_path, kind, encoding):
    (path := tmp_path / "a").write_bytes(BINARIES[kind])
    assert_refused(path, kind, encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("name", "kind"),
    [("a.CSV", "CSV"), ("a.eaf", "ELAN"), ("a.tmx", "TMX"), ("a.xlsx", "spreadsheet")],
)
def test_a_suffix_names_the_format(tmp_path, name, kind, encoding):
    (tmp_path / name).write_text("Wir warten.", encoding)
    assert_refused(tmp_path / name, kind)


def test_json_on_one_long_line(tmp_path):
    (tmp_path / "a").write_text('{"text": "' + "Ja. " * 300_000 + '"}')
    assert_refused(tmp_path / "a", "JSON")


def test_unknown_binary_data_gets_no_advice_to_try_latin_1(tmp_path):
    (tmp_path / "a").write_bytes(b"\x7f\xfe\x00\x01")
    with pytest.raises(XlingError, match="a binary file, or else .* utf-16"):
        list(read_lines(tmp_path / "a", "utf-8"))


def test_trees_are_no_raw_text(tmp_path):
    (path := tmp_path / "a.txt").write_text("(S (NP (N Wir)) (V warten))")
    for lines in RawText((path,)).lines, lambda: read_side(path, "utf-8"):
        with pytest.raises(XlingError, match="is a treebank in brackets"):
            list(lines())


def test_the_cells_of_a_table_may_hold_markup(tmp_path):
    (tmp_path / "a.tsv").write_text("<p>Yes</p>\t<p>Ja</p>\n")
    (entry,) = read_pairs(tmp_path / "a.tsv", None, "utf-8")
    assert entry.target == "<p>Ja</p>"


@pytest.mark.parametrize(
    "text",
    [
        "{Applause} We wait.",
        '{"Wait"} she said.',
        "[1]\nWe wait.",
        '["Yes", "no"] were the answers.',
        "[Music]\n[Laughter]",
        "<unk> <unk> waits\n<unk> too",
        "<제목>\n기다린다.",
        "<i>Wait</i> she said.\nWe did.",
        "<p> starts a paragraph.",
        "<<Wait>>, she said.",
        "\\o/ We won.\n\\o/ Again.",
        "\\n ends a line.\nWe wait.",
        "Yes, we wait, here.\nNo, we go, now.\nWell, you stay, then.",
        "The sea is wide,\nThe boat is small,\nWe wait,",
        "Yes,we wait.\nNo,we go.",
        "1,5 Liter\n2,5 Liter\n3,5 Liter",
        "海很大,船很小\n风很大,浪很高",
        "a,b\tc,d\ne,f\tg,h",
        "PAR1 is a gene.",
        "#1 hit (again)",
        "",
    ],
)
def test_prose_may_start_with_anything(text):
    found, _, lines = identify("a.txt", numbered(text))
    assert (found, list(lines)) == (PROSE, list(numbered(text)))


@pytest.mark.parametrize(
    "unit", ["(", "( ", "(a", "\\(a", "[", '["', "<a ", "<!--", "/*", "%\n", "a,", "a("]
)
@pytest.mark.parametrize("start", ["", "(S (N a))\n", "<p>"])
def test_hostile_starts_take_little_time(start, unit):
    before = time.process_time()
    identify("a", numbered(start + unit * 50_000))
    assert time.process_time() - before < 1


def test_the_user_may_say_that_it_is_prose():
    text = TEXTS[0][1]
    with pytest.raises(XlingError, match="JSON Lines.* -f text"):
        choose_format("a", numbered(text), None)
    with pytest.raises(XlingError, match="JSON Lines"):
        choose_format("a", numbered(text), Format.conllu)
    for given in Format.text, Format.lines, Format.tokens:
        format, lines = choose_format("a.csv", numbered(text), given)
        assert (format, list(lines)) == (given, list(numbered(text)))


@pytest.mark.parametrize(
    ("is_named", "suffix"),
    [(is_bracketed, "mrg"), (is_docbin, "spacy"), (is_parallel, "tsv")],
)
def test_the_last_suffix_counts_but_for_compression(is_named, suffix):
    for name in f"x.{suffix}", f"x.1.{suffix}.gz", f"x.{suffix}.zst".upper():
        assert is_named(Path(name))
    for name in f"x.{suffix}.conllu", f"x.{suffix}.txt.gz", f"x.{suffix}/y", suffix:
        assert not is_named(Path(name))


@pytest.mark.parametrize("name", ["a.jsonl", "a.JSON.gz", "a.tsv", "a.xlsx", "a.html"])
def test_a_format_that_we_do_not_write(tmp_path, xling, name):
    output = tmp_path / "new" / name
    with pytest.raises(SystemExit, match=f"{name} would be .* cannot be written"):
        xling("parse", "no-model", "-o", output, stdin="Ja.")
    assert not output.parent.exists()


@pytest.mark.parametrize("name", ["a.txt", "a", "a.json.conllu", "a.conllu.GZ"])
def test_any_other_name_gets_the_sentences(tmp_path, name):
    with open_output(tmp_path / name) as write:
        write(None, ["Ja"])
    with xopen(tmp_path / name, threads=0) as file:
        assert file.read() == "Ja"
    assert ((tmp_path / name).read_bytes() != b"Ja") == name.endswith("GZ")


def test_other_commands_write_any_suffix(tmp_path):
    with open_bytes(tmp_path / "a.svg") as file:
        file.write(b"<svg/>")
    assert (tmp_path / "a.svg").read_bytes() == b"<svg/>"


def test_the_commands_refuse_standard_input_too(tmp_path, xling):
    (gold := tmp_path / "gold.mrg").write_text("(S (N Ja))")
    for command in ("parse", "no-model"), ("evaluate", gold, "-"):
        with pytest.raises(SystemExit, match="standard input is JSON Lines"):
            xling(*command, stdin=TEXTS[0][1])
