import random

import numpy as np
import pytest

from spacy_xling.bitext.model import lexicon as module
from spacy_xling.bitext.model.lexicon import Lexicon
from spacy_xling.limits import MAX_PAIR_WORDS, MIN_LEXICON_PAIRS

WORD = dict(
    entry.split("=")
    for line in (
        "ferry=ọkọ̀ gull=ẹyẹ boat=kẹ̀kẹ́ crew=àwọn tide=òkun road=ọ̀nà",
        "sees=rírí likes=fẹ́ràn finds=wáà waits=dúró old=àtijọ́ new=tuntun",
    )
    for entry in line.split()
)


def pairs(count=MIN_LEXICON_PAIRS, order=-1):
    """The target has the words in reverse, and nothing for `the`."""
    draws = (random.Random(seed).sample([*WORD], 4) for seed in range(count))
    return [(["the", *words], [WORD[w] for w in words[::order]]) for words in draws]


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.learn(pairs())


def links(lexicon, source, target):
    found = lexicon.links(source.split(), target.split()).mutual
    return [*map(tuple, np.argwhere(found > 0.5).tolist())]


def test_it_learns_translations_and_leaves_a_word_out(lexicon):
    assert links(lexicon, "the gull sees boat", "kẹ̀kẹ́ rírí ẹyẹ") == [
        (1, 2),
        (2, 1),
        (3, 0),
    ]


@pytest.mark.parametrize(
    "source, target",
    [("Gull sees boat", "Keke eye riri"), ("Ada Bola Chike", "Chike Ada Bola")],
    ids=["other case and no diacritics", "new names"],
)
def test_spellings_that_it_has_not_seen(source, target):
    lexicon = Lexicon.learn((a, sorted(b)) for a, b in pairs())  # in any order
    found = lexicon.links(source.split(), target.split()).mutual
    assert found.argmax(1).tolist() == [1, 2, 0]


@pytest.mark.parametrize("order", [1, -1])
def test_word_order_tells_equal_words_apart(order):
    target = " ".join(["ẹyẹ", "rírí", "ẹyẹ"][::order])
    found = links(Lexicon.learn(pairs(order=order)), "gull sees gull", target)
    assert found == [(0, 1 - order), (1, 1), (2, 1 + order)]


def test_a_short_word_is_not_linked_for_its_spelling_alone(lexicon):
    def chances(word):
        return lexicon.links(["gull", word], ["ẹyẹ", word]).by_row[1, 1]

    assert chances("a") == chances("Be") < min(map(chances, ["Ada", "12", "?", "山"]))


def test_it_is_the_same_once_stored(lexicon, tmp_path):
    lexicon.save(tmp_path / "lexicon")
    pair = pairs()[0]
    assert np.array_equal(
        Lexicon.load(tmp_path / "lexicon").links(*pair), lexicon.links(*pair)
    )


def test_empty_and_long_pairs_do_not_count_towards_enough():
    useless = [([], ["a"]), (["a"], []), (["a"] * (MAX_PAIR_WORDS + 1), ["b"])]
    assert Lexicon.learn(pairs()[1:] + useless) is None


def test_it_reads_no_further_than_its_limit(monkeypatch):
    monkeypatch.setattr(module, "MAX_LEXICON_CELLS", 20 * MIN_LEXICON_PAIRS)
    stream = iter(pairs(MIN_LEXICON_PAIRS + 9))
    assert Lexicon.learn(stream) and len(list(stream)) == 8


def test_text_without_any_pattern_gives_probabilities():
    once = [([f"{i}a", f"{i}b"], [f"{i}c"]) for i in range(MIN_LEXICON_PAIRS)]
    for corpus in once, [(["a"], ["a"])] * MIN_LEXICON_PAIRS:
        found = Lexicon.learn(corpus).links(["x", "a", "1a"], ["a", "1c"])
        assert (found.mutual >= 0).all() and found.by_row.sum(1).max() <= 1 + 1e-9
