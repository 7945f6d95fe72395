"""Tells by a word's looks, in any script, whether a stop after it may shorten it."""

import unicodedata
from enum import StrEnum
from functools import lru_cache

import regex

from ...letters import small
from .characters import GRAPHEME, WORD, is_small, length


class Looks(StrEnum):
    TITLE = "title"
    INITIAL = "initial"
    DOTTED = "dotted"  # as `a.m` is
    CLIPPED = "clipped"  # hardly a word, as with no vowel
    SYLLABLE = "syllable"  # may as well be a word as an initial
    WORD = "word"


# The scripts of India share one layout in Unicode, so Devanagari stands for them all.
# Short `e` and `o`, the nukta and Malayalam's final consonants are levelled.
_DEVANAGARI = {code: 0x900 + code % 0x80 for code in range(0x980, 0xD80)}
_LEVELLED = str.maketrans("ऎऒॆॊऩऱ", "एओेोनर", "\u093c\u200c\u200d")
_FINALS = str.maketrans({"ൻ": "ന്", "ർ": "ര്", "ൽ": "ല്", "ੱ": ""})
_INDIC = regex.compile(r"[\u0900-\u0d7f]")
_DRAVIDIAN = regex.compile(r"[\u0b80-\u0d7f]")

# They stand before a name, and many languages have borrowed them.
_TITLES = regex.compile(
    r"prof|dr|doc|doç|dott|ing|inż|mgr|akad|mr|mrs|sr|sra|srta|mme|mlle|hj|drs|ul"
    r"|проф|доц|акад|инж|ул|оз|св|тов"
    r"|καθ|δρ|պրոֆ|դոկտ|დოქტ|პროფ|აკად|ዶር|ፕሮፍ|ፕሮ|ሚር|ዶ|פרופ|ดร|นพ|ผศ|รศ"
    r"|डा|डो|मो|सौ|पं|प्रोफ|श्रीमती|श्रीमति|सुश्री|स्व|कुं|उदा|मोसा|मोहा|तिरु|तिरुमति"
)
# The names of Latin letters, which initials are spelled with.
LETTER_NAMES_IN_URDU = "اے|بی|ڈی|ایف|ایچ|جے|ایل|ایم|کیو|آر|ایس|ٹی|یو|ڈبلیو|ایکس|زیڈ"
_LETTER_NAME = regex.compile(
    r"[एऐ](?:[फचलमनस]|क्स|ह?च्च|ं)्?|ए|आर्?|[बसडजपटवभ]ी|[जक]े|(?:क्)?यू|[ईओ]"
    rf"|[डट][बप]ि?्?[लळ]्?ि?य[ुू]|[जझ]े[डट]्?|{LETTER_NAMES_IN_URDU}"
    r"|එ[ෆචලමනස]්|[බසඩජපට]ී|[ජක]ේ|ආර්|යූ|ඩබ්(?:ලිව්)?"
)
# Forms of `to be` that have one syllable, and of `come`, `go` and `give` in the south.
_VERB = regex.compile(r"[हथछ]\p{M}*|न|बा|ਸੀ|வா|போ|தா|రా|పో|ಬಾ|വാ|പോ|താ|ය")
_SYLLABLE = regex.compile(r"(?:\p{L}्)*\p{L}\p{M}*")
# Words of the north do not end in a short vowel or in the `o` of `doctor`.
_CLIPPED_SYLLABLE = regex.compile(r"(?:\p{L}्)*[क-हइउ][िुृॉः]?|\p{L}्र\p{M}*")

_ALPHABET = regex.compile(
    r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Armenian}\p{Georgian}\p{M}]+"
)
_VOWEL = regex.compile(
    r"[aeiouywæøœıəɛɔɨʉǝʌɩʊɪаеиоуыэюяіәөүұєъѣѫӕӧӱɵαεηιουωաեէըիոօւևაეიოუ]"
)
# In these scripts one character may be a whole word.
_SYLLABIC = regex.compile(
    r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}\p{Yi}\p{Tibetan}\p{Myanmar}\p{Vai}]"
)
_ROMAN = regex.compile(r"(?=..)X{0,3}(?:IX|IV|V?I{0,3})")


@lru_cache(maxsize=20_000)
def looks(word: str) -> Looks:
    """For a word without its last stop."""
    if "." in word:
        return Looks.DOTTED if _is_dotted(word.split(".")) else Looks.WORD
    if not WORD.fullmatch(word) or _SYLLABIC.search(word):
        return Looks.WORD
    if is_verb(word):
        return Looks.WORD
    if _INDIC.match(word):
        return _looks_in_india(word)
    if _TITLES.fullmatch(small(word)) and not word.isupper():
        return Looks.TITLE
    is_letter = len(GRAPHEME.findall(word)) == 1
    if not _ALPHABET.fullmatch(word):
        if is_letter and length(word) > 1:
            return Looks.SYLLABLE
        is_initial = is_letter or _LETTER_NAME.fullmatch(word)
        return Looks.INITIAL if is_initial else Looks.WORD
    if is_letter and not is_small(word[0]):
        return Looks.INITIAL
    if _VOWEL.search(unicodedata.normalize("NFD", word.lower())) or word.isupper():
        return Looks.SYLLABLE if is_letter else Looks.WORD
    if is_letter and not word.isascii():  # in Latin letters, many are pronouns
        return Looks.INITIAL
    return Looks.CLIPPED if length(word) <= 3 else Looks.WORD


def is_verb(word: str) -> bool:
    """Whether it is one of the few verbs of India that are as short as an initial."""
    if _DRAVIDIAN.match(word):
        return bool(_VERB.fullmatch(word))
    return bool(_VERB.fullmatch(word) or _VERB.fullmatch(word.translate(_DEVANAGARI)))


def is_roman(word: str) -> bool:
    """Whether it is a Roman numeral up to 39, of more than one letter."""
    return bool(_ROMAN.fullmatch(word))


def _is_dotted(parts: list[str]) -> bool:
    """Unlike `x.com`, it has short parts, and the last is no word."""
    if not all(WORD.fullmatch(part) for part in parts):
        return False
    if _INDIC.match(parts[-1]):
        return looks(parts[-1]) is not Looks.WORD
    return max(map(length, parts)) <= 3 and (
        looks(parts[-1]) is not Looks.WORD or max(map(length, parts)) <= 2
    )


def _looks_in_india(word: str) -> Looks:
    plain = word.translate(_FINALS).translate(_DEVANAGARI).translate(_LEVELLED)
    if _TITLES.fullmatch(plain):
        return Looks.TITLE
    if _LETTER_NAME.fullmatch(plain):
        return Looks.INITIAL
    if not _SYLLABLE.fullmatch(plain):
        return Looks.WORD
    is_clipped = _DRAVIDIAN.match(word) or _CLIPPED_SYLLABLE.fullmatch(plain)
    return Looks.CLIPPED if is_clipped else Looks.SYLLABLE
