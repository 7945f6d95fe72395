import pytest
import spacy
from spacy.tokens import Doc

from spacy_xling.pipeline.segmentation.imitation import imitation
from spacy_xling.pipeline.segmentation.tokenizer import TreebankTokenizer


def imitated(lang, texts, taught=(), segmenter="auto", cases=()):
    """Ours, and its imitation once that has been stored. `|` marks a cut to learn."""
    nlp = spacy.blank("xx")
    ours = TreebankTokenizer(nlp.vocab, lang, segmenter)
    docs = []
    for line in taught:
        chunks = [chunk.split("|") for chunk in line.split()]
        spaces = [i == len(chunk) - 1 for chunk in chunks for i in range(len(chunk))]
        docs.append(Doc(nlp.vocab, sum(chunks, []), spaces))
    ours.learn(docs)
    for case in cases:
        ours.add_special_case("".join(case), [{"ORTH": part} for part in case])
    stored = imitation(ours, texts, spacy.blank("xx").vocab).to_bytes()
    return ours, nlp.tokenizer.from_bytes(stored)


def cut(tokenizer, text):
    return " ".join(token.text for token in tokenizer(text))


@pytest.mark.parametrize(
    "lang, seen, text, expected",
    [
        ("yo", "kò-ṣe ilé-ìwé abé-ilé", "ilé-abé", "ilé-abé"),
        ("am", "ሰላም። ቤት። ልጅ።", "ቤላ።", "ቤላ ።"),
        ("mt", "ta' ma' sa'", "tama'", "tama'"),
        ("mt", "'ta 'ma 'sa", "'tama", "'tama"),
    ],
)
def test_a_habit_holds_for_new_words(lang, seen, text, expected):
    ours, stock = imitated(lang, seen.split())
    assert cut(stock, text) == cut(ours, text) == expected
    assert cut(spacy.blank("xx").tokenizer, text) != expected
    assert text not in stock.rules


def test_a_cut_on_one_side_of_a_symbol():
    taught = ["il-|kelb tal-|belt ix-|xemx fil-|baħar"] * 5
    _, stock = imitated("mt", [taught[0].replace("|", "")], taught)
    assert cut(stock, "(mill-belt)") == "( mill- belt )"


def test_single_words_become_special_cases_and_the_users_stay():
    texts = ["Ho Dr. Abe ile.", "Ho (Mzr. Abe) omi.", "Ho oko."]
    _, stock = imitated("yo", texts, cases=[("gi", "mme")])
    assert cut(stock, "Mzr. Bola gimme.") == "Mzr. Bola gi mme ."
    assert "(Mzr." not in stock.rules


def test_a_script_without_spaces_gets_its_longest_known_words():
    _, stock = imitated("zh", ["我们喜欢北京大学。", "北京很大。"])
    assert cut(stock, "北京喜欢我们iPhone猫狗。") == "北京 喜欢 我们 iPhone 猫 狗 。"
    assert cut(stock, "北京大学很大") == "北京大学 很大"
