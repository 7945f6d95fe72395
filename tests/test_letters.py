import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_xling.letters import (
    is_letter,
    plain_letters,
    sentence_key,
    without_diacritics,
)

MINIMAL_PAIRS = [
    ("बेटा आता है", "बेटी आती है"),
    ("அவன் வந்தான்", "அவன வந்தான்"),
    ("เขามาป่า", "เขามาปา"),
    ("ཁོ་འགྲོ", "ཁུ་འགྲོ"),
    ("ọkọ́ dé", "ọkọ̀ dé"),
    ("كَتَبَ", "كُتِبَ"),
    ("ကျား", "ကျာ"),
]


@pytest.mark.parametrize("first, second", MINIMAL_PAIRS)
def test_a_vowel_sign_or_a_tone_mark_makes_another_sentence(first, second):
    assert sentence_key(first) != sentence_key(second)
    assert sentence_key(first) == sentence_key(
        unicodedata.normalize("NFD", first) + "!"
    )


@pytest.mark.parametrize(
    "first, second",
    [
        ("Wir warten.", "WIR  WARTEN !"),
        ("İzmir iyi", "izmir İYİ"),
        ("Straße", "STRASSE"),
        ("ja ❤️", "ja"),
        ("Fäh\u00adre", "Fähre"),
        ("\ufedb\ufe98\ufe8e\ufe8f ﬁn", "كتـاب fin"),
    ],
)
def test_case_punctuation_and_typesetting_do_not(first, second):
    assert sentence_key(first) == sentence_key(second)


@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_plain_letters_are_plain_and_gain_no_spaces(text):
    plain = plain_letters(text)
    assert plain.count(" ") == text.count(" ")
    assert unicodedata.is_normalized("NFC", plain)


def test_only_presentation_forms_change():
    assert plain_letters("𝐁ＡＣ１ ｶﾞ ﬂy") == "BAC1 ガ fly"
    assert plain_letters("m² ½ ª ， … ™") == "m² ½ ª ， … ™"


def test_marks_are_letters_and_vowel_signs_are_no_diacritics():
    assert all(map(is_letter, "लड़कीọ́")) and not any(map(is_letter, "1.। "))
    assert [without_diacritics(w) for w in ("ọkọ́", "ดู่", "ཁོ")] == ["oko", "ดู", "ཁོ"]
