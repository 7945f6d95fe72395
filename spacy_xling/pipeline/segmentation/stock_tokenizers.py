"""The tokenizer of spaCy's that ours starts from."""

import importlib
import logging
import warnings
from functools import cache, partial
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import Any

import spacy
import spacy.lang
from spacy.attrs import IS_STOP, LIKE_NUM
from spacy.lang.lex_attrs import is_stop, like_num
from spacy.language import BaseDefaults, Language
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class, registry
from spacy.vocab import Vocab

from ...errors import XlingError
from ...languages import NEUTRAL, standard_code

SEGMENTERS = ("auto", "rules", "jieba", "char")

_SPACYS = {found.name for found in iter_modules(spacy.lang.__path__) if found.ispkg}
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
# Stored pipelines under `vie` have no pyvi, and could not be loaded if they needed it.
_RULED = {*_CHINESE, "vie"}


def spacy_language(lang: str) -> type[Language]:
    """spaCy's class for the language, or its neutral one.

    spaCy's own lookup lacks codes such as `pes`, and takes Romani for Romanian.
    """
    for code in lang, standard_code(lang):
        if code in _SPACYS or code in registry.languages:
            return get_lang_class(code)
    return get_lang_class(NEUTRAL)


def as_spacy_reads(lang: str) -> str:
    """The code of the rules that spaCy's own lookup finds, if ours finds others."""
    try:
        own = get_lang_class(lang)
    except ImportError:
        own = get_lang_class(NEUTRAL)
    return lang if lang in _RULED or own is spacy_language(lang) else str(own.lang)


def _choose(lang: str, segmenter: str) -> str:
    """A language of spaCy's, or one of its segmenters for Chinese."""
    if segmenter not in SEGMENTERS:
        raise XlingError(f"segmenter is one of {SEGMENTERS}, not {segmenter!r}.")
    if segmenter != "auto":
        return "xx" if segmenter == "rules" else segmenter
    code = NEUTRAL if lang in _RULED else str(spacy_language(lang).lang)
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
    return "rules" if missing else "auto"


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
    return set(spacy_language(lang).Defaults.stop_words)


def add_lexical_attributes(vocab: Vocab, lang: str) -> None:
    """Give a neutral vocabulary the language's `is_stop` and `like_num`."""
    defaults = spacy_language(lang).Defaults
    getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
    if vocab.lang == NEUTRAL:
        getters[IS_STOP] = partial(is_stop, stops=defaults.stop_words)
        getters[LIKE_NUM] = defaults.lex_attr_getters.get(LIKE_NUM, like_num)


def writes_ordinals(tokenizer: Any) -> bool:
    """Whether spaCy's rules keep a number's stop, as they do for German."""
    return isinstance(tokenizer, Tokenizer) and not tokenizer.find_suffix("3.")
