import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_xling import XlingError
from spacy_xling.encoder import frozen as module
from spacy_xling.encoder.frozen import FrozenTransformer
from spacy_xling.encoder.pieces import windows, word_pieces

from .. import tiny


def load(name, **options):
    return FrozenTransformer(
        str(name), **{"precision": "float32"} | options
    ).initialize()


@pytest.fixture(scope="module")
def frozen(encoder):
    return load(encoder, layers=[1, 2])


def test_features_are_the_pooled_hidden_layers(frozen, encoder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    pieces = tokenizer(["die", "Fähre"], is_split_into_words=True, return_tensors="pt")
    output = transformers.AutoModel.from_pretrained(encoder)(
        pieces["input_ids"], output_hidden_states=True
    )
    own = [i for i, word in enumerate(pieces.word_ids()) if word == 1]
    expected = output.hidden_states[2][0, own].mean(0).detach().numpy()
    features = frozen.encode([["a", "much", "longer", "sentence"], ["die", "Fähre"]])
    np.testing.assert_allclose(features[5, 1], expected, atol=0.02)


def test_it_is_frozen_and_has_no_layer_above_those_used(frozen):
    assert len(frozen.hf.transformer.encoder.layer) == 2
    assert not any(w.requires_grad for w in frozen.hf.transformer.parameters())


def test_loading_draws_no_random_numbers_that_a_training_would_get(tmp_path):
    tiny.write_encoder(tmp_path)
    no_pooler = transformers.BertModel.from_pretrained(
        tmp_path, add_pooling_layer=False
    )
    no_pooler.save_pretrained(tmp_path)
    before = torch.get_rng_state()
    load(tmp_path)
    assert torch.equal(torch.get_rng_state(), before)


def test_a_new_revision_of_the_features_starts_a_new_cache(encoder, monkeypatch):
    def names():
        model = FrozenTransformer(encoder)
        return {model.origin(), model.fingerprint()}

    before = names()
    assert names() == before
    monkeypatch.setattr(module, "REVISION", module.REVISION + 1)
    assert not names() & before


def test_an_encoder_that_runs_its_own_code_drops_nothing_out(tmp_path):
    """Outside BERT's family, a module of transformers does the work."""
    tiny.write_encoder(tmp_path)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.ElectraConfig(
        vocab_size=200, num_hidden_layers=2, hidden_dropout_prob=0.5, **sizes
    )
    transformers.ElectraModel(config).save_pretrained(tmp_path)
    model = load(tmp_path)
    model.hf.transformer.train()
    docs = [Doc(Vocab(), ["a", "b"])]
    (in_training,), _ = model.begin_update(docs)
    assert np.array_equal(in_training, load(tmp_path).predict(docs)[0])


@given(st.lists(st.integers(1, 24), max_size=200), st.integers(48, 200))
def test_windows_give_each_word_one_vector_within_the_limit(sizes, limit):
    found = list(windows(sizes, limit))
    assert [i for w in found for i in range(w.first, w.last)] == list(range(len(sizes)))
    assert all(w.start <= w.first < w.last <= w.stop for w in found)
    assert all(sum(sizes[w.start : w.stop]) <= limit for w in found)
    assert len(found) <= 1 or sum(sizes) > limit


def test_a_word_past_the_encoders_limit_gets_the_vector_of_its_window(frozen):
    words = [str(i) for i in range(3 * tiny.MAX_PIECES)]
    pieces = word_pieces(frozen.vocabulary, words)
    *_, last = windows([len(pieces[word]) for word in words], tiny.MAX_PIECES - 2)
    alone = frozen.encode([words[last.start :]])
    np.testing.assert_allclose(frozen.encode([words])[-1], alone[-1], atol=2e-3)


def test_every_word_has_pieces_and_none_is_special(frozen):
    words = ["</s>", "a<pad>", "\u200b", "\u00ad", " ", "x" * 10_000]
    for ids in word_pieces(frozen.vocabulary, words).values():
        assert 0 < len(ids) <= 24
        assert not {0, 1, 2}.intersection(ids)


def test_bfloat16_is_close(frozen, encoder):
    half = load(encoder, layers=[1, 2], precision="bfloat16")
    exact, rough = (model.encode([["Wir", "warten", "."]]) for model in (frozen, half))
    assert 0 < np.abs(exact - rough).max() < 0.05


def test_fingerprint_follows_weights_layers_and_precision(frozen, encoder, tmp_path):
    assert load(encoder, layers=[1, 2]).fingerprint() == frozen.fingerprint()
    others = [
        load(encoder, layers=[0, 2]),
        load(encoder, layers=[1, 2], precision="bfloat16"),
        load(tiny.write_encoder(tmp_path, seed=1), layers=[1, 2]),
    ]
    assert len({model.fingerprint() for model in [frozen, *others]}) == 4


def test_its_origin_follows_its_files_and_settings_but_loads_nothing(tmp_path):
    def origin(**options):
        model = FrozenTransformer(str(tmp_path), **options)
        found = model.origin()
        assert model.hf.transformer is None
        return found

    tiny.write_encoder(tmp_path)
    first = origin()
    assert first == origin()
    others = [origin(layers=[1]), origin(precision="float32")]
    tiny.write_encoder(tmp_path, seed=1)
    assert len({first, *others, origin()}) == 4


def test_an_encoder_that_cannot_be_had(encoder, tmp_path):
    with pytest.raises(XlingError, match="Cannot load the encoder"):
        load(tmp_path / "missing")
    with pytest.raises(XlingError, match="has 3 layers"):
        load(encoder, layers=[4])


def test_an_encoder_with_a_type_for_each_layer_reloads(tmp_path):
    tiny.write_encoder(tmp_path)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    ids = {f"{name}_token_id": 1 for name in ("pad", "bos", "eos", "cls", "sep")}
    config = transformers.ModernBertConfig(
        vocab_size=200, num_hidden_layers=3, **sizes, **ids
    )
    transformers.ModernBertModel(config).save_pretrained(tmp_path)
    model = load(tmp_path, layers=[1, 2])
    again = FrozenTransformer("none", precision="float32").from_bytes(model.to_bytes())
    assert np.array_equal(again.encode([["a", "b"]]), model.encode([["a", "b"]]))
