"""A toy language whose word order can be learned from its raw text alone.

An adjective stands between two nouns. In the source it mostly belongs to the second,
and in the target always to the first. In both, a particle at the end of a sentence says
that it belongs to the first. So the source parser is right, and sure, on the target's
raw sentences that have the particle. The test sentences do not have it.
"""

import random
from itertools import product
from pathlib import Path

import pytest
import srsly

from spacy_xling.evaluation.scores import score
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.steps.scoring import parse_tagged

from .. import toy

PARTICLE, OTHER = "so/PART", "da/ADV"
FIRST, SECOND = 2, 4  # the nouns' places


def sentences(letters, noun, last):
    """Each word repeats one letter, so that the tiny encoder tells words apart."""
    verbs, nouns, adjectives = ([c * 4 for c in part] for part in letters.split())
    choices = list(product(verbs, nouns, adjectives, nouns))
    random.Random(0).shuffle(choices)
    pattern = (
        "{}/VERB/0/root {}/NOUN/1/iobj {}/ADJ/{head}/amod {}/NOUN/1/obj {last}/1/dep"
    )
    return [toy.conllu(pattern.format(*c, head=noun, last=last)) for c in choices]


def write_data(folder):
    kinds = [(FIRST, PARTICLE)] * 3 + [(FIRST, OTHER)] + [(SECOND, OTHER)] * 4
    source = [s for kind in kinds for s in sentences("AB CDE FG", *kind)]
    marked, plain = (sentences("klm opqr xyz", FIRST, w) for w in (PARTICLE, OTHER))
    files = {
        "ud/UD_English-EWT/en_ewt-ud-train.conllu": source,
        "ud/UD_German-GSD/de_gsd-ud-dev.conllu": marked[:30] + plain[:30],
        "ud/UD_German-GSD/de_gsd-ud-test.conllu": plain[30:80],
        "raw/de.txt": [f"{toy.text_of(s)}\n" for s in marked[80:] + plain[80:]],
    }
    for name, parts in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(parts), encoding="utf-8")


@pytest.mark.usefixtures("project")
def test_self_training_learns_the_targets_word_order(encoder):
    write_data(Path("data"))
    profile = srsly.read_yaml(path := "configs/profiles/default.yml")
    for name in "tagger", "parser", "retrain":
        profile[name]["config"] = {"training.optimizer.learn_rate.initial_rate": 0.015}
    srsly.write_yaml(path, profile)
    variables = "data=data steps=120 batch_size=120 adapt=false mix=target"
    plan = Plan.of([f"encoder={encoder}", *variables.split()])
    gold = plan.target.sentences.test
    before, after = (
        score(gold, parse_tagged(plan.encoder, parser, gold))["with_punct"]["uas"]
        for parser in (plan.source_parser, plan.parser(1))
    )
    # One word in five is an adjective, so the scores can lie 20 points apart.
    assert after > before + 10
