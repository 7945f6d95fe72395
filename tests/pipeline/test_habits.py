"""What users of spaCy do with any pipeline."""

import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
from spacy.cli.debug_data import debug_data
from spacy.cli.evaluate import evaluate
from spacy.language import Language
from spacy.pipeline.functions import merge_noun_chunks
from spacy.tokens import Doc, DocBin, Span, Token
from thinc.api import Model

from spacy_xling import XlingError
from spacy_xling.extensions import PROBABILITIES
from spacy_xling.models import biaffine
from spacy_xling.pipeline import batching

from ..releases.test_format_1 import STORED, stored_docs
from ..util import analysis, assert_valid, calls_of

TEXT = "Wir warten im Boje. Die Möwe sehen die Fähre."
CHUNKS = ["Wir", "Boje", "Die Möwe", "die Fähre"]


def forms(token):
    return [word["form"] for word in token._.words]


def probabilities(token):
    return [token._.get(name) for name in PROBABILITIES]


def merged(doc, start, end):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start:end])
    return doc


def test_a_merged_token_has_all_its_words_and_its_highest_ones_probabilities(nlp):
    before = nlp(TEXT)
    doc = merge_noun_chunks(merged(nlp(TEXT), 2, 4))
    assert forms(doc[2]) == ["in", "dem", "Boje"]
    assert doc[4]._.words == before[5]._.words + before[6]._.words
    assert probabilities(doc[2]) == probabilities(before[3]) != probabilities(before[2])
    assert probabilities(doc[4]) == probabilities(before[6]) != probabilities(before[5])
    doc[4]._.head_prob = 0.125
    assert doc[4]._.head_prob == 0.125


def test_a_whole_merged_sentence_has_its_roots_probabilities(nlp):
    assert probabilities(merged(nlp(TEXT), 0, 5)[0]) == probabilities(nlp(TEXT)[1])


def test_merging_in_a_released_docbin():
    doc = stored_docs()[0]
    words = [word for token in doc[:3] for word in token._.words]
    assert len(words) == 3 and merged(doc, 0, 3)[0]._.words == words


def test_parsing_again_after_a_merge_loses_and_repeats_no_word(nlp):
    doc = nlp(nlp(merged(nlp(TEXT), 2, 4)))
    assert_valid(doc, TEXT)
    assert (doc[2].text, forms(doc[2])) == ("im Boje", ["in", "dem", "Boje"])
    assert doc[2].dep_ == "obl"


def test_the_parts_of_a_split_token_have_no_words_until_they_are_parsed(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[2], ["i", "m"], heads=[doc[3], doc[3]])
    assert [forms(token) for token in doc[2:4]] == [[], []]
    assert [forms(token) for token in nlp(doc)[2:4]] == [["i"], ["m"]]


@pytest.mark.parametrize("change", [lambda doc: doc, lambda doc: merged(doc, 2, 6)])
def test_json(nlp, change):
    doc = change(nlp("Wir warten  im\nBoje."))
    text = json.dumps(doc.to_json(underscore=["words", *PROBABILITIES]))
    restored = Doc(nlp.vocab).from_json(json.loads(text))
    assert [t._.words for t in restored] == [t._.words for t in doc]
    assert [*map(probabilities, restored)] == [*map(probabilities, doc)]


@Language.component("test_marker")
def marker(doc):
    span = next(doc[t.i : t.i + 2] for t in doc if t.text == "Möwe")
    span[0]._.test_mark, span._.test_mark = "token", "span"
    span[0].tag_, span[0].norm_ = "NN", "vogel"
    doc._.test_mark = [*doc._.test_mark, span]
    doc.spans["birds"], doc.cats["sea"] = [span], 1.0
    return doc


@pytest.fixture
def marks():
    for kind in Doc, Span, Token:
        kind.set_extension("test_mark", default=())
    yield
    for kind in Doc, Span, Token:
        kind.remove_extension("test_mark")


