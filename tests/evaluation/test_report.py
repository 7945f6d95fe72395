import re

import pytest

from spacy_xling.evaluation.report import render

from .test_changes import AFTER, BEFORE, GOLD, compared


def page_of(texts, **settings):
    facts = dict.fromkeys(["name", "notice", "data", "title", "scores"], "")
    return render(compared(*texts), settings=settings, selections=[], **facts)


def test_calibration_is_drawn_only_from_enough_words():
    # In each copy, two heads fall into the top tenth of confidence, and one elsewhere.
    page = page_of("\n".join([text] * 15) for text in (BEFORE, AFTER, GOLD))
    assert re.findall(r"<title>(\d+) words", page) == ["30", "30"]


@pytest.mark.parametrize("adapt, count", [(True, 1), (True, 0), (False, 1)])
def test_it_says_when_the_rewrites_are_part_of_the_change(adapt, count):
    page = page_of((BEFORE, AFTER, GOLD), adapt=adapt, rounds=count)
    assert ("from rewriting the source" in page) == (adapt and count > 0)


def test_words_stay_text():
    texts = (t.replace("\tw\t", '\t<b a="&\t') for t in (BEFORE, AFTER, GOLD))
    page = page_of(texts)
    assert "&lt;b a=&#34;&amp;" in page and "<b a" not in page
    assert "Most improved" in page and "Most harmed" not in page
