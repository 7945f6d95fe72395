from pathlib import Path

import pytest

from spacy_xling import XlingError
from spacy_xling.workflow.profiles import read_student_profile
from spacy_xling.workflow.variables import read_settings

pytestmark = pytest.mark.usefixtures("project")
DEFAULT = Path("configs/profiles/default.yml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs: 5", "epoch: 5", "parser.epoch=5: there is no such setting"),
        ("epochs: 5", "epochs: -1", "parser.epochs=-1: it should be greater than"),
        ("epochs: 5", "epochs: .nan", "parser.epochs=nan"),
        ("share: 0.25", "share: 25", "select_share=25"),
        ("  source_share: 0.2\n", "", "`retrain.source_share` is missing"),
        ("rounds: 2", "ronds: 2", "ronds=2: there is no such setting"),
        ("rounds: 3", "rounds: many", "rounds='many'"),
        ("training.optimizer", "training.optimiser", "has no 'optimiser' there"),
        ("initial_rate: 0.001\n", "inital_rate: 0.001\n", "argument 'inital_rate'"),
        ("omit: 1.0", "ommit: 1.0", "In adapt.augmenter, spacy_xling.NeutralTrees.v1"),
        ("NeutralTrees", "NaturalTrees", "'spacy_xling.NaturalTrees.v1' is unknown"),
        ("layers: [5,", "layers: [[5,", "Invalid YAML"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause_in_one_line(old, new, message):
    DEFAULT.write_text(DEFAULT.read_text().replace(old, new))
    with pytest.raises(XlingError) as error:
        read_settings([])
    said = str(error.value)
    assert said.startswith(f"{DEFAULT}: ") and message in said and "\n" not in said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_on_windows_is_the_same_or_refused_for_its_encoding(encoding):
    clean = read_settings([])
    DEFAULT.write_text(DEFAULT.read_text(), encoding=encoding, newline="\r\n")
    if encoding == "utf-16":
        with pytest.raises(XlingError, match="not UTF-8 text"):
            read_settings([])
    else:
        assert read_settings([]) == clean


def test_the_students_profile_is_checked_too():
    path = Path("configs/student.yml")
    path.write_text(path.read_text().replace("own_ratio", "own_rate"))
    with pytest.raises(XlingError, match="student.yml: Cannot use fast.own_rate"):
        read_student_profile()
