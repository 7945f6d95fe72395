"""What `xling parse` and `xling align` need to know of a pipeline."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language

from ..formats.sentence import Sentence
from .loading import factories

_TAGGERS = {
    "upos": "pgn_tagger",
    "lemma": "trainable_lemmatizer",
    "feats": "morphologizer",
}


def stored_files(nlp: Language) -> Iterator[Path]:
    """Those that it was loaded from. Its folder may have others."""
    parts = "config.cfg", "meta.json", "tokenizer", "vocab", *nlp.component_names
    for part in parts if nlp.path else ():
        yield nlp.path / part
        yield from (nlp.path / part).rglob("*")


def forget_tags(nlp: Language, sentence: Sentence) -> None:
    """Empty the columns that this pipeline will fill again."""
    present = factories(nlp)
    columns = [column for column, factory in _TAGGERS.items() if factory in present]
    for word in sentence.words:
        word.forget(*columns)
