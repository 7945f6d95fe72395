import pytest

from spacy_xling.base import choice
from spacy_xling.base.choice import LABSE, XLMR, choose_encoder
from spacy_xling.base.estimate import estimated_las, outlook

TEXT = "word " * choice.LEAST_WORDS


@pytest.mark.parametrize(
    "lang, encoder",
    [("br", XLMR), ("bre", XLMR), ("pbt", XLMR), ("yo", LABSE), ("qaa", LABSE)],
)
def test_without_enough_text_the_code_decides(lang, encoder):
    assert choose_encoder(lang) == choose_encoder(lang, "Too few words.") == encoder
    assert choose_encoder(lang, "渡轮 今天 晚点 。" * 500) == encoder


@pytest.mark.parametrize(
    "lang, xlmr_pieces, encoder",
    [("qaa", 70, XLMR), ("br", 150, LABSE), ("br", 100, XLMR), ("qaa", 100, LABSE)],
)
def test_text_overrules_the_code_if_it_is_clear(
    monkeypatch, lang, xlmr_pieces, encoder
):
    counts = {XLMR: xlmr_pieces, LABSE: 100}
    monkeypatch.setattr(choice, "pieces", lambda name, words: counts[name])
    monkeypatch.setattr(choice, "is_here", lambda name, part: True)
    assert choose_encoder(lang, TEXT) == encoder


def test_with_one_encoder_at_hand_the_other_is_not_fetched(monkeypatch):
    monkeypatch.setattr(choice, "pieces", lambda *_: pytest.fail("It asked the hub."))
    monkeypatch.setattr(choice, "is_here", lambda name, part: name == LABSE)
    assert choose_encoder("qaa", TEXT) == LABSE


def test_an_unknown_word_is_not_counted_as_one_good_piece(encoder):
    assert choice.pieces(encoder, ["die"]) == 1
    assert choice.pieces(encoder, ["ᏣᎳᎩᎦ"]) == 4


def test_the_advice_depends_on_the_estimate():
    assert 0 <= estimated_las(0) < estimated_las(60) < estimated_las(100) <= 100
    assert "hardly knows" in outlook(15) and "hardly knows" not in outlook(80)
