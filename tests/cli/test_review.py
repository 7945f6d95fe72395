from pathlib import Path

import pytest

from spacy_xling.pipeline.review import marks

from .. import toy
from ..util import assert_passes_validator, parse

pytestmark = pytest.mark.usefixtures("here")

GERMAN = toy.sentences("de")[200:212]
LINES = [toy.text_of(sentence) for sentence in GERMAN]


@pytest.fixture
def listed(xling, model):
    def run(text, *arguments):
        (path := Path("to-correct.conllu")).unlink(missing_ok=True)
        xling("parse", model, "--to-correct", 50, *arguments, stdin=text)
        return parse(path.read_text())

    return run


def misc(word):
    return dict(item.partition("=")[::2] for item in word.misc.split("|"))


def test_a_doubtful_word_has_an_alternative_that_differs(listed, monkeypatch):
    monkeypatch.setattr(marks, "DOUBTFUL", 1.1)
    (sentence,) = listed("Wir warten im Boje.")
    assert_passes_validator("to-correct.conllu")
    assert "# highlight deprels = 1 2 3 4 5 6" in sentence.comments
    for word in sentence.words:
        head, relation, tag = map(misc(word).get, ("AltHead", "AltDeprel", "AltUpos"))
        assert (head, relation) != (word.head, word.deprel) and tag != word.upos
        assert head != word.id and (head == "0") == (relation == "root")


def test_only_doubtful_words_are_marked_and_never_a_given_tag(listed):
    sure, odd = sorted(listed("Wir warten im Boje.\n\nx 7 q heute die q x"), key=str)
    assert "Alt" not in str(sure) and "AltHead" in str(odd)
    odd.set_comment("xling_checked", "yes")
    assert "AltUpos" not in str(listed(str(odd))[0])


def test_lines_stay_sentences_but_wrapped_text_is_joined(listed):
    lines = [line.removesuffix(".") for line in LINES]
    assert {s.text for s in listed("\n".join(lines))} <= set(lines)
    wrapped = " ".join(LINES).replace(" die ", "\ndie ").replace(" im ", "\nim ")
    assert {s.text for s in listed(wrapped)} <= set(LINES)


def test_corrected_files_are_left_out_and_never_overwritten(listed):
    Path("done.conllu").write_text("".join(GERMAN[1:]))
    text, given = "\n".join([*LINES[1:], "Ja."]), ("--corrected", "done.conllu")
    assert [s.text for s in listed(text, *given)] == ["Ja."]
    with pytest.raises(SystemExit, match="would overwrite"):
        listed(text, *given, "-o", "done.conllu")
