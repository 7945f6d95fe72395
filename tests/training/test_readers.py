import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_xling.encoder.frozen import FrozenTransformer
from spacy_xling.pipeline.gold import gold_arcs
from spacy_xling.training.readers import cached_corpus, open_cache


@pytest.fixture
def read(tmp_path, encoder):
    """Writes a file with a Doc for each weight, and reads it twice."""
    nlp = spacy.blank("xx")
    cache = open_cache(str(tmp_path / "cache"), FrozenTransformer(encoder))

    def weights_of(own, heads, **options):
        docs = DocBin(store_user_data=True)
        for weight in own:
            doc = Doc(nlp.vocab, ["a", "b"], heads=heads, deps=["dep", "ROOT"])
            doc.user_data.update({} if weight is None else {"xling_weight": weight})
            docs.add(doc)
        docs.to_disk(tmp_path / "docs.spacy")
        corpus = cached_corpus(str(tmp_path / "docs.spacy"), cache, **options)
        first, second = ([gold_arcs(e)[2][0] for e in corpus(nlp)] for _ in range(2))
        assert first == second
        return first

    return weights_of


def test_the_corpus_weight_multiplies_a_docs_own(read):
    assert read([0.5, None, 0], [1, 1], weight=0.5) == [0.25, 0.5, 0]


def test_each_sentence_of_a_doc_has_its_weight(read):
    assert read([0.5, 2], [0, 1], weight=0.5) == [0.25, 0.25, 1, 1]


def test_a_repeated_sentence_is_weighted_once(read):
    assert read([0.5], [1, 1], weight=0.5, share=3) == [0.25] * 3
