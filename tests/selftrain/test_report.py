import re
import shutil
from pathlib import Path

import pytest

from spacy_xling.evaluation.report import render
from spacy_xling.selftrain import evaluate, rounds
from spacy_xling.selftrain.run import Run
from spacy_xling.selftrain.store import summary

from ..evaluation.test_changes import AFTER, BEFORE, GOLD, compared

pytestmark = pytest.mark.usefixtures("project")
PATH = Path("reports/xx_xling_de-1.0.0.html")


def test_the_report_agrees_with_the_scorer(xling, quick):
    assert xling("step", "report", *quick).endswith(f"Report: {PATH}\n")
    run, page = Run(quick), PATH.read_text()
    before, after = (
        summary(evaluate.scores(run, rounds.components(run, n)))["test"]["gold_words"]
        for n in (0, 1)
    )
    old, new = (scores["without_punct"]["uas"] for scores in (before, after))
    assert f"UAS went from <b>{old:.1f}</b> to <b>{new:.1f}</b>" in page
    assert "<th>The pool</th><td>80</td>" in page
    assert "<th>Round 1</th><td>20</td>" in page
    assert re.findall(r"(?:href|src)=\"[^\"]*|url\(|@import", page) == ['href="data:,']


def test_without_gold_it_claims_no_accuracy(xling, quick, data, tmp_path):
    ignore = shutil.ignore_patterns("de_*.conllu")
    shutil.copytree(data, tmp_path / "raw only", ignore=ignore)
    xling("step", "report", *quick, f"data={tmp_path / 'raw only'}")
    page = PATH.read_text()
    assert "120 random sentences of the pool" in page
    assert "Confidence by UPOS" in page and "UAS" not in page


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
