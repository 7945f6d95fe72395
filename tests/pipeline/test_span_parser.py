import pickle
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_xling import XlingError
from spacy_xling.formats.bracket_docs import to_tree, tree_to_doc
from spacy_xling.formats.brackets import format_tree
from spacy_xling.models.losses import chart_loss
from spacy_xling.pipeline.constituents import register_constituents
from spacy_xling.pipeline.gold_phrases import gold_phrases, score_trees
from spacy_xling.training.readers import unannotated

from ..formats.test_brackets import CLEAN, tree_of
from ..util import low_recursion_limit

TEXT = "Die Möwe sehen die Fähre.  Wir warten im Boje.\n"
STRINGS = [
    "(S (NP (NML (DET Die) (NOUN Möwe))) (VERB sehen) (NP (DET die) (NOUN Fähre)) "
    "(PUNCT .))",
    "(S (NP (NML (PRON Wir))) (VERB warten) (PP (ADP im) (NP (NOUN Boje))) (PUNCT .))",
]


@pytest.fixture(scope="module")
def nlp(phrase_model):
    return spacy.load(phrase_model)


def strings(doc):
    return [sentence._.parse_string for sentence in doc.sents]


def texts(spans):
    return [span.text for span in spans]


def doc_of(text):
    register_constituents()
    return tree_to_doc(spacy.blank("xx").vocab, tree_of(text))


def test_benepars_attributes(nlp):
    doc = nlp(TEXT)
    first, second = doc.sents
    assert strings(doc) == STRINGS and doc.text == TEXT
    assert (first._.labels, first._.parent) == (("S",), None)
    assert texts(first._.children) == ["Die Möwe", "sehen", "die Fähre", "."]
    assert doc[:2]._.labels == ("NP", "NML") and doc[:2]._.parent == doc[:6]
    assert texts(second._.constituents) == [
        *("Wir warten im Boje.", "Wir", "warten", "im Boje", "im", "Boje", ".")
    ]
    assert (doc[0]._.labels, doc[0]._.parent) == ((), doc[:2])
    assert doc[7]._.parse_string == "(NP (NML (PRON Wir)))"
    assert not list(doc[7:8]._.children)
    for span in doc[1:3], doc[5:8], doc[6:7], doc[3:3]:
        with pytest.raises(XlingError, match="is not a constituent"):
            assert span._.labels
    assert "(PP (ADP in) (NP (DET dem) (NOUN Boje)))" in format_tree(to_tree(second))


def test_phrases_go_wherever_a_doc_does(nlp):
    doc, stored = nlp(TEXT), DocBin(store_user_data=True)
    stored.add(nlp(TEXT))
    json = doc.to_json(underscore=["xling_brackets"])
    for found in (
        *DocBin().from_bytes(stored.to_bytes()).get_docs(spacy.blank("xx").vocab),
        *nlp.pipe([TEXT, TEXT], n_process=2, batch_size=1),
        pickle.loads(pickle.dumps(doc)),
        Doc(nlp.vocab).from_json(json),
        Doc.from_docs([s.as_doc(copy_user_data=True) for s in doc.sents]),
        nlp(doc.copy()),
    ):
        assert strings(found) == STRINGS


def test_the_attributes_come_with_the_component(model, phrase_model):
    script = (
        "import spacy; from spacy.tokens import Span, Token\n"
        "has = lambda: [Span.has_extension('labels'), Token.has_extension('parent')]\n"
        f"spacy.load({str(model)!r}); assert not any(has())\n"
        f"nlp = spacy.load({str(phrase_model)!r}); assert all(has())\n"
        "import multiprocessing; multiprocessing.set_start_method('spawn')\n"
        f"doc, = nlp.pipe([{TEXT!r}], n_process=2)\n"
        "print(ascii([sentence._.parse_string for sentence in doc.sents]))"
    )
    found = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=200
    )
    assert found.stdout == f"{STRINGS!a}\n", found.stderr


def test_another_packages_name_is_taken_with_a_warning():
    Span.set_extension("labels", default="theirs", force=True)
    with pytest.warns(UserWarning, match=r"replaces the attribute Span\._\.labels"):
        assert doc_of(CLEAN)[:2]._.labels == ("NP",)


def test_merged_and_split_tokens():
    doc = doc_of(CLEAN)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
        retokenizer.merge(doc[2:4])
    assert doc[:]._.parse_string == (
        "(S (NP (DT The_ferry)) (VP (VBZ tries_to) (S (VP (VB go)))))"
    )
    doc = doc_of(CLEAN)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["fer", "ry"], [doc[0], doc[0]])
    assert doc[:3]._.labels == ("NP",) and len(list(doc[:3]._.children)) == 3


