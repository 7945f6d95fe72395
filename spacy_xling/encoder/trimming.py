"""Drops the pieces that text in a language's alphabet never uses."""

import json
from collections.abc import Collection
from math import inf
from typing import Any

from tokenizers import Tokenizer

MAX_PIECES = 250_000  # which keeps a wheel on LaBSE under 300 MB


def trim_vocabulary(
    tokenizer: Tokenizer, alphabet: Collection[str], limit: int = MAX_PIECES
) -> tuple[Tokenizer, list[int]]:
    """A smaller tokenizer, and the old ID of each of its pieces.

    Words in the alphabet keep their pieces. Any other word is still covered, since
    every piece of one character stays. Only SentencePiece's unigram model and WordPiece
    can be trimmed: any other tokenizer comes back as it is.

    While more than `limit` pieces remain, the alphabet loses its last letter.
    """
    data = json.loads(tokenizer.to_str())
    model, size = data["model"], tokenizer.get_vocab_size()
    if model["type"] not in ("Unigram", "WordPiece"):
        return tokenizer, list(range(size))
    normalizer = tokenizer.normalizer
    ranks: dict[str, float] = {}
    for rank, letter in enumerate(alphabet):
        for char in letter + (normalizer.normalize_str(letter) if normalizer else ""):
            ranks.setdefault(char, rank)
    prefix = model.get("continuing_subword_prefix", "▁")
    added = {token["id"] for token in data["added_tokens"]}
    pieces = {i: piece for piece, i in tokenizer.get_vocab().items()}

    # The configuration names special pieces by their IDs, which are low. They stay.
    fixed = max((i for i in added if i < size // 2), default=0)

    def last_letter(i: int) -> float:
        piece = pieces[i].removeprefix(prefix)
        if i <= fixed or i in added or len(piece) <= 1:
            return -1
        return max(ranks.get(char, inf) for char in piece)

    needs = {i: last_letter(i) for i in sorted(pieces)}
    first_lost = max([*sorted(needs.values()), inf][min(limit, len(needs))], 0)
    kept = [i for i, need in needs.items() if need < first_lost]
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


def _renumber_frame(processor: dict[str, Any], new: dict[int, int]) -> None:
    for inner in processor.get("processors", ()):
        _renumber_frame(inner, new)
    for token in processor.get("special_tokens", {}).values():
        token["ids"] = [new[i] for i in token["ids"]]
    for name in {"cls", "sep"} & processor.keys():
        processor[name][1] = new[processor[name][1]]
