"""Gives a pipeline spaCy's morphologizer and lemmatizer, or teaches those it has."""

from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..models import layer_mix
from ..pipeline.loading import names_of
from .optimizing import Schedule, optimize

TOK2VEC = "xling_tok2vec"
MIN_WORDS = 50  # with a lemma or features, for a pipeline to start predicting them
SCHEDULE = Schedule(rate=0.01, epochs=10, min_steps=40, max_steps=1000)

_LAYER_MIX = {"@architectures": "spacy_xling.LayerMix.v1", "word_dropout": 0.0}
_OWN_EMBEDDINGS = {
    "@architectures": "spacy_xling.OwnEmbeddings.v1",
    "rows": 8192,
    "affixes": True,
    "scale": 0.5,
}
# Each factory's column, and its settings.
_COMPONENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "morphologizer": ("MORPH", {"overwrite": False}),
    "trainable_lemmatizer": ("LEMMA", {"top_k": 5}),
}


def teach_morphology(nlp: Language, examples: list[Example]) -> None:
    """A sentence with nothing in a column says nothing about it."""
    for factory, (column, config) in _COMPONENTS.items():
        own = [eg for eg in examples if eg.reference.has_annotation(column)]
        words = sum(eg.reference.to_array(column).astype(bool).sum() for eg in own)
        if words >= MIN_WORDS and not names_of(nlp, factory):
            before = names_of(nlp, "biaffine_parser")[0]
            nlp.add_pipe(factory, before=before, config=config | {"model": _model(nlp)})
        for name in names_of(nlp, factory) if own else ():
            pipe: Any = nlp.get_pipe(name)
            if _reads_ours(pipe.model):
                _add_labels(pipe, nlp.get_pipe_config(name)["model"], own)
                optimize(pipe, own, SCHEDULE)


def _model(nlp: Language) -> dict[str, Any]:
    """It reads the vectors that the parser reads."""
    reader = nlp.get_pipe_config(names_of(nlp, "biaffine_parser")[0])["model"]
    while "tok2vec" in reader:
        reader = reader["tok2vec"]
    tok2vec = dict(reader) if "upstream" in reader else _LAYER_MIX
    return {
        "@architectures": "spacy_xling.Tagger.v1",
        "tok2vec": _OWN_EMBEDDINGS | {"tok2vec": tok2vec},
    }


def _reads_ours(model: Any) -> bool:
    return any(
        node.name == layer_mix.NAME or getattr(node, "upstream_name", "") == TOK2VEC
        for node in model.walk()
    )


def _add_labels(pipe: Any, config: Any, examples: list[Example]) -> None:
    """spaCy cannot resize these models, so a wider one takes over the weights."""
    old, known = pipe.model, len(pipe.labels)
    if hasattr(pipe, "tree2label"):
        pipe.tree2label = {tree: i for i, tree in enumerate(pipe.labels)}  # not stored
        pipe.min_tree_freq = 1  # a rarer one would be taught as the first label
    pipe.model = registry.resolve({"model": config})["model"]
    pipe.initialize(lambda: examples)
    if known:
        pipe.model.get_ref("tok2vec").from_bytes(old.get_ref("tok2vec").to_bytes())
        wide, narrow = pipe.model.get_ref("softmax"), old.get_ref("softmax")
        for name in "W", "b":
            wide.get_param(name)[:known] = narrow.get_param(name)