def test_trees_that_are_missing_or_cut(nlp):
    with pytest.raises(XlingError, match="`span_parser` has not run"):
        assert nlp(TEXT, disable=["span_parser"])[0]._.labels
    with pytest.raises(XlingError, match="do not have whole trees"):
        assert nlp(TEXT)[1:4].as_doc(copy_user_data=True)[0]._.labels


def test_a_sentence_that_is_no_phrase_has_the_root():
    text = "(ROOT (NP (X a)) (X -LRB-))"
    assert doc_of(text)[:]._.parse_string == text
    assert doc_of("(ROOT (X a))")[:]._.parse_string == "(X a)"


def test_a_batch_agrees_with_one_at_a_time(nlp):
    given = ["", " ", TEXT, "(", "Wir " * 300, "Boje"]
    with low_recursion_limit(150):
        docs = list(nlp.pipe(given))
    assert [doc.text for doc in docs] == given
    assert [strings(doc) for doc in docs[2:]] == [strings(nlp(x)) for x in given[2:]]
    assert strings(docs[1]) == [""] and not list(docs[1][:]._.children)
    assert len(to_tree(docs[4]).words) == 300


def test_a_long_doc_is_parsed_in_pieces(nlp, monkeypatch):
    monkeypatch.setattr("spacy_xling.pipeline.batching.BATCH_WORDS", 8)
    assert strings(nlp(TEXT * 3)) == STRINGS * 3


def test_all_labels_scores_hold_the_predicted_tree(nlp):
    parser = nlp.get_pipe("span_parser")
    words = [nlp(x, disable=["xling_tokens"]) for x in ("Boje", "Wir warten im Boje.")]
    _, scores = parser.distributions(words)
    assert scores.shape == (7, 7, len(parser.labels))
    best = [parser.labels[scores[span].argmax()] for span in ((0, 1), (2, 5), (3, 5))]
    assert best == ["NP NML", "PP", "NP"]


def test_the_loss_against_finite_differences():
    random = np.random.default_rng(0)
    charts, steps = ([random.normal(size=(n, n)) for n in (5, 3)] for _ in range(2))
    gold = [[(0, 4), (1, 3)], []], [0.5, 2.0]
    above, below = (
        chart_loss([x + size * d for x, d in zip(charts, steps)], *gold)[0]
        for size in (1e-5, -1e-5)
    )
    slope = chart_loss(charts, *gold)[1] @ np.concatenate(steps, axis=None)
    assert slope == pytest.approx((above - below) / 2e-5, rel=1e-4)


def test_it_learns_from_what_matches_and_scores_by_characters():
    del (doc := doc_of(CLEAN)).user_data["xling_given_words"]  # which cannot be joined
    gold = Doc.from_docs([doc, doc.copy()])
    words = [*(t.text for t in doc), "The", "fer", "ry", "tries", "to", "go"]
    starts = [i in (0, 5) for i in range(len(words))]
    example = Example(Doc(gold.vocab, words, sent_starts=starts), gold)
    assert list(gold_phrases(example)) == [(tree_of(CLEAN).phrases, 1), ([], 0)]
    found = doc_of("(S (NP (X The) (X fer) (X ry)) (X tries) (VP (X to) (X go)))")
    scores = score_trees([Example(found, doc)])
    assert (scores["phrases_p"], scores["phrases_r"]) == (1, 0.6)
    assert score_trees([Example(found, Doc(doc.vocab, ["a"]))])["phrases_f"] is None


def test_initialising_and_gold_that_is_missing(encoder):
    nlp = spacy.blank("xx")
    nlp.add_pipe("xling_transformer", config={"model": {"name": encoder}})
    parser = nlp.add_pipe("span_parser")
    gold = tree_to_doc(nlp.vocab, tree_of(CLEAN))
    known, unknown = (
        Example(unannotated(gold, False), own)
        for own in (gold, unannotated(gold, False))
    )
    with pytest.raises(XlingError, match="found no phrases to learn from"):
        nlp.initialize(lambda: [unknown])
    nlp.initialize(lambda: [known])
    assert parser.label_data == ("NP", "S", "S VP", "VP")
    losses = [
        nlp.update([own], annotates=["xling_transformer"])["span_parser"]
        for own in (unknown, known)
    ]
    assert losses[0] == 0 < losses[1]
    parser.initialize(lambda: [known], labels=["NP"])  # which lacks some of gold's
    nlp.get_pipe("xling_transformer")(known.predicted)
    assert 0 < parser.update([known])["span_parser"] < np.inf
