import re
from pathlib import Path

import pytest

from spacy_xling.workflow import commands
from spacy_xling.workflow.distillation import Distillation
from spacy_xling.workflow.release.report import write_report

from .. import toy
from .test_from_base import plan_of

pytestmark = pytest.mark.usefixtures("project")

GERMAN = [s.replace("\tdet\t", "\tclf\t") for s in toy.sentences("de")]


def steps():
    return {path.name for path in Path("training").glob("*/[!.]*")}


@pytest.mark.usefixtures("shipped")
def test_trees_redo_nothing_and_are_compared_with_the_model_before(capsys):
    Path("test.conllu").write_text("".join(GERMAN[300:310]))
    Path("trees.conllu").write_text("".join(GERMAN[320:400]))
    commands.show_scores(plan_of("test=test.conllu"))
    before, table = steps(), capsys.readouterr().out.partition("Self-trained")[2]
    plan = plan_of("test=test.conllu", "target_trees=trees.conllu")
    commands.show_scores(plan)
    output = capsys.readouterr().out
    assert {name.partition("-")[0] for name in steps() - before} == {
        "corrected",
        "scores",
    }
    assert table.strip() in output and re.search(r"\nclf +\d+ +0\.0 +100\.0", output)
    doc = plan.finished.whole()("Dr. Möwe sehen am 3. Boje.")
    assert [word["deprel"] for word in doc[3]._.words] == ["case", "clf"]


@pytest.mark.usefixtures("shipped")
def test_without_gold_the_report_cross_validates_and_keeps_text_as_text():
    odd = "".join(toy.conllu(f"<b>{i}/{t}/0/root") for i, t in enumerate(("X", "SYM")))
    Path("trees.conllu").write_text("".join(GERMAN[320:323]) + odd)
    write_report(plan_of("target_trees=trees.conllu"))
    (page,) = (path.read_text() for path in Path("reports").iterdir())
    assert "by cross-validation" in page and "What should I correct next?" in page
    assert "&lt;b&gt;0" in page and "<b>0" not in page


@pytest.mark.usefixtures("shipped")
def test_the_student_learns_from_the_corrected_teacher(encoder, xling):
    Path("trees.conllu").write_text("".join(GERMAN[320:400]))
    more = "target_trees=trees.conllu", f"student_encoder={encoder}", "student_pool=20"
    student = Distillation.of(plan_of(*more))
    assert "clf" in {token.dep_ for doc in student.labelled.docs() for token in doc}
    student.fast.whole().to_disk("fast")
    Path("few.conllu").write_text("".join(GERMAN[:3]))
    assert "LAS by relation" in xling("tune", "fast", "few.conllu", "-o", "tuned")
