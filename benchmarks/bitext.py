"""Measures the joint model's default weights, and its ablations.

    python benchmarks/bitext.py DATA

bitext_sets.py says what DATA holds. As in `xling align`, the lexicon and the trust come
from the file itself. Each row goes to results/joint/NAME.json, and one that is there is
not run again. A row that leaves out a part or a language has weights fitted that way.
"""

from functools import cache
from pathlib import Path

import numpy as np
import typer
from bitext_fit import fitted
from bitext_sets import halves, read_sets
from records import COMMIT, RESULTS

from spacy_xling.bitext.halves import BATCH_PAIRS, fitting
from spacy_xling.bitext.joint_parsing import JointModel, Posed
from spacy_xling.bitext.model import correspondence
from spacy_xling.bitext.model.decoding import decode
from spacy_xling.bitext.model.lexicon import Lexicon
from spacy_xling.bitext.model.mean_field import mean_field
from spacy_xling.bitext.model.similarity import Similarity
from spacy_xling.bitext.model.weights import Weights
from spacy_xling.evaluation.link_scores import alignment_error_rate
from spacy_xling.files import write_json

REFITTED = {
    "no-correspondence": {"fixed": correspondence.NAMES},
    "no-itg": {"itg": False},
}


@cache
def test_sets(data):
    """Each with its lexicon."""
    sets = (own for own in read_sets(data) if own.part == "test")
    return [(own, Lexicon.learn(own.words(own.whole, False))) for own in sets]


def separately(source, target):
    """Each pair's two lists of heads, and the encoder's mutual best matches."""
    parses = (half.parser.predict(half.docs) for half in (source, target))
    found = [([a.heads, b.heads], set()) for a, b in zip(*parses)]
    fit = fitting(source, target)
    for i, a, b in zip(fit, source.sides(fit), target.sides(fit)):
        found[i][1].update(_mutual_best(Similarity.of(a, b).cosine))
    return found


def jointly(model, source, target, itg=True):
    found, threshold = separately(source, target), model.weights.threshold
    for posed, (heads, _) in zip(model.pose(source, target), found):
        links = ()
        if isinstance(posed, Posed):
            posterior = mean_field(posed.problem, model.theta(posed.problem.names), itg)
            *trees, links, grid, _ = decode(posed.problem, posterior, threshold)
            heads = [tree.heads for tree in trees]
            links = links if itg else map(tuple, np.argwhere(grid > threshold).tolist())
        yield heads, set(links)


def analyses(name, own, lexicon, weights):
    words = own.words(own.pairs, False)
    if name == "lexicon":
        return [((), _mutual_best(lexicon.links(*pair).mutual)) for pair in words]
    if name == "separate":
        return separately(*halves(words, weights))
    model = JointModel(weights)
    if name != "no-lexicon":
        sample = halves(words[:: -(-len(words) // BATCH_PAIRS)], weights)
        model = JointModel(weights, lexicon).judged([tuple(sample)])
    return list(jointly(model, *halves(words, weights), itg=name != "no-itg"))


def score(own, found):
    """AER, or the UAS of English and of the target, without punctuation."""
    if own.kind == "links":
        sure, possible = zip(*((pair.sure, pair.possible) for pair in own.pairs))
        return alignment_error_rate([links for _, links in found], sure, possible)
    right = [], []
    for pair, (heads, _) in zip(own.pairs, found):
        for each, side, mine in zip(right, pair.entry, heads):
            words = zip(side.words, mine)
            each += [w.head == str(head) for w, head in words if w.upos != "PUNCT"]
    return [100 * float(np.mean(each)) for each in right]


def row(data, name):
    weights, scores = Weights.load(), {"links": {}, "trees": {}}
    if name in REFITTED:
        weights = fitted(data, weights, "features", **REFITTED[name])
    left_out = cache(lambda lang: fitted(data, weights, "features", without=lang))
    for own, lexicon in test_sets(data):
        if own.kind == "links" or name != "lexicon":
            used = left_out(own.lang) if name == "left-out" else weights
            scores[own.kind][own.lang] = score(own, analyses(name, own, lexicon, used))
    return scores


def _mutual_best(scores):
    best = enumerate(scores.argmax(1).tolist())
    return {(i, j) for i, j in best if scores[:, j].argmax() == i}


def main(data: Path, results: Path = RESULTS):
    for name in "joint", "separate", "lexicon", "no-lexicon", *REFITTED, "left-out":
        if not (path := results / "joint" / f"{name}.json").exists():
            write_json(path, {"commit": COMMIT, **(scores := row(data, name))})
            print(name, scores, flush=True)


if __name__ == "__main__":
    typer.run(main)
