"""The step that takes the best sentences of an annotated pool."""

import itertools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ...columns import get_column, set_column
from ...errors import XlingError
from ...extensions import TAG_WEIGHT
from ...formats.docbin import read_docs
from .. import strategies
from ..store import Step, Store
from .annotation import AnnotatedPool
from .corpus import Corpus

SELECTED = Step("selected", 1, Corpus)


class Choice(NamedTuple):
    strategy: str
    sentences: int
    confidence: bool = True  # whether a word keeps its head's probability as its weight
    least_prob: float = 0  # a head or tag with less gives no loss


def selected(
    store: Store,
    lang: str,
    pool: AnnotatedPool,
    choice: Choice,
    scored: Callable[[], AnnotatedPool] | None = None,
) -> Corpus:
    """If `pool` lacks the strategy's scores, `scored` gives its sentences with them."""

    def scores() -> Iterable[float | None]:
        if choice.strategy == "stratified":
            return strategies.stratified(pool.scores("prob"), pool.scores("words"))
        holder = scored() if scored and choice.strategy not in pool.scored_by else pool
        return holder.scores(choice.strategy)

    def build(folder: Path) -> Corpus:
        chosen, numbers = strategies.best(scores(), choice.sentences), itertools.count()
        if not chosen:
            raise XlingError(
                f"strategy={choice.strategy} excludes every sentence of the pool."
            )

        def best_of(shard: Path) -> list[Doc]:
            docs = [doc for doc in read_docs(shard) if next(numbers) in chosen]
            for doc in docs:
                _weigh(doc, choice)
            return docs

        return Corpus.write(folder, map(best_of, pool.shards))

    inputs = {"pool": pool.name, **choice._asdict()}
    if not choice.least_prob:  # so that stored selections keep their fingerprints
        del inputs["least_prob"]
    return store.run(SELECTED, lang, inputs, build)


def _weigh(doc: Doc, choice: Choice) -> None:
    def weights(column: str) -> list[float]:
        probs = get_column(doc, column)
        return [
            (p if choice.confidence else 1.0) * (p >= choice.least_prob) for p in probs
        ]

    set_column(doc, "head_prob", weights("head_prob"))
    if choice.least_prob:
        set_column(doc, TAG_WEIGHT, weights("pos_prob"))
