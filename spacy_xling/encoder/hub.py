"""Puts an encoder's files on this machine. The hub is asked only for what is missing.

A name is a folder, a repository of the Hugging Face hub, or `repository@commit`.
transformers is always given a folder, since with a name it asks the hub at every start.
"""

from pathlib import Path
from typing import NamedTuple

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, RemoteEntryNotFoundError
from safetensors import SafetensorError, safe_open

from ..files import read_json

LABSE = "sentence-transformers/LaBSE"
XLMR = "FacebookAI/xlm-roberta-base"
# The shipped bases and the joint model's weights were made on these commits.
PINNED = {
    LABSE: "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    XLMR: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}


class Part(NamedTuple):
    """It is whole once one of its `choices` is there, since that is fetched last."""

    choices: tuple[str, ...]
    extras: tuple[str, ...] = ()  # which a repository may lack


CONFIG = Part(("config.json",))
VOCABULARY = Part(
    (
        *("tokenizer.json", "vocab.txt", "vocab.json", "sentencepiece.bpe.model"),
        *("spiece.model", "spm.model", "tokenizer.model"),
    ),
    ("special_tokens_map.json", "added_tokens.json", "merges.txt"),
)
WEIGHTS = Part(
    (
        *("model.safetensors", "model.safetensors.index.json"),
        *("pytorch_model.bin", "pytorch_model.bin.index.json"),
    )
)


def local_copy(name: str, *parts: Part) -> Path:
    """A folder with the encoder's configuration, and those parts."""
    if Path(name).is_dir():
        return Path(name)
    folder = _fetched(name, CONFIG).parent
    for part in parts:
        found = _fetched(name, part)
        if part is VOCABULARY:  # which would be read wrongly without its settings
            optional_file(name, "tokenizer_config.json")
        if found.name.endswith(".index.json"):
            for shard in sorted(set(read_json(found)["weight_map"].values())):
                _fetched(name, Part((shard,)))
    return folder


def public_name(name: str) -> str:
    """Without a commit, and without the path of a folder."""
    return Path(name).resolve().name if Path(name).exists() else name.partition("@")[0]


def is_here(name: str, part: Part) -> bool:
    return Path(name).is_dir() or any(_cached(name, file) for file in part.choices)


def optional_file(name: str, file: str) -> Path | None:
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    repository, commit = _source(name)
    if known := try_to_load_from_cache(repository, file, revision=commit):
        return Path(known) if isinstance(known, str) else None  # or a known absence
    try:
        return Path(hf_hub_download(repository, file, revision=commit))
    except EntryNotFoundError as error:
        if not _says_absent(error):
            raise
        return None


def damaged_file(name: str) -> Path | None:
    """One that is here but cannot be read, as after a download that was cut short."""
    config = Path(name, "config.json") if Path(name).is_dir() else None
    config = config or _cached(name, "config.json")
    for path in sorted(config.parent.iterdir()) if config else ():
        try:
            if path.suffix == ".json":
                read_json(path)
            elif path.suffix == ".safetensors":
                safe_open(path, "numpy")
        except (ValueError, SafetensorError):
            return path
        except OSError:
            continue
    return None


def _source(name: str) -> tuple[str, str | None]:
    """The repository and its commit. All files come from that of the configuration."""
    repository, _, commit = name.partition("@")
    if commit := commit or PINNED.get(repository, ""):
        return repository, commit
    config = try_to_load_from_cache(repository, "config.json")
    return repository, Path(config).parent.name if isinstance(config, str) else None


def _cached(name: str, file: str) -> Path | None:
    repository, commit = _source(name)
    found = try_to_load_from_cache(repository, file, revision=commit)
    return Path(found) if isinstance(found, str) else None


def _fetched(name: str, part: Part) -> Path:
    if found := next(filter(None, (_cached(name, f) for f in part.choices)), None):
        return found
    for file in part.extras:
        optional_file(name, file)
    for file in part.choices:
        if found := optional_file(name, file):
            return found
    raise FileNotFoundError(f"it has no {part.choices[0]}")


def _says_absent(error: Exception) -> bool:
    """A mirror's plain 404 comes wrapped, as if the network had failed."""
    response = getattr(error.__cause__, "response", None)
    is_404 = getattr(response, "status_code", None) == 404
    return is_404 or isinstance(error, RemoteEntryNotFoundError)
