"""The encoder reads a word in the spelling that it knows."""

import numpy as np
import pytest
import spacy
from tokenizers import Tokenizer, models, pre_tokenizers

from spacy_xling.encoder.casing import recased
from spacy_xling.encoder.frozen import FrozenTransformer
from spacy_xling.encoder.pieces import Vocabulary, lacking_script, word_pieces

from ..releases.test_format_1 import STORED

WORDS = "die Die und der in NATO Fähre Straße wartet ılık için νερό Oslo ist"
LETTERS = sorted(set((WORDS + WORDS.upper() + WORDS.lower()).replace(" ", "") + "İo.ς"))
PIECES = ["[UNK]", *WORDS.split(), *LETTERS, *(f"##{c}" for c in LETTERS)]


@pytest.fixture(scope="module")
def vocabulary():
    ids = {piece: i for i, piece in enumerate(PIECES)}
    backend = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    return Vocabulary(backend, ["[UNK]"], "[UNK]", 512, respells=True)


@pytest.mark.parametrize(
    "text, usual",
    [
        ("DIE FÄHRE DER NATO WARTET IN OSLO .", "Die Fähre der NATO wartet in Oslo ."),
        ("Die Fähre Wartet in Der Straße", "Die Fähre wartet in der Straße"),
        ("Die Fähre WARTET und die NATO", "Die Fähre wartet und die NATO"),
        ("DIE STRASSE ILIK İÇİN ΝΕΡΟ", "Die Straße ılık için νερό"),
        ("Die Und wartet in Ist", "Die Und wartet in Ist"),
    ],
)
def test_capitals_give_way_to_the_usual_case(vocabulary, text, usual):
    assert recased(vocabulary, text.split()) == usual.split()


def test_only_a_letter_without_a_piece_is_spelt_in_latin_ones(vocabulary):
    pieces = word_pieces(vocabulary, ["dіe", "die", "νερό", "☃"])  # a Cyrillic і
    assert pieces["dіe"] == pieces["die"] and pieces["☃"] == [0]
    assert pieces["νερό"] == [PIECES.index("νερό")]
    assert lacking_script(vocabulary, ["die", "dіe", "ist", "☃", "☃☃"]) is None


def test_words_of_an_unknown_script_are_told_apart_and_the_user_is_told(encoder):
    model, words = FrozenTransformer(encoder).initialize(), ["ᱫᱟᱜ", "ᱦᱚᱲ", "ᱠᱟᱱ"]
    with pytest.warns(UserWarning, match="lacks the Ol Chiki script") as told:
        first, second = model.encode([words]), model.encode([words[::-1]])
    assert len(told) == 1 and not np.allclose(first, second, atol=0.1)


def test_presentation_forms_change_no_parse(nlp):
    plain, styled = nlp("Die Möwe finden die Insel."), nlp("Ｄie 𝐌öwe ﬁnden die Insel.")
    assert styled.text == "Ｄie 𝐌öwe ﬁnden die Insel."
    assert [t._.head_prob for t in styled] == [t._.head_prob for t in plain]


def test_a_stored_pipeline_reads_words_as_it_has_learned_to(nlp):
    old, new = (
        each.get_pipe("xling_transformer").model.vocabulary
        for each in (spacy.load(STORED / "pipeline"), nlp)
    )
    assert (
        recased(old, ["DIE", "DER"]) == ["DIE", "DER"] != recased(new, ["DIE", "DER"])
    )
    assert old.unknown_id in word_pieces(old, ["ᱫᱟᱜ"])["ᱫᱟᱜ"]
