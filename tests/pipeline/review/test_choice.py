import pytest
import spacy

from spacy_xling.formats.conllu import Row, Sentence
from spacy_xling.pipeline.review import choice
from spacy_xling.pipeline.review.choice import Candidate, LeastCertain, MostUseful
from spacy_xling.pipeline.review.corrected import Corrected, remember, sentence_hash


def sentence(text):
    return Sentence([], [Row(str(i), form) for i, form in enumerate(text.split(), 1)])


def chosen(chooser, *texts):
    """The parser doubts the words in capitals."""
    for text in texts:
        doubts = [0.9 if word.isupper() else 0.0 for word in text.split()]
        confidence = 1 - sum(doubts) / len(doubts)
        chooser.add(Candidate(sentence(text), confidence, doubts, []))
    return [candidate.sentence.text for candidate in chooser.chosen()]


def test_a_doubt_that_recurs_is_worth_more_and_is_settled_once():
    texts = "A b", "A c d", "A e f", "A g h", "X Y i j", "l m"
    assert chosen(MostUseful(2), *texts) == ["A b", "X Y i j"]
    assert chosen(LeastCertain(3), "a B", "C D", "e f", "G h i") == [
        "C D",
        "a B",
        "G h i",
    ]


@pytest.mark.parametrize("rule", [LeastCertain, MostUseful])
def test_corrected_sentences_and_near_duplicates_are_left_out(rule):
    chooser = rule(9, [sentence("P Q R S T U")], Corrected().plus([sentence("V W")]))
    texts = "A B 1 .", "A B 22 !", "a b 1", "P Q R S T u z", "V , W", "K L"
    assert sorted(text[0].upper() for text in chosen(chooser, *texts)) == ["A", "K"]


def test_memory_is_bounded_and_the_least_certain_still_found(monkeypatch):
    monkeypatch.setattr(choice, "CANDIDATES", 10)
    chooser, texts = LeastCertain(1), [f"a{i} b{i} C{i}" for i in range(100)]
    assert chosen(chooser, *texts[:50], "X Y", *texts[50:]) == ["X Y"]
    assert len(chooser._heap) == len(chooser._held) == 10


def test_the_hash_that_stored_models_hold_stays_the_same():
    assert sentence_hash(sentence("Wir warten .")) == "42b9d985c907"


def test_stored_hashes_that_ignore_vowel_signs_still_match():
    boy, girl, other = map(sentence, ("वह गया", "वह गयी", "वह आया"))
    nlp = spacy.blank("xx")
    nlp.meta["xling"] = {"corrected": ["69d95a4fb55a"]}
    remember(nlp, [other])
    assert boy in Corrected.of(nlp) and other in Corrected.of(nlp)
    assert sentence("वह आयी") not in Corrected.of(nlp)
    assert girl not in Corrected().plus([boy])
