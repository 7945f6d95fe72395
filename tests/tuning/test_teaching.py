import numpy as np
import pytest
import spacy

from spacy_xling.encoder.cache import FeatureCache
from spacy_xling.evaluation.parsing import parse as parse_again
from spacy_xling.evaluation.trial import accuracy
from spacy_xling.pipeline.loading import component, load_base, use_subtypes
from spacy_xling.tuning import validation
from spacy_xling.tuning.teaching import teach, teach_segmentation
from spacy_xling.tuning.validation import cross_validated, without_encoder

from .. import toy
from ..util import analysis, calls_of, parse

GERMAN = toy.sentences("de")


def trees(start, stop, *replacements):
    text = "".join(GERMAN[start:stop])
    for old, new in zip(replacements[::2], replacements[1::2]):
        text = text.replace(old, new)
    return parse(text)


def emptied(sentences, *columns):
    for word in (word for sentence in sentences for word in sentence.words):
        for column in columns:
            setattr(word, column, "_")
    return sentences


@pytest.fixture(scope="module")
def encode(nlp, tmp_path_factory):
    encoder = component(nlp, "xling_transformer").model
    return FeatureCache(tmp_path_factory.mktemp("cache"), encoder).get


@pytest.fixture
def pupil(nlp):
    return without_encoder(nlp)


@pytest.fixture
def scored(encode):
    def score(nlp, key, gold):
        return accuracy(key, gold, list(parse_again(encode, nlp, gold)))

    return score


def test_it_learns_other_conventions_and_a_new_relation(nlp, pupil, encode, scored):
    changes = "\tDET\t", "\tPRON\t", "\tdet\t", "\tarticle\t"
    teach(pupil, trees(200, 280, *changes), encode)
    test = trees(300, 320, *changes)
    for key in "upos", "las":
        assert scored(without_encoder(nlp), key, test) < 90 < scored(pupil, key, test)


def test_tags_alone_leave_the_parser_as_it_is(pupil, encode, scored):
    parser, changes = pupil.get_pipe("biaffine_parser"), ("\tDET", "\tPRON")
    before = parser.model.to_bytes()
    teach(pupil, emptied(trees(200, 280, *changes), "head", "deprel"), encode)
    assert scored(pupil, "upos", trees(300, 320, *changes)) > 95
    assert parser.model.to_bytes() == before


def test_heads_without_relations_or_tags_teach_no_relation(pupil, encode, scored):
    test = trees(300, 320)
    before = scored(pupil, "las", test)
    teach(pupil, emptied(trees(200, 280), "upos", "deprel"), encode)
    assert "_" not in pupil.get_pipe("biaffine_parser").labels
    assert scored(pupil, "las", test) > before - 5 > 80


@pytest.mark.parametrize("subtypes", [False, True])
def test_the_users_subtypes_are_kept_on_request(pupil, encode, subtypes):
    if subtypes:
        use_subtypes(pupil)
    teach(pupil, trees(200, 280, "\tdet\t", "\tdet:art\t"), encode)
    (parsed,) = parse_again(encode, without_encoder(pupil), trees(301, 302))
    assert parsed.words[0].deprel == ("det:art" if subtypes else "det")


def test_adding_a_relation_keeps_the_scores_of_the_others(pupil, encode):
    def labelled():
        (parsed,) = parse_again(encode, pupil, trees(300, 301))
        return [(word.head, word.deprel) for word in parsed.words]

    before = labelled()
    pupil.get_pipe("biaffine_parser").add_relations(["article", "nsubj"])
    assert labelled() == before
    assert pupil.get_pipe("biaffine_parser").labels[-1] == "article"


@pytest.mark.usefixtures("shipped")
def test_lemmas_and_features_are_added_and_later_widened(encode, scored, tmp_path):
    nlp = load_base("qaa")
    teach(nlp, emptied(trees(200, 240), "lemma", "feats"), encode)
    assert not {"morphologizer", "trainable_lemmatizer"} & set(nlp.pipe_names)
    teach(nlp, trees(200, 280), encode)
    nlp.to_disk(tmp_path)
    nlp, changes = spacy.load(tmp_path), ("ADV\t_\t_", "ADV\t_\tDegree=Pos")
    teach(nlp, trees(200, 280, *changes), encode)
    test, pupil = trees(300, 320, *changes), without_encoder(nlp)
    assert scored(pupil, "feats", test) > 90 and scored(pupil, "lemmas", test) > 90
    assert str(nlp("Die rote Insel-Küste finden heute.")[-2].morph) == "Degree=Pos"


def test_what_it_learned_survives_saving(model, encode, tmp_path):
    nlp, text = spacy.load(model), "Die Möwe sehen die Boje."
    teach(nlp, trees(200, 240, "\tdet\t", "\tarticle\t"), encode)
    nlp.to_disk(tmp_path)
    ours, stored = nlp(text), spacy.load(tmp_path)(text)
    assert analysis(ours) == analysis(stored)
    np.testing.assert_allclose(
        [t._.dep_prob for t in ours], [t._.dep_prob for t in stored], atol=0.01
    )


def test_new_tokens_are_learned_and_the_old_ones_kept(model):
    nlp = spacy.load(model)
    given = trees(0, 40, "\tim\t", "\tins\t", " im ", " ins ")
    teach_segmentation(nlp, given, given)
    doc = nlp("Wir warten ins Boje. Wir warten im Boje.")
    assert [len(doc[i]._.words) for i in (2, 7)] == [2, 2]


def test_no_sentence_is_scored_by_a_model_that_learned_it(pupil, encode, monkeypatch):
    teach(pupil, trees(200, 202), encode)
    lessons = calls_of(monkeypatch, validation, "teach")
    given = trees(200, 208) + trees(202, 203)  # two are known, and one comes twice
    trial = cross_validated(pupil, given, encode)
    texts = {sentence.text for sentence in given}
    held_out = [texts - {s.text for s in rest} for _, rest, *_ in lessons]
    assert [len(each) for each in held_out] == [2, 2, 2]
    assert set().union(*held_out) == {s.text for s in trees(202, 208)}
    assert sorted(s.text for s in trial.gold) == sorted(s.text for s in given[2:])
    assert cross_validated(pupil, trees(200, 203), encode) is None
