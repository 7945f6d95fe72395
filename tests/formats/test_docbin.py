import catalogue
import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_xling.formats.docbin import docs_from_bytes, docs_to_bytes

from ..util import analysis, calls_of


@pytest.fixture(scope="module")
def docs(nlp):
    return list(nlp.pipe(["Wir warten im Boje.", "", "Die Möwe sehen die Fähre."]))


@pytest.mark.parametrize("has_user_data", [True, False])
def test_it_reads_as_docbin_does(docs, has_user_data):
    stored = DocBin(docs=docs, store_user_data=has_user_data).to_bytes()
    theirs = DocBin().from_bytes(stored).get_docs(Vocab())
    for ours, other in zip(docs_from_bytes(stored, Vocab()), theirs, strict=True):
        assert (analysis(ours), ours.user_data) == (analysis(other), other.user_data)


def test_it_writes_what_docbin_writes(docs):
    assert docs_to_bytes(docs) == DocBin(docs=docs, store_user_data=True).to_bytes()


def test_more_docs_take_no_more_searches_for_entry_points(docs, monkeypatch):
    searches = calls_of(monkeypatch, catalogue.Registry, "get_entry_points")

    def count(copies):
        searches.clear()
        list(docs_from_bytes(docs_to_bytes(docs * copies), Vocab()))
        return len(searches)

    assert count(20) == count(1)
