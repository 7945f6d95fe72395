"""The step that narrows the encoder to what the target's text needs."""

from pathlib import Path

import safetensors.torch

from ...doc_arrays import words_of
from ...encoder.backends.packed import Dense, is_bert
from ...encoder.pruning import Narrow
from ...errors import XlingError
from ...limits import MIN_PRUNING_WORDS
from ...progress import progress
from ..encoders import Encoder
from ..store import Result, Step, Store
from .corpus import Corpus

WORDS = 20_000  # of the pool, which is in random order


class Pruned(Result, frozen=True):
    depth: int

    def file(self, layer: int) -> Path:
        return self.folder / f"{layer}.safetensors"

    def save(self, layer: int, narrow: Narrow) -> None:
        tensors = (tensor.half() for dense in narrow for tensor in dense)
        safetensors.torch.save_file(dict(zip("abcd", tensors)), self.file(layer))

    def load(self) -> list[Narrow]:
        files = (safetensors.torch.load_file(self.file(n)) for n in range(self.depth))
        return [Narrow(Dense(f["a"], f["b"]), Dense(f["c"], f["d"])) for f in files]


PRUNED = Step("pruned", 1, Pruned)


def check_pruning(encoder: Encoder, pool: Corpus) -> None:
    if not is_bert(encoder.loaded().hf.transformer.config):
        raise XlingError(
            f"`prune` needs an encoder of BERT's family, and {encoder.name!r} is not."
        )
    if pool.words < MIN_PRUNING_WORDS:
        raise XlingError(
            f"`prune` needs a pool of {MIN_PRUNING_WORDS:,} words, and this one has "
            f"{pool.words:,}. Give more raw text, raise `pool`, or set `prune` to 0."
        )


def pruned(
    store: Store, lang: str, encoder: Encoder, pool: Corpus, share: float
) -> Pruned:
    def build(folder: Path) -> Pruned:
        check_pruning(encoder, pool)
        sentences, words = [], 0
        for doc in pool.docs():
            sentences.append(words_of(doc))
            if (words := words + len(doc)) >= WORDS:
                break
        model = encoder.loaded()
        result = Pruned(folder=folder, depth=max(model.attrs["layers"]))
        with progress("Pruning the encoder", result.depth, "layers") as bar:
            for layer, narrow in enumerate(model.narrowed(sentences, share)):
                result.save(layer, narrow)
                bar.update()
        return result

    inputs = {"encoder": encoder.cache.folder.name, "pool": pool.name, "share": share}
    return store.run(PRUNED, lang, inputs, build)
