"""Which tokens stand for several words, learned from a corpus."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import Any

from ...letters import plain_letters, small
from ...models.logistic import Decision, log_odds, refit
from .characters import length, shape

PRIOR = 1.0
NOTHING: dict[str, Any] = {"lexicon": {}, "weights": {}}

Tokens = Sequence[tuple[str, Sequence[str]]]  # a sentence: each token, with its words


def learn_multiword(
    sentences: Iterable[Tokens], earlier: dict[str, Any] = NOTHING
) -> dict[str, Any]:
    """Add to a lexicon of expansions, and to when they apply: `des` may be one word."""
    sentences = list(sentences)
    seen: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for sentence in sentences:
        for token, words in sentence:
            if len(words) > 1:
                seen[token.lower()][tuple(word.lower() for word in words)] += 1
    found = {token: list(ways.most_common(1)[0][0]) for token, ways in seen.items()}
    lexicon = earlier["lexicon"] | found
    decisions = []
    for sentence in sentences:
        tokens = [token for token, _ in sentence]
        for i, (token, words) in enumerate(sentence):
            if token.lower() in lexicon:
                decisions.append(Decision(_features(tokens, i), PRIOR, len(words) > 1))
    return {"lexicon": lexicon, "weights": refit(earlier["weights"], decisions, l2=0.5)}


def lexicon_key(lexicon: Container[str], token: str) -> str | None:
    """The token's entry, whatever its case and the presentation of its letters."""
    keys = token.lower(), small(plain_letters(token))
    return next((key for key in keys if key in lexicon), None)


def expand(learned: dict[str, Any], tokens: Sequence[str], i: int) -> list[str]:
    """The words of a sentence's token `i`, in the token's case."""
    token = tokens[i]
    key = lexicon_key(learned["lexicon"], token)
    if key is None:
        return [token]
    words, near = learned["lexicon"][key], tokens[max(i - 2, 0) : i + 2]
    in_capitals = "".join(near).isupper() and len(near) > 1
    read = [small(t) if in_capitals else t for t in map(plain_letters, near)]
    at = min(i, 2)
    if in_capitals and i == 0:
        read[0] = read[0].capitalize()
    if log_odds(learned["weights"], _features(read, at), PRIOR) <= 0:
        return [token]
    if token.isupper() and (length(token) > 1 or in_capitals):
        return [word.upper() for word in words]
    return [words[0].capitalize() if token[0].isupper() else words[0], *words[1:]]


def _features(tokens: Sequence[str], i: int) -> list[str]:
    def at(offset: int) -> str:
        return tokens[i + offset] if 0 <= i + offset < len(tokens) else ""

    before, after = at(-1).lower(), at(1).lower()
    contexts = [
        "",
        f"case {shape(at(0)[:2])} {i == 0:d}",
        f"before {before}",
        f"before shape {shape(at(-1))[:3]}",
        *(f"before ends {before[-n:]}" for n in (1, 2, 3)),
        f"earlier {at(-2).lower()}",
        f"after {after}",
        f"after shape {shape(at(1))[:3]}",
        f"after ends {after[-2:]}",
    ]
    return [f"{at(0).lower()} {context}" for context in contexts]
