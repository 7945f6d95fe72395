"""Fits the joint model's default weights.

    python benchmarks/bitext_fit.py DATA weights.json

bitext_sets.py says what DATA holds. The trusted weights are fitted on the pairs as they
are, and the untrusted ones with the target in a cipher. The parsers read tags that the
present weights have settled, so run it twice after a change to the features. The
weights of tags and relations stay as they are: they were set on the tuning languages.
"""

from pathlib import Path

import numpy as np
import typer
from bitext_sets import halves, more_pairs, read_sets

from spacy_xling.bitext.joint_parsing import JointModel, Posed
from spacy_xling.bitext.model import learning
from spacy_xling.bitext.model.block_features import OF_ENCODER
from spacy_xling.bitext.model.lexicon import Lexicon
from spacy_xling.bitext.model.weights import PARSERS, Trust, Weights

ORIGIN = (
    "Fitted by benchmarks/bitext_fit.py on the dev sets of Hansards (fr), of DeNero "
    "and Macherey (zh) and of XL-WA (es, et), and on PUD's trees (fr, zh, ru) with "
    "the links of Nikolaev et al."
)
# With the weight as fitted, the target's weaker parser costs English a little.
SOURCE_TRUST = 3.0
# Links in an unknown language are less sure than the fitted weight takes them to be.
UNKNOWN_TRUST = 2.0
UNKNOWN = Trust(aligner=0, trees=0, known=0.25)  # as Wolof is to XLM-R


def lexicons(data, own, cipher):
    """Those that a user may have: none, a small one and a larger one."""
    pairs, more = own.words(own.whole, cipher), more_pairs(data, own.lang)
    larger = Lexicon.learn(pairs + (own.respelt(more) if cipher else more))
    return [larger] if cipher else [None, Lexicon.learn(pairs), larger]


def examples(data, weights, cipher, without):
    """A pair with trees has just one of the lexicons, since there are many such."""
    trust = UNKNOWN if cipher else Trust()
    for own in (
        own for own in read_sets(data) if own.part == "fit" and own.lang != without
    ):
        found = lexicons(data, own, cipher)
        for number, lexicon in enumerate(found):
            share = slice(number, None, len(found))
            pairs = own.pairs[share] if own.kind == "trees" else own.pairs
            both = halves(own.words(pairs, cipher), weights)
            for pair, posed in zip(
                pairs, JointModel(weights, lexicon, trust).pose(*both)
            ):
                if isinstance(posed, Posed):
                    yield posed.problem, pair.gold


def fitted(data, weights, table, epochs=2, without=None, **options):
    """The weights with another `features` or `untrusted` table."""
    if cipher := table == "untrusted":
        options["fixed"] = OF_ENCODER
    gold = list(examples(data, weights, cipher, without))
    names = gold[0][0].names
    start = np.array([float(name in PARSERS) for name in names])
    theta = learning.fit(gold, start, epochs=epochs, **options)
    theta[names.index(PARSERS[0])] *= SOURCE_TRUST
    theta[names.index(PARSERS[1])] *= UNKNOWN_TRUST if cipher else 1
    found = getattr(weights, table) | dict(zip(names, theta.round(3).tolist()))
    return weights.model_copy(update={"origin": ORIGIN, table: found})


def main(data: Path, output: Path, epochs: int = 2):
    weights = fitted(data, Weights.load(), "features", epochs)
    fitted(data, weights, "untrusted", epochs).save(output)


if __name__ == "__main__":
    typer.run(main)
