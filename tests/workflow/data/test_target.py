from collections import Counter
from pathlib import Path

import pytest

from spacy_xling.formats import conllu
from spacy_xling.workflow.plan import Plan

from ... import toy

pytestmark = pytest.mark.usefixtures("project")


def sentences(*variables):
    return Plan.of(variables).target.sentences


def test_test_sentences_are_learned_from_only_on_request(quick, data):
    dev = next(data.glob("ud/*/de*dev*"))
    with pytest.warns(UserWarning, match="left out 150 sentences"):
        found = sentences(*quick, f"test={dev}", f"target_trees={dev}")
    assert (found.tagged, found.trees) == ([], [])
    assert len(sentences(*quick, f"test={dev}", f"pos_corpus={dev}").tagged) == 150


def test_a_corpus_without_spacing_teaches_the_tokenizer_nothing(quick):
    sentence = toy.sentences("de")[0]
    Path("spaced.conllu").write_text(sentence.replace("SpaceAfter=No", "_"))
    Path("written.conllu").write_text(sentence)
    found = sentences(*quick, "pos_corpus=spaced.conllu,written.conllu")
    assert len(found.tagged) == 2 and list(map(str, found.written)) == [sentence]


def test_a_run_parses_each_of_the_targets_files_once(quick, monkeypatch):
    reads, parse = Counter(), conllu.parse_conllu

    def counted(name, *arguments, **options):
        reads[Path(name).name] += 1
        return parse(name, *arguments, **options)

    monkeypatch.setattr(conllu, "parse_conllu", counted)
    Plan.of(quick).scored(1)
    assert reads["de_gsd-ud-dev.conllu"] == reads["de_gsd-ud-test.conllu"] == 1
