"""Sentence boundaries, learned from text that has one sentence a line."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise

import numpy as np
import regex
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...doc_arrays import set_columns
from ...models.logistic import Decision, fit, log_odds
from ..base import StoredAsJson
from .characters import UNSPACED, composed, shape

PRIOR = 2.5

_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…]")
_CLOSERS = r"[\p{Pe}\p{Pf}]{0,3}"
# A sentence may start after punctuation and a space. Some scripts need no space.
_CANDIDATE = regex.compile(
    r"(?<=[^\w\s,])\s+(?=\S)"
    rf"|(?<=([。！？；]|{UNSPACED.pattern}\W?[.!?;]){_CLOSERS})"
    r"(?=[^\s\p{Sentence_Terminal}\p{Pe}\p{Pf}])"
    rf"|(?<=[.!?;]{_CLOSERS})(?={UNSPACED.pattern})"
)
_TAIL = regex.compile(r"(?r)\W*$")
_LEAD = regex.compile(r"(\W*)(\w*)")
_ADDRESS = regex.compile(r"(?:https?://|www\.|[\w.+-]{1,64}@\w)\S*+")
_LONE_ADDRESSES = regex.compile(
    rf"\s*+(?:{_ADDRESS.pattern}(?<![,;:])\s++)++(?=\p{{Lu}})"
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")


@Language.factory(
    "xling_senter",
    assigns=["token.is_sent_start", "doc.sents"],
    default_config={"overwrite": False},
)
def make_senter(nlp: Language, name: str, overwrite: bool) -> "SentenceSplitter":
    return SentenceSplitter(overwrite=overwrite)


class SentenceSplitter(StoredAsJson):
    """Reads the characters around punctuation, so it suits any tokenizer.

    A blank line always ends a sentence, and a single line break never does. Untrained,
    it splits after a full stop, unless a lower-case letter follows.
    """

    def __init__(self, *, overwrite: bool = False) -> None:
        self.overwrite = overwrite
        self.learned = {"weights": {}, "abbreviations": {}}

    def __call__(self, doc: Doc) -> Doc:
        given = doc.to_array("SENT_START").view(np.int64).reshape(-1)
        starts = np.zeros_like(given) if self.overwrite else given.copy()
        if not starts[1:].all():
            found = self._starts(doc)
            starts = np.where(starts, starts, [1 if t.i in found else -1 for t in doc])
        starts[:1] = 1
        if not np.array_equal(starts, given):
            if doc.has_annotation("DEP"):  # trees for other sentences are void
                set_columns(doc, ["HEAD", "DEP"], np.zeros((len(doc), 2), np.uint64))
            set_columns(doc, ["SENT_START"], starts)
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        docs = (example.reference for example in get_examples())
        texts = [
            sentence.text
            for doc in docs
            for sentence in (doc.sents if doc.has_annotation("SENT_START") else [doc])
        ]
        self.learn(texts, getattr(nlp and nlp.tokenizer, "rules", None) or ())

    def learn(
        self, sentences: Iterable[str], special_cases: Iterable[str] = ()
    ) -> None:
        """Learn from sentences, run together. Special cases like `Dr.` are a hint."""
        known = (case for case in special_cases if case.endswith(".") and len(case) > 1)
        self.learned["abbreviations"] = dict.fromkeys(sorted(known), True)
        texts = [composed(sentence.strip())[0] + " " for sentence in sentences]
        starts = set(accumulate(map(len, texts)))
        self.learned["weights"] = fit(
            (
                Decision(features, prior, position in starts)
                for position, features, prior in self._candidates("".join(texts))
            ),
            l2=0.5,
        )

    def _starts(self, doc: Doc) -> set[int]:
        """The indices of the tokens that start a sentence."""
        text, offsets = composed(doc.text)
        found = [
            position
            for position, features, prior in self._candidates(text)
            if log_odds(self.learned["weights"], features, prior) > 0
        ]
        # A link between two sentences is part of neither.
        links = [
            _LONE_ADDRESSES.match(text, start, end + 1)
            for start, end in pairwise([0, *found, len(text)])
        ]
        found += [link.end() for link in links if link]
        positions = {offsets[position] for position in found}
        starts = {token.i for token in doc if token.idx in positions}
        for token in doc[1:-1]:
            if token.is_space and _BLANK_LINE.search(token.text):
                starts.add(token.i + 1)
        return starts

    def _candidates(self, text: str) -> Iterator[tuple[int, list[str], float]]:
        for gap in _CANDIDATE.finditer(text):
            start, end = gap.span()
            if not (before := text[max(start - 60, 0) : start].split()):
                continue
            earlier, last = ["", *before][-2:]
            after = text[end : end + 40].split()
            if _ADDRESS.match(text, end):  # it is in lower case even at a start
                after = ["Address"]
            yield end, *self._features(earlier, last[-20:], " ".join(after[:2]))

    def _features(self, earlier: str, last: str, after: str) -> tuple[list[str], float]:
        """From the two chunks of text before the gap, and those after it."""
        # Spaced punctuation belongs to the word before it, as in `non ! »`.
        if not any(map(str.isalnum, last)):
            earlier, last = "", f"{earlier[-20:]} {last}"
        tail = _TAIL.search(last).group()
        stem = last[: len(last) - len(tail)]
        lead, word = _LEAD.match(after).groups()
        tail, lead = tail[-4:], lead[:3]
        left, right = shape(stem)[-4:] + tail, lead + shape(word[:1])
        abbreviation = stem + tail in self.learned["abbreviations"]
        ends = bool(_TERMINAL.search(tail))
        features = [
            f"tail {tail}",
            f"class {ends:d} {right}",
            f"sides {tail} {right}",
            f"abbreviation {abbreviation:d} {ends:d} {right}",
            f"word {stem.lower()}{tail}",
            f"shapes {left} {right}",
            f"length {min(len(stem), 5)} {left}",
            f"suffix {stem[-3:].lower()}{tail}",
            f"next {ends:d} {word[:12]}",
            f"next shape {left} {shape(after.partition(' ')[0])[:4]}",
            f"shape and next {left} {word[:12]}",
            f"earlier {earlier[-12:].lower()} {left}",
        ]
        likely = ends and not abbreviation and not word[:1].islower()
        return features, PRIOR if likely else -PRIOR
