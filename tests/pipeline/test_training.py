"""The components as any spaCy user meets them: add_pipe, update, spacy train."""

import numpy as np
import pytest
import spacy
import srsly
import torch
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from thinc.api import Adam, Config, fix_random_seed

from spacy_xling import XlingError
from spacy_xling.models import shim
from spacy_xling.models.architectures import ParserInput
from spacy_xling.pipeline.gold import gold_arcs

from .. import toy
from ..util import analysis, examples_of

SENTENCES = toy.sentences("de")[:8]
SMALL = {
    "order-free": {"@architectures": "spacy_xling.OrderFreeEncoder.v1", "width": 32},
    "bilstm": {
        "@architectures": "spacy_xling.BiLSTMEncoder.v1",
        "hidden": 24,
        "depth": 2,
    },
}


def blank(encoder, sentence_encoder="order-free", dropout=0.1):
    fix_random_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("xling_transformer", config={"model": {"name": encoder}})
    nlp.add_pipe("pgn_tagger", config={"model": {"hidden": 16, "dropout": dropout}})
    model = {
        "encoder": SMALL[sentence_encoder] | {"dropout": dropout},
        "tok2vec": {"word_dropout": dropout},
        "arc_width": 32,
        "label_width": 16,
        "dropout": dropout,
    }
    nlp.add_pipe("biaffine_parser", config={"model": model})
    return nlp


def fit(nlp, examples, steps=100):
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.005)
    for example in examples:
        nlp.get_pipe("xling_transformer")(example.predicted)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)


def bare(nlp, example):
    return Doc(nlp.vocab, words=[token.text for token in example.reference])


@pytest.mark.parametrize("sentence_encoder", SMALL)
def test_overfit_save_and_reload(encoder, sentence_encoder, tmp_path, monkeypatch):
    nlp = blank(encoder, sentence_encoder, dropout=0.0)
    examples = examples_of(nlp, SENTENCES)
    before = nlp.get_pipe("xling_transformer").model.fingerprint()
    fit(nlp, examples)
    assert nlp.get_pipe("xling_transformer").model.fingerprint() == before
    docs = list(nlp.pipe(bare(nlp, example) for example in examples))
    for doc, example in zip(docs, examples):
        assert [a[:4] for a in analysis(doc)] == [
            a[:4] for a in analysis(example.reference)
        ]

    for name in ("load", "save"):
        monkeypatch.setattr(torch, name, lambda *a, **k: pytest.fail("a pickle"))
    nlp.to_disk(tmp_path)
    for again in (
        spacy.load(tmp_path),
        blank("none", sentence_encoder).from_bytes(nlp.to_bytes()),
    ):
        for doc, example in zip(docs, examples):
            alone = again(bare(again, example))
            assert analysis(alone) == analysis(doc)
            probs = [[t._.head_prob for t in d] for d in (alone, doc)]
            np.testing.assert_allclose(*probs, atol=1e-3)


@pytest.mark.parametrize("sentence_encoder", SMALL)
def test_training_in_bfloat16(encoder, sentence_encoder, monkeypatch):
    monkeypatch.setattr(shim, "has_bfloat16", lambda device: True)
    nlp = blank(encoder, sentence_encoder, dropout=0.0)
    examples = examples_of(nlp, SENTENCES[:2])
    fit(nlp, examples, steps=0)
    first, *_, last = (nlp.update(examples, sgd=Adam(0.002)) for _ in range(6))
    assert all(last[name] < first[name] for name in ("pgn_tagger", "biaffine_parser"))


def test_spacy_train_with_the_stock_reader_and_a_live_encoder(encoder, tmp_path):
    nlp = blank(encoder)
    references = [example.reference for example in examples_of(nlp, SENTENCES)]
    DocBin(docs=references).to_disk(tmp_path / "train.spacy")
    changes = {
        "paths": dict.fromkeys(["train", "dev"], str(tmp_path / "train.spacy")),
        "training": {
            "annotating_components": ["xling_transformer", "pgn_tagger"],
            "max_steps": 60,
            "eval_frequency": 60,
            "optimizer": {"learn_rate": 0.01},
        },
    }
    nlp.config.merge(Config(changes)).to_disk(tmp_path / "config.cfg")
    train(tmp_path / "config.cfg", tmp_path)
    scores = spacy.load(tmp_path / "model-last").meta["performance"]
    assert scores["pos_acc"] > 0.8
    assert scores["dep_uas"] > 0.6


def test_an_annotating_tagger_predicts_with_its_latest_weights(encoder):
    """`spacy train` annotates between the update and the optimiser's step."""
    nlp = blank(encoder)
    fit(nlp, examples := examples_of(nlp, SENTENCES), steps=0)
    tagger, docs = nlp.get_pipe("pgn_tagger"), [examples[0].predicted]
    annotating = ["xling_transformer", "pgn_tagger"]
    nlp.update(examples, sgd=False, annotates=annotating)
    tagger.finish_update(Adam(0.05))
    reloaded = blank("none").from_bytes(nlp.to_bytes()).get_pipe("pgn_tagger")
    np.testing.assert_allclose(tagger.predict(docs), reloaded.predict(docs), atol=1e-5)


