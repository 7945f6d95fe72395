"""The component that marks sentence starts on a Doc."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline.senter import senter_score
from spacy.tokens import Doc
from spacy.training import Example

from ...doc_arrays import set_columns
from ...ud import word_form
from .ordinals import has_ordinals
from .splitter import Splitter
from .stock_tokenizers import stop_words
from .tokenizer import TreebankTokenizer


@Language.factory(
    "xling_senter",
    assigns=["token.is_sent_start", "doc.sents"],
    default_config={"overwrite": False},
)
def make_senter(nlp: Language, name: str, overwrite: bool) -> "SentenceSplitter":
    tokenizer = nlp.tokenizer
    if not isinstance(tokenizer, TreebankTokenizer):
        lang = nlp.lang or "xx"
        words, ordinals = stop_words(lang), has_ordinals(lang, tokenizer)
        return SentenceSplitter(words, ordinals, overwrite=overwrite)
    own = tokenizer.splitter
    senter = SentenceSplitter(
        own.common_words, own.learned["ordinals"], overwrite=overwrite
    )
    senter.learned["abbreviations"] |= own.learned["abbreviations"]
    tokenizer.splitter = senter
    return senter


class SentenceSplitter(Splitter):
    """It reads the Doc's text, so it suits any tokenizer."""

    def __init__(
        self, common_words: Collection[str], ordinals: bool, *, overwrite: bool
    ) -> None:
        super().__init__(common_words, ordinals)
        self.overwrite = overwrite

    def __call__(self, doc: Doc) -> Doc:
        given = doc.to_array("SENT_START").view(np.int64).reshape(-1)
        starts = np.zeros_like(given) if self.overwrite else given.copy()
        if not starts[1:].all():
            found = np.full_like(starts, -1)
            found[self._first_tokens(doc)] = 1
            starts = np.where(starts, starts, found)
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

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return senter_score(examples, **kwargs)

    def _first_tokens(self, doc: Doc) -> list[int]:
        """A start inside a token counts only after invisible characters."""
        text, offsets = doc.text, doc.to_array("IDX").tolist()
        found = []
        for start in self.starts(text):
            i = bisect_left(offsets, start + 1) - 1
            if not word_form(text[offsets[i] : start]) and not doc[i].is_space:
                found.append(i)
        return found
