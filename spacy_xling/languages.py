"""Language codes: which there are, and which stand for the same language."""

import re
from collections.abc import Iterator
from functools import lru_cache

from langcodes import Language, standardize_tag
from langcodes.data_dicts import LIKELY_SUBTAGS

from .errors import XlingError

LANGUAGE_CODE = r"[a-z]{2,3}"  # of ISO 639
ANY_LANGUAGE = "mul"  # ISO 639's code for several languages
NEUTRAL = "xx"  # spaCy's

# A code, perhaps with a script and a country as in `zh-Hant-TW`, or a locale's name.
_TAG = re.compile(rf"({LANGUAGE_CODE})(?:[-_][a-z0-9]{{2,8}})*(?:[.@][\w.@-]+)?")
# For each of these, the written standard that spaCy or UD has.
_STANDARDS = {"no": "nb", "hbs": "hr", "sh": "hr", "fil": "tl", "ku": "kmr"}
_NO_COUNTRY = "-ZZ"
_SUGGESTIONS = 3


def language_code(text: str) -> str:
    """The ISO 639 code that the user has typed, in lower case and without additions."""
    typed = text.strip().lower()
    if not (found := _TAG.fullmatch(typed)) or not _exists(found[1]):
        likely = list(dict.fromkeys(_likely(found[1] if found else typed)))
        advice = (
            f"Did you mean {' or '.join(likely[:_SUGGESTIONS])}?"
            if likely
            else "Give one such as kk or yue, or one from qaa to qtz if there is none."
        )
        raise XlingError(f"{text!r} is not a language's ISO 639 code. {advice}")
    variety = re.match(r"[-_]([a-z]{3})\b", typed[found.end(1) :])  # as in `zh-yue`
    return variety[1] if variety and _exists(variety[1]) else found[1]


@lru_cache(maxsize=1024)
def standard_code(lang: str) -> str:
    """One code for each language: `fi` for `fin`, `ar` for `arb` and `nb` for `no`."""
    if not re.fullmatch(LANGUAGE_CODE, lang):
        return lang
    code = _STANDARDS.get(lang) or standardize_tag(lang, macro=True).partition("-")[0]
    return _STANDARDS.get(code, code)


def _exists(code: str) -> bool:
    if code == NEUTRAL or Language.get(code).is_valid():
        return True
    import iso639  # which is slower to load, but has the newest codes and retired ones

    return any(language.part3 == code for language in iso639.ALL_LANGUAGES)


def _likely(typed: str) -> Iterator[str]:
    """The languages of the country with that code, and those of that name."""
    import iso639

    country = f"-{typed.upper()}"
    spoken = (tag for tag, full in LIKELY_SUBTAGS.items() if full.endswith(country))
    own = [] if country == _NO_COUNTRY else spoken
    main = LIKELY_SUBTAGS.get(f"und{country}", "").partition("-")[0]
    codes = sorted((c for c in own if len(c) == 2 or c == main), key=main.__ne__)
    known = [each for each in iso639.ALL_LANGUAGES if each.status == "A"]
    known.sort(key=lambda each: (not each.part1, len(each.name), each.part3))
    by_code = {each.part1 or each.part3: each for each in known}
    named = re.compile(rf"\b{re.escape(typed)}\b", re.IGNORECASE)
    codes += (
        code for code, each in by_code.items() if typed and named.search(each.name)
    )
    yield from (f"{code} ({by_code[code].name})" for code in codes if code in by_code)
