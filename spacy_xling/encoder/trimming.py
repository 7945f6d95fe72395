"""Drops the pieces that text in a language's alphabet never uses."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain
from math import log
from typing import Any, NamedTuple, Self

from tokenizers import Tokenizer, models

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
    if not (pieces := _Pieces.of(tokenizer, alphabet)):
        return tokenizer, list(range(tokenizer.get_vocab_size()))
    bare = pieces.bare
    needed = pieces.special | {i for i in bare if len(bare[i]) <= 1}
    spelt = [i for i in pieces.spelt if i not in needed]
    if len(spelt) > (room := max(limit - len(needed), 0)):
        seen = _triples(_normalized(tokenizer, " ".join(set(text.split()))))
        # Among equals, a lower ID is a commoner piece.
        spelt = sorted(spelt, key=lambda i: len(_triples(bare[i]) - seen))[:room]
    return _keeping(tokenizer, sorted(needed.union(spelt)))


def language_vocabulary(
    tokenizer: Tokenizer,
    alphabet: Collection[str],
    text: str,
    used: Iterable[list[int]],
    limit: int,
) -> tuple[Tokenizer, list[int]]:
    """The same for a small limit, which leaves no room for other alphabets.

    The pieces that the text has `used` come first. The next are those whose runs of
    three letters are commoner in its words than in the vocabulary.
    """
    if not (pieces := _Pieces.of(tokenizer, alphabet)):
        return tokenizer, list(range(tokenizer.get_vocab_size()))
    bare, counts = pieces.bare, Counter(chain.from_iterable(used))
    words = _normalized(tokenizer, " ".join(set(text.split()))).split()
    own = Counter(chain.from_iterable(map(_triples, words)))
    every = Counter(chain.from_iterable(_triples(bare[i]) for i in pieces.spelt))
    prior = own.total() / max(every.total(), 1)

    def rank(i: int) -> tuple[bool, int, float]:
        odds = (log((own[t] + 1) / (prior * every[t] + 1)) for t in _triples(bare[i]))
        return len(bare[i]) > 1, -counts[i], -sum(odds)

    room = max(limit - len(pieces.special), 0)
    best = sorted((i for i in pieces.spelt if i not in pieces.special), key=rank)[:room]
    return _keeping(tokenizer, sorted(pieces.special.union(best)))


class _Pieces(NamedTuple):
    bare: dict[int, str]  # each one's letters
    special: set[int]
    spelt: list[int]  # those in the alphabet

    @classmethod
    def of(cls, tokenizer: Tokenizer, alphabet: Collection[str]) -> Self | None:
        """None for a tokenizer that cannot be trimmed."""
        if not isinstance(tokenizer.model, models.Unigram | models.WordPiece):
            return None
        letters = {c for one in alphabet for c in one + _normalized(tokenizer, one)}
        prefix = getattr(tokenizer.model, "continuing_subword_prefix", "▁")
        pieces = sorted((i, piece) for piece, i in tokenizer.get_vocab().items())
        bare = {i: piece.removeprefix(prefix) for i, piece in pieces}
        added = set(tokenizer.get_added_tokens_decoder())
        # The configuration names special pieces by their IDs, which are low. They stay.
        fixed = max((i for i in added if i < len(bare) // 2), default=0)
        spelt = [i for i in bare if letters.issuperset(bare[i])]
        return cls(bare, added.union(range(fixed + 1)), spelt)


def _normalized(tokenizer: Tokenizer, text: str) -> str:
    return tokenizer.normalizer.normalize_str(text) if tokenizer.normalizer else text


def _keeping(tokenizer: Tokenizer, kept: list[int]) -> tuple[Tokenizer, list[int]]:
    data = json.loads(tokenizer.to_str())
    model = data["model"]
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
