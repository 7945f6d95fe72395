"""Fits the joint model to users' gold links and trees: the work behind `xling fit`."""

from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.util import minibatch

from ..errors import XlingError, listed
from ..formats.conllu import Sentence
from ..formats.guesses import forget_guesses
from ..formats.links import Link, parse_links
from ..formats.overwriting import protect
from ..formats.pairs import Entry, read_pairs
from ..formats.text import describe, read_lines
from ..pipeline.inspection import stored_files
from ..pipeline.loading import load_pipeline
from .aligner import Aligner
from .halves import BATCH_PAIRS
from .model.decoding import Fallback
from .model.learning import Gold, fit
from .model.problem import Problem
from .model.weights import DEFAULT
from .streaming import docs_of


class GoldPair(NamedTuple):
    entry: Entry
    sure: set[Link]
    possible: set[Link]
    complete: bool  # whether a link that is not listed is wrong

    @property
    def gold(self) -> Gold:
        source, target = map(_heads, self.entry[:2])
        links = np.full((len(source), len(target)), -float(self.complete))
        for value, cells in (0, self.possible), (1, self.sure):
            for link in cells:
                links[link] = value
        return Gold(source, target, links)


def read_gold(
    first: Path, second: Path | None, links: Path | None, partial: bool, encoding: str
) -> list[GoldPair]:
    """Links come from a third column or from `links`, and trees from CoNLL-U."""
    entries = list(read_pairs(first, second, encoding, columns=3))
    for side in (side for entry in entries for side in entry[:2]):
        if isinstance(side, Sentence):
            forget_guesses(side)
    lines = [(entry.where, entry.links) for entry in entries]
    if links:
        if given := next((entry for entry in entries if entry.links), None):
            raise XlingError(f"{given.where}: it has links, and --links names others.")
        lines = [(f"{describe(links)}, line {n}", s) for n, s in read_lines(links)]
    found = []
    for entry, (where, text) in zip_longest(entries, lines, fillvalue=(None, None)):
        if not isinstance(entry, Entry):
            if text and text.strip():
                raise XlingError(f"{where}: there are only {len(entries)} pairs.")
        elif where is None:
            raise XlingError(f"{entry.where}: {links} has no line for this pair.")
        else:
            n, m = (len(_heads(side)) for side in entry[:2])
            sure, possible = parse_links(text or "", (n, m), where)
            found.append(GoldPair(entry, sure, possible, bool(sure) and not partial))
    heads = (h for pair in found for side in pair.entry[:2] for h in _heads(side))
    if not any(pair.sure for pair in found) and all(head is None for head in heads):
        raise XlingError(
            f"{describe(first)} has neither links nor trees to learn from."
        )
    return found


def _heads(side: object) -> list[int | None]:
    if isinstance(side, Sentence):
        return [None if word.head == "_" else int(word.head) for word in side.words]
    return [None] * len(str(side).split())


def examples(
    aligner: Aligner, pairs: list[GoldPair]
) -> tuple[list[tuple[Problem, Gold]], Counter[Fallback]]:
    """Those that the joint model can take, and why it cannot take the others."""
    usable, skipped = [], Counter[Fallback]()
    for batch in minibatch(pairs, BATCH_PAIRS):
        docs = docs_of(aligner, (pair.entry for pair in batch), tokenized=True)
        for pair, posed in zip(batch, aligner.model.pose(*aligner.halves(list(docs)))):
            if isinstance(posed, Fallback):
                skipped[posed] += 1
            else:
                usable.append((posed.problem, pair.gold))
    return usable, skipped


def fit_files(
    models: tuple[str, str],
    inputs: tuple[Path, Path | None],
    output: Path,
    *,
    links: Path | None,
    partial: bool,
    weights: Path | None,
    epochs: int,
    encoding: str,
) -> tuple[int, Counter[Fallback]]:
    """Returns how many pairs were used, and how many were left out for each reason."""
    if output.is_dir():
        raise XlingError(f"The weights need a file of their own, not {output}.")
    protect([*inputs, links, weights or DEFAULT], output)
    annotated = read_gold(*inputs, links, partial, encoding)
    aligner = Aligner(load_pipeline(models[0]), load_pipeline(models[1]), weights)
    for nlp in aligner.pipelines:
        protect(stored_files(nlp), output)
    protect(Path(aligner.weights.encoder).glob("*"), output)
    aligner.learn(docs_of(aligner, (p.entry for p in annotated), tokenized=True))
    usable, skipped = examples(aligner, annotated)
    if not usable:
        raise XlingError(f"No pair of {inputs[0]} can be aligned: {listed(skipped)}.")
    names = usable[0][0].names
    theta = fit(usable, aligner.model.theta(names), epochs=epochs)
    origin = f"Fitted on {inputs[0].name}, starting from: {aligner.weights.origin}"
    aligner.weights.with_vector(names, theta, origin, aligner.model.trust).save(output)
    return len(usable), skipped
