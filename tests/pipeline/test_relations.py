import numpy as np
import pytest

from spacy_xling.models.losses import ambiguous_loss, weighted_loss
from spacy_xling.pipeline.relations import Relations
from spacy_xling.ud import RELATIONS

SMALL = Relations(["ROOT", "nmod", "obl", "nmod:poss", "nmod:tmod"])


def test_subtypes_come_last_and_only_if_asked_for():
    found = ["root", "", "nmod:poss", "topic:old", "nmod"]
    assert Relations.covering(found, False).labels == ("ROOT", *RELATIONS, "topic")
    assert Relations.covering(found, True).labels[-3:] == (
        "topic",
        "nmod:poss",
        "topic:old",
    )


def test_subtypes_add_up_and_never_change_the_relation():
    scores, heads = np.log([[0.05, 0.1, 0.35, 0.3, 0.2]] * 2), np.array([2, 0])
    labels, probs = SMALL.best(heads, scores, subtypes=False)
    assert labels.tolist() == [1, 0] and probs == pytest.approx([0.6, 0.05])
    labels, probs = SMALL.best(heads, scores, subtypes=True)
    assert labels.tolist() == [3, 0] and probs == pytest.approx([0.3, 0.05])


@pytest.mark.parametrize(
    "gold, marked, right",
    [
        ("nmod", [], {"nmod", "nmod:poss", "nmod:tmod"}),
        ("nmod", ["nmod:poss"], {"nmod", "nmod:tmod"}),
        ("nmod:poss", ["nmod:poss"], {"nmod:poss"}),
        ("obl:arg", ["obl:arg"], {"obl"}),
        ("root", [], {"ROOT"}),
        ("unheard", [], set()),
        ("", [], set()),
    ],
)
def test_a_relation_may_be_any_subtype_that_its_corpus_leaves_unmarked(
    gold, marked, right
):
    (allowed,) = SMALL.allowed([gold], marked)
    assert {label for label, yes in zip(SMALL.labels, allowed) if yes} == right


def test_the_loss_is_that_of_the_summed_probability():
    scores, weights = np.log([[0.1, 0.3, 0.6]] * 2), np.array([2.0, 1.0])
    loss, gradient = ambiguous_loss(
        scores, np.array([[1, 1, 0], [0, 0, 0]]) > 0, weights
    )
    assert loss == pytest.approx(-2 * np.log(0.4))
    np.testing.assert_allclose(gradient, [[-0.5, -1.5, 0], [0, 0, 0]])
    single = ambiguous_loss(scores, np.eye(3, dtype=bool)[[2, 0]], weights)
    for ours, plain in zip(single, weighted_loss(scores, np.array([2, 0]), weights)):
        np.testing.assert_allclose(ours, plain)