@pytest.mark.parametrize("place", ["before", "after"])
def test_components_among_ours_keep_their_results(nlp, model, marks, place):
    own = spacy.load(model)
    first = own.add_pipe("entity_ruler", "first", first=True)
    first.add_patterns([{"label": "PLACE", "pattern": "im Boje"}])
    among = own.add_pipe("entity_ruler", **{place: "biaffine_parser"})
    among.add_patterns([{"label": "SHIP", "pattern": "die Fähre", "id": "f"}])
    own.add_pipe("test_marker", **{place: "biaffine_parser"})
    doc = own.make_doc(f"\n{TEXT}")
    doc._.test_mark = ["earlier"]
    doc = own(doc)
    assert analysis(doc) == analysis(nlp(doc.text))
    assert [(e.text, e.label_, e.id_) for e in doc.ents] == [
        ("im Boje", "PLACE", ""),
        ("die Fähre", "SHIP", "f"),
    ]
    assert [token.text for token in doc if token._.test_mark] == ["Möwe"]
    assert (doc[7].tag_, doc[7].norm_, doc[7:9]._.test_mark) == ("NN", "vogel", "span")
    assert doc._.test_mark == ["earlier", doc[7:9]] and doc.cats == {"sea": 1.0}
    assert [span.text for span in doc.spans["birds"]] == ["Möwe sehen"]


@Language.component("test_editor")
def editor(doc):
    doc._.test_mark["spans"].append(doc[-3:-1])
    doc.spans["kept"].attrs["checked"] = True
    del doc.spans["dropped"], doc.user_data["dropped"]
    doc[0].ent_type_ = "PER"
    return doc


def test_a_component_among_ours_can_change_and_remove_results(model, marks):
    own = spacy.load(model)
    own.add_pipe("test_editor", before="biaffine_parser")
    doc = own.make_doc(TEXT)
    doc._.test_mark, doc.user_data["dropped"] = {"spans": [doc[2:4]]}, 1
    doc.spans["kept"] = doc.spans["dropped"] = [doc[2:4]]
    doc = own(doc)
    assert doc._.test_mark == {"spans": [doc[2:4], doc[-3:-1]]}
    assert [(k, g.attrs) for k, g in doc.spans.items()] == [("kept", {"checked": True})]
    assert "dropped" not in doc.user_data and doc[0].ent_type_ == "PER"


def test_a_component_among_ours_reads_the_words_as_they_are_spaced(nlp):
    view = nlp.get_pipe("xling_words")(nlp.make_doc("Wir warten\nim Boje-Insel."))
    assert view.text == "Wir warten in dem Boje-Insel. "


def test_setting_a_tokens_words_replaces_them(nlp):
    doc = nlp(TEXT)
    doc[0]._.words, doc[2]._.words = [{"id": 2, "form": "x"}], []
    assert (forms(doc[0]), forms(doc[2])) == (["x"], [])


@pytest.mark.parametrize("after", ["xling_words", "biaffine_parser"])
def test_retokenising_among_ours_is_refused(model, after):
    own = spacy.load(model)
    own.add_pipe("merge_entities", after=after)
    with pytest.raises(XlingError, match="before `xling_words` or after"):
        own(TEXT)


def sourced(model):
    source, german = spacy.load(model), spacy.blank("de")
    for name in source.pipe_names:
        german.add_pipe(name, source=source)
    return german


def test_noun_chunks_survive_copying_in_another_languages_pipeline(model):
    german = sourced(model)
    docs = list(german.pipe([TEXT], n_process=2))  # before it has seen any Doc itself
    docs += german(TEXT).copy(), *DocBin(docs=docs).get_docs(german.vocab)
    for doc in docs:
        assert [chunk.text for chunk in doc.noun_chunks] == CHUNKS


def test_trees_with_the_languages_own_labels_keep_its_chunks(model):
    pos, deps = ["DET", "NOUN", "VERB"], ["nk", "sb", "ROOT"]
    words = ["Die", "Möwe", "ruft"]
    doc = Doc(sourced(model).vocab, words, pos=pos, heads=[1, 2, 2], deps=deps)
    assert [chunk.text for chunk in doc.noun_chunks] == ["Die Möwe"]


def test_trees_with_subtypes_get_our_chunks(model):
    words, pos = ["Seine", "Möwe", "ruft"], ["PRON", "NOUN", "VERB"]
    deps = ["nmod:poss", "nsubj", "ROOT"]
    doc = Doc(sourced(model).vocab, words, pos=pos, heads=[1, 2, 2], deps=deps)
    assert [chunk.text for chunk in doc.noun_chunks] == ["Seine Möwe"]


