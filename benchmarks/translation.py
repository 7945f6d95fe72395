"""Translates German to English with cdec, from joint trees and links and separate ones.

    python benchmarks/translation.py DATA CDEC    # in a project; it needs sacrebleu

DATA has `translation/en-de/{train,dev,test}.tsv`, and what phrase_pipelines.py needs.
CDEC is a folder in which cdec has been built, with its `lmplz` and `kbest_cut_mira`.
The work goes to translation/SYSTEM/, and a run carries on where it stopped. The result
is written once both systems are done.
"""

import html
import random
import re
import subprocess
from pathlib import Path
from statistics import fmean
from typing import Annotated

import numpy as np
import typer
from bootstrap import compared
from phrase_pipelines import pipeline, weights_file
from records import COMMIT, RESULTS
from sacrebleu import BLEU

import spacy_xling
from spacy_xling.bitext import Aligner
from spacy_xling.bitext.grammar import cdec
from spacy_xling.bitext.grammar.rules import escape
from spacy_xling.bitext.grammar.writing import Options, write_for_cdec
from spacy_xling.bitext.streaming import align_entries
from spacy_xling.files import atomic, write_json
from spacy_xling.formats.pairs import read_pairs

SYSTEMS = "separate", "joint"
RUNS = 3  # of tuning, each with its own order of dev
PASSES = 2
RULES = Options(max_size=4, lowercase=True)
WORK = Path("translation")
METRIC = BLEU(lowercase=True)


def pairs(data, part):
    return list(read_pairs(data / f"translation/en-de/{part}.tsv", None, "utf-8"))


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def write(path, texts):
    with atomic(path) as scratch:
        scratch.write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")


def tokenised(data):
    """The German of dev and then of test, and the English of dev for the decoder."""
    german, english = WORK / "german.txt", WORK / "references.txt"
    if not english.exists():
        dev, test = pairs(data, "dev"), pairs(data, "test")
        de, en = (spacy_xling.load(lang).tokenizer for lang in ("de", "en"))
        write(german, (" ".join(t.text for t in de(p.target)) for p in dev + test))
        words = (
            (escape(t.lower_) for t in en(p.source) if not t.is_space) for p in dev
        )
        write(english, map(" ".join, words))
    return german, lines(english)


def run(tools, name, folder, *arguments, given):
    program = next(path for path in tools.rglob(name) if path.is_file()).resolve()
    with (folder / f"{name}.log").open("w") as log:
        return subprocess.run(
            [program, *map(str, arguments)],
            input="".join(f"{line}\n" for line in given),
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=folder,
            encoding="utf-8",
            check=True,
        ).stdout.splitlines()


def build(data, tools, system):
    """The folder of its grammar and language model."""
    aligned, folder = WORK / system / "aligned", WORK / system / "cdec"
    if not (aligned / "links.txt").exists():
        both = pipeline(data, "en"), pipeline(data, "de")
        aligner, train = (
            Aligner(*both, weights_file(data, system)),
            pairs(data, "train"),
        )
        print(align_entries(aligner, iter(train), aligned, len(train)))
    if not (folder / cdec.LANGUAGE_MODEL).exists():
        write_for_cdec(aligned, folder, RULES._replace(filter=tokenised(data)[0]))
        options = "-o", 4, "-S", "1G", "-T", "."
        model = run(
            tools, "lmplz", folder, *options, given=lines(folder / cdec.ENGLISH)
        )
        write(folder / cdec.LANGUAGE_MODEL, model)
    return folder


def translate(data, tools, folder, seed):
    """Tune with MIRA, and translate the test set with its averaged weights."""
    references, given = tokenised(data)[1], lines(folder / cdec.INPUT)
    shuffler, size = random.Random(seed), len(references)
    order = [i for _ in range(PASSES) for i in shuffler.sample(range(size), size)]
    own = f"run-{seed}"
    if not list(folder.glob(f"{own}/*-avg.gz")):
        write(folder / own / "references", (references[i] for i in order))
        options = "-c", cdec.CONFIG, "-w", cdec.WEIGHTS, "-r", f"{own}/references"
        options += (
            "-o",
            2,
            "-k",
            100,
            "-u",
            "-e",
            "-p",
            0,
            "-S",
            seed,
            "-O",
            own,
            "-D",
            own,
        )
        run(tools, "kbest_cut_mira", folder, *options, given=[given[i] for i in order])
    (weights,) = folder.glob(f"{own}/*-avg.gz")
    options = "-c", cdec.CONFIG, "-w", weights.resolve()
    found = run(tools, "cdec", folder, *options, given=given[size:])
    write(folder / own / "test.txt", map(detokenised, found))


def detokenised(line):
    """As far as sacreBLEU's own tokenisation would not cut it in the same way."""
    return re.sub(r" (-) | ('s|'re|n't)\b", r"\1\2", html.unescape(line))


def statistics(path, references):
    metric = BLEU(lowercase=True, effective_order=True)
    both = zip(lines(path), references, strict=True)
    scores = (metric.sentence_score(found, [right]) for found, right in both)
    return [[*s.counts, *s.totals, s.sys_len, s.ref_len] for s in scores]


def mean_bleu(runs):
    """From each run's summed statistics."""
    rows = runs.tolist()
    return fmean(BLEU.compute_bleu(r[:4], r[4:8], r[8], r[9]).score for r in rows)


def main(
    data: Path,
    tools: Annotated[Path, typer.Argument(metavar="CDEC")],
    system: Annotated[list[str], typer.Option(help="Only these.")] = SYSTEMS,
    results: Path = RESULTS,
):
    outputs = {
        name: [WORK / name / f"cdec/run-{seed}/test.txt" for seed in range(RUNS)]
        for name in SYSTEMS
    }
    for name in system:
        folder = build(data, tools, name)
        for seed, path in enumerate(outputs[name]):
            if not path.exists():
                translate(data, tools, folder, seed)
    if all(path.exists() for paths in outputs.values() for path in paths):
        right = [pair.source for pair in pairs(data, "test")]
        found = {
            name: [METRIC.corpus_score(lines(path), [right]).score for path in paths]
            for name, paths in outputs.items()
        }
        both = (
            np.stack([statistics(p, right) for p in outputs[x]], 1) for x in SYSTEMS
        )
        found |= compared(mean_bleu, *both)
        facts = {"commit": COMMIT, "signature": str(METRIC.get_signature())}
        write_json(results / "phrases/translation.json", facts | found)
        print(found)


if __name__ == "__main__":
    typer.run(main)
