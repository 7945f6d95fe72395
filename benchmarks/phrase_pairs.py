"""Measures the joint model on pairs with gold links, and gold phrases on both sides.

    python benchmarks/phrase_pairs.py DATA    # in a project

DATA has `phrases/parallel/en-LANG/` with test.en.mrg, test.LANG.mrg and links.txt, and
what phrase_pipelines.py needs. The languages' pairs are scored together.
"""

from pathlib import Path

import numpy as np
import typer
from bootstrap import compared
from phrase_pipelines import pipeline, weights_file
from records import COMMIT, RESULTS

from spacy_xling.bitext import Aligner
from spacy_xling.evaluation.link_scores import error_rate, link_counts
from spacy_xling.files import write_json
from spacy_xling.formats.bracket_docs import to_tree, tree_to_doc
from spacy_xling.formats.brackets import read_brackets
from spacy_xling.formats.links import parse_links
from spacy_xling.formats.text import read_lines
from spacy_xling.structures.bracket_scores import counted, matches, totals

SYSTEMS = "separate", "dependencies", "joint"


def f1(counts):
    return totals([tuple(counts)])["f1"]


SCORES = {"english": f1, "other": f1, "links": error_rate}


def counts(aligner, folder):
    """For each pair and score. Only English has MASC's labels, so only they count."""
    langs = folder.name.split("-")
    gold = list(zip(*(read_brackets(folder / f"test.{lang}.mrg") for lang in langs)))
    docs = (
        [
            tree_to_doc(nlp.vocab, t, phrases=False)
            for nlp, t in zip(aligner.pipelines, trees)
        ]
        for trees in gold
    )
    lines = read_lines(folder / "links.txt")
    for trees, pair, (_, line) in zip(gold, aligner.pipe(docs), lines, strict=True):
        sides = zip(trees, (pair.source, pair.target), (True, False))
        english, other = (
            matches(
                *(
                    counted(tree, own.phrases, labelled, False)
                    for own in (tree, to_tree(doc))
                )
            )
            for tree, doc, labelled in sides
        )
        right = parse_links(line, tuple(len(tree.words) for tree in trees), str(folder))
        yield {
            "english": english,
            "other": other,
            "links": link_counts(set(pair.links), *right),
        }


def main(data: Path, results: Path = RESULTS):
    english, rows = pipeline(data, "en"), {system: [] for system in SYSTEMS}
    for folder in sorted(data.glob("phrases/parallel/en-*")):
        other = pipeline(data, folder.name[3:])
        for system in SYSTEMS:
            aligner = Aligner(english, other, weights_file(data, system))
            rows[system] += counts(aligner, folder)
    found = {"commit": COMMIT, "pairs": len(rows["joint"])}
    for name, score in SCORES.items():
        own = {
            system: np.array([row[name] for row in rows[system]]) for system in SYSTEMS
        }
        found[name] = {system: score(own[system].sum(0)) for system in SYSTEMS}
        found[name] |= compared(score, own["separate"], own["joint"])
    write_json(results / "phrases/pairs.json", found)
    print(found)


if __name__ == "__main__":
    typer.run(main)
