"""Chooses a base, which is to choose the encoder that knows the language better."""

from pathlib import Path

import regex

from ..encoder.hub import LABSE, VOCABULARY, WEIGHTS, XLMR, is_here, local_copy
from ..encoder.pieces import word_pieces
from ..errors import XlingError
from ..languages import standard_code
from . import stored
from .stored import AUTO, Base

# The languages that XLM-R's model card lists and LaBSE's does not, with the varieties
# of Oromo and Pashto that have codes of their own.
ONLY_XLMR = frozenset(("br", "om", "ps", "sa", "sd", "gax", "hae", "orc", "pbt", "pst"))
LEAST_WORDS = 200  # that say more about a language than its code
# XLM-R's pieces for each of LaBSE's. Between these two, the text leaves it to the code.
# Tuning and source languages lie from 0.96 to 1.22, except that Maltese, which only
# LaBSE knows well, has 1.67.
FAVOURS_XLMR = 0.94
FAVOURS_LABSE = 1.25
# LaBSE cuts Chinese into single characters on purpose, so that says nothing.
_WORD = regex.compile(r"[\p{L}\p{M}--\p{Han}]+", regex.VERSION1)


def find_base(lang: str, encoder: str = AUTO, path: Path | None = None) -> Base:
    """The base in `path`, or else a shipped one."""
    if path:
        return Base.at(path)
    name = choose_encoder(lang) if encoder == AUTO else encoder
    for base in stored.shipped():  # a copy in a folder of that name will do
        if Path(base.facts.encoder).name.lower() == Path(name).name.lower():
            return base
    names = " and ".join(base.facts.encoder for base in stored.shipped())
    raise XlingError(
        f"There is no base for the encoder {name!r}, only for {names}. The workflow "
        "`base` trains one."
    )


def has_base(encoder: str) -> bool:
    """For certain. A folder may hold another model under a known name."""
    names = [base.facts.encoder for base in stored.shipped()]
    short = [] if Path(encoder).exists() else [Path(name).name for name in names]
    return encoder in (AUTO, *names, *short)


def choose_encoder(lang: str, text: str = "") -> str:
    """An encoder cuts the words of a language that it knows into fewer pieces."""
    by_code = XLMR if standard_code(lang) in ONLY_XLMR else LABSE
    words = _WORD.findall(text)
    if len(words) >= LEAST_WORDS and _may_compare(by_code):
        ratio = pieces(XLMR, words) / pieces(LABSE, words)
        if not FAVOURS_XLMR < ratio < FAVOURS_LABSE:
            return XLMR if ratio <= FAVOURS_XLMR else LABSE
    return by_code


def fetch_vocabularies(encoder: str) -> None:
    """With the first download of either encoder, so that text can choose offline."""
    from ..encoder.repository import loading

    if encoder in (LABSE, XLMR) and not is_here(encoder, WEIGHTS):
        for name in LABSE, XLMR:
            with loading(name):
                local_copy(name, VOCABULARY)


def _may_compare(encoder: str) -> bool:
    """Once that encoder is here, nothing may wait for the hub."""
    has_both = all(is_here(name, VOCABULARY) for name in (LABSE, XLMR))
    return has_both or not is_here(encoder, WEIGHTS)


def pieces(encoder: str, words: list[str]) -> int:
    """A word with an unknown piece counts as one piece for each of its characters."""
    from ..encoder.loading import load_vocabulary  # transformers is slow to import

    vocabulary = load_vocabulary(encoder)._replace(respells=False)
    found, unknown = word_pieces(vocabulary, words), vocabulary.unknown_id
    return sum(len(word if unknown in found[word] else found[word]) for word in words)
