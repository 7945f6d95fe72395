"""A made-up hub, which writes into a real cache as the hub's client does."""

import json
import shutil
import socket
from pathlib import Path

import pytest
from huggingface_hub import constants
from huggingface_hub.errors import LocalEntryNotFoundError

import spacy_xling
from spacy_xling import XlingError
from spacy_xling.base import choice
from spacy_xling.base.stored import shipped
from spacy_xling.encoder import hub, loading
from spacy_xling.encoder.frozen import FrozenTransformer
from spacy_xling.files import read_json, write_json

from .. import tiny

NAME, OLD, NEW = "some/one", "a" * 40, "b" * 40


class Hub:
    def __init__(self, cache, commits):
        self.cache, self.commits, self.main, self.asked = cache, commits, OLD, []

    def download(self, repository, file, revision=None):
        self.asked.append(file)
        commit = revision or self.main
        root = self.cache / f"models--{repository.replace('/', '--')}"
        if not (source := Path(self.commits[commit], file)).exists():
            cause = OSError()
            cause.response = type("Response", (), {"status_code": 404})
            raise LocalEntryNotFoundError("absent") from cause
        for name in f"snapshots/{commit}", "refs":
            (root / name).mkdir(parents=True, exist_ok=True)
        if not revision:
            (root / "refs/main").write_text(commit)
        return shutil.copyfile(source, root / "snapshots" / commit / file)


@pytest.fixture
def remote(encoder, tmp_path, monkeypatch):
    other = tiny.write_encoder(tmp_path / "other", seed=1)
    remote = Hub(tmp_path / "cache", {OLD: encoder, NEW: other})
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(remote.cache))
    monkeypatch.setattr(hub, "hf_hub_download", remote.download)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("A request"))
    monkeypatch.setattr(loading, "_hub_vocabulary", loading._vocabulary)
    return remote


def checksum(name):
    return FrozenTransformer(name).checksum()


def test_nothing_is_asked_once_it_is_here(remote, encoder):
    assert checksum(NAME) == checksum(encoder) and "model.safetensors" in remote.asked
    remote.asked.clear()
    assert FrozenTransformer(NAME).origin() and checksum(NAME) == checksum(encoder)
    assert not remote.asked


def test_all_files_come_from_one_commit(remote, encoder):
    loading.load_vocabulary(NAME)
    assert "model.safetensors" not in remote.asked
    remote.main = NEW
    assert checksum(NAME) == checksum(encoder) != checksum(f"{NAME}@{NEW}")


def test_a_pinned_encoder_ignores_main(remote, encoder, monkeypatch):
    remote.main = NEW
    monkeypatch.setitem(hub.PINNED, NAME, OLD)
    assert checksum(NAME) == checksum(encoder)


def test_the_shipped_bases_are_pinned():
    found = {base.facts.encoder: base.facts.encoder_commit for base in shipped()}
    assert found == hub.PINNED


def test_a_users_base_keeps_to_its_commit(remote, base, tmp_path):
    copy = shutil.copytree(base, tmp_path / "base")
    meta = read_json(copy / "meta.json")
    facts = {"encoder": NAME, "encoder_commit": OLD, "encoder_note": None}
    meta["xling"]["base"] |= facts
    write_json(copy / "meta.json", meta)
    remote.main = NEW
    assert spacy_xling.load("qaa", base_path=copy)("Wir warten.")[1].dep_ == "ROOT"


def test_the_choice_of_an_encoder_asks_nothing_either(remote, monkeypatch):
    monkeypatch.setattr(choice, "LABSE", NAME)
    monkeypatch.setattr(choice, "XLMR", "some/other")
    checksum(NAME)
    remote.asked.clear()
    assert choice.choose_encoder("qaa", "word " * 300) == NAME and not remote.asked


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_file_that_is_cut_short_is_named_with_the_remedy(remote, encoder, file):
    checksum(NAME)
    path = hub.local_copy(NAME) / file
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(XlingError) as error:
        checksum(NAME)
    assert f"Delete {path}" in str(error.value)
    path.unlink()
    assert checksum(NAME) == checksum(encoder)


def test_a_tokenizer_with_other_settings_is_refused(base, encoder, tmp_path):
    copy = Path(shutil.copytree(encoder, tmp_path / "copy"))
    settings = read_json(copy / "tokenizer.json") | {
        "normalizer": {"type": "Lowercase"}
    }
    (copy / "tokenizer.json").write_text(json.dumps(settings))
    with pytest.raises(XlingError, match="its tokenizer differ"):
        spacy_xling.load("qaa", encoder=str(copy), base_path=base)


def test_a_base_holds_no_path_and_asks_for_its_encoder_elsewhere(
    base, encoder, tmp_path, monkeypatch
):
    assert str(Path(encoder).parent) not in (base / "meta.json").read_text()
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    with pytest.raises(XlingError, match="Name a copy of that folder as `encoder`"):
        spacy_xling.load("qaa", base_path=base)
    assert spacy_xling.load("qaa", encoder=encoder, base_path=base)("Ja.")[0].dep_