OTHER_PACKAGE = """
import spacy
from spacy.tokens import Span, Token
from thinc.api import Model

Span.set_extension("confidence", default=0.5)
Token.set_extension("words", getter=lambda token: "theirs")
nlp = spacy.blank("en")
doc = nlp("a b")
print(doc[:]._.confidence, doc[0]._.words, doc[0]._.head_prob)
nlp.add_pipe("xling_words")
print(doc[:]._.confidence, doc[0]._.words)
"""


def test_another_packages_attributes_stay_until_a_component_of_ours_is_made():
    command = [sys.executable, "-c", OTHER_PACKAGE]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == ["0.5 theirs None", "None []"]
    assert "replaces the attribute Span._.confidence" in result.stderr


def test_spacy_evaluate_scores_tokens_and_sentences(nlp, model, tmp_path):
    gold = nlp(TEXT)
    DocBin(docs=[merged(gold, 0, 2)]).to_disk(tmp_path / "gold.spacy")
    scores = evaluate(str(model), tmp_path / "gold.spacy")
    assert (scores["token_p"], scores["token_r"]) == (9 / 11, 9 / 10)
    assert scores["sents_f"] == 1.0 and scores["dep_uas"] > 0


def test_the_docs_advice_for_services_works_under_threads(model):
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
    names = {"nlp": spacy.load(model), "threading": threading}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    requests = [f"{TEXT} Neu{i} warten." for i in range(40)]
    expected = names["parse"](requests[0])
    size = len(names["nlp"].vocab.strings)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(names["parse"], requests))
    assert all(result[:11] == expected[:11] for result in results)
    assert len(names["nlp"].vocab.strings) == size


def test_a_long_sentence_does_not_widen_the_others_arcs(nlp, monkeypatch):
    outputs, forward = [], biaffine.BiaffineScorer.forward

    def recorded(*arguments):
        outputs.append(forward(*arguments))
        return outputs[-1]

    monkeypatch.setattr(biaffine.BiaffineScorer, "forward", recorded)
    doc = nlp(f"{TEXT} " * 20 + "Ab " * 300)
    assert max(map(len, doc.sents)) == 300
    assert max(part.shape[1] for part in outputs[0]) < 300


def test_long_documents_go_through_every_component_a_few_at_a_time(nlp, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_WORDS", 100)
    names = "xling_transformer", "morphologizer", "biaffine_parser"
    calls = [calls_of(monkeypatch, nlp.get_pipe(name), "predict") for name in names]
    assert len(list(nlp.pipe([f"{TEXT} " * 5] * 7))) == 7
    for own in calls:
        assert [len(docs) for (docs,) in own] == [2, 2, 2, 1]


@pytest.mark.parametrize("name", ["parser", "tagger", "morphology"])
def test_spacy_debug_data_takes_our_configs(name, project, encoder, capsys):
    overrides = dict.fromkeys(["paths.source", "paths.dev"], f"{STORED}/parses.spacy")
    overrides |= {"encoder.name": encoder, "encoder.layers": [1, 2]}
    with pytest.raises(SystemExit):  # since so few sentences are an error to it
        debug_data(
            Path(f"configs/{name}.cfg"), config_overrides=overrides, silent=False
        )
    output = capsys.readouterr().out
    assert "Pipeline can be initialized with data" in output and "Summary" in output


def test_a_long_doc_is_predicted_in_pieces_with_the_same_result(nlp, monkeypatch):
    texts = [TEXT, f"{TEXT} Die alte Insel-Boje warten heute. " * 6, ""]
    whole = list(map(analysis, nlp.pipe(texts)))
    monkeypatch.setattr(batching, "BATCH_WORDS", 30)
    names = "pgn_tagger", "morphologizer", "trainable_lemmatizer", "biaffine_parser"
    models = [nlp.get_pipe(name).model for name in names]
    calls = calls_of(monkeypatch, Model, "predict")
    assert list(map(analysis, nlp.pipe(texts))) == whole
    inputs = (X for model, X in calls if model in models)
    sizes = [sum(map(len, getattr(X, "docs", X))) for X in inputs]
    assert len(sizes) > 4 * 4 and max(sizes) < 40
