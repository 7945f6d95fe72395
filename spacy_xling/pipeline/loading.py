"""Loads the pipeline that a command names, or makes one of a base."""

import warnings
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..base.choice import fetch_vocabularies, find_base
from ..base.stored import AUTO, COMPONENTS
from ..errors import XlingError, first_line
from ..languages import language_code
from ..version import __version__
from .segmentation.stock_tokenizers import available_segmenter

BASE = "base:"  # before a language's code, in place of a model's name
BATCH_DOCS = 256
_NEEDED = {"xling_words", "biaffine_parser", "xling_tokens"}


def load_pipeline(model: str, subtypes: bool = False, encoder: str = AUTO) -> Language:
    """Without `subtypes`, a stored pipeline keeps its own setting."""
    if model.startswith(BASE) and not Path(model).exists():
        return load_base(model.removeprefix(BASE), encoder, subtypes)
    if encoder != AUTO:
        raise XlingError(f"Only a model such as {BASE}kk has a choice of encoder.")
    nlp = _load_stored(model)
    if subtypes:
        use_subtypes(nlp)
        if not any(":" in r for r in component(nlp, "biaffine_parser").labels):
            warnings.warn(f"{model!r} has learned no subtypes.", stacklevel=1)
    return nlp


def use_subtypes(nlp: Language) -> None:
    """Turn them on, also in the config that the pipeline would be saved with."""
    for name in names_of(nlp, "biaffine_parser"):
        parser: Any = nlp.get_pipe(name)
        parser.subtypes = nlp.get_pipe_config(name)["subtypes"] = True


def load_base(
    lang: str, encoder: str = AUTO, subtypes: bool = False, path: Path | None = None
) -> Language:
    lang = language_code(lang)
    base = find_base(lang, encoder, path)
    tokenizer = {
        "@tokenizers": "spacy_xling.TreebankTokenizer.v1",
        "lang": lang,
        "segmenter": available_segmenter(lang),
    }
    config = {"nlp": {"tokenizer": tokenizer, "batch_size": BATCH_DOCS}}
    nlp = spacy.blank("xx", config=config)
    nlp.add_pipe("xling_senter")
    nlp.add_pipe("xling_words")
    model: dict[str, Any] = {
        "name": base.encoder_name(encoder),
        "layers": base.facts.layers,
    }
    fetch_vocabularies(model["name"])
    transformer: Any = nlp.add_pipe("xling_transformer", config={"model": model})
    transformer.initialize(list)
    base.check(transformer.model)
    changes = {"components.biaffine_parser.subtypes": subtypes}
    trained = base.pipeline(vocab=nlp.vocab, config=changes)
    for name in COMPONENTS:
        nlp.add_pipe(name, source=trained)
    nlp.add_pipe("xling_tokens")
    meta = trained.meta
    nlp.meta.update(
        name=f"xling_base_{lang}",
        version=__version__,
        description=f"{meta['description']} It is set up for {lang!r}.",
        license=meta["license"],
        sources=meta["sources"],
        xling=meta["xling"] | {"in_base": base.learned_from(lang)},
    )
    return nlp


def _load_stored(model: str) -> Language:
    try:
        nlp = spacy.load(model)
    except Exception as error:  # a damaged pipeline fails in any of its libraries
        cause = first_line(error)
        if cause.startswith("[E050]"):
            cause = "it is neither installed nor a folder. Install its wheel with pip."
        raise XlingError(f"Cannot load {model!r}: {cause}") from error
    if missing := ", ".join(sorted(_NEEDED - factories(nlp))):
        raise XlingError(f"{model!r} lacks the components {missing}.")
    return nlp


def names_of(nlp: Language, factory: str) -> list[str]:
    return [n for n in nlp.pipe_names if nlp.get_pipe_meta(n).factory == factory]


def encoder_names(nlp: Language) -> list[str]:
    """Of the components that give each word its vectors."""
    return [*names_of(nlp, "xling_transformer"), *names_of(nlp, "xling_tok2vec")]


def component(nlp: Language, factory: str) -> Any:
    """The first that this factory made, or None."""
    return next(map(nlp.get_pipe, names_of(nlp, factory)), None)


def factories(nlp: Language) -> set[str]:
    return {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
