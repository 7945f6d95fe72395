"""A parse is a guess, until someone has checked it."""

import re
from pathlib import Path

import pytest

from spacy_xling.formats.guesses import guessed_columns, mark_guesses
from spacy_xling.pipeline import streaming
from spacy_xling.workflow.data.corrections import read_corrections
from spacy_xling.workflow.data.treebank_files import read_gold, read_pos_corpus

from .. import toy
from ..util import parse

pytestmark = pytest.mark.usefixtures("here")

GERMAN = toy.sentences("de")[200:230]
LINES = [toy.text_of(sentence) for sentence in GERMAN]
GOLD = GERMAN[0]


def by_a_worse_model(text):
    (sentence,) = parse(text)
    for word in sentence.words:
        word.upos, word.lemma = "X", "x"
        word.deprel = word.deprel if word.head == "0" else "dep"
    mark_guesses(sentence)
    return str(sentence)


def tags(text):
    return [word.upos for sentence in parse(text) for word in sentence.words]


def test_guesses_are_guessed_again_and_corrections_stay(xling, model):
    old = by_a_worse_model(GOLD)
    assert tags(new := xling("parse", model, stdin=old)) == tags(GOLD)
    assert "\tx\t" not in new and not xling.errors
    assert xling("parse", model, stdin=new) == new
    corrected = old.replace("\tX\t", "\tINTJ\t", 1)
    assert tags(xling("parse", model, stdin=corrected)) == tags(corrected)


def test_one_line_says_which_given_columns_were_used(xling, model):
    xling("parse", model, stdin=GOLD)
    assert re.fullmatch("Kept .*: UPOS, LEMMA, FEATS.*--overwrite.\n", xling.errors)
    xling("parse", model, "--overwrite", stdin=GOLD)
    assert not xling.errors


def test_a_score_says_if_it_rests_on_given_tags_or_on_guesses(xling, model):
    Path("gold.conllu").write_text(GOLD)
    xling("evaluate", "gold.conllu", "-", stdin=xling("parse", model, stdin=GOLD))
    assert "was parsed with the UPOS tags" in xling.errors
    xling("parse", model, "--overwrite", "-o", "own.conllu", stdin=GOLD)
    xling("evaluate", "gold.conllu", "own.conllu")
    assert not xling.errors
    xling("evaluate", "own.conllu", "gold.conllu")
    assert "1 of the 1 trees of own.conllu are still" in xling.errors


def test_a_new_tree_is_unchecked_whatever_the_old_one_was(xling, model):
    (sentence,) = parse(xling("parse", model, stdin=f"# xling_checked = yes\n{GOLD}"))
    assert guessed_columns(sentence) == {"head", "deprel"}


def test_in_place_our_guesses_give_way_and_gold_stays_gold(xling, model):
    Path("a.conllu").write_text(by_a_worse_model(GOLD) + GERMAN[1])
    xling("parse", model, "a.conllu", "-o", "a.conllu")
    guessed, gold = parse(Path("a.conllu").read_text())
    assert tags(str(guessed)) == tags(GOLD) and "head" in guessed_columns(guessed)
    assert str(gold) == GERMAN[1]


def test_an_output_that_has_been_corrected_is_not_replaced(xling, model):
    for _ in range(2):
        xling("parse", model, "-o", "out.conllu", stdin=LINES[0])
    corrected = Path("out.conllu").read_text().replace("\tnsubj", "\tobj")
    Path("out.conllu").write_text(corrected)
    with pytest.raises(SystemExit, match="out.conllu, line 4: .* has been corrected"):
        xling("parse", model, "-o", "out.conllu", stdin=LINES[0])
    assert Path("out.conllu").read_text() == corrected


def test_no_reader_of_gold_takes_an_unchecked_sentence():
    parts = list(map(by_a_worse_model, GERMAN[:4]))
    parts[1] = parts[1].replace("\tdep\t", "\tdet\t", 1)
    parts[2] = f"# xling_checked = yes\n{parts[2]}"
    (path := Path("a.conllu")).write_text("".join([*parts, GERMAN[4]]))
    for read in read_gold, read_pos_corpus, lambda p: read_corrections([p], [])[0]:
        with pytest.warns(UserWarning, match="left out 2 of 5 sentences"):
            assert [s.text for s in read(path)] == [LINES[i] for i in (1, 2, 4)]


