from xml.etree import ElementTree

import pytest

from spacy_xling import XlingError
from spacy_xling.bitext.drawing import draw_pair
from spacy_xling.cli.rules import draw
from spacy_xling.formats.aligned_folder import empty_sentence
from spacy_xling.formats.conllu import Row, Sentence

from ..formats.test_aligned_folder import PAIRS, sentence, write_folder


def drawn(source, target, links=()):
    return ElementTree.fromstring(draw_pair(source, target, links).encode())


def texts(svg):
    return [element.text for element in svg.findall("{*}text")]


def test_a_link_is_in_the_row_and_column_of_its_words():
    svg = drawn(*PAIRS[0][:2], {(1, 2)})
    words = {element.text: element for element in svg.findall("{*}text")}
    (cell,) = svg.find("{*}g[@class='links']")
    for word, axis, extent in [("the", "y", "height"), ("Haus", "x", "width")]:
        offset = float(words[word].get(axis)) - float(cell.get(axis))
        assert 0 < offset < float(cell.get(extent))
    assert "im" not in words


def test_every_arc_is_labelled_and_inside_the_picture():
    crossing = sentence("a b c d", heads=[3, 4, 0, 3])
    svg = drawn(crossing, crossing)
    assert (texts(svg).count("dep"), texts(svg).count("root")) == (6, 2)
    lines = svg.findall("{*}polyline")
    assert len(lines) == 8
    for point in " ".join(line.get("points") for line in lines).split():
        x, y = map(float, point.split(","))
        assert 0 < x < float(svg.get("width")) and 0 < y < float(svg.get("height"))


def test_markup_stays_text():
    words = ["</text><b>", "&amp;", "]]>", "\"'", "a\x01\x0b\ud800\uffffb"]
    side = sentence(words)
    side.words[1].deprel = "<i>"
    shown = texts(drawn(side, side))
    for text in [*words[:-1], "a" + "\ufffd" * 4 + "b", "<i>"]:
        assert shown.count(text) == 2


def test_wide_characters_get_more_room_and_accents_none():
    plain, accented, chinese = (
        float(drawn(sentence("a"), sentence(word * 8)).get("width"))
        for word in ("e", "e\u0301", "房")
    )
    assert plain == accented < chinese


def test_sides_without_words_or_heads():
    svg = drawn(empty_sentence(), Sentence([], [Row("1", "bare")]))
    assert "bare" in texts(svg)
    assert texts(drawn(Sentence([], []), Sentence([], []))) == []


def test_the_command(tmp_path, capsys):
    write_folder(tmp_path, PAIRS)
    draw(tmp_path, 3, tmp_path / "pair.svg")
    assert (tmp_path / "pair.svg").read_text() == draw_pair(*PAIRS[2])
    draw(tmp_path, 1)
    assert capsys.readouterr().out == draw_pair(*PAIRS[0])
    with pytest.raises(XlingError, match="no pair 4"):
        draw(tmp_path, 4, tmp_path / "none.svg")
    assert not (tmp_path / "none.svg").exists()
