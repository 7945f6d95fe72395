import random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_xling.columns import set_column
from spacy_xling.doc_arrays import one_sentence
from spacy_xling.extensions import WEIGHT
from spacy_xling.formats.bracket_docs import to_tree, tree_to_doc
from spacy_xling.pipeline.gold import gold_arcs
from spacy_xling.training.augmenter import neutral_trees, shuffle_phrases
from spacy_xling.training.readers import unannotated

from ..formats.test_brackets import tree_of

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


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_phrases_keep_their_words_and_features(seed):
    text = "(S (NP (X a) (X b)) (X ,) (S (VP (X c) (PP (X d) (NP (X e) (X f))))) (X .))"
    gold = tree_to_doc(Vocab(), tree_of(text))
    example = Example(unannotated(gold, False), gold)
    example.x.tensor = np.arange(8.0).reshape(8, 1, 1)

    def phrases(doc):
        tree = to_tree(doc)
        return sorted((label, sorted(tree.words[i:j])) for i, j, label in tree.phrases)

    random.seed(seed)
    found = [eg for _ in range(6) for eg in shuffle_phrases(1.0)(None, example)]
    assert len({eg.text for eg in found}) > 2
    for own in found:
        rows = np.asarray(own.x.tensor).ravel().astype(int)
        assert [gold[i].text for i in rows] == [t.text for t in own.y]
        assert phrases(own.y) == phrases(gold) and own.y[-1].text == "."
    (same,) = shuffle_phrases(0.0)(None, example)
    assert to_tree(same.y).phrases == to_tree(gold).phrases
