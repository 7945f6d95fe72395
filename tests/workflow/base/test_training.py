"""The workflow `base`."""

from pathlib import Path

import numpy as np
import pytest

import spacy_xling
from spacy_xling import XlingError
from spacy_xling.base.stored import Base
from spacy_xling.workflow.base.training import BaseTraining
from spacy_xling.workflow.base.treebanks import all_files, without_tests
from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.encoders import Encoder
from spacy_xling.workflow.profiles import BaseWords, read_base_profile
from spacy_xling.workflow.steps.spacy_train import Trainer
from spacy_xling.workflow.steps.tempering import best_temperature
from spacy_xling.workflow.store import Store

from ... import toy

pytestmark = pytest.mark.usefixtures("project")


def training(data, encoder, **changes):
    profile = read_base_profile().model_copy(update=changes)
    trainer = Trainer(Store(), Encoder(encoder, [1, 2]))
    return BaseTraining(profile, all_files(data), trainer)


def test_languages_count_alike_and_fit_the_budget(data, encoder):
    words = BaseWords(unchanged=400, misspelt=100, enciphered=100)
    sizes = [c.words for c in training(data, encoder, words=words).corpora]
    assert sizes == pytest.approx([610, 610], abs=15)
    room = 600 * 2 * 32 * 2 / 1e9  # for 600 words of two layers
    tight = training(data, encoder, words=words, cache_gb=room)
    assert [c.words for c in tight.corpora] == pytest.approx([310, 310], abs=15)
    with pytest.raises(XlingError, match="leaves only"):
        _ = training(data, encoder, cache_gb=room / 100).corpora


def test_only_subtypes_that_enough_languages_mark_are_learned(data, encoder):
    assert training(data, encoder, subtype_share=0.5).subtypes == ["obl:in"]
    assert training(data, encoder, subtype_share=0.6).subtypes == []


def test_tuning_spares_test_files(data):
    (files,) = without_tests(all_files(data))["de"]
    assert [path.name for path in files] == ["de_gsd-ud-dev.conllu"]


def test_the_temperature_closes_the_gap():
    def confidence(temperature):
        return np.array([0.9 / temperature])

    assert best_temperature([(confidence, 0.5), (confidence, 0.7)]) == 1.5


def test_calibration_changes_confidences_and_no_tag(data, encoder):
    (tuning := Path("tuning/UD_Dutch-Toy")).mkdir(parents=True)
    (tuning / "nl_toy-ud-dev.conllu").write_text("".join(toy.sentences("de")[300:320]))
    variables = [f"data={data}", f"encoder={encoder}", "steps=12", "batch_size=80"]
    docs = []
    for extra in [], ["base_tuning=tuning"]:
        run_command("package-base", variables + extra)
        (folder,) = Path("bases").iterdir()
        nlp = spacy_xling.load("nl", base_path=folder)
        docs.append(nlp("Die Möwe sehen die Insel."))
    assert [t.pos_ for t in docs[0]] == [t.pos_ for t in docs[1]]
    assert docs[0][0]._.head_prob != docs[1][0]._.head_prob
    assert "no stated licence" not in Base.at(folder).facts.license


def test_it_never_replaces_a_folder_that_is_no_base(data, encoder):
    (mine := Path("bases", Path(encoder).name)).mkdir(parents=True)
    (mine / "notes.txt").write_text("mine")
    with pytest.raises(XlingError, match="is not a base"):
        run_command("package-base", [f"data={data}", f"encoder={encoder}", "steps=1"])
    assert (mine / "notes.txt").exists()


def test_a_folder_without_treebanks_is_refused(encoder):
    with pytest.raises(XlingError, match="has no treebanks"):
        run_command("train-base", ["data=configs", f"encoder={encoder}"])
