"""The untrained tokenizer and splitter, on languages that they know nothing of."""

import sys
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_xling import XlingError
from spacy_xling.pipeline.segmentation import stock_tokenizers
from spacy_xling.pipeline.segmentation.stock_tokenizers import (
    available_segmenter,
    requirements,
)

from .util import blank, cuts, texts

pytestmark = pytest.mark.filterwarnings("ignore:This text has a script without spaces")

WITH_SPACES = {
    "Bocah-bocah ing EU:n teka.": "Bocah-bocah ing EU:n teka .",
    "Ọkọ̀ dé lálẹ́,ọ̀rẹ́-ẹ̀ mi.": "Ọkọ̀ dé lálẹ́ , ọ̀rẹ́-ẹ̀ mi .",
    "Ua ʻike ʻo ia. ʻO wai?": "Ua ʻike ʻo ia . | ʻO wai ?",
    "Ua ‘ike ‘o ia i Hawai‘i.": "Ua ‘ike ‘o ia i Hawai‘i .",
    "K'o ja' chi ch's tz'i'.": "K'o ja' chi ch's tz'i' .",
    "Dit is 'n 'groot boot' hier.": "Dit is 'n ' groot boot ' hier .",
    "Dit reën. 'n Boot kom.": "Dit reën . | 'n Boot kom .",
    "Hy sê ,,ja en ``nee": "Hy sê ,, ja en `` nee",
    "Ik sjoch Dr. Berg. Hy komt.": "Ik sjoch Dr. Berg . | Hy komt .",
    "Ինչո՞ւ եկար. ան կ՚ուզէ: Մենք ալ:": "Ինչո՞ւ եկար . ան կ՚ ուզէ : | Մենք ալ :",
    "Τι κάνεις; Καλά.": "Τι κάνεις ; | Καλά .",
    "ዶ/ር፡መጣ፡፡እኛ ሄድን:: እሱ ቀረ።": "ዶ/ር ፡ መጣ ፡፡ | እኛ ሄድን :: | እሱ ቀረ ።",
    "हम गेलहुँ।ओ आयल| हम छी॥": "हम गेलहुँ । | ओ आयल | | हम छी ॥",
    "زه ځم، ته راځې؟ هو.": "زه ځم ، ته راځې ؟ | هو .",
    "Kota 北京 iku gedhe.": "Kota 北京 iku gedhe .",
}
WITHOUT_SPACES = {
    "ང་བོད་པ་ཡིན། །ང་འགྲོ།": "ང་ བོད་ པ་ ཡིན ། ། | ང་ འགྲོ །",
    "ကျောင်းသွားတယ်။သူ၊ မလာဘူး။": "ကျောင်း သွား တယ် ။ | သူ ၊ မ လာ ဘူး ။",
    "ខ្ញុំទៅផ្សារ។ គាត់នៅផ្ទះ។": "ខ្ញុំ ទៅ ផ្សារ ។ | គាត់ នៅ ផ្ទះ ។",
    "ລາວຢູ່ເຮືອນ": "ລາວ ຢູ່ ເຮືອນ",
    "ฉันกินข้าวที่บ้าน": "ฉัน กิน ข้าว ที่ บ้าน",
    "我来，他去。好！": "我 来 ， 他 去 。 | 好 ！",
    "東京でコーヒーを買う。": "東京 で コーヒー を 買 う 。",
}


@pytest.fixture(scope="module")
def unseen():
    return blank("qaa")


@pytest.mark.parametrize("text, expected", (WITH_SPACES | WITHOUT_SPACES).items())
def test_habits_of_writing(unseen, text, expected):
    assert cuts(unseen(text)) == expected


@given(st.text("".join({*"".join(WITH_SPACES | WITHOUT_SPACES)}) + "\n\u200b"))
def test_any_mixture_keeps_its_text(unseen, text):
    assert unseen(text).text == text


def test_a_long_text_without_spaces_is_cut_with_one_warning():
    nlp = blank("lo")
    with pytest.warns(UserWarning, match="'lo' has no segmenter") as caught:
        assert [len(nlp("ລາວຢູ່ເຮືອນ" * 200)) for _ in range(2)] == [600, 600]
    assert len(caught) == 1


def test_zero_width_spaces_show_whole_words(unseen):
    assert texts(unseen("ភាសា\u200bកម្ពុជា"))[::2] == ["ភាសា", "កម្ពុជា"]


def test_spacys_own_rules_for_a_language_stay():
    assert cuts(blank("eng")("A well-known dog's bone")) == "A well - known dog 's bone"
    assert cuts(blank("deu")("Frag Prof. Berg. Er kam.")) == (
        "Frag Prof. Berg . | Er kam ."
    )


def test_chinese_languages_get_jieba_for_han_characters_alone(monkeypatch):
    nlp = blank("hak")
    assert cuts(nlp("我们喜欢音乐。")) == "我们 喜欢 音乐 。"
    assert cuts(nlp("Ngài he Hak-kâ-ngìn.")) == "Ngài he Hak-kâ-ngìn ."
    assert requirements("yue", "auto") == ["jieba"]
    monkeypatch.setitem(sys.modules, "jieba", None)
    with pytest.raises(XlingError, match="pip install jieba"):
        nlp("我们喜欢音乐。")


@pytest.fixture
def plain_install(monkeypatch):
    monkeypatch.setattr(stock_tokenizers, "find_spec", lambda name: None)
    available_segmenter.cache_clear()
    yield
    available_segmenter.cache_clear()


@pytest.mark.parametrize(
    "lang, package",
    {"zho": "jieba", "wuu": "jieba", "ja": "sudachipy", "vi": "pyvi"}.items(),
)
def test_a_missing_segmenter_is_named_once(plain_install, lang, package):
    with pytest.warns(UserWarning, match=f"pip install {package}") as caught:
        assert available_segmenter(lang) == available_segmenter(lang) == "rules"
    assert len(caught) == 1


def test_other_languages_need_no_package(plain_install):
    with warnings.catch_warnings(action="error", category=UserWarning):
        found = map(available_segmenter, ["ko", "kor", "kaz", "deu", "xx", "rom"])
        assert set(found) == {"auto"}


def test_an_installed_segmenter_is_used():
    assert available_segmenter("zh") == available_segmenter("yue") == "auto"


def test_what_an_earlier_release_stored_cuts_as_it_did():
    nlp = blank("yue")
    nlp.tokenizer.from_bytes(b'{"format": 1, "weights": {}, "joins_stops": true}')
    nlp.get_pipe("xling_senter").from_bytes(
        b'{"format":1,"weights":{},"abbreviations":{},"openers":{},"ordinals":false}'
    )
    assert cuts(nlp("我们喜欢音乐。")) == "我们喜欢音乐 。"
    assert cuts(nlp("Dr. Ab-cd ja' եկաւ: Մենք")) == "Dr . | Ab - cd ja ' եկաւ : Մենք"


def test_a_stored_tokenizer_keeps_the_rules_that_it_corrects():
    nlp, text = blank("nor"), "Se f.o.m. okt. i dag"
    assert "okt." in texts(nlp(text))
    nlp.tokenizer.from_bytes(b'{"format": 1, "weights": {}, "any_script": true}')
    assert "okt." not in texts(nlp(text))
    assert requirements("vie", "auto") == []
