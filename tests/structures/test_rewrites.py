import random

import pytest

from spacy_xling.structures import rewrites
from spacy_xling.structures.trees import is_tree
from spacy_xling.ud import RELATIONS


def tree(text):
    """From `UPOS/head/relation`, with heads from 1."""
    rows = [item.split("/") for item in text.split()]
    words = [rewrites.Node(i, upos, label) for i, (upos, _, label) in enumerate(rows)]
    for word, (_, head, _) in zip(words, rows):
        word.head = words[int(head) - 1] if int(head) else None
    return words


def heads(words):
    return [words.index(word.head) + 1 if word.head else 0 for word in words]


def arcs(words):
    return " ".join(f"{h}/{w.relation}" for h, w in zip(heads(words), words))


def orders(text, rate=1):
    found = (rewrites.shuffled(tree(text), rate, random.Random(n)) for n in range(50))
    return {"".join(str(word.index) for word in order) for order in found}


def random_tree(draws):
    labels = [*RELATIONS, *["compound", "flat", "det", "case"] * 10]
    tags = ["PROPN", "PROPN", "NOUN", "DET", "ADP", "VERB"]
    words = [
        rewrites.Node(i, draws.choice(tags), draws.choice(labels))
        for i in range(draws.randint(1, 15))
    ]
    grown = draws.sample(words, len(words))
    for i, word in enumerate(grown[1:], 1):
        word.head = draws.choice(grown[:i])
    return words


def test_a_names_first_word_takes_its_place_and_its_dependents():
    words = tree(  # went to New York City
        "VERB/0/ROOT ADP/5/case PROPN/4/compound PROPN/5/compound PROPN/1/obl"
    )
    rewrites.flatten_names(words)
    assert arcs(words) == "0/ROOT 3/case 1/obl 3/flat 3/flat"


def test_only_compounds_of_nouns_become_modifiers():
    words = tree(  # look up Google search results
        "VERB/0/ROOT ADP/1/compound PROPN/4/compound NOUN/5/compound NOUN/1/obj"
    )
    rewrites.flatten_names(words)
    rewrites.relabel_compounds(words)
    assert arcs(words) == "0/ROOT 1/compound 4/nmod 5/nmod 1/obj"


@pytest.mark.parametrize(
    ("scale", "draw", "kept"),
    [(1, 0.0, [0, 1, 2, 4]), (1, 0.8, [0, 1, 2, 4, 5]), (0, 0.0, [0, 1, 2, 3, 4, 5])],
)
def test_only_function_words_without_dependents_are_omitted(scale, draw, kept):
    words = tree(  # came out of the house we
        "VERB/0/ROOT ADP/5/case ADP/2/fixed DET/5/det NOUN/1/obl PRON/1/nsubj"
    )
    assert [w.index for w in rewrites.omitted(words, scale, lambda: draw)] == kept


def test_shuffling_moves_whole_subtrees_and_leaves_punctuation():
    text = "DET/2/det NOUN/3/nsubj VERB/0/ROOT PUNCT/3/punct"
    assert orders(text, rate=0) == {"0123"}
    assert orders(text) == {"0123", "1023", "2013", "2103"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PROPN/0/ROOT PROPN/1/flat NOUN/1/nmod", {"012"}),
        (
            "ADJ/2/amod NOUN/0/ROOT NOUN/2/conj NOUN/2/nmod",
            {"0123", "1023", "3120", "1320"},
        ),
        ("CCONJ/2/cc NOUN/0/ROOT NOUN/2/nmod", {"012", "021"}),
    ],
)
def test_a_head_does_not_jump_over_a_dependent_that_stays(text, expected):
    assert orders(text) == expected


def test_dependents_that_stay_keep_their_side_in_any_tree():
    draws = random.Random(0)
    for _ in range(300):
        order = rewrites.shuffled(random_tree(draws), 1, draws)
        for word in order:
            if word.head and word.relation in rewrites.UNMOVED:
                is_before = order.index(word) < order.index(word.head)
                assert is_before == (word.index < word.head.index)


def test_a_deep_tree_is_no_problem():
    words = tree(" ".join(f"NOUN/{i}/nmod" for i in range(3000)))
    assert len(rewrites.shuffled(words, 1, random.Random(0))) == 3000


def test_every_rewrite_leaves_a_tree():
    draws = random.Random(0)
    for _ in range(500):
        words = random_tree(draws)
        rewrites.flatten_names(words)
        assert is_tree(heads(words))
        kept = rewrites.omitted(words, 1, draws.random)
        order = rewrites.shuffled(kept, 0.5, draws)
        assert is_tree(heads(order))
        assert sorted(order, key=lambda word: word.index) == kept