def gradient(parser, example):
    parser.update([example])
    weights = list(parser.model.shims[0].module.parameters())
    flat = torch.cat([weight.grad.flatten() for weight in weights])
    for weight in weights:
        weight.grad = None
    return flat


def test_gradients_are_linear_in_the_confidences(encoder, monkeypatch):
    monkeypatch.setattr(shim, "has_bfloat16", lambda device: False)
    nlp = blank(encoder, dropout=0.0)
    (example,) = examples = examples_of(nlp, SENTENCES[:1])
    fit(nlp, examples, steps=3)
    parser = nlp.get_pipe("biaffine_parser")

    def with_confidences(first, others, weight=1.0):
        for token in example.reference:
            token._.head_prob = others if token.i else first
        example.reference.user_data["xling_weight"] = weight
        return gradient(parser, example)

    unweighted = gradient(parser, example)
    first, others = with_confidences(1.0, 0.0), with_confidences(0.0, 1.0)
    assert first.norm() > 1e-3 and others.norm() > 1e-3
    torch.testing.assert_close(first + others, unweighted)
    torch.testing.assert_close(with_confidences(0.25, 0.5), 0.25 * first + 0.5 * others)
    torch.testing.assert_close(with_confidences(1.0, 1.0, weight=0.4), 0.4 * unweighted)
    assert not with_confidences(0.0, 0.0).any()


def test_probabilities_on_tokens_are_the_models(encoder):
    nlp = blank(encoder)
    fit(nlp, examples := examples_of(nlp, SENTENCES), steps=5)
    doc = nlp(bare(nlp, examples[0]))
    parser = nlp.get_pipe("biaffine_parser")
    output = parser.model.predict(ParserInput([doc]))
    (every_label,) = output.labels.at_every_head()
    for token, arcs in zip(doc, np.exp(output.arcs)):
        head = 0 if token.head == token else token.head.i + 1
        labels = np.exp(every_label[token.i, head])
        assert token._.head_prob == pytest.approx(arcs[head])
        assert token._.dep_prob == pytest.approx(
            labels[parser.labels.index(token.dep_)], rel=1e-4
        )
    product = np.prod([token._.head_prob for token in doc])
    assert doc[:]._.confidence == pytest.approx(product ** (1 / len(doc)))


def test_missing_and_misaligned_gold_gives_no_loss():
    vocab = spacy.blank("xx").vocab
    reference = Doc(
        vocab,
        ["a", "b", "c", "d", "e"],
        heads=[1, 1, 1, 2, None],
        deps=["x", "ROOT", "y", "z", None],
    )
    heads, _, confidence = gold_arcs(
        Example(Doc(vocab, ["a", "b", "cd", "e"]), reference)
    )
    assert heads[:2].tolist() == [2, 0]
    assert confidence.tolist() == [1, 1, 0, 0]


def test_the_tagger_scores_under_each_language_id(encoder):
    nlp = blank(encoder)
    tags = {"de": "NOUN", "en": "VERB", "nl": "ADJ"}
    examples = [
        example
        for lang, tag in tags.items()
        for example in examples_of(
            nlp, [toy.conllu(f"Boot/{tag}/0/root")], False, xling_lang=lang
        )
    ]
    fit(nlp, examples, steps=150)
    tagger = nlp.get_pipe("pgn_tagger")
    doc = nlp("Boot")
    assert (tagger.languages, doc[0].pos_) == (list(tags), "NOUN")
    for lang, tag in tags.items():
        assert tagger.labels[tagger.predict([doc], lang)[0].argmax()] == tag
    with pytest.raises(XlingError, match="not 'fi'"):
        tagger.predict([doc], "fi")

    assert nlp(Doc(nlp.vocab, ["Boot"], pos=["X"]))[0].pos_ == "X"
    tagger.overwrite = True
    assert nlp(Doc(nlp.vocab, ["Boot"], pos=["X"]))[0].pos_ == "NOUN"


def test_a_missing_encoder_is_an_error_and_not_zeros(nlp):
    with pytest.raises(XlingError, match="no encoder features"):
        nlp("Wir warten.", disable=["xling_transformer"])


@pytest.mark.parametrize("name", ["biaffine_parser/cfg", "xling_senter", "tokenizer"])
def test_a_later_format_is_refused(nlp, tmp_path, name):
    nlp.to_disk(tmp_path)
    stored = srsly.read_json(tmp_path / name)
    assert stored["format"] == 1
    srsly.write_json(tmp_path / name, stored | {"format": 2})
    with pytest.raises(XlingError, match="Upgrade spacy_xling"):
        spacy.load(tmp_path)
