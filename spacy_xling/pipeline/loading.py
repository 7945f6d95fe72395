"""Loads the pipeline that a command names."""

import spacy
from spacy.language import Language

from ..errors import XlingError, first_line

_NEEDED = {"xling_words", "biaffine_parser", "xling_tokens"}


def load_pipeline(model: str) -> Language:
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


def factories(nlp: Language) -> set[str]:
    return {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
