import zipfile
from pathlib import Path

import pytest
import spacy
from spacy.util import load_config

from spacy_xling.encoder.cache import attach_features
from spacy_xling.formats.docbin import read_docs
from spacy_xling.training.readers import unannotated
from spacy_xling.workflow import commands
from spacy_xling.workflow.distillation import Distillation
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.steps.spacy_train import joined

from .. import tiny
from ..util import assert_valid

pytestmark = pytest.mark.usefixtures("started")


def test_the_students_parser_learns_from_its_own_taggers_tags(quick, encoder):
    plan = Plan.of([*quick, f"student_encoder={encoder}", "pool=20", "student_pool=50"])
    student = Distillation.of(plan)
    tagger, *_, parser = student.assembly.components
    source = load_config(parser.folder / "config.cfg")["paths"]["source"]
    seen, taught = list(read_docs(Path(source))), list(student.labelled.docs())
    nlp = joined([tagger])
    own = [unannotated(doc, keep_pos=False) for doc in taught]
    attach_features(student.encoder.cache, own)

    def column(docs, name):
        return [doc.to_array(name).tolist() for doc in docs]

    assert column(seen, "POS") == column(nlp.pipe(own), "POS") != column(taught, "POS")
    assert column(seen, "HEAD") == column(taught, "HEAD")


def test_the_student_has_its_own_encoder_and_the_teachers_annotations(
    quick, tmp_path, capsys
):
    small = tiny.write_encoder(tmp_path / "small", seed=1)
    plan = Plan.of([*quick, f"student_encoder={small}", "pool=20", "student_pool=50"])
    commands.package_student(plan)
    wheel = "packages/xx_xling_de_fast-1.0.0-py3-none-any.whl"
    output = capsys.readouterr().out
    assert "Teacher   Student" in output and output.endswith(f"Wheel: {wheel}\n")

    docs = list(Distillation.of(plan).labelled.docs())
    assert len(docs) == 50 and len(list(plan.annotated(1).docs())) == 20
    assert all(
        t.pos_ and t.lemma_ and t.has_morph() and t.dep_ for d in docs for t in d
    )

    zipfile.ZipFile(wheel).extractall("site")
    nlp = spacy.load(Path("site/xx_xling_de_fast/xx_xling_de_fast-1.0.0"))
    text = "Wir warten im Hafen. Привет."
    assert_valid(nlp(text), text)
    assert {"morphologizer", "trainable_lemmatizer"} < set(nlp.pipe_names)
    roles = {source["role"]: source["name"] for source in nlp.meta["sources"]}
    assert roles["encoder"] == "small" != roles["the teacher's encoder"]
    assert nlp.meta["xling"]["scores"].keys() == {"teacher", "student"}
