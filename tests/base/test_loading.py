"""`spacy_xling.load` and `base:CODE`, on a tiny base."""

import shutil

import pytest
import spacy
from spacy.tokens import Doc

import spacy_xling
from spacy_xling import XlingError
from spacy_xling.columns import drop_columns, get_column
from spacy_xling.extensions import GUESS
from spacy_xling.models.architectures import tag_trust

from .. import tiny, toy
from ..util import analysis, assert_valid, parse

pytestmark = pytest.mark.usefixtures("shipped")

GOLD = next(sentence for sentence in toy.sentences("de") if "\tim\t" in sentence)
TEXT = "Wir warten in dem Boje. Die Möwe sehen die Insel."


def test_any_code_gets_a_pipeline_that_can_be_stored(tmp_path):
    nlp = spacy_xling.load("qaa")
    doc = nlp(TEXT)
    assert_valid(doc, TEXT)
    assert [s.root.text for s in doc.sents] == ["warten", "sehen"]
    assert nlp.meta["license"] == "CC BY-SA 4.0" and not nlp.meta["xling"]["in_base"]
    nlp.to_disk(tmp_path / "stored")
    assert analysis(spacy.load(tmp_path / "stored")(TEXT)) == analysis(doc)


def test_subtypes_are_off_unless_asked_for():
    plain, fine = (spacy_xling.load("qaa", subtypes=x)(TEXT)[4] for x in (False, True))
    assert (plain.dep_, fine.dep_) == ("obl", "obl:arg")
    assert plain._.dep_prob > fine._.dep_prob


def test_the_command_parses_and_says_if_the_base_knows_the_language(xling, recwarn):
    (sentence,) = parse(xling("parse", "base:qaa", "--subtypes", stdin=GOLD))
    assert sentence.words[4].deprel == "obl:arg" and not recwarn
    with pytest.warns(UserWarning, match="has learned from a treebank of this"):
        (sentence,) = parse(xling("parse", "base:fin", stdin=GOLD))
    assert sentence.words[4].deprel == "obl"


def test_a_stored_pipeline_takes_the_flag_too(xling, model, tmp_path):
    spacy_xling.load("qaa").to_disk(tmp_path / "stored")
    assert "obl:arg" in xling("parse", tmp_path / "stored", "--subtypes", stdin=GOLD)
    with pytest.warns(UserWarning, match="has learned no subtypes"):
        xling("parse", model, "--subtypes", stdin=GOLD)
    with pytest.raises(SystemExit, match="Only a model such as base:kk"):
        xling("parse", model, "--encoder", "LaBSE", stdin=GOLD)


@pytest.mark.parametrize("code", ["", "kz", "kazakh", "kk/Cyrl"])
def test_a_wrong_code_is_refused(code):
    with pytest.raises(XlingError, match="ISO 639"):
        spacy_xling.load(code)


def test_only_the_encoder_that_it_was_trained_on_will_do(base, encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "copy")
    assert_valid(spacy_xling.load("kk", encoder=str(copy), base_path=base)(TEXT), TEXT)
    other = tiny.write_encoder(tmp_path / "other", seed=1)
    with pytest.raises(XlingError, match="is not the .* that the base was trained on"):
        spacy_xling.load("kk", encoder=str(other), base_path=base)
    with pytest.raises(XlingError, match="There is no base for the encoder"):
        spacy_xling.load("kk", encoder=str(other))


def test_a_folder_that_is_no_base_or_a_damaged_one_is_named(base, model, tmp_path):
    for folder in model, tmp_path / "nothing":
        with pytest.raises(XlingError, match="is not a base"):
            spacy_xling.load("kk", base_path=folder)
    damaged = shutil.copytree(base, tmp_path / "damaged")
    (damaged / "pgn_tagger/model").write_bytes(b"cut")
    with pytest.raises(XlingError, match="Cannot load the base"):
        spacy_xling.load("kk", base_path=damaged)


def test_a_guessed_tag_counts_as_far_as_the_tagger_is_sure_and_a_given_one_fully():
    nlp = spacy_xling.load("qaa")
    doc = Doc(nlp.vocab, ["Xyz", "qq", "zz", "."], pos=["INTJ", "", "", ""])
    with nlp.select_pipes(disable=["biaffine_parser", "xling_tokens"]):
        view = nlp(doc)
    view[2].pos_ = "SYM"  # as a rule of the user's might
    sure = get_column(view, "pos_prob")
    doubt = ((1 + sum(sure[1:])) / 4) ** 8
    assert tag_trust(view) == pytest.approx(
        [1, sure[1] * doubt, 1, sure[3] * doubt], rel=1e-4
    )
    assert doubt < 1
    parser = nlp.get_pipe("biaffine_parser")
    (weighed,) = parser.predict([view])
    drop_columns(view, [GUESS])
    assert weighed.head_prob.tolist() != parser.predict([view])[0].head_prob.tolist()
    assert GUESS not in str(nlp(TEXT).user_data)
