from random import Random

import pytest

from spacy_xling.structures.respelling import common_letters, enciphered, misspelt

WORDS = ["Anna", "sees", "3", "seas", ",", "and", "Anna", "sails", "."]
LETTERS = common_letters(WORDS)


def test_the_commonest_letters_come_first():
    assert LETTERS[:2] == ["a", "s"] and set(LETTERS) == set("ansedil")


@pytest.mark.parametrize("seed", range(20))
def test_a_cipher_keeps_shapes_and_repeats_but_no_word(seed):
    words = enciphered(WORDS, LETTERS, Random(seed))
    assert list(map(len, words)) == list(map(len, WORDS))
    assert words[0] == words[6] and words[0].istitle()
    assert set(words) & set(WORDS) == {"3", ",", "."}


def test_a_misspelt_word_is_one_letter_away_and_never_empty():
    drafts = [misspelt([*WORDS, "a"], LETTERS, Random(seed)) for seed in range(50)]
    pairs = [pair for words in drafts for pair in zip([*WORDS, "a"], words)]
    assert all(new and abs(len(new) - len(old)) <= 1 for old, new in pairs)
    assert all(new == old for old, new in pairs if not old.isalpha())
    assert 0.2 < sum(new != old for old, new in pairs) / len(pairs) < 0.5
