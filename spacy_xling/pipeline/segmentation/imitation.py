"""A stock tokenizer, with rules and special cases that cut nearly as ours does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import Any, NamedTuple
from unicodedata import category

import spacy
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from .characters import UNSPACED, kind
from .tokenizer import TreebankTokenizer

MAX_CASES = 5_000
MAX_UNSPACED_WORDS = 20_000
MAX_CHUNK_CHARS = 60
LEAST_GAIN = 2  # the different chunks that a rule must set right, on balance

_KINDS = "Aa0"  # of the characters beside a symbol. Anything else counts as an edge.
_NEVER = "(?!)"
_WIDE_PUNCTUATION = "[\u3001-\u301f\uff01-\uff0f\uff1a-\uff1f]"

Tokens = tuple[str, ...]  # of a chunk, which is the text between two spaces


class Context(NamedTuple):
    """A symbol, with the kinds of its neighbours. An edge is empty."""

    left: str
    symbol: str
    right: str


class Patterns(NamedTuple):
    prefix: str
    suffix: str
    infix: str


def imitation(ours: TreebankTokenizer, texts: Iterable[str], vocab: Vocab) -> Tokenizer:
    """It starts from spaCy's rules for the language, and learns from those texts."""
    seen = Counter(tokens for text in texts for tokens in _chunks(ours, text))
    unspaced = {t: n for t, n in seen.items() if UNSPACED.search("".join(t))}
    chunks = Counter(
        {
            tokens: count
            for tokens, count in seen.items()
            if tokens not in unspaced and len("".join(tokens)) <= MAX_CHUNK_CHARS
        }
    )
    stock: Any = ours.stock_rules or spacy.blank("xx").tokenizer
    searches = stock.prefix_search, stock.suffix_search, stock.infix_finditer
    patterns = Patterns(*(s.__self__.pattern if s else _NEVER for s in searches))
    patterns = _with_habits(patterns, stock, chunks)
    if unspaced:
        patterns = patterns._replace(infix=f"{_words(unspaced)}|{patterns.infix}")

    def build(cases: dict[str, Any]) -> Tokenizer:
        return Tokenizer(
            vocab,
            {**stock.rules, **cases, **ours.learned["special_cases"]},
            re.compile(patterns.prefix).search,
            re.compile(patterns.suffix).search,
            re.compile(patterns.infix).finditer,
            stock.token_match,
            stock.url_match,
        )

    without = build({})
    cases = _cases(without, chunks)
    gains = _gains(without, build(cases), chunks, cases)
    return build({text: case for text, case in cases.items() if gains[text] > 0})


def _chunks(tokenizer: Any, text: str) -> Iterator[Tokens]:
    tokens: list[str] = []
    for token in tokenizer(text):
        if not token.is_space:
            tokens.append(token.text)
        if tokens and (token.is_space or token.whitespace_):
            yield tuple(tokens)
            tokens = []
    if tokens:
        yield tuple(tokens)


def _cut(tokenizer: Tokenizer, text: str) -> Tokens:
    return tuple(token.text for token in tokenizer(text))


def _habits(tokens: Tokens) -> Iterator[tuple[Context, tuple[bool, bool]]]:
    """Each symbol beside a letter or digit, and whether it is cut from each side."""
    text, cuts = "".join(tokens), set(accumulate(map(len, tokens)))
    kinds = ["", *(k if k in _KINDS else "" for k in map(kind, text)), ""]
    for at, symbol in enumerate(text):
        left, own, right = kinds[at : at + 3]
        if not own and (left or right):
            sides = not left or at in cuts, not right or at + 1 in cuts
            yield Context(left, symbol, right), sides


