"""Annotation on a Ray cluster. Only this module imports Ray.

Models and shards travel through Ray's object store, so the nodes need spacy_xling, but
no shared disk and no model hub.
"""

import json
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
import spacy
from spacy.language import Language
from thinc.api import Config

from ...bitext.model.weights import own_vectors
from ...devices import use_gpu
from ...encoder.frozen import FrozenTransformer
from ...errors import XlingError, first_line
from .annotator import Annotator, Hardware, Job, JointParser, SelectionScores
from .spacy_train import Trained, joined


class Worker:
    """Loads the models once, and then annotates one shard after another."""

    def __init__(
        self, models: Any, source_lang: str, compares_tags: bool, gpu: bool
    ) -> None:
        import ray

        self.gpu = 0 if gpu else -1  # Ray shows a worker its own alone
        use_gpu(self.gpu)
        stored = ray.get(models)
        self.encoder = FrozenTransformer("").from_bytes(stored["encoder"])
        nlp, joint = _unpack(*stored["pipeline"]), None
        if "source" in stored:
            model, aligner = stored["joint"], FrozenTransformer("")
            vectors: Any = (
                aligner.from_bytes(stored["aligner"]).predict
                if "aligner" in stored
                else own_vectors(model.weights, *stored["reads"])
            )
            joint = JointParser(_unpack(*stored["source"]), vectors, model)
        tagger = _unpack(*stored["tagger"]) if "tagger" in stored else None
        self.annotator = Annotator(
            self._encode, nlp, source_lang, compares_tags, joint, tagger
        )

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[Any]]:
        use_gpu(self.gpu)  # thinc knows it by thread, and this is another
        (name,), (shard,) = batch["name"], batch["docs"]
        docs, scores = self.annotator(shard)
        return {"name": [name], "docs": [docs], "scores": [json.dumps(scores)]}

    def _encode(self, docs: list[Any]) -> None:
        for doc, features in zip(docs, self.encoder.predict(docs), strict=True):
            doc.tensor = features


def _pack(components: Iterable[Trained]) -> tuple[str, bytes]:
    nlp = joined(components)
    return nlp.config.interpolate().to_str(), nlp.to_bytes()


def _unpack(config: str, data: bytes) -> Language:
    return spacy.util.load_model_from_config(Config().from_str(config)).from_bytes(data)


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Ray, on the cluster at `address`. `local` starts one on this machine."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray.data
    except ImportError as error:
        raise XlingError(
            "The variable `ray` needs the extra of that name: pip install 'ray[data]'"
        ) from error
    if ray.is_initialized():
        yield ray
        return
    if re.fullmatch(r"[^/]+:\d+", address) and not _may_be_a_node(address):
        raise _not_a_node(address)
    options: dict[str, Any] = {"include_dashboard": False} if address == "local" else {}
    try:
        ray.init(address, logging_level=logging.ERROR, **options)
    except (ConnectionError, ValueError) as error:
        if "No node info found" in str(error.__cause__):
            raise _not_a_node(address) from error
        raise XlingError(
            f"Cannot reach Ray at {address}: {first_line(error)}"
        ) from error
    try:
        yield ray
    finally:
        ray.shutdown()


def _may_be_a_node(address: str) -> bool:
    """Ray would look for one for a minute. A head has many names, but only one port."""
    port = address.rpartition(":")[2]
    return any(
        argument.startswith("--gcs-address=") and argument.endswith(f":{port}")
        for process in psutil.process_iter(["name", "cmdline"])
        if (process.info["name"] or "").startswith("raylet")
        for argument in process.info["cmdline"] or ()
    )


def _not_a_node(address: str) -> XlingError:
    return XlingError(
        f"This machine is no node of the Ray cluster at {address}. Join it first, with "
        f"`ray start --address={address}`."
    )


def annotate_on_ray(
    shards: list[Path], job: Job, hardware: Hardware
) -> Iterator[tuple[str, bytes, SelectionScores]]:
    """Each shard as it is finished. Ray repeats those of a worker that dies."""
    gpu = hardware.gpu >= 0
    with connected(hardware.ray) as ray:
        unit = "GPU" if gpu else "CPU"
        if not (available := int(ray.cluster_resources().get(unit, 0))):
            raise XlingError(f"The Ray cluster has no {unit}.")
        workers = min(hardware.workers or available, available, len(shards))
        models: dict[str, Any] = {
            "encoder": job.encoder.loaded().to_bytes(),
            "pipeline": _pack(job.components),
        }
        if job.source_tagger:
            models["tagger"] = _pack([job.source_tagger])
        if job.joint:
            models["source"] = _pack([job.joint.source_parser, job.joint.tagger])
            models["joint"], models["reads"] = job.joint.model(), job.encoder.reads
            if job.joint.encoder:
                models["aligner"] = job.joint.encoder.loaded().to_bytes()
        arguments = job.source_lang, job.compares_tags, gpu
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        rows = [{"name": shard.name, "docs": shard.read_bytes()} for shard in shards]
        results = ray.data.from_items(rows, override_num_blocks=len(rows)).map_batches(
            Worker,
            batch_size=1,
            fn_constructor_args=(ray.put(models), *arguments),
            compute=ray.data.ActorPoolStrategy(
                min_size=1, initial_size=workers, max_size=workers
            ),
            num_cpus=1,
            num_gpus=int(gpu),
        )
        del models, rows
        for row in results.iter_rows():
            yield row["name"], row["docs"], json.loads(row["scores"])
