import re
import shutil
from pathlib import Path

import pytest

from spacy_xling.workflow.plan import Plan

pytestmark = pytest.mark.usefixtures("project")
PATH = Path("reports/xx_xling_de-1.0.0.html")


@pytest.mark.usefixtures("started")
def test_the_report_agrees_with_the_scorer(xling, quick):
    assert xling("step", "report", *quick).endswith(f"Report: {PATH}\n")
    plan, page = Plan.of(quick), PATH.read_text()
    before, after = (plan.scored(n).scores["test"]["gold_words"] for n in (0, 1))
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
