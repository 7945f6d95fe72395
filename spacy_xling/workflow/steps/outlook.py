"""The steps that judge, from raw text alone, which base suits it and how well."""

from itertools import islice
from pathlib import Path

from ...base import choice
from ...base.estimate import mean_confidence
from ...encoder.cache import attach_features
from ..data.raw_text import first_lines
from ..data.target import Target
from ..encoders import Encoder
from ..store import Result, Step, Store
from .corpus import Corpus
from .spacy_train import Trained, joined

CHOICE_CHARS = 100_000
JUDGED_SENTENCES = 300


class Chosen(Result, frozen=True):
    encoder: str


class Outlook(Result, frozen=True):
    confidence: float


CHOSEN = Step("encoder", 1, Chosen)
OUTLOOK = Step("outlook", 1, Outlook)


def chosen_encoder(store: Store, target: Target) -> str:
    def build(folder: Path) -> Chosen:
        text = " ".join(first_lines(target.raw_lines(), CHOICE_CHARS))[:CHOICE_CHARS]
        return Chosen(folder=folder, encoder=choice.choose_encoder(target.lang, text))

    return store.run(CHOSEN, target.lang, {"raw": target.raw.identity}, build).encoder


def outlook(
    store: Store, lang: str, encoder: Encoder, base: list[Trained], pool: Corpus
) -> Outlook:
    """How sure the base's components are of the pool's first sentences."""

    def build(folder: Path) -> Outlook:
        docs = list(islice(pool.docs(), JUDGED_SENTENCES))
        attach_features(encoder.cache, docs)
        confidence = mean_confidence(joined(base).pipe(docs))
        return Outlook(folder=folder, confidence=confidence)

    inputs = {"base": [step.name for step in base], "pool": pool.name}
    return store.run(OUTLOOK, lang, inputs, build)
