"""Loads a Hugging Face encoder by name or folder, without the layers we never use."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers

from ..errors import XlingError, first_line
from ..limits import MAX_INPUT_PIECES
from .backends.packed import is_bert
from .backends.stock import StockRunner
from .compact import shrink
from .hub import VOCABULARY, WEIGHTS, local_copy
from .pieces import Vocabulary
from .repository import encoder_config, loading


def load_encoder(
    name: str, layers: list[int] | None
) -> tuple[Vocabulary, Any, list[int]]:
    """The vocabulary, the model up to the highest layer, and the layers in use."""
    config = encoder_config(name)
    depth = config.num_hidden_layers
    top = round(depth * 5 / 6)
    layers = layers or list(range(max(top - 5, 1), top + 1))
    if not all(0 <= layer <= depth for layer in layers):
        raise XlingError(f"{name!r} has {depth} layers, so not {layers}.")
    with loading(name):
        config.num_hidden_layers = max(layers)
        for per_layer in ("layer_types", "mlp_layer_types"):
            if values := getattr(config, per_layer, None):
                setattr(config, per_layer, values[: max(layers)])
        vocabulary = load_vocabulary(name)
        # A pooler that the checkpoint lacks is drawn at random. That must not change a
        # training, which loads the encoder only if the cache lacks a sentence.
        with torch.random.fork_rng(devices=[]):
            model = shrink(_model(name, config))
            if not is_bert(config):
                _try_out(name, model, vocabulary.backend.encode("a b c").ids)
    return vocabulary, model, layers


def load_vocabulary(name: str) -> Vocabulary:
    """Which takes none of the weights."""
    with loading(name):
        return (_vocabulary if Path(name).exists() else _hub_vocabulary)(name)


def _model(name: str, config: Any) -> Any:
    model, report = transformers.AutoModel.from_pretrained(
        local_copy(name, WEIGHTS),
        config=config,
        dtype=torch.float32,
        trust_remote_code=False,
        output_loading_info=True,
    )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise XlingError(
            f"The encoder {name!r} lacks weights of a {config.model_type} model, such "
            f"as {missing[0]}. It is damaged, or needs code of its own "
            "(trust_remote_code), which spacy_xling never runs."
        )
    return model


@torch.no_grad()
def _try_out(name: str, model: Any, ids: list[int]) -> None:
    """Some families need more than pieces, or give no vector for each."""
    try:
        states = StockRunner(model, torch.float32)(torch.tensor(ids), [len(ids)])
        if {layer.shape for layer in states} != {(len(ids), model.config.hidden_size)}:
            raise ValueError("its layers differ in shape")
    except Exception as error:  # from the model's own code
        raise XlingError(
            f"The encoder {name!r} does not run as a plain stack of layers over text "
            f"({first_line(error)}). Choose another."
        ) from error


def _vocabulary(name: str) -> Vocabulary:
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        local_copy(name, VOCABULARY), trust_remote_code=False
    )
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    limit = min(tokenizer.model_max_length, MAX_INPUT_PIECES)
    special, unknown = tokenizer.all_special_tokens, tokenizer.unk_token
    return Vocabulary(backend, special, unknown, limit, respells=True)


# It takes seconds, and packaging loads a second copy of an encoder to trim it.
_hub_vocabulary = lru_cache(maxsize=1)(_vocabulary)
