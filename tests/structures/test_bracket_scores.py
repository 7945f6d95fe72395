import pytest

from spacy_xling.structures.bracket_scores import score_phrases

from ..formats.test_brackets import tree_of

GOLD = tree_of(
    "(S (NP (NP (N We))) (VP (V go) (PRT (R on))) (X (, ,)) (NP (N Jo) (. !)))"
)
# Its own tags do not count. It has one NP less, and the stop outside the other.
FOUND = tree_of("(S (NP (X We)) (NP (X go) (ADVP (X on)) (X ,)) (NP (X Jo)) (X !))")


@pytest.mark.parametrize(
    ("options", "right", "found", "gold"),
    [({}, 4, 5, 6), ({"labelled": False}, 5, 5, 6), ({"punctuation": True}, 3, 5, 7)],
)
def test_evalbs_rules_on_paper(options, right, found, gold):
    scores = score_phrases([GOLD], [FOUND.phrases], **options)
    assert scores == pytest.approx(
        {
            "precision": 100 * right / found,
            "recall": 100 * right / gold,
            "f1": 200 * right / (found + gold),
            "exact": 0,
        }
    )


def test_sentences_add_up_by_their_phrases():
    scores = score_phrases([GOLD, GOLD], [GOLD.phrases, []])
    assert (scores["precision"], scores["recall"], scores["exact"]) == (100, 50, 50)
