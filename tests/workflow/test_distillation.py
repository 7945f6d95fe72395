import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
from spacy.util import load_config

from spacy_xling import XlingError
from spacy_xling.encoder.cache import attach_features
from spacy_xling.formats.docbin import read_docs
from spacy_xling.training.readers import unannotated
from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.distillation import Distillation
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.steps.scoring import scored
from spacy_xling.workflow.steps.spacy_train import joined

from .. import tiny
from ..util import assert_valid

pytestmark = pytest.mark.usefixtures("started")

RELEASED = Path(__file__).parents[1] / "releases/format-1/project/configs/student.yml"
WITHOUT_TORCH = """
import importlib.metadata, sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "spacy_xling"]))
own = importlib.metadata.distribution("spacy").entry_points
importlib.metadata.entry_points = lambda **group: own.select(**group) if group else own
import spacy
doc = spacy.load(sys.argv[1])("Wir warten am 3. Steg.")
assert all(t.pos_ and t.dep_ and t.lemma_ for t in doc)
print(*doc)
"""


@pytest.fixture
def variables(quick):
    return [*quick, "pool=20", "student_pool=50"]


def unpacked(name):
    zipfile.ZipFile(f"packages/{name}-1.0.0-py3-none-any.whl").extractall("site")
    return Path(f"site/{name}/{name}-1.0.0")


def column(docs, name):
    return [doc.to_array(name).tolist() for doc in docs]


def test_the_fast_student_has_the_teachers_annotations(variables, tmp_path, capsys):
    small = tiny.write_encoder(tmp_path / "small", seed=1)
    variables.append(f"student_encoder={small}")
    run_command("package-student", variables)
    wheel = "packages/xx_xling_de_fast-1.0.0-py3-none-any.whl"
    output = capsys.readouterr().out
    assert "Teacher   Student" in output and output.endswith(f"Wheel: {wheel}\n")

    plan = Plan.of(variables)
    docs = list(Distillation.of(plan).labelled.docs())
    assert len(docs) == 50 and len(list(plan.annotated(1).docs())) == 20
    assert all(
        t.pos_ and t.lemma_ and t.has_morph() and t.dep_ for d in docs for t in d
    )

    shutil.rmtree(small)
    shutil.rmtree("training")
    nlp = spacy.load(unpacked("xx_xling_de_fast"))
    text = "Wir warten im Hafen. Привет."
    assert_valid(nlp(text), text)
    assert {"morphologizer", "trainable_lemmatizer"} < set(nlp.pipe_names)
    roles = {source["role"]: source["name"] for source in nlp.meta["sources"]}
    assert roles["encoder"] == "small" != roles["the teacher's encoder"]
    assert nlp.meta["xling"]["scores"].keys() == {"teacher", "student"}


def test_the_plain_student_needs_spacy_alone(variables):
    run_command("package-plain", variables)
    folder = unpacked("xx_xling_de_plain")
    (metadata,) = Path("site").glob("*.dist-info/METADATA")
    needs = [x for x in metadata.read_text().splitlines() if "Requires-Dist" in x]
    assert needs == ["Requires-Dist: spacy<4.0.0,>=3.8.0"]
    command = [sys.executable, "-c", WITHOUT_TORCH, folder]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    assert output.stdout == "Wir warten am 3. Steg .\n"


def test_the_plain_student_learns_from_tokens_in_running_text(variables):
    students = Distillation.of(Plan.of(variables))
    (trained,) = students.plain.components
    source = load_config(trained.folder / "config.cfg")["paths"]["source"]
    docs, taught = list(read_docs(Path(source))), list(students.labelled.docs())
    sentences = [[t for t in s if not t.is_space] for doc in docs for s in doc.sents]
    assert len(sentences) == len(taught) > len(docs)
    assert any(token.text == "am" for tokens in sentences for token in tokens)
    for tokens, words in zip(sentences, taught):
        assert [t.dep_ for t in tokens].count("ROOT") == 1
        if [t.text for t in tokens] == [w.text for w in words]:
            ours, theirs = (
                [(t.text, t.pos_, t.lemma_, t.dep_, t.head.text) for t in each]
                for each in (tokens, words)
            )
            assert ours == theirs


@pytest.mark.parametrize(
    "kind, names",
    [
        ("fast", ["xling_tok2vec", "pgn_tagger", "biaffine_parser"]),
        ("plain", ["tok2vec", "morphologizer", "parser"]),
    ],
)
def test_students_without_a_pos_corpus(variables, kind, names):
    students = Distillation.of(Plan.of([*variables, "pos_corpus=none"]))
    student = getattr(students, kind)
    assert joined(student.components).pipe_names == names
    assert scored(students.teacher.store, student).optional["test"] == []


def test_an_earlier_projects_student_learns_from_its_own_tags(variables, encoder):
    shutil.copy(RELEASED, "configs/student.yml")
    students = Distillation.of(Plan.of([*variables, f"student_encoder={encoder}"]))
    tagger, *_, parser = students.fast.components
    source = load_config(parser.folder / "config.cfg")["paths"]["source"]
    seen, taught = list(read_docs(Path(source))), list(students.labelled.docs())
    nlp = joined([tagger])
    own = [unannotated(doc, keep_pos=False) for doc in taught]
    attach_features(students.encoder.cache, own)
    assert column(seen, "POS") == column(nlp.pipe(own), "POS") != column(taught, "POS")
    assert column(seen, "HEAD") == column(taught, "HEAD")
    with pytest.raises(XlingError, match="student.yml has no `plain`"):
        assert students.plain
