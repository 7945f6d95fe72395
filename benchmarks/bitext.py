"""Fits the joint model's default weights, and measures them with ablations.

    python benchmarks/bitext.py DATA --work FOLDER [--save weights.json]  # in a project

DATA has `aligned/en-LANG/{dev,test}.tsv`, and `aligned-trees/en-LANG/` with en.conllu,
LANG.conllu and links.txt. The project's English tagger and parser serve every language,
so no target has a tree or a tag to learn from. Where there are gold trees, their UPOS
is given. `xx_xling_en` would not do, since its vocabulary is trimmed to English.
"""

import json
import pickle
import zlib
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from spacy_xling.bitext import Aligner
from spacy_xling.bitext import fitting as gold
from spacy_xling.bitext.model import correspondence, learning
from spacy_xling.bitext.model.decoding import Fallback, decode, pose
from spacy_xling.bitext.model.mean_field import mean_field
from spacy_xling.bitext.model.problem import PARSERS
from spacy_xling.bitext.model.similarity import Similarity
from spacy_xling.bitext.model.weights import Weights
from spacy_xling.evaluation.link_scores import alignment_error_rate
from spacy_xling.structures.trees import best_tree
from spacy_xling.ud import UPOS
from spacy_xling.workflow.assembly import Assembly
from spacy_xling.workflow.plan import Plan

ORIGIN = (
    "Fitted by benchmarks/bitext.py on the dev sets of Hansards (fr), of DeNero and "
    "Macherey (zh) and of XL-WA (es, et), and on PUD's trees (fr, zh, ru) with the "
    "links of Nikolaev et al."
)
# With the weight as fitted, the target's weaker parser costs English a little.
SOURCE_TRUST = 3.0
VARIANTS = {
    "joint": {},
    "no correspondence": {"fixed": correspondence.NAMES},
    "no ITG": {"itg": False},
    "independent": {"fixed": correspondence.NAMES, "itg": False},
}


def part_of(pair):
    """The languages share their English sentences, so the split goes by its ID."""
    name = next(c for c in pair.entry.source.comments if c.startswith("# sent_id"))
    return {0: "fit", 1: "test", 2: "test"}.get(zlib.crc32(name.encode()) % 6, "spare")


def read_sets(data):
    """By (kind, language, part). A sixth of the trees is to fit on, a third to test.

    The spare half is for trying features and settings.
    """
    sets = {}
    for folder in sorted(data.glob("aligned/en-*")):
        for part, name in ("fit", "dev"), ("test", "test"):
            pairs = gold.read_gold(folder / f"{name}.tsv", None, None, False, "utf-8")
            sets["links", folder.name[3:], part] = pairs
    for folder in sorted(data.glob("aligned-trees/en-*")):
        lang = folder.name[3:]
        files = "en.conllu", f"{lang}.conllu", "links.txt"
        for pair in gold.read_gold(*(folder / f for f in files), True, "utf-8"):
            sets.setdefault(("trees", lang, part_of(pair)), []).append(pair)
    return sets


def english_pipeline(data):
    plan = Plan.of([f"data={data}", "base=false"]).for_source()
    components = plan.tagger, plan.source_parser
    return Assembly(plan.target, plan.segmentation, plan.encoder, components).whole()


def prepare(data, work, parts=("fit", "test")):
    """Each pair with what the models make of its sides, which is kept in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    sets, aligner = {}, None
    for key, pairs in read_sets(data).items():
        if key[2] not in parts:
            continue
        if not (path := work / f"{'-'.join(key)}.pickle").exists():
            if not aligner:
                nlp = english_pipeline(data)
                aligner = Aligner(nlp, nlp)
            sides = gold.sides(aligner, [pair.entry for pair in pairs])
            path.write_bytes(pickle.dumps(list(sides)))
        sets[key] = list(zip(pairs, pickle.loads(path.read_bytes())))
    return sets


def posed(pairs, weights):
    return [
        (pair, sides, sides if isinstance(sides, Fallback) else pose(*sides, weights))
        for pair, sides in pairs
    ]


def train(sets, without=None, **options):
    examples = [
        (problem, pair.gold)
        for (_, lang, part), pairs in sets.items()
        for pair, _, problem in pairs
        if part == "fit" and lang != without and not isinstance(problem, Fallback)
    ]
    names = examples[0][0].names
    start = np.array([float(name in PARSERS) for name in names])
    theta = learning.fit(examples, start, **options)
    theta[names.index(PARSERS[0])] *= SOURCE_TRUST
    return names, theta


def analyse(sides, problem, theta, threshold, itg):
    """Both sides' heads, and the links. Separate parses, if `theta` is None."""
    if theta is None or isinstance(problem, Fallback):
        heads = (
            [] if isinstance(sides, Fallback) else [best_tree(s.arcs) for s in sides]
        )
        return heads, set()
    posterior = mean_field(problem, theta, itg=itg)
    source, target, links = decode(problem, posterior, threshold)
    if not itg:
        grid = problem.to_links(posterior.marginals[2])
        links = map(tuple, np.argwhere(grid > threshold).tolist())
    return [source.heads, target.heads], set(links)


def measure(kind, pairs, theta, threshold, itg=True):
    """AER, or the UAS of English and the target without punctuation."""
    found = [analyse(*pair[1:], theta, threshold, itg) for pair in pairs]
    if kind == "links":
        sure, possible = zip(*((pair.sure, pair.possible) for pair, *_ in pairs))
        return round(alignment_error_rate([f[1] for f in found], sure, possible), 2)
    right = [], []
    for (pair, sides, _), (heads, _) in zip(pairs, found):
        for own, side, mine, true in zip(right, sides, heads, pair.gold):
            words = side.tags != UPOS.index("PUNCT")
            own += np.equal(mine, true)[words].tolist()
    return [round(100 * np.mean(own), 2) for own in right]


def mutual_best(pairs):
    found = []
    for _, sides, _ in pairs:
        found.append(set())
        if not isinstance(sides, Fallback):
            cosine = Similarity.of(*sides).cosine
            best = enumerate(cosine.argmax(1).tolist())
            found[-1] = {(i, j) for i, j in best if cosine[:, j].argmax() == i}
    sure, possible = zip(*((pair.sure, pair.possible) for pair, *_ in pairs))
    return round(alignment_error_rate(found, sure, possible), 2)


def main(
    data: Path,
    work: Annotated[Path, typer.Option(help="For the models' outputs.")],
    run: Annotated[
        list[str], typer.Option(help="Variants, or languages to leave out.")
    ] = (),
    save: Annotated[Path | None, typer.Option(help="For the joint weights.")] = None,
):
    weights = Weights.load()
    sets = {key: posed(pairs, weights) for key, pairs in prepare(data, work).items()}
    tests = {
        (kind, lang): s for (kind, lang, part), s in sets.items() if part == "test"
    }
    for name in run or ["separate", *VARIANTS, *sorted({lang for _, lang in tests})]:
        if name == "separate":
            scores = {
                f"{kind} {lang}": mutual_best(s)
                if kind == "links"
                else measure(kind, s, None, 0)
                for (kind, lang), s in tests.items()
            }
        else:
            options = VARIANTS.get(name, {})
            names, theta = train(sets, without=name, **options)
            scores = {
                f"{kind} {lang}": measure(
                    kind, s, theta, weights.threshold, options.get("itg", True)
                )
                for (kind, lang), s in tests.items()
                if name in VARIANTS or lang == name
            }
            if save and name == "joint":
                weights.with_vector(names, theta, ORIGIN).save(save)
        print(name, json.dumps(scores), flush=True)


if __name__ == "__main__":
    typer.run(main)
