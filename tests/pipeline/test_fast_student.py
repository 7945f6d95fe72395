"""The fast student does in applications what its teacher does."""

import contextlib
import pickle
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from spacy_xling import XlingError
from spacy_xling.bitext import Aligner
from spacy_xling.models import piece_tok2vec
from spacy_xling.pipeline import batching
from spacy_xling.workflow.distillation import Distillation
from spacy_xling.workflow.plan import Plan

from .. import toy
from ..util import analysis, assert_valid, calls_of
from . import test_applications
from .test_applications import AWKWARD, TEXT


@pytest.fixture(scope="module")
def folder(model, quick):
    """A student of the teacher in `model`."""
    same = [*quick, "source=source.conllu", "steps=150", "batch_size=50", "rounds=0"]
    with contextlib.chdir(model.parent):
        Distillation.of(Plan.of(same)).fast.whole().to_disk("fast")
    return model.parent / "fast"


@pytest.fixture(scope="module")
def fast(folder):
    return spacy.load(folder)


def test_it_has_learned_all_that_its_teacher_gives(fast, nlp):
    """On new sentences of the patterns that its pool has, which `im` is not among."""
    for text in map(toy.text_of, toy.sentences("de")[270:279]):
        ours, theirs = ([row[:5] for row in analysis(x(text))] for x in (fast, nlp))
        assert ours == theirs
    # The tiny teacher's own features are often wrong, so these are the POS corpus's.
    numbers = [token.morph.get("Number") for token in fast("Die Möwe sehen die Fähre.")]
    assert numbers == [[], ["Sing"], [], [], ["Sing"], []]
    assert [w["form"] for w in fast(TEXT)[2]._.words] == ["in", "dem"]


def test_awkward_texts_alone_and_in_a_batch(fast):
    test_applications.test_awkward_texts_alone_and_in_a_batch(fast)


def test_threads(fast):
    test_applications.test_threads(fast)


def test_memory_zones_leave_nothing_behind(folder):
    test_applications.test_memory_zones_leave_nothing_behind(folder)


def test_in_new_processes_with_no_import_of_ours(fast, folder, tmp_path):
    test_applications.test_in_new_processes_with_no_import_of_ours(
        fast, folder, tmp_path
    )


def test_pickled_and_sourced_beside_another_tok2vec(fast, tmp_path):
    host = spacy.blank("de")
    host.add_pipe("tok2vec")
    host.initialize()
    for name in fast.pipe_names:
        host.add_pipe(name, source=pickle.loads(pickle.dumps(fast)))
    host.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    assert analysis(doc) == analysis(fast(TEXT)) and doc.tensor.shape == (11, 96)


def test_without_its_encoder_it_refuses_to_guess(fast):
    with pytest.raises(XlingError, match="`xling_tok2vec` must come earlier"):
        fast(TEXT, disable=["xling_tok2vec"])


def test_long_docs_and_a_small_memory_of_words_change_nothing(folder, monkeypatch):
    fast, texts = spacy.load(folder), [f"{TEXT} " * 6, *AWKWARD[:-1], TEXT]
    monkeypatch.setattr(piece_tok2vec, "KEPT_WORDS", 12)
    monkeypatch.setattr(batching, "BATCH_WORDS", 30)
    encoder = fast.get_pipe("xling_tok2vec").model
    calls = calls_of(monkeypatch, encoder.shims[0], "run")
    found = list(map(analysis, fast.pipe(texts)))
    assert max(len(rows) for rows, _ in calls) < 60
    assert len(encoder.attrs["word_rows"]._kept) <= 12
    monkeypatch.undo()
    assert found == list(map(analysis, fast.pipe(texts)))


def test_a_given_tag_stays(fast):
    doc = fast(Doc(fast.vocab, ["Wir", "warten"], pos=["NOUN", "X"]))
    assert [token.pos_ for token in doc] == ["NOUN", "X"]


@pytest.mark.parametrize("shared", [True, False])
def test_it_can_be_aligned(fast, nlp, weights, shared):
    aligner = Aligner(fast if shared else nlp, fast, weights)
    texts = list(map(toy.text_of, toy.sentences("de")[:110]))
    assert aligner.learn(zip(texts, texts))
    pair = aligner("Die Möwe sehen die Fähre.", "Die Möwe sehen die Fähre.")
    assert set(pair.links) == {(i, i) for i in range(6)}
    assert_valid(pair.target, pair.source.text)


def test_it_can_be_tuned(folder, xling, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trees = "".join(toy.sentences("de")[:200]).replace("\tnsubj\t", "\tclf\t")
    Path("trees.conllu").write_text(trees.replace("\t.\tPUNCT", "\tstop\tPUNCT"))
    xling("tune", folder, "trees.conllu", "-o", "tuned")
    doc = spacy.load("tuned")("Die Möwe sehen die Fähre.")
    assert (doc[1].dep_, doc[5].lemma_) == ("clf", "stop")
