"""Fits the joint model's default weights for phrases. Its other weights stay.

    python benchmarks/phrase_fit.py DATA weights.json    # in a project

The gold is the links of the dev files in DATA's `aligned/`, so all trees are latent.
English has the span parser from MASC, and the other side that parser after its
rewritten trees. Links say nothing of how many phrases a tree has. So a phrase's cost is
set to keep that number as the parser has it.
"""

from pathlib import Path

import numpy as np
import typer
from bitext_sets import halves, read_sets
from phrase_pipelines import from_english

from spacy_xling.bitext.joint_parsing import JointModel, Posed
from spacy_xling.bitext.model import learning, synchronisation
from spacy_xling.bitext.model.lexicon import Lexicon
from spacy_xling.bitext.model.mean_field import mean_field
from spacy_xling.bitext.model.problem import SPANS
from spacy_xling.bitext.model.synchronisation import PHRASE_COSTS
from spacy_xling.bitext.model.weights import OF_PHRASES, SPAN_PARSERS, Weights
from spacy_xling.workflow.steps.spacy_train import joined

ORIGIN = " Those of phrases are from benchmarks/phrase_fit.py, on the same dev sets."
START = (
    dict.fromkeys(OF_PHRASES, 0.0) | dict.fromkeys(SPAN_PARSERS, 1.0) | {"bispan": -3}
)


def examples(data, weights):
    steps = from_english(data).parser(0), from_english(data).teacher(1)
    parsers = [joined([step]).get_pipe("span_parser") for step in steps]
    for own in read_sets(data):
        if (own.kind, own.part) == ("links", "fit"):
            words = own.words(own.pairs, False)
            model = JointModel(weights, Lexicon.learn(words))
            for pair, posed in zip(
                own.pairs, model.pose(*halves(words, weights, parsers))
            ):
                if isinstance(posed, Posed):
                    yield posed.problem, pair.gold


def with_costs(problems, theta):
    """By the secant method, on both sides at once."""
    places = [problems[0].names.index(name) for name in PHRASE_COSTS]

    def phrases(weights):
        found = (mean_field(problem, weights).marginals for problem in problems)
        return sum(np.array([own[k].sum() for k in SPANS]) for own in found)

    alone = phrases(theta * ~np.isin(problems[0].names, synchronisation.NAMES))
    costs, errors, theta = [theta[places], theta[places] - 0.5], [], theta.copy()
    for step in range(3):
        theta[places] = costs[step]
        errors.append(phrases(theta) - alone)
        if step:
            slope = (errors[-1] - errors[-2]) / (costs[step] - costs[step - 1])
            costs.append(costs[step] - errors[-1] / slope)
    theta[places] = costs[-1]
    return theta


def with_phrases(weights, found):
    tables = {
        "features": weights.features | found,
        "untrusted": weights.untrusted | found,
    }
    origin = weights.origin.removesuffix(ORIGIN) + ORIGIN
    return weights.model_copy(update={**tables, "origin": origin})


def main(data: Path, output: Path, epochs: int = 2):
    weights = with_phrases(Weights.load(), START)
    gold = list(examples(data, weights))
    names = gold[0][0].names
    fixed = set(names) - set(synchronisation.NAMES) | set(PHRASE_COSTS)
    theta = learning.fit(gold, weights.vector(names), epochs=epochs, fixed=fixed)
    theta = with_costs([problem for problem, _ in gold[::3]], theta)
    found = dict(zip(names, theta.round(3).tolist()))
    with_phrases(weights, {name: found[name] for name in OF_PHRASES}).save(output)


if __name__ == "__main__":
    typer.run(main)
