"""spaCy's tokenizer for a language, corrected towards a treebank's conventions."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Self

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry
from spacy.vocab import Vocab

from ...limits import MAX_TOKEN_CHARS
from ...models.logistic import Decision, log_odds, refit
from ...ud import INVISIBLE
from ..base import StoredAsJson
from . import any_script, capitals, defaults, special_cases, unspaced
from .characters import UNSPACED
from .ordinals import has_ordinals
from .seams import Seam, inner_seams, seam_features
from .splitter import Splitter
from .stock_tokenizers import (
    add_lexical_attributes,
    as_spacy_reads,
    han_words,
    has_han_words,
    has_neutral_rules,
    load_segmenter,
    stop_words,
)
from .typography import Tidied, tidied

PRIOR = 3.0  # the log-odds that spaCy's tokenizer is right, before any evidence

# spaCy's tokenizer has a vocabulary of its own, which we drop when it grows this large.
# A memory zone would bypass its cache, and is not safe under threads.
MAX_BASE_LEXEMES = 100_000

_NO_SEGMENTER = (
    "This text has a script without spaces, and {!r} has no segmenter for it, so it is "
    "cut roughly, into syllables or characters. A POS corpus can teach whole words."
)

# The groups of defaults. A stored tokenizer has those that it learned with.
_DEFAULTS = ("joins_stops", "any_script", "guesses")

_CHUNK = re.compile(r"\S+")
_OVERLONG = re.compile(rf"(?<!\S)\S{{{MAX_TOKEN_CHARS + 1},}}")


@registry.tokenizers("spacy_xling.TreebankTokenizer.v1")
def make_tokenizer(
    lang: str = "xx", segmenter: str = "auto"
) -> Callable[[Language], "TreebankTokenizer"]:
    def create(nlp: Language) -> TreebankTokenizer:
        add_lexical_attributes(nlp.vocab, lang)
        return TreebankTokenizer(nlp.vocab, lang, segmenter)

    return create


class TreebankTokenizer(StoredAsJson):
    """Decides again, by a learned model, each place where unspaced text may part.

    Untrained, it cuts where spaCy's tokenizer for `lang` does, but for our defaults.
    It asks `splitter` whether a stop ends a sentence. `xling_senter` puts itself there.
    """

    def __init__(self, vocab: Vocab, lang: str = "xx", segmenter: str = "auto") -> None:
        self.vocab = vocab
        self._lang = lang
        self._start_from(lang, segmenter)
        self.splitter = Splitter(stop_words(lang), has_ordinals(lang, self._base))
        self.splitter.expect_abbreviations(self._base_rules)
        self.learned = {"weights": {}, "special_cases": {}}
        self.learned |= dict.fromkeys(_DEFAULTS, True)

    def _start_from(self, lang: str, segmenter: str) -> None:
        self._arguments = (self.vocab, lang, segmenter)
        self._base = load_segmenter(lang, segmenter)
        self._spellings = capitals.spellings(self._base_rules, stop_words(lang))
        self._is_neutral = has_neutral_rules(lang, segmenter)
        self._cut_han = han_words if has_han_words(lang, segmenter) else None
        self._is_to_warn = segmenter == "auto" and not self._cut_han

    def _suit_defaults(self) -> None:
        """Weights that lack the guesses correct the rules that spaCy's lookup gave."""
        lang = self._lang if self.learned["guesses"] else as_spacy_reads(self._lang)
        if lang != self._arguments[1]:
            self._start_from(lang, self._arguments[2])

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        super().from_bytes(bytes_data)._suit_defaults()
        return self

    def left_out(self, stored: dict[str, Any]) -> dict[str, Any]:
        """Weights that were learned without those defaults could not overrule them."""
        return {"special_cases": {}} | dict.fromkeys(_DEFAULTS, False)

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"learned": self.learned, "splitter": self.splitter}
        return type(self), self._arguments, state

    @property
    def rules(self) -> dict[str, Any]:
        """The special cases: those of spaCy's tokenizer, and the added ones."""
        return {**self._base_rules, **self.learned["special_cases"]}

    @property
    def stock_rules(self) -> Tokenizer | None:
        """spaCy's tokenizer that it starts from, unless that is a segmenter."""
        return self._base if isinstance(self._base, Tokenizer) else None

    def __call__(self, text: str) -> Doc:
        cuts, pieces = self._cuts(text)
        doc = _make_doc(self.vocab, text, cuts)
        if norms := {piece.start: piece.norm for piece in pieces}:
            for token in (token for token in doc if norms.get(token.idx)):
                token.norm_ = norms[token.idx] or ""
        return doc

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)

    def add_special_case(self, string: str, substrings: Iterable[Any]) -> None:
        """As on spaCy's tokenizer. It wins over all that was learned, and is saved."""
        case = special_cases.checked(string, substrings)
        self.learned["special_cases"][string] = case
        if len(case) == 1:
            self.splitter.add_abbreviation(string)

    def explain(self, text: str) -> list[tuple[str, str]]:
        """Each token after its cause: one of spaCy's, or else `LEARNED`."""
        normal, offsets = tidied(text)
        normal = capitals.in_ordinary_case(normal, self._spellings)
        if isinstance(self._base, Tokenizer):
            stock = self._base.explain(_short(normal))
        else:
            stock = [("TOKEN", word) for word in self._base_words(normal)]
        causes = {
            span: stock[i][0] for i, span in _located(normal, [w for _, w in stock])
        }
        own = {(offsets[i], offsets[j]): cause for (i, j), cause in causes.items()}
        for start, end, number, _ in self._cuts(text)[1]:
            own[start, end] = f"SPECIAL-{number}"
        tokens = (token for token in self(text) if not token.is_space)
        return [(own.get((t.idx, t.idx + len(t)), "LEARNED"), t.text) for t in tokens]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return Scorer.score_tokenization(examples)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        self.learn(example.reference for example in get_examples())

    def learn(self, docs: Iterable[Doc]) -> None:
        """Learn afresh from Docs whose tokens are cut as they should be."""
        self.learned |= {"weights": {}} | dict.fromkeys(_DEFAULTS, True)
        self._suit_defaults()
        self.learn_more(docs)

    def learn_more(self, docs: Iterable[Doc]) -> None:
        """The same, on top of what it has learned.

        The Docs are read in twos. In single sentences, only an abbreviation's stop
        would ever have text after it.
        """
        decisions = []
        for pair in minibatch(docs, 2):
            doc = Doc.from_docs(pair)
            normal, offsets = tidied(doc.text)
            starts = {token.idx for token in doc}
            for at, seam in self._seams(normal, offsets).items():
                decisions.append(Decision(*seam, offsets[at] in starts))
        self.learned["weights"] = refit(self.learned["weights"], decisions, l2=0.5)

    @property
    def _base_rules(self) -> dict[str, Any]:
        return getattr(self._base, "rules", None) or {}

    def _base_words(self, text: str) -> list[str]:
        if isinstance(self._base, Tokenizer):
            text = _short(text)
        if len(self._base.vocab) > MAX_BASE_LEXEMES:
            self._base = load_segmenter(*self._arguments[1:])
        return [word for token in self._base(text) for word in token.text.split()]

    def _cuts(self, text: str) -> tuple[set[int], list[special_cases.Piece]]:
        """The offsets between tokens, and the tokens of the special cases."""
        normal, offsets = tidied(text)
        seams, weights = self._seams(normal, offsets), self.learned["weights"]
        chosen = {at for at, seam in seams.items() if log_odds(weights, *seam) > 0}
        cuts = {offsets[at] for at in chosen | _chunk_edges(normal)}
        if normal != text:
            cuts |= _chunk_edges(text)
        if not (cases := self.learned["special_cases"]):
            return cuts, []
        edges = cuts.union(
            offsets[at]
            for at, seam in seams.items()
            if seam.prior > 0 or UNSPACED.search(normal, at - 1, at + 1)
        )
        pieces = list(special_cases.find(cases, text, edges))
        for start, end, *_ in pieces:
            cuts.difference_update(range(start, end))
            cuts.update((start, end))
        return cuts, pieces

    def _spans(self, bare: Tidied) -> list[tuple[int, int]]:
        """The tokens that we start from: spaCy's, corrected where its rules fail."""
        text = bare.text
        spans = [span for _, span in _located(text, self._base_words(text))]
        if not (self.learned["any_script"] and isinstance(self._base, Tokenizer)):
            return spans
        cuts = {edge for span in spans for edge in span}
        if self._is_neutral:
            cuts = any_script.corrected(_short(text), cuts, self._base_rules)
        if self.learned["guesses"]:
            cuts = any_script.corrected_for_all(_short(text), cuts, self._is_neutral)
        for start, end in unspaced.runs(bare):
            inner = unspaced.inner_cuts(text[start:end], self._cut_han)
            cuts.update((start, end), (start + at for at in inner))
            if self._is_to_warn and not self.learned["weights"]:
                self._is_to_warn = False
                warnings.warn(_NO_SEGMENTER.format(self._arguments[1]), stacklevel=1)
        edges = pairwise(sorted(cuts | _chunk_edges(text)))
        return [(start, end) for start, end in edges if not text[start].isspace()]

    def _seams(self, text: str, offsets: Sequence[int]) -> dict[int, Seam]:
        """Each place between two spaces where a cut may be."""
        starts = cache(lambda: {*self.splitter.starts(text), len(text)})

        def ends_sentence(following: range) -> bool:
            return not starts().isdisjoint(following)

        ordinary = capitals.in_ordinary_case(text, self._spellings)
        notes, marks = defaults.marks(ordinary)
        plain = defaults.blanked(ordinary, notes)
        bare = defaults.blanked(plain, marks)
        spans = self._spans(Tidied(bare, offsets))
        seams, cuts = {}, set()
        for (before, touch), (start, end) in pairwise([(0, -1), *spans]):
            cuts.add(start)
            if touch == start:
                features = seam_features(plain, before, start, end, True)
                seams[start] = Seam(features, PRIOR)
            for cut in inner_seams(bare[start:end]):
                at = start + cut
                seams[at] = Seam(seam_features(plain, start, at, end, False), -PRIOR)

        joins = self.learned["joins_stops"]
        seams.update(
            defaults.before_stops(plain, cuts, self._base_rules, ends_sentence, joins)
        )
        seams.update(defaults.inside_initials(plain) if joins else ())
        seams.update(defaults.beside_marks(ordinary, [*notes, *marks]))
        if self.learned["guesses"]:
            neutral = self._is_neutral
            seams.update(
                defaults.after_abbreviations(plain, cuts, ends_sentence, neutral)
            )
        return seams


def _short(text: str) -> str:
    """spaCy's time is quadratic in a run of symbols, so it sees no very long run."""
    return _OVERLONG.sub(lambda run: " " * len(run.group()), text)


def _located(text: str, words: list[str]) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each word's number and span. Some segmenters do not keep the whitespace."""
    end = 0
    for number, word in enumerate(words):
        if (start := text.find(word, end)) >= 0:
            end = start + len(word)
            yield number, (start, end)


def _chunk_edges(text: str) -> set[int]:
    return {edge for chunk in _CHUNK.finditer(text) for edge in chunk.span()}


def _make_doc(vocab: Vocab, text: str, cuts: set[int]) -> Doc:
    """As in spaCy, one space trails and other whitespace is a token.

    Invisible characters are a token too, unless they stand inside a word.
    """
    edges = cuts | {0, len(text)}
    for run in INVISIBLE.finditer(text):
        if not edges.isdisjoint(run.span()):
            edges.update(run.span())
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(sorted(edges)):
        if words and text[start] == " " and not (spaces[-1] or words[-1].isspace()):
            spaces[-1] = True
            start += 1
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
    return Doc(vocab, words=words, spaces=spaces)
