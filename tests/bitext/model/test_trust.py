import numpy as np
import pytest

from spacy_xling.bitext.model import projection
from spacy_xling.bitext.model.sides import Side
from spacy_xling.bitext.model.similarity import Similarity
from spacy_xling.bitext.model.trust import whole_trust, word_trust
from spacy_xling.bitext.model.usage import Usage, Uses
from spacy_xling.bitext.model.weights import PARSERS, Trust, Weights
from spacy_xling.ud import UPOS

NOUN, VERB, ADP = map(UPOS.index, ("NOUN", "VERB", "ADP"))
VECTORS = np.eye(2)[:, None]


def side(tags, heads=(0, 1)):
    return Side(["a", "b"], np.array(tags), VECTORS, np.log(np.eye(3)[[*heads]] + 1e-9))


def uses(across, links=None):
    """The tagger takes both words for nouns. The encoder knows only the first."""
    own = 0.9 * np.eye(len(UPOS))[[NOUN, NOUN]] + 0.1 / len(UPOS)
    links = np.eye(2) if links is None else links
    return Uses.of(side(across), own, links).finding(links, VECTORS, VECTORS[[0, 0]])


@pytest.fixture
def usage(tmp_path):
    usage = Usage()
    for _ in range(50):
        usage.add(["Known", "unknown"], uses([VERB, VERB]))
    usage.save(tmp_path / "usage")
    return Usage.load(tmp_path / "usage")


def tags(usage, here, taught=0):
    usual = usage.of(["known", "unknown"])
    trust = word_trust(Trust(known=0.5), usual, taught)
    theta = Weights.load().between(projection.TAG_NAMES, trust)
    return (
        projection.choose(projection.tag_features(here, usual), theta)
        .argmax(1)
        .tolist()
    )


def test_each_word_has_its_own_trust_and_a_new_one_its_languages(usage):
    trust = word_trust(Trust(known=0.5), usage.of(["known", "unknown", "new"]), 0)
    assert trust.ravel() == pytest.approx([1, 0, 0.4**2.5])


def test_only_an_unknown_word_takes_the_tag_of_its_translations(usage):
    assert tags(usage, uses([VERB, VERB])) == [NOUN, VERB]


def test_its_usual_links_outweigh_an_odd_one_or_none(usage):
    assert tags(usage, uses([ADP, ADP])) == [NOUN, VERB]
    assert tags(usage, uses([ADP, ADP], np.zeros((2, 2)))) == [NOUN, VERB]


def test_a_tagger_that_was_taught_the_language_keeps_its_tags(usage):
    assert tags(usage, uses([VERB, VERB]), taught=1) == [NOUN, NOUN]


@pytest.mark.parametrize(
    "target, expected",
    [
        (side([VERB, NOUN]), Trust(1, 1, 0.17, 1, 1)),
        (side([VERB, NOUN], heads=(2, 0)), Trust(1, 0, 0.17, 1, 0)),
        (side([ADP, ADP], heads=(2, 0)), Trust(1, 0, 0.17, 0, 0)),
    ],
)
def test_with_an_unknowing_encoder_a_model_earns_trust_by_agreeing(
    usage, target, expected
):
    source = side([VERB, NOUN])
    pairs = [(source, target, Similarity.of(source, target))] * 50
    assert whole_trust(1, pairs, usage.of(["unknown"])) == expected


def test_a_translation_counts_less_where_the_word_order_differs():
    source = side([VERB, NOUN])
    turned = side([NOUN, VERB], heads=(2, 0))._replace(vectors=VECTORS[::-1])
    same, other = (
        whole_trust(1, [(source, t, Similarity.of(source, t))] * 50, uses([0, 0]))
        for t in (source, turned)
    )
    assert (same.order, other.order) == (1, 0.17)
    new = Usage().of(["new"])
    trusts = [word_trust(t._replace(known=0.68), new, 0).item() for t in (same, other)]
    assert trusts == pytest.approx([0.64**2.5, 0.8])


def test_fitted_weights_hold_at_the_trust_that_they_were_fitted_at():
    names, trust = [*PARSERS, "cosine"], Trust(aligner=0.3, trees=0.6)
    fitted = Weights.load().with_vector(names, np.array([1, 2, 3]), "", trust)
    assert fitted.vector(names, trust) == pytest.approx([1, 2, 3], abs=1e-3)
