"""The steps that score a pipeline on gold trees."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language

from ...evaluation.parsing import parse
from ...evaluation.scores import Scores, score
from ...files import checksum
from ...formats.conllu import Sentence, read_conllu
from ...formats.conllu_docs import add_comments
from ...formats.sentence import has_cells
from ...progress import progress
from ..assembly import Assembly
from ..data.source import Source
from ..data.treebank_files import read_gold
from ..encoders import Encoder
from ..store import Result, Step, Store
from .spacy_train import Trained, joined

# What the pipeline is given.
CONDITIONS = ("gold_upos", "gold_words", "text")
# The scores that count only if the pipeline has that component, and gold that column.
_OPTIONAL = {
    "lemmas": ("trainable_lemmatizer", "lemma"),
    "feats": ("morphologizer", "feats"),
}


class Scored(Result, frozen=True):
    """Both fields are by data set, `tuning` or `test`. The parses lie in the folder."""

    scores: dict[str, dict[str, dict[str, Scores]]]  # and then by condition
    optional: dict[str, list[str]]  # which of `lemmas` and `feats` mean anything

    def parses(self, name: str, condition: str) -> Iterator[Sentence]:
        return read_conllu(self.folder / f"{name}-{condition}.conllu")


class SourceScored(Result, frozen=True):
    scores: dict[str, Scores]


SCORES = Step("scores", 2, Scored)
SOURCE_SCORES = Step("source-scores", 1, SourceScored)


def scored(store: Store, assembly: Assembly) -> Scored:
    """Through the whole pipeline, on the target's tuning and test sets."""
    target = assembly.target
    cached = assembly.reads_encoder and not assembly.pruned
    encode = assembly.encoder.features if cached else None

    def build(folder: Path) -> Scored:
        nlp = assembly.without_encoder() if cached else assembly.whole()
        result = Scored(folder=folder, scores={}, optional={})
        sets = {"tuning": target.sentences.tuning, "test": target.sentences.test}
        total = len(CONDITIONS) * sum(len(s.words) for s in sum(sets.values(), []))
        with progress(
            f"Scoring {target.lang}", total, "words", show=total > 0, at_once=True
        ) as bar:
            for name, gold in ((name, gold) for name, gold in sets.items() if gold):
                result.optional[name], result.scores[name] = _optional(nlp, gold), {}
                for condition in CONDITIONS:
                    system = []
                    for sentence in parse(encode, nlp, gold, condition):
                        system.append(sentence)
                        add_comments(sentence, len(system))
                        # Running text may come out with more words than gold has.
                        bar.update(min(len(sentence.words), total - bar.n))
                    path = folder / f"{name}-{condition}.conllu"
                    path.write_text("".join(map(str, system)), encoding="utf-8")
                    result.scores[name][condition] = score(gold, system)
            bar.update(total - bar.n)
        return result

    # The segmentation's fingerprint covers the gold files, but not the user's trees,
    # whose sentences are left out of the tuning set.
    inputs: dict[str, Any] = {"steps": assembly.identity}
    if target.trees and target.sentences.tuning != target.plain.sentences.tuning:
        inputs["trees"] = target.identity["trees"]
    return store.run(SCORES, target.lang, inputs, build)


def source_scored(
    store: Store, encoder: Encoder, source: Source, parser: Trained
) -> SourceScored:
    """The source parser on its own language's test file, given words and UPOS."""

    def build(folder: Path) -> SourceScored:
        gold = [sentence for path in source.test for sentence in read_gold(path)]
        scores = score(gold, parse_tagged(encoder, parser, gold))
        return SourceScored(folder=folder, scores=scores)

    inputs = {"parser": parser.name, "gold": list(map(checksum, source.test))}
    return store.run(SOURCE_SCORES, source.name, inputs, build)


def parse_tagged(
    encoder: Encoder, parser: Trained, gold: list[Sentence]
) -> list[Sentence]:
    """With a parser alone, from gold words and UPOS."""
    nlp = joined([parser])
    nlp.add_pipe("xling_words", first=True)
    nlp.add_pipe("xling_tokens")
    parses = []
    with progress("Scoring", len(gold), "sentences") as bar:
        for sentence in parse(encoder.features, nlp, gold, "gold_upos"):
            parses.append(sentence)
            bar.update()
    return parses


def _optional(nlp: Language, gold: list[Sentence]) -> list[str]:
    words = [word for sentence in gold for word in sentence.words]
    return [
        key
        for key, (component, column) in _OPTIONAL.items()
        if _gives(nlp, component) and has_cells(words, column)
    ]


def _gives(nlp: Any, component: str) -> bool:
    """A stock morphologizer may have learned UPOS alone."""
    if component not in nlp.pipe_names:
        return False
    labels = nlp.get_pipe(component).labels
    return not all(re.fullmatch(r"POS=\w+", str(label)) for label in labels)
