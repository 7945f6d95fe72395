import re

import pytest

from spacy_xling.formats.conllu_input import given_cells
from spacy_xling.formats.guesses import (
    PREDICTED,
    forget_guesses,
    guessed_columns,
    has_corrections,
    mark_guesses,
)

from .. import toy
from ..util import parse

RIGHT = toy.conllu("Die/DET/2/det Möwe/NOUN/3/nsubj sehen/VERB/0/root")


def written(given=None):
    (sentence,) = parse(RIGHT)
    mark_guesses(sentence, given and given_cells(parse(given)[0]))
    return str(sentence)


def test_the_comment_never_changes():
    assert (
        written().splitlines()[2] == "# xling_guessed = "
        "LEMMA:415e45 UPOS:8f4686 FEATS:151edc HEAD:567bad DEPREL:8ce2f3"
    )


def test_without_the_comment_all_is_right():
    (sentence,) = parse(RIGHT)
    assert not forget_guesses(sentence) and str(sentence) == RIGHT


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("ö", "o\u0308"),
        lambda text: text.replace(
            "Number=Sing|NumType=Card", "NumType=Card|Number=Sing"
        ),
        lambda text: text.replace("det\t_\t_", "det\t_\tAltHead=3"),
        lambda text: text.replace("# sent_id = 1", "# user_id = a\n# sent_id = b7"),
        lambda text: text.replace(" = LEMMA", "=LEMMA"),
        lambda text: f"# xling_checked = No\n{text}",
        lambda text: re.sub(r"(?m)^(\d\t\S+\t)\S+", r"\1_", text),  # no lemmas at all
    ],
)
def test_saving_a_sentence_is_not_checking_it(saved):
    (sentence,) = parse(saved(written()))
    assert not has_corrections(sentence)
    assert forget_guesses(sentence) == set(PREDICTED)
    assert {getattr(w, name) for w in sentence.words for name in PREDICTED} == {"_"}


@pytest.mark.parametrize(
    "old, new, guessed",
    [
        ("\tnsubj", "\tobj", {"lemma", "feats"}),
        ("2\tdet", "3\tdet", {"lemma", "feats"}),
        ("2\tdet", "_\t_", {"lemma", "feats"}),
        ("\tDET", "\tPRON", {"lemma", "feats"}),
        ("\tseh\t", "\tsehen\t", {"feats"}),
        ("1\tDie", "1\tDiese", set()),
        ("# sent_id", "# xling_checked = yes\n# sent_id", set()),
    ],
)
def test_an_edit_shows_what_was_checked(old, new, guessed):
    (sentence,) = parse(written().replace(old, new))
    assert has_corrections(sentence) and guessed_columns(sentence) == guessed


def test_given_cells_are_no_guesses():
    (sentence,) = parse(written(RIGHT.replace("\tNOUN", "\t_")))
    assert forget_guesses(sentence) == {"upos", "head", "deprel"}
    assert [(w.upos, w.lemma) for w in sentence.words[1:]] == [
        ("_", "Möwe"),
        ("VERB", "seh"),
    ]
