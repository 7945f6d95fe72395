"""Annotates a pool shard by shard, here or on a cluster."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..bitext.weights import Weights
from ..corpus.cache import FeatureCache
from ..corpus.docs import words_of
from ..corpus.readers import attach_features
from ..pipeline.parser import Parse
from ..progress import progress
from ..storage import atomic, checksum, read_json, write_json
from . import selection, training
from .run import CACHE, Run
from .store import summary

Scores = dict[str, list[float | None]]  # of each sentence, by each strategy


@dataclass
class Annotator:
    """`pipes` are a tagger, any others, and a parser, which share a vocabulary."""

    encode: Callable[[list[Doc]], object]
    pipes: Sequence[Any]
    source_lang: str
    parse: Callable[[list[Doc]], list[Parse]] | None = None  # in place of the parser's

    def __call__(self, shard: bytes) -> tuple[bytes, Scores]:
        """From a DocBin of words to one with annotation."""
        vocab: Vocab = self.pipes[0].vocab
        with vocab.memory_zone():
            docs = list(DocBin(store_user_data=True).from_bytes(shard).get_docs(vocab))
            self.encode(docs)
            scores = self.annotate(docs)
            return DocBin(store_user_data=True, docs=docs).to_bytes(), scores

    def annotate(self, docs: list[Doc]) -> Scores:
        tagger, *others, parser = self.pipes
        as_target, as_source = (
            tagger.predict(docs),
            tagger.predict(docs, self.source_lang),
        )
        tagger.set_annotations(docs, as_target)
        for pipe in others:
            pipe.set_annotations(docs, pipe.predict(docs))
        parses = (self.parse or parser.predict)(docs)
        parser.set_annotations(docs, parses)
        return {
            "prob": [selection.prob(parse.head_prob) for parse in parses],
            "delta": [selection.delta(p.head_prob, p.rival_prob) for p in parses],
            "pos": list(map(selection.pos, as_target, as_source)),
        }

    def use_translations(
        self, source: Language, vectors: Any, weights: Weights
    ) -> None:
        """Parse jointly. `source` has the parser for the translations."""
        from .translations import JointParsing  # which needs numba

        tagger, *_, parser = self.pipes
        source_parser = source.get_pipe("biaffine_parser")
        self.parse = JointParsing(
            self.encode,
            tagger,
            source_parser,
            parser,
            self.source_lang,
            vectors,
            weights,
        )


def annotated_pool(
    run: Run, pool: Path, steps: list[Path], joint: bool = False
) -> Path:
    """The pool's DocBins, as the steps' components annotate them, beside `Scores`."""
    source = training.first_teacher(run) if joint else None

    def build(folder: Path) -> None:
        shards = sorted(pool.glob("[!.]*.spacy"))
        todo = [shard for shard in shards if not _is_finished(folder / shard.name)]
        if run.settings.ray and todo:
            from .cluster import annotate_on_ray

            results = annotate_on_ray(run, todo, steps, source)
        else:
            results = _annotate_here(run, todo, steps, source, summary(pool)["words"])
        with progress("Annotating", len(todo), "shards") as bar:
            for name, docs, scores in results:
                with atomic(folder / name) as scratch:
                    scratch.write_bytes(docs)
                record = {"checksum": checksum(folder / name), "scores": scores}
                write_json((folder / name).with_suffix(".json"), record)
                bar.update()

    inputs: dict[str, Any] = {"pool": pool.name, "steps": [step.name for step in steps]}
    if source:
        inputs |= {"source": source.name, "weights": run.weights.model_dump()}
    return run.store.step(f"{run.lang}/annotated", inputs, build, resumes=True)


def _annotate_here(
    run: Run, shards: list[Path], steps: list[Path], source: Path | None, words: int
) -> Iterator[tuple[str, bytes, Scores]]:
    caches = (
        [run.cache, FeatureCache(CACHE, run.aligner_encoder)] if source else [run.cache]
    )
    numbers = sum(math.prod(cache.encoder.shape) for cache in caches)
    keep = words * 2 * numbers / 1e9 <= run.settings.cache_gb
    pipes = [pipe for _, pipe in training.joined(steps).pipeline]
    encode = partial(attach_features, run.cache, keep=keep)
    annotator = Annotator(encode, pipes, run.inputs.source_langs[0])

    def vectors(docs: list[Doc]) -> list[Any]:
        return caches[1].get(list(map(words_of, docs)), keep=keep)

    if source:
        annotator.use_translations(training.joined([source]), vectors, run.weights)
    for shard in shards:
        yield shard.name, *annotator(shard.read_bytes())
        for cache in caches:
            cache.unmap()


def _is_finished(shard: Path) -> bool:
    try:
        return read_json(shard.with_suffix(".json"))["checksum"] == checksum(shard)
    except (OSError, ValueError):
        return False
