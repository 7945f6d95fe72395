"""The tokenizer of spaCy's that ours starts from."""

import importlib
import logging
import warnings
from functools import cache
from importlib.util import find_spec
from typing import Any

import spacy
from spacy.language import BaseDefaults
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class

from ...errors import XlingError

SEGMENTERS = ("auto", "rules", "jieba", "char")

# What spaCy's segmenters import. Korean's cuts finer than UD does, so it gets rules.
_PACKAGES = {
    "jieba": ["jieba"],
    "ja": ["sudachipy", "sudachidict_core"],
    "th": ["pythainlp"],
    "vi": ["pyvi"],
}
# The members of the macrolanguage Chinese, and its older stages. Some are written in
# Latin letters too, which jieba would take apart, so it gets only their Han characters.
_CHINESE = {
    *("cdo", "cjy", "cmn", "cnp", "cpx", "csp", "czh", "czo", "gan", "hak", "hnm"),
    *("hsn", "ltc", "luh", "lzh", "mnp", "nan", "och", "sjc", "wuu", "yue"),
}
_MISREAD = {"rom"}  # Romani, which spaCy takes for Romanian


def _choose(lang: str, segmenter: str) -> str:
    """A language of spaCy's, or one of its segmenters for Chinese."""
    if segmenter not in SEGMENTERS:
        raise XlingError(f"segmenter is one of {SEGMENTERS}, not {segmenter!r}.")
    if segmenter != "auto":
        return "xx" if segmenter == "rules" else segmenter
    try:
        code = str(get_lang_class(lang).lang)
    except ImportError:
        return "xx"
    return {"zh": "jieba", "ko": "xx"}.get(code, code)


def requirements(lang: str, segmenter: str) -> list[str]:
    choice = "jieba" if has_han_words(lang, segmenter) else _choose(lang, segmenter)
    return _PACKAGES.get(choice, [])


@cache
def available_segmenter(lang: str) -> str:
    """The best `segmenter` on this installation. It warns once of a fallback."""
    if missing := [name for name in requirements(lang, "auto") if not find_spec(name)]:
        warnings.warn(
            f"Words in {lang!r} are cut roughly, into syllables or characters. "
            f"For whole words: pip install {' '.join(missing)}",
            stacklevel=2,
        )
    return "rules" if missing or lang in _MISREAD else "auto"


def has_han_words(lang: str, segmenter: str) -> bool:
    """Whether jieba is to cut the Han characters that the rules leave together."""
    return segmenter == "auto" and lang in _CHINESE


def han_words(text: str) -> list[str]:
    try:
        jieba = importlib.import_module("jieba")
    except ImportError as error:
        raise XlingError("Chinese words need a segmenter: pip install jieba") from error
    jieba.setLogLevel(logging.WARNING)
    return jieba.lcut(text)


def has_neutral_rules(lang: str, segmenter: str) -> bool:
    """Whether spaCy has no patterns of the language's own."""
    choice = _choose(lang, segmenter)
    if choice in SEGMENTERS or choice in _PACKAGES:
        return False
    own, names = get_lang_class(choice).Defaults, ("prefixes", "suffixes", "infixes")
    return all(getattr(own, name) == getattr(BaseDefaults, name) for name in names)


def load_segmenter(lang: str, segmenter: str) -> Any:
    choice = _choose(lang, segmenter)
    try:
        if choice == "jieba":  # which reports on its dictionary, at level DEBUG
            importlib.import_module("jieba").setLogLevel(logging.WARNING)
        if choice in SEGMENTERS:
            nlp = spacy.blank(
                "zh", config={"nlp": {"tokenizer": {"segmenter": choice}}}
            )
        else:
            nlp = spacy.blank(choice)
    except ImportError as error:
        packages = " ".join(requirements(lang, segmenter))
        raise XlingError(
            f"Words in {lang!r} need a segmenter: pip install {packages}"
        ) from error
    # We want its cuts alone.
    nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    return nlp.tokenizer


def stop_words(lang: str) -> set[str]:
    """spaCy's list of the language's commonest words, if it has one."""
    try:
        return set(get_lang_class(lang).Defaults.stop_words)
    except ImportError:
        return set()


def writes_ordinals(tokenizer: Any) -> bool:
    """Whether spaCy's rules keep a number's stop, as they do for German."""
    return isinstance(tokenizer, Tokenizer) and not tokenizer.find_suffix("3.")