def _with_habits(patterns: Patterns, stock: Tokenizer, chunks: Any) -> Patterns:
    """With a rule for each context that the stock rules mostly get wrong."""
    wanted: dict[Context, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    right: Counter[Context] = Counter()
    for tokens in chunks:
        if ours := list(_habits(tokens)):
            theirs = _habits(_cut(stock, "".join(tokens)))
            for (context, sides), (_, other) in zip(ours, theirs, strict=True):
                wanted[context][sides] += 1
                right[context] += sides == other
    letters = {char for tokens in chunks for token in tokens for char in token}
    classes = {k: _any_of(c for c in letters if kind(c) == k) for k in _KINDS}
    for context, ways in sorted(wanted.items()):
        ((sides, count),) = ways.most_common(1)
        if count - right[context] >= LEAST_GAIN:
            patterns = _with_rule(patterns, context, sides, classes)
    return patterns


def _with_rule(
    patterns: Patterns, context: Context, sides: tuple[bool, bool], classes: Any
) -> Patterns:
    left, right = classes.get(context.left), classes.get(context.right)
    symbol = re.escape(context.symbol)
    if not (left and right):
        place = "suffix" if left else "prefix"
        rule = f"(?<={left}){symbol}$" if left else f"^{symbol}(?={right})"
        old = getattr(patterns, place)
        new = f"{old}|{rule}" if all(sides) else f"(?!{rule})(?:{old})"
        return patterns._replace(**{place: new})
    before, after = f"(?<={left})(?={symbol}{right})", f"(?<={left}{symbol})(?={right})"
    cuts = [rule for rule, is_cut in zip((before, after), sides) if is_cut]
    others = f"(?!{before}|{after})(?:{patterns.infix})"
    return patterns._replace(infix="|".join([*cuts, others]))


def _words(chunks: dict[Tokens, int]) -> str:
    """For a script without spaces: the longest known word, or else one character."""
    counts: Counter[str] = Counter()
    for tokens, count in chunks.items():
        for token in filter(UNSPACED.match, tokens):
            counts[token] += count
    known = sorted(word for word, _ in counts.most_common(MAX_UNSPACED_WORDS))
    choices = []
    for first, words in groupby(known, key=lambda word: word[0]):
        rests = sorted((word[1:] for word in words), key=len, reverse=True)
        choices.append(f"{re.escape(first)}(?:{'|'.join(map(re.escape, rests))})")
    return "|".join([*choices, _unspaced_character()])


def _unspaced_character() -> str:
    """With its marks. Python's own patterns know no scripts, so it lists ranges."""
    chars = UNSPACED.findall("".join(map(chr, range(0x40000))))
    own = _any_of(chars)
    marks = _any_of(char for char in chars if category(char).startswith("M"))
    return f"{own}{marks}*|{_WIDE_PUNCTUATION}|(?<={own})(?=[A-Za-z0-9])"


def _any_of(chars: Iterable[str]) -> str:
    codes = sorted(set(map(ord, chars)))
    runs = [[*run] for _, run in groupby(enumerate(codes), lambda x: x[1] - x[0])]
    ends = ((re.escape(chr(run[at][1])) for at in (0, -1)) for run in runs)
    return f"[{''.join(map('-'.join, ends))}]" if runs else _NEVER


def _cases(tokenizer: Tokenizer, chunks: Counter[Tokens]) -> dict[str, Any]:
    """For the commonest chunks that it cuts wrongly, less the edges that are right."""
    wrong: Counter[Tokens] = Counter()
    for tokens, count in chunks.items():
        found = _cut(tokenizer, "".join(tokens))
        if found != tokens:
            wrong[_core(tokenizer, tokens, found)] += count
    cases: dict[str, Any] = {}
    for tokens, _ in wrong.most_common(MAX_CASES):
        cases.setdefault("".join(tokens), [{"ORTH": token} for token in tokens])
    return cases


def _core(tokenizer: Tokenizer, tokens: Tokens, found: Tokens) -> Tokens:
    core = tokens
    while core[0] == found[0]:
        core, found = core[1:], found[1:]
    while core[-1] == found[-1]:
        core, found = core[:-1], found[:-1]
    return tokens if _cut(tokenizer, "".join(core)) == core else core


def _gains(
    old: Tokenizer, new: Tokenizer, chunks: Counter[Tokens], cases: dict[str, Any]
) -> Counter[str]:
    """How many more chunks come out right, among those that hold each special case."""
    gains: Counter[str] = Counter()
    for tokens, count in chunks.items():
        text = "".join(tokens)
        if gain := (_cut(new, text) == tokens) - (_cut(old, text) == tokens):
            gains.update({case: gain * count for case in cases if case in text})
    return gains
