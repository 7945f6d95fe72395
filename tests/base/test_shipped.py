"""The weights in the package, as far as that needs no encoder."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_xling.base import choice
from spacy_xling.base.stored import SHIPPED, shipped
from spacy_xling.doc_arrays import one_sentence
from spacy_xling.structures.trees import is_tree


def test_there_is_one_for_each_encoder_within_30_mb():
    assert {base.facts.encoder for base in shipped()} == {choice.LABSE, choice.XLMR}
    assert sum(p.stat().st_size for p in SHIPPED.rglob("*") if p.is_file()) <= 30e6


@pytest.mark.parametrize("base", shipped(), ids=lambda base: base.folder.name)
class TestEach:
    def test_it_credits_its_treebanks_and_has_no_german(self, base):
        credits = (base.folder / "CREDITS.md").read_text(encoding="utf-8")
        assert base.facts.license == "CC BY-SA 4.0" and len(base.treebanks) == 38
        assert all(t["author"] and t["author"] in credits for t in base.treebanks)
        assert base.learned_from("nb") and not base.learned_from("de")

    def test_it_holds_no_text(self, base):
        nlp = base.pipeline(config={"components.biaffine_parser.subtypes": True})
        labels = set(nlp.get_pipe("biaffine_parser").labels)
        assert {"nsubj:pass", "aux:pass", "nmod:poss", "acl:relcl"} < labels
        assert set(nlp.vocab.strings) <= {*spacy.blank("xx").vocab.strings, *labels}

    def test_it_gives_a_tree(self, base):
        nlp = base.pipeline()
        doc = one_sentence(Doc(nlp.vocab, list("abcde")))
        shape = 5, len(base.facts.layers), 768
        doc.tensor = np.random.default_rng(0).normal(size=shape).astype(np.float16)
        assert is_tree([0 if t.head == t else t.head.i + 1 for t in nlp(doc)])
        assert all(token.pos_ and ":" not in token.dep_ for token in doc)
