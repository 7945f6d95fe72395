"""Loads a Hugging Face encoder by name or folder, without the layers we never use."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers

from ..errors import XlingError, first_line
from ..files import checksum
from ..limits import MAX_INPUT_PIECES
from .compact import shrink
from .pieces import Vocabulary


def encoder_depth(name: str) -> int:
    with _loading(name):
        return transformers.AutoConfig.from_pretrained(name).num_hidden_layers


def encoder_release(name: str) -> list[str]:
    """What tells one state of an encoder's files from another, without loading them."""
    with _loading(name):
        folder = Path(transformers.utils.cached_file(name, "config.json") or "").parent
    if not Path(name).exists():
        return [name, folder.name]  # the hub keeps each commit in a folder of its name
    files = (path for path in sorted(folder.iterdir()) if path.is_file())
    return [f"{path.name} {checksum(path)}" for path in files]


def load_encoder(
    name: str, layers: list[int] | None
) -> tuple[Vocabulary, Any, list[int]]:
    """The vocabulary, the model up to the highest layer, and the layers in use."""
    depth = encoder_depth(name)
    top = round(depth * 5 / 6)
    layers = layers or list(range(max(top - 5, 1), top + 1))
    if not all(0 <= layer <= depth for layer in layers):
        raise XlingError(f"{name!r} has {depth} layers, so not {layers}.")
    with _loading(name):
        config = transformers.AutoConfig.from_pretrained(name)
        config.num_hidden_layers = max(layers)
        for per_layer in ("layer_types", "mlp_layer_types"):
            if values := getattr(config, per_layer, None):
                setattr(config, per_layer, values[: max(layers)])
        vocabulary = (_vocabulary if Path(name).exists() else _hub_vocabulary)(name)
        # A weight that the checkpoint lacks is drawn at random. That must not change a
        # training, which loads the encoder only if the cache lacks a sentence.
        with torch.random.fork_rng(devices=[]):
            model = shrink(
                transformers.AutoModel.from_pretrained(
                    name, config=config, dtype=torch.float32
                )
            )
    return vocabulary, model, layers


def _vocabulary(name: str) -> Vocabulary:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    limit = min(tokenizer.model_max_length, MAX_INPUT_PIECES)
    return Vocabulary(backend, tokenizer.all_special_tokens, tokenizer.unk_token, limit)


# It takes seconds, and packaging loads a second copy of an encoder to trim it.
_hub_vocabulary = lru_cache(maxsize=1)(_vocabulary)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """One line for a failure, and no report on the weights that we leave out."""
    logging = transformers.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **options | {"delay": 5})
    )
    try:
        yield
    except (
        Exception
    ) as error:  # the hub, safetensors and tokenizers each have their own
        raise XlingError(
            f"Cannot load the encoder {name!r} as a Hugging Face name or as a folder: "
            f"{first_line(error)}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
