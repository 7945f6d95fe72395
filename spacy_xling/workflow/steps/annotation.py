"""The steps that tag and parse a pool, shard by shard, here or on a cluster."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ...bitext.model.weights import own_vectors
from ...doc_arrays import words_of
from ...encoder.cache import attach_features
from ...files import atomic, checksum, read_json, write_json
from ...formats.docbin import shards
from ...progress import progress
from ..store import Step, Store
from .annotator import Annotator, Hardware, Job, JointParser, SelectionScores
from .cluster import annotate_on_ray
from .corpus import Corpus
from .pool import Pool
from .spacy_train import joined


class AnnotatedPool(Corpus, frozen=True):
    """Beside each DocBin lies a JSON file with its sentences' `SelectionScores`."""

    scored_by: list[str]

    def scores(self, name: str) -> Iterator[Any]:
        for shard in self.shards:
            yield from _record(shard)["scores"][name]


TAGGED = Step("tagged", 1, AnnotatedPool, resumes=True)
ANNOTATED = Step("annotated", 1, AnnotatedPool, resumes=True)


def tagged_pool(
    store: Store, lang: str, pool: Pool, job: Job, hardware: Hardware
) -> AnnotatedPool:
    """The pool with the tags of the job's first component. All the rounds share it."""
    keep = keeps_features(pool, job, hardware)
    job = job._replace(components=job.components[:1], joint=None)

    def build(folder: Path) -> AnnotatedPool:
        return _annotate("Tagging", pool, folder, job, hardware, keep)

    inputs = job_inputs(pool, job) | {"compares_tags": job.compares_tags}
    return store.run(TAGGED, lang, inputs, build)


def annotated_pool(
    store: Store, lang: str, pool: Pool, job: Job, hardware: Hardware
) -> AnnotatedPool:
    """The pool with the annotation of a tagger, any other components, and a parser.

    The tags come from `tagged_pool`, unless that would mean encoding the pool once
    more, which costs far more than tagging it in the same pass.
    """

    def build(folder: Path) -> AnnotatedPool:
        if not keeps_features(pool, job, hardware):
            return _annotate("Annotating", pool, folder, job, hardware, keep=False)
        tagged = tagged_pool(store, lang, pool, job, hardware)
        rest = job._replace(components=job.components[1:])
        return _annotate("Parsing", tagged, folder, rest, hardware, keep=True)

    return store.run(ANNOTATED, lang, job_inputs(pool, job), build)


def job_inputs(pool: Pool, job: Job) -> dict[str, Any]:
    inputs: dict[str, Any] = {
        "pool": pool.name,
        "components": [component.name for component in job.components],
        "source_lang": job.source_lang,
    }
    if job.source_tagger:
        inputs["source_tagger"] = job.source_tagger.name
    if job.joint:
        inputs["source_parser"] = job.joint.source_parser.name
        inputs["weights"] = job.joint.weights.model_dump()
        inputs["aligner_encoder"] = job.encoders[-1].cache.folder.name
        evidence = job.joint.lexicon, job.joint.judged
        inputs["evidence"] = [step and step.name for step in evidence]
    return inputs


def keeps_features(pool: Pool, job: Job, hardware: Hardware) -> bool:
    """Whether the pool's features go into the cache, at two bytes a number."""
    numbers = sum(math.prod(each.cache.identity.shape) for each in job.encoders)
    size = (pool.words + pool.translation_words) * numbers * 2
    return not hardware.ray and size <= hardware.cache_gb * 1e9


def _annotate(
    label: str, corpus: Corpus, folder: Path, job: Job, hardware: Hardware, keep: bool
) -> AnnotatedPool:
    todo = [shard for shard in corpus.shards if not _is_finished(folder / shard.name)]
    if hardware.ray and todo:
        results = annotate_on_ray(todo, job, hardware)
    else:
        results = _annotate_here(todo, job, keep)
    with progress(label, len(todo), "shards") as bar:
        for name, docs, scores in results:
            with atomic(folder / name) as scratch:
                scratch.write_bytes(docs)
            record = {"checksum": checksum(folder / name), "scores": scores}
            write_json((folder / name).with_suffix(".json"), record)
            bar.update()
    # An interrupted run may have had another strategy.
    names = set.intersection(*(set(_record(s)["scores"]) for s in shards(folder)))
    size = corpus.model_dump(include={"sentences", "words"})
    return AnnotatedPool(folder=folder, scored_by=sorted(names), **size)


def annotator_for(job: Job, keep: bool) -> Annotator:
    """`keep` says whether new features go into the caches."""
    joint = None
    if job.joint:
        aligner, weights = job.encoders[-1], job.joint.weights
        shared = None if job.joint.encoder else own_vectors(weights, *aligner.reads)

        def vectors(docs: list[Doc]) -> list[Any]:
            return aligner.cache.get(list(map(words_of, docs)), keep=keep)

        models = joined([job.joint.source_parser, job.joint.tagger])
        joint = JointParser(models, shared or vectors, job.joint.model())
    encode = partial(attach_features, job.encoder.cache, keep=keep)
    nlp = joined(job.components)
    source_tagger = joined([job.source_tagger]) if job.source_tagger else None
    return Annotator(
        encode, nlp, job.source_lang, job.compares_tags, joint, source_tagger
    )


def _annotate_here(
    todo: list[Path], job: Job, keep: bool
) -> Iterator[tuple[str, bytes, SelectionScores]]:
    annotator = annotator_for(job, keep)
    for shard in todo:
        yield shard.name, *annotator(shard.read_bytes())
        for encoder in job.encoders:
            encoder.cache.unmap()


def _record(shard: Path) -> Any:
    return read_json(shard.with_suffix(".json"))


def _is_finished(shard: Path) -> bool:
    try:
        return _record(shard)["checksum"] == checksum(shard)
    except (OSError, ValueError, KeyError, TypeError):
        return False
