"""The toy German in a cipher, which no model knows, with itself as the translation."""

import codecs
from statistics import fmean

import numpy as np
import pytest
from spacy.tokens import Doc

from spacy_xling.bitext import Aligner
from spacy_xling.bitext.model.decoding import Fallback
from spacy_xling.bitext.model.weights import Trust, Weights
from spacy_xling.doc_arrays import words_of

from .. import toy

ROWS = [
    [row.split("\t") for row in text.splitlines() if row.split("\t")[0].isdigit()]
    for text in toy.sentences("de")[:120]
]


def docs(nlp, rows, cipher="rot13"):
    words = [row[1] for row in rows]
    other = [codecs.encode(word, cipher) for word in words] if cipher else words
    return Doc(nlp.vocab, words), Doc(nlp.vocab, other)


def learned(nlp, weights, cipher="rot13"):
    aligner = Aligner(nlp, nlp, weights)
    assert aligner.learn(docs(nlp, rows, cipher) for rows in ROWS)
    return aligner


@pytest.fixture(scope="module")
def strict(weights, tmp_path_factory):
    """For which the encoder takes hardly anything for a translation."""
    path = tmp_path_factory.mktemp("strict") / "weights.json"
    Weights.load(weights).model_copy(update={"least_similarity": 0.99}).save(path)
    return path


@pytest.fixture(scope="module")
def aligner(nlp, strict):
    return learned(nlp, strict)


def accuracy(parsed):
    """Of tags, and of heads with their relations."""
    words = [pair for doc, rows in zip(parsed, ROWS) for pair in zip(doc, rows)]
    return fmean(t.pos_ == row[3] for t, row in words), fmean(
        [str(0 if t.head == t else t.head.i + 1), t.dep_.lower()] == row[6:8]
        for t, row in words
    )


def test_its_translations_rescue_it(nlp, aligner):
    alone = accuracy(nlp.pipe(docs(nlp, rows)[1] for rows in ROWS[:20]))
    pairs = list(aligner.pipe(docs(nlp, rows) for rows in ROWS[:20]))
    assert all(list(p.links) == [(i, i) for i in range(len(p.source))] for p in pairs)
    joint = accuracy(pair.target for pair in pairs)
    assert min(joint) > 0.85 and np.subtract(joint, alone).min() > 0.2


def test_the_lexicon_vouches_for_a_translation_and_for_no_other(nlp, aligner, strict):
    pair = Aligner(nlp, nlp, strict)(*docs(nlp, ROWS[0]))
    assert pair.fallback == Fallback.no_translation
    assert not aligner(*docs(nlp, ROWS[0])).fallback
    other = Doc(nlp.vocab, ["Something", "quite", "unlike", "it", ",", "here"])
    assert aligner(docs(nlp, ROWS[0])[0], other).fallback == Fallback.no_translation


def test_trust_follows_the_evidence(nlp, aligner, strict):
    known, unknown = learned(nlp, strict, cipher=None).model.trust, aligner.model.trust
    assert known.known > 0.9 and (known.aligner, known.trees) == (1, 1)
    assert unknown.known < 0.6 and unknown.aligner < 0.5


def test_a_given_tag_stays_and_so_do_a_words_own_features(nlp, aligner):
    source, target = docs(nlp, ROWS[0])
    target[1].pos_ = "INTJ"
    halves = aligner.halves([(source, target)])
    (doc,), before = halves[1].docs, halves[1].features(0).copy()
    aligner.model.parse(*halves)
    assert doc[1].pos_ == "INTJ" and np.array_equal(doc.tensor, before)


def test_features_of_another_encoder_are_never_borrowed(nlp, aligner):
    source, target = aligner.halves([docs(nlp, ROWS[0])])
    loans, own = {0: np.eye(len(ROWS[0]))}, target.features(0).copy()
    with target.borrowing(source, loans):
        assert np.array_equal(target.features(0), source.features(0))
    with target.borrowing(source._replace(encoder="another"), loans):
        assert np.array_equal(target.features(0), own)


def test_learning_changes_no_doc_and_too_few_pairs_teach_nothing(nlp, weights):
    aligner, pairs = Aligner(nlp, nlp, weights), [docs(nlp, rows) for rows in ROWS]
    assert aligner.learn(pairs)
    assert not any(doc.has_annotation("POS") for pair in pairs for doc in pair)
    assert not aligner.learn([(" ".join(words_of(pairs[0][0])),) * 2] * 99)
    assert (aligner.model.lexicon, aligner.model.trust) == (None, Trust())


def test_xling_align_learns_from_its_input(xling, model, nlp, strict, tmp_path):
    sides = ([" ".join(words_of(doc)) for doc in docs(nlp, rows)] for rows in ROWS)
    text = "".join(f"{a}\t{b}\n" for a, b in sides)
    options = "-o", tmp_path / "out", "--tokenized", "--weights", strict
    xling("align", model, model, "-", *options, stdin=text)
    links = (tmp_path / "out/links.txt").read_text().splitlines()
    assert len(links) == len(ROWS) and links[0] == "0-0 1-1 2-2 3-3 4-4 5-5"
