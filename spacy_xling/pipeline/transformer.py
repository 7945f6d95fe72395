from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from spacy_transformers import Transformer
from thinc.api import Model

from ..encoder.frozen import FrozenTransformer
from ..models import layer_mix
from .base import Versioned
from .batching import bound_batches, pipe_by_words
from .noun_chunks import serve_linking_pipeline

DEFAULT_MODEL = {
    "@architectures": "spacy_xling.FrozenTransformer.v1",
    "name": "FacebookAI/xlm-roberta-base",
}


@Language.factory(
    "xling_transformer", assigns=["doc.tensor"], default_config={"model": DEFAULT_MODEL}
)
def make_transformer(nlp: Language, name: str, model: Model) -> "XlingTransformer":
    return XlingTransformer(nlp.vocab, model, name=name)  # type: ignore[arg-type]


class XlingTransformer(Versioned, Transformer):
    """Puts the frozen encoder's features on `Doc.tensor`, unless they are there."""

    model: FrozenTransformer  # type: ignore[assignment]

    def __init__(self, vocab: Vocab, model: FrozenTransformer, *, name: str) -> None:
        super().__init__(vocab, model, name=name)  # type: ignore[arg-type]
        self.cfg = self.new_cfg()

    @property
    def is_trainable(self) -> bool:
        return False

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return pipe_by_words(self, stream, batch_size=batch_size)

    def predict(self, docs: Iterable[Doc]) -> list[Any]:  # type: ignore[override]
        docs = list(docs)
        done = [self._is_encoded(doc) for doc in docs]
        todo = [doc for doc, skip in zip(docs, done) if not skip]
        features = iter(self.model.predict(todo) if todo else [])
        return [doc.tensor if skip else next(features) for doc, skip in zip(docs, done)]

    def set_annotations(self, docs: Iterable[Doc], predictions: Any) -> None:
        for doc, features in zip(docs, predictions, strict=True):
            doc.tensor = features

    def update(
        self, examples: Iterable[Example], *, losses: Any = None, **kwargs: Any
    ) -> dict[str, float]:
        return {} if losses is None else losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        self.model.initialize()
        for _, component in nlp.pipeline if nlp else ():
            self.find_listeners(component)

    def find_listeners(self, component: Any) -> None:
        """Tell our own readers their input's shape. A stock transformer keeps its."""
        serve_linking_pipeline()
        model = getattr(component, "model", None)
        for node in model.walk() if isinstance(model, Model) else ():
            if node.name != layer_mix.NAME:
                continue
            if self.model.has_dim("nO"):
                layer_mix.set_shape(node, self.model.shape)
            bound_batches(component)

    def _is_encoded(self, doc: Doc) -> bool:
        return layer_mix.has_features(doc) and doc.tensor.shape[1:] == self.model.shape
