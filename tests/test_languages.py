import pytest
import spacy

from spacy_xling import XlingError
from spacy_xling.base.choice import find_base
from spacy_xling.languages import language_code
from spacy_xling.pipeline.segmentation.stock_tokenizers import spacy_language
from spacy_xling.workflow.variables import read_settings


@pytest.mark.parametrize(
    "typed, code",
    {
        "KK": "kk",
        "kk-KZ": "kk",
        "kk_KZ.UTF-8": "kk",
        "sr_Latn": "sr",
        "zh-Hant": "zh",
        "zh-yue": "yue",
        "pes": "pes",
        "qtz": "qtz",
        "tok": "tok",  # which is recent
    }.items(),
)
def test_a_code_is_taken_as_people_type_it(typed, code):
    assert language_code(typed) == code


@pytest.mark.parametrize(
    "typed, advice",
    {
        "kz": r"mean kk \(Kazakh\)",
        "gr": "mean el ",
        "JP": "mean ja ",
        "Kazakh": "mean kk ",
        "manx": "mean gv ",
        "zz": "qaa to qtz",
        "zzz": "qaa to qtz",
        "../kk": "qaa to qtz",
        "": "qaa to qtz",
    }.items(),
)
def test_any_other_is_refused_with_the_likely_one(typed, advice):
    with pytest.raises(XlingError, match=advice):
        language_code(typed)


def test_each_code_of_a_language_gets_its_rules():
    codes = "no nor pes prs arb ekk lvs zsm rom ron tl kmr kaz"
    found = [spacy_language(code).lang for code in codes.split()]
    assert found == "nb nb fa fa ar et lv ms xx ro tl kmr xx".split()  # noqa: SIM905


def test_each_code_of_a_language_counts_as_in_the_base():
    base = find_base("kk")
    assert all(map(base.learned_from, ["hbs", "prs", "nn", "nob", "arb", "cmn"]))
    assert not any(map(base.learned_from, ["rom", "yue", "hyw"]))


@pytest.mark.usefixtures("project")
def test_the_workflow_reads_codes_in_the_same_way(xling, tmp_path):
    settings, _ = read_settings(["lang=KK-kz", "source_lang=EN, tr-TR"])
    assert (settings.lang, settings.source_lang) == ("kk", "en,tr")
    for name in "lang", "source_lang", "phrases_lang":
        with pytest.raises(XlingError, match=f"{name}.*mean kk"):
            read_settings([f"{name}=kz"])
    with pytest.raises(SystemExit, match="mean kk"):
        xling("init", tmp_path / "new", "--lang", "kz")


@pytest.mark.parametrize("code, own", [("ta", "ta"), ("pes", "fa"), ("qaa", "xx")])
def test_words_have_their_languages_attributes(code, own, tmp_path):
    tokenizer = {"@tokenizers": "spacy_xling.TreebankTokenizer.v1", "lang": code}
    spacy.blank("xx", config={"nlp": {"tokenizer": tokenizer}}).to_disk(tmp_path)
    ours, stock = (
        [(token.is_stop, token.like_num) for token in nlp("ஒரு மூன்று از سه 12")]
        for nlp in (spacy.load(tmp_path), spacy.blank(own))
    )
    assert ours == stock
    assert (sum(map(any, ours)) > 1) == (own != "xx")
