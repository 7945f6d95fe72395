"""spaCy's tokenizer for a language, corrected towards a treebank's conventions."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import regex
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry
from spacy.vocab import Vocab

from ...limits import MAX_TOKEN_CHARS
from ...models.logistic import Decision, fit, log_odds
from ..base import StoredAsJson
from .characters import UNSPACED, composed, kind, shape
from .stock_tokenizers import load_segmenter

PRIOR = 3.0  # the log-odds that spaCy's tokenizer is right, before any evidence

# spaCy's tokenizer has a vocabulary of its own, which we drop when it grows this large.
# A memory zone would bypass its cache, and is not safe under threads.
MAX_BASE_LEXEMES = 100_000

_CHUNK = re.compile(r"\S+")
_OVERLONG = re.compile(rf"(?<!\S)\S{{{MAX_TOKEN_CHARS + 1},}}")
_ADDRESS = re.compile(r"://|^www\.|\w@\w")
# Where a treebank might cut: beside a symbol, between digits and letters, and
# between characters of a script without spaces. Never inside a grapheme.
_SEAM = regex.compile(
    r"(?<=[^\p{L}\p{M}\d])|(?=[^\p{L}\p{M}\d])|(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)"
    rf"|(?<={UNSPACED.pattern})|(?={UNSPACED.pattern})"
)
_GRAPHEME = regex.compile(r"\X")
_LAST_RUN = regex.compile(r"(?r)\w*\W?$")
_FIRST_RUN = regex.compile(r"\W?\w*")


@registry.tokenizers("spacy_xling.TreebankTokenizer.v1")
def make_tokenizer(
    lang: str = "xx", segmenter: str = "auto"
) -> Callable[[Language], "TreebankTokenizer"]:
    return lambda nlp: TreebankTokenizer(nlp.vocab, lang, segmenter)


class TreebankTokenizer(StoredAsJson):
    """Decides again, by a learned model, each place where unspaced text may part.

    Untrained, it cuts where spaCy's tokenizer for `lang` does.
    """

    def __init__(self, vocab: Vocab, lang: str = "xx", segmenter: str = "auto") -> None:
        self.vocab = vocab
        self._arguments = (vocab, lang, segmenter)
        self._base = load_segmenter(lang, segmenter)
        self.learned = {"weights": {}}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, {"learned": self.learned}

    @property
    def rules(self) -> dict[str, Any]:
        """The special cases of spaCy's tokenizer, such as abbreviations."""
        return getattr(self._base, "rules", None) or {}

    def __call__(self, text: str) -> Doc:
        normal, offsets = composed(text)
        weights = self.learned["weights"]
        cuts = {
            offsets[position]
            for position, features, prior in self._seams(normal)
            if log_odds(weights, features, prior) > 0
        }
        return _make_doc(self.vocab, text, cuts)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        self.learn(example.reference for example in get_examples())

    def learn(self, docs: Iterable[Doc]) -> None:
        """Learn from Docs whose tokens are cut as they should be.

        They are read in twos. In single sentences, only an abbreviation's stop would
        ever have text after it.
        """
        decisions = []
        for pair in minibatch(docs, 2):
            doc = Doc.from_docs(pair)
            normal, offsets = composed(doc.text)
            starts = {token.idx for token in doc}
            for position, features, prior in self._seams(normal):
                decisions.append(Decision(features, prior, offsets[position] in starts))
        self.learned = {"weights": fit(decisions, l2=0.5)}

    def _base_tokens(self, text: str) -> list[tuple[int, int]]:
        if isinstance(self._base, Tokenizer):
            # Its time is quadratic in a run of symbols, so a very long run stays whole.
            text = _OVERLONG.sub(lambda run: " " * len(run.group()), text)
        if len(self._base.vocab) > MAX_BASE_LEXEMES:
            self._base = load_segmenter(*self._arguments[1:])
        words = [word for token in self._base(text) for word in token.text.split()]
        spans, end = [], 0
        for word in words:  # some segmenters do not keep the whitespace
            if (start := text.find(word, end)) >= 0:
                end = start + len(word)
                spans.append((start, end))
        return spans

    def _seams(self, text: str) -> Iterator[tuple[int, list[str], float]]:
        """Each place between two spaces where a cut may be, its features and prior."""
        for (before, touch), (start, end) in pairwise(
            [(0, -1), *self._base_tokens(text)]
        ):
            if touch == start:
                yield start, _features(text, before, start, end, True), PRIOR
            for cut in _inner_seams(text[start:end]):
                yield (
                    start + cut,
                    _features(text, start, start + cut, end, False),
                    -PRIOR,
                )


def _inner_seams(token: str) -> list[int]:
    plain = token.isalpha() and not UNSPACED.search(token)
    if plain or not 1 < len(token) <= 60 or _ADDRESS.search(token):
        return []
    graphemes = {match.start() for match in _GRAPHEME.finditer(token)} - {0}
    return [m.start() for m in _SEAM.finditer(token) if m.start() in graphemes]


def _features(text: str, start: int, at: int, end: int, cut: bool) -> list[str]:
    """For the place `at`, inside or between spaCy's tokens, which span `start:end`."""
    before = (" " + re.sub(r"\s+", " ", text[max(at - 24, 0) : at]))[-12:]
    after = (re.sub(r"\s+", " ", text[at : at + 24]).rstrip() + " ")[:12]
    left, right = before[-1], after[0]
    kinds = f"{kind(left)}{kind(right)}"
    if "w" in kinds:
        sizes = f"{min(at - start, 4)}|{min(end - at, 4)}"
        contexts = [
            sizes,
            f"{left}|",
            f"|{right}",
            f"{left}|{min(at - start, 3)}{min(end - at, 3)}",
            f"{min(at - start, 3)}{min(end - at, 3)}|{right}",
            f"{text[start:at]}|t",
            f"t|{text[at:end]}",
        ]
        shared = [f"{left}|{right}", f"{before[-2:]}|", f"|{after[:2]}"]
        shared += [f"{before[-2:-1]}_|", f"|_{after[1:2]}"]
        return [f"{cut:d}{kinds}", *(f"{cut:d}{c}" for c in contexts), *shared]
    left_run = _LAST_RUN.search(before).group()
    right_run = _FIRST_RUN.match(after).group()
    contexts = [
        f"{kinds}",
        f"{kinds.lower()}~",
        f"{shape(before[-2:])}|{shape(after[:2])}",
        f"{shape(left_run)}|{shape(after[:3])}>",
        f"{left_run.lower()}|{kind(right).lower()}<",
        f"{kind(left).lower()}|{right_run.lower()}/",
    ]
    return [f"{cut:d}{context}" for context in contexts]


def _make_doc(vocab: Vocab, text: str, cuts: set[int]) -> Doc:
    """Cut at whitespace too. As in spaCy, one space trails and the rest is a token."""
    edges = cuts | {edge for chunk in _CHUNK.finditer(text) for edge in chunk.span()}
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(sorted(edges | {0, len(text)})):
        if words and text[start] == " " and not words[-1].isspace():
            spaces[-1] = True
            start += 1
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
    return Doc(vocab, words=words, spaces=spaces)
