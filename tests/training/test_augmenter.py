import random

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_xling.columns import set_column
from spacy_xling.doc_arrays import one_sentence
from spacy_xling.extensions import WEIGHT
from spacy_xling.pipeline.gold import gold_arcs
from spacy_xling.training.augmenter import neutral_trees
from spacy_xling.training.readers import unannotated

NLP = spacy.blank("xx")
WORDS = ["Yes", "the", "ferry", "left", "Port", "Ellen"]
TAGS = ["INTJ", "DET", "NOUN", "VERB", "PROPN", "PROPN"]


def example():
    """`Yes` has no head."""
    heads = [None, 2, 3, 3, 5, 3]
    labels = ["", "det", "nsubj", "ROOT", "compound", "obj"]
    reference = Doc(NLP.vocab, WORDS, pos=TAGS, heads=heads, deps=labels)
    reference.user_data[WEIGHT] = 0.5
    set_column(reference, "head_prob", [1.0, 1.0, 0.5, 1.0, 1.0, 1.0])
    predicted = one_sentence(unannotated(reference, keep_pos=True))
    predicted.tensor = np.arange(6, dtype="float16").reshape(6, 1, 1)
    return Example(predicted, reference)


def test_a_word_keeps_its_features_tag_head_and_weight():
    expected = {
        "Yes": (None, "", 0),
        "the": ("ferry", "det", 0.5),
        "ferry": ("left", "nsubj", 0.25),
        "left": (None, "ROOT", 0.5),
        "Port": ("left", "obj", 0.5),
        "Ellen": ("Port", "flat", 0.5),
    }
    random.seed(0)
    original, seen = example(), set()
    for _ in range(40):
        (new,) = neutral_trees()(NLP, original)
        words = [token.text for token in new.predicted]
        rows = list(map(WORDS.index, words))
        for features in np.asarray(new.x.tensor), new.x.copy().tensor:
            assert features.ravel().tolist() == rows
        assert [token.pos_ for token in new.predicted] == [TAGS[i] for i in rows]
        for word, head, *rest in zip(words, *gold_arcs(new), strict=True):
            assert ([None, *words][head], *rest) == expected[word]
        seen.add(" ".join(words))
    assert len(seen) > 6 and {len(text.split()) for text in seen} == {5, 6}
    assert original.reference[4].dep_ == "compound"


def test_each_rewrite_can_be_turned_off():
    (new,) = neutral_trees(conventions=False, omit=0, shuffle=0)(NLP, example())
    assert [token.text for token in new.predicted] == WORDS
    for found, expected in zip(gold_arcs(new), gold_arcs(example()), strict=True):
        assert list(found) == list(expected)
