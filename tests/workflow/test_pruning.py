import zipfile

import pytest
import spacy

from spacy_xling import XlingError
from spacy_xling.bitext import Aligner
from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.steps import pruning

from ..util import assert_valid

pytestmark = pytest.mark.usefixtures("started")

TEXT = "Wir warten im Hafen."


@pytest.fixture
def variables(quick):
    return [*quick, "rounds=0", "prune=0.75"]


@pytest.fixture
def enough(monkeypatch):
    monkeypatch.setattr(pruning, "MIN_PRUNING_WORDS", 100)


def test_the_wheel_is_pruned_and_has_its_own_scores(variables, enough, capsys):
    run_command("package", variables)
    assert "Whole   Pruned" in capsys.readouterr().out
    zipfile.ZipFile("packages/xx_xling_de-1.0.0-py3-none-any.whl").extractall("site")
    nlp = spacy.load("site/xx_xling_de/xx_xling_de-1.0.0")
    assert_valid(nlp(TEXT), TEXT)
    stored = nlp.get_pipe("xling_transformer").model.hf.transformer
    assert stored.config.intermediate_size == 8
    assert nlp.meta["xling"]["settings"]["prune"] == 0.75

    plan = Plan.of(variables)
    assert plan.shipped.identity[:-1] == plan.finished.identity
    assert plan.encoder.loaded().hf.transformer.config.intermediate_size == 32


def test_an_aligner_does_not_take_it_for_the_whole_encoder(variables, enough, weights):
    plan = Plan.of(variables)
    whole, pruned = plan.finished.whole(), plan.shipped.whole()
    for other, shared in (plan.finished.whole(), True), (pruned, False):
        aligner = Aligner(whole, other, weights)
        source, target = aligner.halves([(TEXT, TEXT)])
        assert (source.encoder == target.encoder) is shared
    assert target.vectors == aligner.encoder.predict


def test_too_little_text_is_refused_before_any_training(variables):
    with pytest.raises(XlingError, match="`prune` needs a pool of 10,000 words"):
        run_command("convert", variables)
