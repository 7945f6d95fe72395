from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ..columns import set_column
from ..doc_arrays import sentence_lengths, set_columns, split_by_doc
from ..errors import XlingError
from ..extensions import GUESS, LANGUAGE, register
from ..languages import ANY_LANGUAGE
from ..models.architectures import TaggerInput, tag_numbers
from ..models.losses import weighted_loss
from ..ud import UPOS
from .base import Learner
from .batching import in_pieces
from .gold import gold_tags, sample_docs, tag_weights

DEFAULT_MODEL = {
    "@architectures": "spacy_xling.PGNTagger.v1",
    "tok2vec": {"@architectures": "spacy_xling.LayerMix.v1"},
}

# The power of a sentence's mean probability, as found on the tuning languages. A tagger
# that has learned from corrections has a lower one in its `cfg`.
DOUBT = 8

Probs = NDArray[np.float32]

_TAG_IDS = np.array([IDS[tag] for tag in UPOS], dtype=np.uint64)


def _trust(doc: Doc, probs: Probs, doubt: float) -> NDArray[np.floating]:
    """How far a parser should go by each guess, from 0 to 1.

    Where the tagger has doubts about a sentence, even its surest guesses often mislead.
    """
    lengths = np.array(sentence_lengths(doc), dtype=np.intp)
    means = np.add.reduceat(probs, lengths.cumsum() - lengths) / lengths
    return probs * np.repeat(means, lengths) ** doubt


def _annotate(doc: Doc, probs: Probs, is_given: Any, doubt: float) -> None:
    tags, best = doc.to_array("POS").reshape(-1), _TAG_IDS[probs.argmax(axis=1)]
    set_columns(doc, ["POS"], np.where(is_given, tags, best))
    numbers = tag_numbers(doc)  # 0 for a tag outside UD
    chosen = probs[np.arange(len(doc)), numbers - 1] * (numbers > 0)
    set_column(doc, "pos_prob", chosen.tolist())
    trust = np.where(is_given, 1, _trust(doc, np.where(is_given, 1, chosen), doubt))
    set_column(doc, GUESS, zip(numbers.tolist(), trust.tolist()))


def score_tags(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    return Scorer.score_token_attr(examples, "pos")


@registry.scorers("spacy_xling.TaggerScorer.v1")
def make_tagger_scorer() -> Callable[..., dict[str, Any]]:
    return score_tags


@Language.factory(
    "pgn_tagger",
    assigns=["token.pos", "token._.pos_prob"],
    default_config={
        "model": DEFAULT_MODEL,
        "language": None,
        "overwrite": False,
        "scorer": {"@scorers": "spacy_xling.TaggerScorer.v1"},
    },
    default_score_weights={"pos_acc": 1.0},
)
def make_tagger(
    nlp: Language,
    name: str,
    model: Model,
    language: str | None,
    overwrite: bool,
    scorer: Callable[..., Any] | None,
) -> "PGNTagger":
    return PGNTagger(
        nlp.vocab, model, name, language=language, overwrite=overwrite, scorer=scorer
    )


class PGNTagger(Learner):
    """A UPOS tagger whose weights are generated from a language ID.

    A Doc's ID is `doc.user_data["xling_lang"]`, or else `language`, or else the
    first ID in the training data. The ID `mul` stands in for any that it lacks.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model[Any, Any],
        name: str = "pgn_tagger",
        *,
        language: str | None = None,
        overwrite: bool = False,
        scorer: Callable[..., Any] | None = score_tags,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.language = language
        self.overwrite = overwrite
        self.scorer = scorer
        self.cfg = self.new_cfg(languages=[])
        register(force=True)

    @property
    def labels(self) -> tuple[str, ...]:
        return UPOS

    @property
    def languages(self) -> list[str]:
        return list(self.cfg["languages"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        languages: list[str] | None = None,
    ) -> None:
        validate_get_examples(get_examples, "PGNTagger.initialize")
        default = self.language or self.vocab.lang
        found = (eg.reference.user_data.get(LANGUAGE, default) for eg in get_examples())
        self.cfg["languages"] = list(dict.fromkeys(languages or found))
        self.model.set_dim("n_languages", len(self.languages), force=True)
        self.model.initialize(X=TaggerInput(sample_docs(get_examples), []))

    def predict(self, docs: Iterable[Doc], language: str | None = None) -> list[Probs]:
        """Each Doc's (words, tags) probabilities, under `language` if given."""
        return in_pieces(partial(self._predict, language=language), docs)

    def _predict(self, docs: list[Doc], language: str | None) -> list[Probs]:
        probs = np.empty((0, len(UPOS)), dtype=np.float32)
        if any(len(doc) for doc in docs):
            ids = [self._id(language or doc.user_data.get(LANGUAGE)) for doc in docs]
            probs = np.exp(to_numpy(self.model.predict(TaggerInput(docs, ids))))
        return split_by_doc(probs, docs)

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Probs]) -> None:
        for doc, probs in zip(docs, scores, strict=True):
            is_given = (doc.to_array("POS").reshape(-1) > 0) & (not self.overwrite)
            _annotate(doc, probs, is_given, self.cfg.get("doubt", DOUBT))

    def revise(
        self, docs: list[Doc], scores: list[Probs], given: list[Any], share: float
    ) -> None:
        """Replace its guesses by ones in which its own have only that share."""
        for doc, probs, is_given in zip(docs, scores, given, strict=True):
            _annotate(doc, probs, is_given, share * self.cfg.get("doubt", DOUBT))

    def _backpropagate(self, examples: list[Example]) -> float:
        ids = [self._id(eg.reference.user_data.get(LANGUAGE)) for eg in examples]
        X = TaggerInput([eg.predicted for eg in examples], ids)
        scores, backprop = self.model.begin_update(X)
        loss, gradient = self.get_loss(examples, scores)
        backprop(gradient)
        return loss

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        found = [(gold_tags(eg), tag_weights(eg)) for eg in examples]
        gold, weights = map(np.concatenate, zip(*found))
        return weighted_loss(scores, gold, (gold >= 0) * weights / len(gold))

    def _id(self, language: str | None) -> int:
        language = language or self.language
        if language is None:
            return 0
        if language not in self.languages:
            if ANY_LANGUAGE in self.languages:
                return self.languages.index(ANY_LANGUAGE)
            raise XlingError(
                f"The tagger knows {self.languages}, but not {language!r}."
            )
        return self.languages.index(language)
