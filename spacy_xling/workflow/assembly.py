"""Joins the steps' results, and the encoder, into the pipeline that users get."""

import string
from collections import Counter
from dataclasses import dataclass
from typing import Any

from spacy.language import Language

from ..letters import plain_letters
from .data.raw_text import first_lines
from .data.target import Target
from .encoders import Encoder
from .steps.pruning import Pruned
from .steps.segmentation import Segmentation
from .steps.spacy_train import Trained, joined

ALPHABET_CHARS = 8_000_000
RARE = 1e-6  # a character with less than this share of the raw text is foreign


@dataclass(frozen=True)
class Assembly:
    """The parts of a whole pipeline."""

    target: Target
    segmentation: Segmentation
    encoder: Encoder
    components: tuple[Trained, ...]  # those that follow the encoder, in order
    reads_encoder: bool = True  # or else they have a tok2vec of their own
    pruned: Pruned | None = None  # then the cache does not have its features

    @property
    def identity(self) -> list[str]:
        steps = self.segmentation, *self.components, self.pruned
        return [step.name for step in steps if step]

    def without_encoder(self) -> Language:
        """For a caller that takes the features from the cache."""
        nlp = joined(self.components, self.segmentation.load())
        if "xling_words" in nlp.pipe_names:
            nlp.add_pipe("xling_tokens")
        return nlp

    def whole(self, trim: bool = False) -> Language:
        """`trim` drops the encoder's pieces that the target's alphabet cannot spell."""
        nlp = self.without_encoder()
        if not self.reads_encoder:
            return nlp
        transformer: Any = nlp.add_pipe(
            "xling_transformer",
            after="xling_words",
            config={"model": self.encoder.config},
        )
        transformer.initialize(list)
        if self.pruned:
            transformer.model.prune(self.pruned.load())
        if trim:
            transformer.model.trim(*spelling(self.target))
        return nlp


def spelling(target: Target) -> tuple[list[str], str]:
    """The alphabet, and the raw text and the POS corpus that it comes from.

    It has ASCII, and their characters in both cases.
    """
    raw = plain_letters(" ".join(first_lines(target.raw_lines(), ALPHABET_CHARS)))
    tagged = plain_letters(" ".join(s.text for s in target.sentences.tagged))
    letters = {char for char, n in Counter(raw).items() if n >= RARE * len(raw)}
    cases = "".join(c + c.lower() + c.upper() for c in letters.union(tagged))
    return sorted({*cases, *string.printable}), f"{raw} {tagged}"
