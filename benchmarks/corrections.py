"""Scores `xling tune` on the base, with gold trees standing in for corrections.

    python benchmarks/corrections.py FOLDER [--lang CODE ...]

Every third sentence of a language's test files may be corrected, and the others are
scored. Each language's result goes to results/corrections/LANG.json, and one that is
there is not run again. The encoder's features are kept in cache/.
"""

import copy
import random
from pathlib import Path
from typing import Annotated

import typer
from records import COMMIT, RESULTS, machine
from unseen import gaps

import spacy_xling
from spacy_xling.base.choice import find_base
from spacy_xling.devices import collect_garbage_less_often, reuse_freed_memory
from spacy_xling.evaluation.parsing import parse
from spacy_xling.evaluation.scores import score
from spacy_xling.files import write_json
from spacy_xling.formats.conllu_docs import sentence_to_doc
from spacy_xling.pipeline.review.choice import Candidate, LeastCertain, MostUseful
from spacy_xling.tuning.teaching import teach
from spacy_xling.tuning.validation import without_encoder
from spacy_xling.workflow.data.layout import treebank_files
from spacy_xling.workflow.data.treebank_files import read_gold
from spacy_xling.workflow.encoders import Encoder

LANGUAGES = "am", "bm", "br", "bxr", "fo", "hsb", "kk", "kmr", "myv", "pcm"
SIZES = 0, 10, 25, 50, 100, 200
WORDS = 500  # that are corrected, to compare the ways of choosing
DRAWS = 3  # each of which chooses from its own share of the sentences
SHARE = 0.8
RULES = {"to-correct": MostUseful, "least-certain": LeastCertain}


def first_words(sentences, count):
    """Tags and trees for that many words. The last sentence is left partial."""
    taken = []
    for sentence in sentences:
        taken.append(copy.deepcopy(sentence))
        for number, word in enumerate(taken[-1].words):
            word.lemma = word.feats = "_"
            if number >= count:
                word.upos = word.head = word.deprel = "_"
        if (count := count - len(sentence.words)) <= 0:
            break
    return taken


def orders(nlp, pool):
    """For each draw, the sentences in the order of each way of choosing."""
    docs = (sentence_to_doc(nlp.vocab, s, tags=False, tree=False) for s in pool)
    parsed = [Candidate.of(s, doc[:], None) for s, doc in zip(pool, nlp.pipe(docs))]
    for seed in range(DRAWS):
        drawn = random.Random(seed).sample(parsed, round(SHARE * len(parsed)))
        yield seed, "random", [candidate.sentence for candidate in drawn]
        for name, rule in RULES.items():
            chooser = rule(len(drawn))
            for candidate in drawn:
                chooser.add(candidate)
            yield seed, name, [candidate.sentence for candidate in chooser.chosen()]


def scores_after(nlp, encoder, trees, test, seed=0):
    tuned = without_encoder(nlp)
    if trees:
        teach(tuned, trees, encoder.features, seed)
    system = list(parse(encoder.features, tuned, test))
    found = score(test, system)["with_punct"]
    return {key: found[key] for key in ("upos", "feats", "lemmas", "uas", "las")} | {
        "words": sum(word.head != "_" for tree in trees for word in tree.words),
        "gaps": gaps(test, system),
    }


def measure(folder, lang):
    files = treebank_files(folder, lang, "test")
    gold = [sentence for file in files for sentence in read_gold(file)]
    pool, test = gold[::3], [s for number, s in enumerate(gold) if number % 3]
    nlp, base = spacy_xling.load(lang), find_base(lang, "auto", None)
    encoder = Encoder(base.facts.encoder, base.facts.layers)
    shuffled = random.Random(0).sample(pool, len(pool))
    curve = {n: scores_after(nlp, encoder, shuffled[:n], test) for n in SIZES}
    choice = {}
    for seed, name, order in orders(nlp, pool):
        found = scores_after(nlp, encoder, first_words(order, WORDS), test, seed)
        choice.setdefault(name, []).append(found["las"])
    facts = {"commit": COMMIT, "hardware": machine(encoder), "base": base.identity}
    return facts | {"curve": curve, "choice": choice}


def main(
    folder: Path,
    lang: Annotated[list[str] | None, typer.Option(help="Only these.")] = None,
    results: Annotated[Path, typer.Option(help="Their folder.")] = RESULTS,
):
    reuse_freed_memory()
    collect_garbage_less_often()
    for code in lang or LANGUAGES:
        if not (path := results / "corrections" / f"{code}.json").exists():
            write_json(path, measure(folder, code))
        print(f"{code}: {path}")


if __name__ == "__main__":
    typer.run(main)