@pytest.mark.filterwarnings("ignore:.*left out")
def test_an_unchecked_file_teaches_nothing(xling, model, run):
    xling("parse", model, "--to-correct", 3, "-o", "all.conllu", stdin=" ".join(LINES))
    Path("pairs.tsv").write_text(f"{LINES[0]}\t{LINES[0]}\n")
    run("align", "pairs.tsv", "-o", "aligned")
    before = set(Path().rglob("*"))
    for name in "to-correct.conllu", "all.conllu", "aligned/target.conllu":
        with pytest.raises(SystemExit, match=f"No sentence of {name} has been"):
            xling("tune", model, name, "-o", "out")
    with pytest.raises(SystemExit, match="neither links nor trees"):
        run("fit", "aligned/source.conllu", "aligned/target.conllu", "-o", "w.json")
    assert set(Path().rglob("*")) == before


def test_a_review_file_that_appears_meanwhile_stays(xling, model, monkeypatch):
    load = streaming.load_pipeline

    def meanwhile(*arguments):
        Path("to-correct.conllu").write_text("edited")
        return load(*arguments)

    monkeypatch.setattr(streaming, "load_pipeline", meanwhile)
    xling("parse", model, "--to-correct", 1, stdin=LINES[0])
    assert Path("to-correct.conllu").read_text() == "edited"
    assert "to-correct-2.conllu" in xling.errors
    assert parse(Path("to-correct-2.conllu").read_text())[0].text == LINES[0]


def test_lines_are_the_same_sentences_with_and_without_a_review_file(xling, model):
    lines = [line.removesuffix(".") if i % 3 else line for i, line in enumerate(LINES)]
    lines[5] += ". Wir warten."
    text = "\n".join([*lines, " ".join(LINES[:5])])
    alone = xling("parse", model, stdin=text)
    assert [sentence.text for sentence in parse(alone)] == [*lines, *LINES[:5]]
    assert xling("parse", model, "--to-correct", 5, stdin=text) == alone


def test_each_stretch_of_a_file_has_its_own_layout(xling, model, monkeypatch):
    monkeypatch.setattr("spacy_xling.pipeline.parse_inputs.STRETCH_LINES", 15)
    lines = [line.removesuffix(".") for line in LINES[:15]]
    pairs = [" ".join(pair) for pair in zip(LINES[::2], LINES[1::2])]
    found = parse(xling("parse", model, stdin="\n".join([*lines, *pairs])))
    assert [sentence.text for sentence in found] == [*lines, *LINES]


def test_a_soft_hyphen_is_no_other_text(xling, model):
    gold = toy.conllu("Die/DET/2/det Mö\u00adwe/NOUN/3/nsubj sehen/VERB/0/root")
    Path("gold.conllu").write_text(gold)
    parsed = xling("parse", model, stdin=toy.text_of(gold))
    assert re.search(
        r"Words +100.00", xling("evaluate", "gold.conllu", "-", stdin=parsed)
    )


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_the_lemma_stands_in_for_a_missing_form(xling, model, options):
    whole = next(s for s in toy.sentences("de") if "\tim\t" in s)
    bare = whole.replace("\tin\tin\t", "\t_\tin\t").replace(
        "\tdem\tdem\t", "\t_\tdem\t"
    )
    both = (
        xling("parse", model, "--confidence", *options, stdin=x) for x in (whole, bare)
    )
    (first,), (second,) = map(parse, both)
    assert [w.misc for w in first.words] == [w.misc for w in second.words]
    assert [(w.form, w.lemma) for w in second.words[2:4]] == [("_", "in"), ("_", "dem")]
    (neither,) = parse(bare.replace("\t_\tdem\t", "\t_\t_\t"))
    assert neither.tokens[2].forms == ["in", "im"]
