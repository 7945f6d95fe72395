"""The target's tags and relations, from its own models and from across the links.

Each is a log-linear choice for one word. Its features are (words, classes, features).
"""

import numpy as np

from .sides import Floats, Side
from .usage import Uses, shares

LEAST_PROB = 1e-6
LEAST_SHARE = 1e-4
TAG_NAMES = "own tag", "linked tag", "usual own tag", "usual linked tag"
RELATION_NAMES = "own relation", "linked relation", "linked relation and head"


def tag_features(here: Uses, usual: Uses) -> Floats:
    """From the words' uses in this sentence, and in all the pairs."""
    own = (usual.own_tags + here.own_tags) / (usual.total + 1)
    linked = (usual.linked_tags + here.linked_tags) / (usual.total + 2)
    features = np.log(here.own_tags + LEAST_PROB), here.linked_tags
    return np.stack([*features, np.log(own + LEAST_SHARE), linked], axis=-1)


def relation_features(
    source: Side, own: Floats, heads: list[int], links: Floats
) -> Floats:
    """`own` has the parser's probabilities of UD's relations, at those heads."""
    with_root = np.pad(links, (1, 0))
    with_root[0, 0] = 1.0
    heads_linked = (np.exp(source.arcs) @ with_root[:, heads]).clip(max=1)
    linked = (shares(links) * given for given in (1, heads_linked))
    across = [each.T @ source.relations for each in linked]
    return np.stack([np.log(own + LEAST_PROB), *across], axis=-1)


def choose(features: Floats, theta: Floats) -> Floats:
    """Each word's probabilities. `theta` has a row for each word."""
    scores = np.einsum("wcf,wf->wc", features, theta)
    weights = np.exp(scores - scores.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)
