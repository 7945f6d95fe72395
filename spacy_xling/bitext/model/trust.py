"""How far the aligner's encoder and the target's own models can be trusted.

Each is checked against a witness that errs in other ways. An encoder knows a word if it
finds that word's links. The tagger and the parser are trusted as far as their encoder
knows the words, or else as far as they agree with the translation.
"""

from collections.abc import Sequence

import numpy as np

from .sides import Floats, Side
from .similarity import Similarity, spelling
from .usage import Uses
from .weights import Trust

Pairs = Sequence[tuple[Side, Side, Similarity]]

SURE = 0.7  # the chance of a link that may serve as a witness
PRIOR = 10  # with fewer witnesses than this, full trust outweighs them
# The agreement at which each gets no trust, and at which it gets all.
ALIGNER = 0.2, 0.8
LANGUAGE = 0.35, 0.8
WORD = 0.2, 0.95
TAGS = 0.55, 0.8
HEADS = 0.5, 0.75
# The power of a word's trust, at those shares of arcs that keep their direction.
ORDER, POWER = (0.55, 0.85), (0.5, 2.5)


def aligner_trust(pairs: Pairs) -> float:
    """By how often it finds the lexicon's sure links, where spelling is no help."""
    found: list[bool] = []
    for source, target, similarity in pairs:
        if similarity.lexical:
            is_hard = spelling(source.words, target.words) < 0.5
            is_hard &= source.content[:, None] > 0
            i, j = np.nonzero(is_hard & (similarity.lexical.mutual > SURE))
            found += (similarity.cosine.argmax(1)[i] == j).tolist()
    return _earned(found, ALIGNER)


def whole_trust(aligner: float, pairs: Pairs, everything: Uses) -> Trust:
    """The pairs are parsed. `everything` has the uses of all the target's words."""
    tags: list[bool] = []
    heads: list[bool] = []
    ways: list[bool] = []
    for source, target, similarity in pairs:
        sure = (similarity.mutual > SURE) & (source.punctuation[:, None] == 0)
        across = dict(zip(*np.nonzero(sure)))
        theirs, ours = source.arcs.argmax(1) - 1, target.arcs.argmax(1) - 1
        for i, j in across.items():
            tags.append(source.tags[i] == target.tags[j])
            if theirs[i] in across:
                heads.append(ours[j] == across[theirs[i]])
                ways.append((i < theirs[i]) == (j < across[theirs[i]]))
    known = float((everything.found.sum() + PRIOR) / (everything.linked.sum() + PRIOR))
    language = float(_scaled(known, LANGUAGE))
    tagger, parser = (
        round(max(earned - language, 0), 2)
        for earned in (_earned(tags, TAGS), _earned(heads, HEADS))
    )
    trees, order = language + parser, (sum(ways) + PRIOR) / (len(ways) + PRIOR)
    return Trust(
        *(round(float(x), 2) for x in (aligner, trees, known, tagger, parser, order))
    )


def word_trust(trust: Trust, usual: Uses, taught: float) -> Floats:
    """In a model's choice for each word. A rare word goes by its language.

    The more the two word orders differ, the more a translation misleads.
    """
    known = _scaled((usual.found + trust.known) / (usual.linked + 1), WORD)
    known **= np.interp(trust.order, ORDER, POWER)
    return known + (1 - known) * taught


def _earned(agreements: list[bool], scale: tuple[float, float]) -> float:
    share = (sum(agreements) + PRIOR * scale[1]) / (len(agreements) + PRIOR)
    return round(float(_scaled(share, scale)), 2)


def _scaled(share: Floats | float, scale: tuple[float, float]) -> Floats:
    return np.asarray(np.interp(share, scale, (0, 1)))
