import pytest

from spacy_xling.evaluation import changes

from ..util import parse


def sentence(*words):
    """From each word's tag, head and confidence."""
    return "".join(
        f"{i}\tw\t_\t{upos}\t_\t_\t{head}\tdep\t_\tHeadProb={prob}\n"
        for i, (upos, head, prob) in enumerate(words, 1)
    )


GOLD = sentence(("DET", 2, 1), ("NOUN", 3, 1), ("VERB", 0, 1), ("PUNCT", 3, 1))
BEFORE = sentence(("X", 3, 0.55), ("X", 3, 0.9), ("X", 0, 1.0), ("X", 3, 0.1))
AFTER = sentence(("X", 2, 0.8), ("X", 3, 1.0), ("X", 0, 0.9), ("X", 2, 0.1))


def compared(*texts):
    return changes.compare(*map(parse, texts))


def test_gain_by_the_golds_tags_without_punctuation():
    words = changes.scored(*compared(BEFORE, AFTER, GOLD))
    assert changes.by_upos(words) == [
        ("DET", 1, 0, 100, 100),
        ("NOUN", 1, 100, 100, 0),
        ("VERB", 1, 100, 100, 0),
    ]
    [(name, *figures)] = changes.by_length(words)
    assert (name, figures) == ("1–10", pytest.approx([3, 200 / 3, 100, 100 / 3]))


def test_without_gold_a_group_has_confidences():
    [(name, *figures)] = changes.by_upos(changes.scored(*compared(BEFORE, AFTER)))
    assert (name, figures) == ("X", pytest.approx([4, 63.75, 70, 50]))


def test_length_classes():
    names = [changes.length_class(n) for n in (10, 11, 40, 41, 2000)]
    assert names == ["1–10", "11–20", "31–40", "41 or more", "41 or more"]


def test_calibration():
    words = changes.scored(*compared(BEFORE, AFTER, GOLD))
    bins = changes.calibration(word.before for word in words)
    assert bins == [(0.5, 1, 0.55, 0), (0.9, 2, 0.95, 1)]
    assert changes.calibration_error(bins) == pytest.approx((55 + 2 * 5) / 3)


def test_the_interval_of_the_gain():
    """Half of 400 sentences gain a third: 16.7, give or take 1.96 × 16.7 / √400."""
    sentences = compared(BEFORE, AFTER, GOLD) + compared(AFTER, AFTER, GOLD)
    assert changes.gain_interval(sentences * 200) == pytest.approx(
        (15.0, 18.3), abs=0.2
    )


def test_the_p_value_of_the_gain():
    """Gains of +1 60 times and -1 40 times: t = 0.2 / (0.985 / √100) = 2.03."""
    better, worse = compared(BEFORE, AFTER, GOLD), compared(AFTER, BEFORE, GOLD)
    p = changes.gain_p_value(better * 60 + worse * 40)
    assert p == pytest.approx(0.042, abs=0.001)
    assert changes.gain_p_value(better * 40 + worse * 60) == p
    assert changes.gain_p_value(compared(AFTER, AFTER, GOLD) * 5) == 1
