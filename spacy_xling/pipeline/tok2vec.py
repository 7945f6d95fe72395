"""The component that runs the fast student's encoder, once for all that follow."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..devices import guard_forks
from ..doc_arrays import one_sentence
from ..encoder.piece_vectors import PieceVectors
from ..errors import XlingError
from ..models.piece_tok2vec import set_pieces
from .base import Versioned
from .batching import bound_batches, in_pieces, pipe_by_words
from .noun_chunks import serve_linking_pipeline

DEFAULT_MODEL = {
    "@architectures": "spacy_xling.PieceTok2Vec.v1",
    "encoder": {
        "@architectures": "spacy_xling.BiLSTMEncoder.v1",
        "hidden": 128,
        "depth": 1,
    },
}


@Language.factory(
    "xling_tok2vec", assigns=["doc.tensor"], default_config={"model": DEFAULT_MODEL}
)
def make_tok2vec(nlp: Language, name: str, model: Model) -> "XlingTok2Vec":
    return XlingTok2Vec(nlp.vocab, model, name)


class XlingTok2Vec(Versioned, Tok2Vec):
    """spaCy's `tok2vec`, in batches that are bounded in words."""

    def __init__(self, vocab: Vocab, model: Model[Any, Any], name: str) -> None:
        super().__init__(vocab, model, name)
        self.cfg = self.new_cfg()
        guard_forks()

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return pipe_by_words(self, stream, batch_size=batch_size)

    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        return in_pieces(self.model.predict, docs)

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Any]:
        """The vectors of each sentence's words."""
        docs = (one_sentence(Doc(self.vocab, list(words))) for words in sentences)
        return [doc.tensor for doc in self.pipe(docs)]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        pieces: str | None = None,
    ) -> None:
        if not pieces:
            raise XlingError(
                f"Set initialize.components.{self.name}.pieces to a file of piece "
                "vectors, which the workflow `distil` writes."
            )
        set_pieces(self.model, PieceVectors.from_bytes(Path(pieces).read_bytes()))

    def find_listeners(self, component: Any) -> None:
        serve_linking_pipeline()
        super().find_listeners(component)
        if getattr(component, "name", None) in self.listener_map:
            bound_batches(component)
