"""The time of joint parsing, beside that of parsing both sides separately.

python benchmarks/bitext_speed.py base:en base:de en-de.tsv.gz
"""

import time
from collections import Counter
from itertools import islice
from pathlib import Path

import typer
from spacy.util import minibatch

from spacy_xling.bitext import Aligner
from spacy_xling.bitext.halves import BATCH_PAIRS
from spacy_xling.doc_arrays import one_sentence
from spacy_xling.formats.text import read_translations
from spacy_xling.pipeline.loading import load_pipeline

SEPARATE, JOINT, LEARNING = "separate parses", "joint parses", "learning"


def main(source: str, target: str, pairs: Path, count: int = 1024):
    aligner = Aligner(load_pipeline(source), load_pipeline(target))
    texts = list(islice(read_translations(pairs, "utf-8"), count))
    aligner.learn(texts[:BATCH_PAIRS])  # loads the encoder and compiles
    seconds = Counter()

    def timed(name, function, *arguments):
        start = time.perf_counter()
        result = function(*arguments)
        seconds[name] += time.perf_counter() - start
        return result

    def separately(batch):
        for nlp, side in zip(aligner.pipelines, zip(*batch)):
            list(nlp.pipe(one_sentence(nlp.make_doc(text)) for text in side))

    timed(LEARNING, aligner.learn, texts)
    for batch in minibatch(texts, BATCH_PAIRS):
        timed(SEPARATE, separately, batch)
        timed(JOINT, list, aligner.pipe(batch))
    for name in SEPARATE, JOINT, LEARNING:
        ratio = seconds[name] / seconds[SEPARATE]
        print(f"{name}: {len(texts) / seconds[name]:.0f} pairs a second, {ratio:.2f}×")


if __name__ == "__main__":
    typer.run(main)
