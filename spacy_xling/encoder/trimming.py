"""Drops the pieces that text in a language's alphabet never uses."""

import json
from collections.abc import Collection
from typing import Any

from tokenizers import Tokenizer

MAX_PIECES = 200_000  # which keeps a wheel on LaBSE under 300 MB


def trim_vocabulary(
    tokenizer: Tokenizer,
    alphabet: Collection[str],
    text: str = "",
    limit: int = MAX_PIECES,
) -> tuple[Tokenizer, list[int]]:
    """A smaller tokenizer, and the old ID of each of its pieces.

    Words in the alphabet keep their pieces. Any other word is still covered, since
    every piece of one character stays. Only SentencePiece's unigram model and WordPiece
    can be trimmed: any other tokenizer comes back as it is.

    If more than `limit` pieces remain, those that look least like `text` go too: they
    have the most runs of three letters that it lacks.
    """
    data = json.loads(tokenizer.to_str())
    model, size = data["model"], tokenizer.get_vocab_size()
    if model["type"] not in ("Unigram", "WordPiece"):
        return tokenizer, list(range(size))
    normalized = tokenizer.normalizer.normalize_str if tokenizer.normalizer else str
    letters = {char for letter in alphabet for char in letter + normalized(letter)}
    prefix = model.get("continuing_subword_prefix", "▁")
    added = {token["id"] for token in data["added_tokens"]}
    pieces = {i: piece for piece, i in tokenizer.get_vocab().items()}

    # The configuration names special pieces by their IDs, which are low. They stay.
    fixed = max((i for i in added if i < size // 2), default=0)

    bare = {i: piece.removeprefix(prefix) for i, piece in sorted(pieces.items())}
    needed = {i for i in bare if i <= fixed or i in added or len(bare[i]) <= 1}
    spelt = [i for i in bare if i not in needed and letters.issuperset(bare[i])]
    if len(spelt) > (room := max(limit - len(needed), 0)):
        seen = _triples(normalized(" ".join(set(text.split()))))
        # Among equals, a lower ID is a commoner piece.
        spelt = sorted(spelt, key=lambda i: len(_triples(bare[i]) - seen))[:room]
    kept = sorted(needed.union(spelt))
    new = {old: i for i, old in enumerate(kept)}
    if model["type"] == "Unigram":
        model["vocab"] = [model["vocab"][i] for i in kept if i < len(model["vocab"])]
        model["unk_id"] = new.get(model["unk_id"])
    else:
        model["vocab"] = {p: new[i] for p, i in model["vocab"].items() if i in new}
    for token in data["added_tokens"]:
        token["id"] = new[token["id"]]
    _renumber_frame(data["post_processor"] or {}, new)
    return Tokenizer.from_str(json.dumps(data)), kept


def _triples(text: str) -> set[str]:
    lower = text.lower()
    return {lower[i : i + 3] for i in range(len(lower) - 2)}


def _renumber_frame(processor: dict[str, Any], new: dict[int, int]) -> None:
    for inner in processor.get("processors", ()):
        _renumber_frame(inner, new)
    for token in processor.get("special_tokens", {}).values():
        token["ids"] = [new[i] for i in token["ids"]]
    for name in {"cls", "sep"} & processor.keys():
        processor[name][1] = new[processor[name][1]]
