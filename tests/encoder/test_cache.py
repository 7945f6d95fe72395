import numpy as np
import pytest

from spacy_xling.encoder import cache as module
from spacy_xling.encoder.cache import FeatureCache

SENTENCES = [["a", "bb"], ["ccc"], ["a", "bb"], ["abb"], ["dddd", "e"]]


class Lengths:
    """An encoder whose feature is the word's length, and which counts its work."""

    shape = 1, 1

    def __init__(self, name="one"):
        self.name, self.seen, self.is_loaded = name, [], False

    def origin(self):
        return f"folder-{self.name}"

    def initialize(self):
        self.is_loaded = True

    def fingerprint(self):
        self.initialize()
        return self.name

    def encode(self, sentences):
        self.seen += sentences
        return np.array([[[len(w)]] for s in sentences for w in s], dtype=np.float16)


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(module, "SHARD_WORDS", 3)


def encoded(folder, name="one", **options):
    """The sentences that had to be encoded."""
    encoder = Lengths(name)
    features = FeatureCache(folder, encoder).get(SENTENCES, **options)
    assert [f.ravel().tolist() for f in features] == [[1, 2], [3], [1, 2], [3], [4, 1]]
    return encoder.seen


def test_each_sentence_is_encoded_once_for_each_encoder(tmp_path):
    assert [len(encoded(tmp_path, name)) for name in ("one", "one", "two")] == [4, 0, 4]


def test_streaming_stores_nothing(tmp_path):
    assert len(encoded(tmp_path, keep=False)) == 4
    assert not list(tmp_path.glob("v1-*/*"))


@pytest.mark.parametrize("suffix", ["npy", "json"])
@pytest.mark.parametrize("damage", ["truncate", "flip", "delete"])
def test_a_damaged_shard_alone_is_rebuilt(tmp_path, suffix, damage):
    encoded(tmp_path)
    path = min(tmp_path.glob(f"v1-*/*.{suffix}"))
    content = path.read_bytes()
    if damage == "delete":
        path.unlink()
    elif damage == "truncate":
        path.write_bytes(content[:-4])
    elif suffix == "npy":
        path.write_bytes(content[:-1] + b"\x7f")
    else:
        path.write_bytes(content.replace(b" 1\n", b" 2\n"))
    assert [len(encoded(tmp_path)) for _ in range(2)] == [2, 0]


def test_an_encoder_is_loaded_only_for_a_missing_sentence(tmp_path):
    encoded(tmp_path)
    cache = FeatureCache(tmp_path, encoder := Lengths())
    cache.get(SENTENCES)
    assert not encoder.is_loaded
    cache.get([["new"]])
    assert encoder.is_loaded


def test_a_damaged_note_on_the_encoder_loses_no_features(tmp_path):
    encoded(tmp_path)
    (note,) = tmp_path.glob("encoders/*.json")
    note.write_bytes(note.read_bytes()[:-9])
    assert encoded(tmp_path) == []
