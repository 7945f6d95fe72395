"""Stops in text whose capitals say nothing: it has none, or nothing else."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from .util import blank, cuts

CASES = [
    # Titles, initials and ordinals keep their stop.
    ("mr", "प्रा. काळे आले. डॉ. एस. पी. मोरे गेले.", "प्रा. काळे आले . | डॉ. एस. पी. मोरे गेले ."),
    ("bn", "ডা. রায় এলেন। সবাই বসল।", "ডা. রায় এলেন । | সবাই বসল ।"),
    ("ta", "திரு. மு. வேலன் வந்தார். மழை பெய்தது.", "திரு. மு. வேலன் வந்தார் . | மழை பெய்தது ."),
    ("te", "డా. రావు వచ్చారు. వాన పడింది.", "డా. రావు వచ్చారు . | వాన పడింది ."),
    (
        "ky",
        "Ал 1985 ж. Ошто туулган. Доц. Асанов келди.",
        "Ал 1985 ж. Ошто туулган . | Доц. Асанов келди .",
    ),
    (
        "tr",
        "Bunu IV. Murat yaptı. Biz 5. Sokak'ta kaldık.",
        "Bunu IV. Murat yaptı . | Biz 5. Sokak'ta kaldık .",
    ),
    ("si", "කේ. එම්. සිල්වා ආවේය.", "කේ. එම්. සිල්වා ආවේය ."),
    # A short verb is no initial.
    (
        "hi",
        "वह घर पर है. हम बाहर थे. सब ठीक था.",
        "वह घर पर है . | हम बाहर थे . | सब ठीक था .",
    ),
    # Who spoke belongs to the speech.
    ("ne", '"को आयो?" दिदीले सोधिन्। म उठेँ।', '" को आयो ? " दिदीले सोधिन् । | म उठेँ ।'),
    ("hi", 'उसने पूछा, "कौन है?" हम चुप रहे।', 'उसने पूछा , " कौन है ? " | हम चुप रहे ।'),
    # A text without any capitals
    (
        "ky",
        "кар жаады. биз үйдө калдык. чай ичтик.",
        "кар жаады . | биз үйдө калдык . | чай ичтик .",
    ),
    # Stops that are typed with other marks, or not written
    ("am", "ወ/ሮ አልማዝ መጣች::እኛ ሄድን::", "ወ/ሮ አልማዝ መጣች :: | እኛ ሄድን ::"),
    ("ti", "ዶ/ር ተስፋይ መጺኡ::ንሕና ኬድና::", "ዶ/ር ተስፋይ መጺኡ :: | ንሕና ኬድና ::"),
    ("sa", "नदी वहति ॥ ३ ॥ वायुः वाति ॥ ४ ॥", "नदी वहति ॥ ३ ॥ | वायुः वाति ॥ ४ ॥"),
    ("sa", "नदी वहति |वायुः वाति ||", "नदी वहति | | वायुः वाति ||"),
    ("bo", "ཆར་པ་འདུག ང་འགྲོ།", "ཆར་ པ་ འདུག | ང་ འགྲོ །"),
    # Marks inside a word
    ("hi", "दाम ३.५ से १,२०० हुआ।", "दाम ३.५ से १,२०० हुआ ।"),
    ("uz", "Bu yog‘ va cho‘g‘ edi.", "Bu yog‘ va cho‘g‘ edi ."),
    ("wa", "Il a (ra)pèlé.", "Il a (ra)pèlé ."),
    ("de", "Die Lehrer(innen) kamen.", "Die Lehrer ( innen ) kamen ."),
]
ORDINARY = {
    "de": "Wir fragten Dr. Berg am 3. Mai. Er kam z.B. nicht. Das war schade.",
    "en": "I don't know Mr. Smith. He can't come. We'll wait for him.",
    "kk": "Проф. Ахметов кеше келді. Біз оны күттік. Жиын басталды.",
}


@pytest.mark.filterwarnings("ignore:This text has a script without spaces")
@pytest.mark.parametrize("lang, text, expected", CASES)
def test_without_any_training(lang, text, expected):
    assert cuts(blank(lang)(text)) == expected


def test_raw_text_that_a_tool_has_cut_after_titles_does_not_teach_that():
    nlp = blank("mr")
    lines = ["काल डॉ.", "मोरे इथे आले.", "मुले शाळेत गेली.", "पाऊस खूप पडला."]
    nlp.get_pipe("xling_senter").learn(lines * 20)
    assert cuts(nlp("प्रा. काळे आले. मुले गेली.")) == "प्रा. काळे आले . | मुले गेली ."


def test_a_line_with_a_whole_exchange_does_not_join_speeches():
    senter = blank("mr").get_pipe("xling_senter")
    senter.learn(['"मी निघतो." "लवकर परत ये."', "मुले शाळेत गेली."] * 30)
    assert len(senter.sentences('"पाऊस थांबला." "मग चला."')) == 2


@pytest.mark.parametrize("lang, text", ORDINARY.items())
def test_capitals_change_no_cut(lang, text):
    nlp = blank(lang)
    assert cuts(nlp(text.upper())) == cuts(nlp(text)).upper()


def test_presentation_forms_change_no_cut():
    nlp, shaped = blank("ur"), "ﻭﮦ ﺁﯾﺎ۔ ﮨﻢ ﻻﮨﻮﺭ ﮔﺌﮯ۔"
    doc, plain = nlp(shaped), unicodedata.normalize("NFKC", shaped)
    assert doc.text == shaped != plain
    assert unicodedata.normalize("NFKC", cuts(doc)) == cuts(nlp(plain))


@pytest.fixture(scope="module")
def unseen():
    return blank("qaa")


@pytest.mark.filterwarnings("ignore:This text has a script without spaces")
@given(st.lists(st.sampled_from(" ".join(text for _, text, _ in CASES).split())))
def test_any_mixture_keeps_its_text(unseen, words):
    for text in " ".join(words), "".join(words), " ".join(words).upper():
        assert unseen(text).text == text


def test_what_it_learns_holds_no_word():
    nlp = blank("qaa")
    senter, text = nlp.get_pipe("xling_senter"), "Quibble met Zorn. So quibble on."
    senter.learn([text] * 50 + ["Zorn left.", "Quibble came."] * 50)
    stored = senter.to_bytes()
    assert senter.learned["weights"] and senter.learned["openers"]
    assert b"zorn" not in stored.lower() and b"quibble" not in stored.lower()
    loaded = blank("qaa").get_pipe("xling_senter").from_bytes(stored)
    for key in "weights", "openers":
        assert loaded.learned[key] == pytest.approx(senter.learned[key])
