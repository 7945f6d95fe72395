"""What an encoder's folder or hub repository says of it, without its weights."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import metadata_load
from huggingface_hub.errors import LocalEntryNotFoundError

from ..errors import XlingError, first_line
from ..files import checksum, read_json
from .hub import damaged_file, local_copy, optional_file


def encoder_config(name: str) -> Any:
    """Of an encoder that we can run. Any other is refused."""
    with loading(name):
        folder = local_copy(name)
        for file in "config.json", "tokenizer_config.json":
            path = None
            with suppress(LocalEntryNotFoundError):  # offline, and it may not be needed
                path = optional_file(name, file)
            if path and _needs_own_code(read_json(path)):
                raise _own_code(name)
        config = transformers.AutoConfig.from_pretrained(
            folder, trust_remote_code=False
        )
        if not _is_plain_stack(config):
            raise XlingError(
                f"The encoder {name!r} is a {config.model_type} model, which is no "
                "plain stack of layers over text, as BERT is. Choose another."
            )
    return config


def encoder_release(name: str) -> list[str]:
    """What tells one state of an encoder's files from another, without loading them."""
    if Path(name).is_dir():
        files = (path for path in sorted(Path(name).iterdir()) if path.is_file())
        return [f"{path.name} {checksum(path)}" for path in files]
    with loading(name):  # the hub keeps each commit in a folder of its name
        return [name, local_copy(name).name]


def card_license(name: str) -> str | None:
    """From the front matter of its README.md. A card out of reach stops no run."""
    try:
        path = optional_file(name, "README.md")
        card = (path and metadata_load(path)) or {}
    except Exception as error:  # the hub, its client and YAML each have their own
        message = f"Cannot read the licence of {name!r}: {first_line(error)}"
        warnings.warn(message, stacklevel=1)
        return None
    stated = card.get("license")
    if stated == "other":
        stated = card.get("license_name", stated)
    if stated in (None, "unknown"):
        return None
    return " AND ".join(map(str, stated)) if isinstance(stated, list) else str(stated)


def _needs_own_code(settings: dict[str, Any]) -> bool:
    """Whether it names a class that transformers lacks.

    If it also names a known `model_type`, transformers would silently use that instead.
    """
    own = settings.get("auto_map") or {}
    if isinstance(own, list):  # as older tokenizers have it
        own = {"AutoTokenizer": own}
    named = [own.get("AutoConfig"), own.get("AutoModel"), *own.get("AutoTokenizer", ())]
    classes = (name.rpartition(".")[2] for name in named if name)
    return not all(hasattr(transformers, name) for name in classes)


def _own_code(name: str) -> XlingError:
    return XlingError(
        f"The encoder {name!r} needs code of its own (trust_remote_code), which "
        "spacy_xling never runs. Choose another."
    )


def _damaged(name: str) -> XlingError | None:
    try:
        path = damaged_file(name)
    except ValueError:  # the name is no repository's
        return None
    if not path:
        return None
    remedy = f"Delete {path.resolve()}, and the next run will download it again."
    if Path(name).is_dir():
        remedy = "Replace it with a whole copy."
    return XlingError(f"The encoder's file {path} is cut short or damaged. {remedy}")


def _is_plain_stack(config: Any) -> bool:
    model = transformers.MODEL_MAPPING.get(type(config), None)
    if not isinstance(model, type) or not hasattr(config, "num_hidden_layers"):
        return False
    inputs = inspect.signature(model.forward).parameters
    return "input_ids" in inputs and "decoder_input_ids" not in inputs


@contextmanager
def loading(name: str) -> Iterator[None]:
    """One line for a failure, and no report on the weights that we leave out."""
    logging = transformers.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **options | {"delay": 5})
    )
    try:
        yield
    except XlingError:
        raise
    except Exception as error:  # the hub, safetensors and tokenizers have their own
        if "trust_remote_code" in str(error):
            raise _own_code(name) from error
        raise _damaged(name) or XlingError(
            f"Cannot load the encoder {name!r} as a Hugging Face name or as a folder: "
            f"{first_line(error)}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
