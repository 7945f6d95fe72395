import pytest
import torch

from spacy_xling.models.dropout import Dropout
from spacy_xling.models.layer_mix import ScalarMix
from spacy_xling.models.lstm import run_lstm
from spacy_xling.models.own_embeddings import word_keys
from spacy_xling.models.sentence_encoders import (
    build_order_free,
    build_self_attention,
    distances,
)


def test_order_free_knows_distance_but_not_direction():
    torch.manual_seed(0)
    encoder = build_order_free(width=16, heads=4, hidden=8)(3).eval()
    x, mask = torch.randn(1, 6, 3), torch.ones(1, 6, dtype=bool)
    torch.testing.assert_close(encoder(x.flip(1), mask).flip(1), encoder(x, mask))
    swap = [0, 5, 2, 3, 4, 1]
    assert not torch.allclose(
        encoder(x[:, swap], mask)[:, swap], encoder(x, mask), atol=1e-3
    )


def test_dropout_keeps_its_rate_and_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.33)(torch.ones(20_000, 8))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx(
        [0.33] * 8, abs=0.015
    )
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


def test_shared_dropout_has_one_mask_a_sentence():
    dropped = Dropout(0.5, shared=1)(torch.ones(2, 3, 100))
    assert (dropped == dropped[:, :1]).all()
    assert (dropped[0] != dropped[1]).any()


def test_the_training_pass_of_an_lstm_has_torchs_values_and_gradients():
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(5, 7)
    x, d_output = torch.randn(6, 3, 5, requires_grad=True), torch.randn(6, 3, 7)
    ours, theirs = (
        (output, *torch.autograd.grad(output, [x, *lstm.parameters()], d_output))
        for output in (run_lstm(lstm, x), lstm(x)[0])
    )
    torch.testing.assert_close(ours, theirs)


def test_the_mix_of_layers_has_autograds_gradient():
    torch.manual_seed(0)
    mix = ScalarMix(3, 8, word_dropout=0.0)
    mix.weights.data.normal_()
    layers, d_output = torch.randn(5, 3, 8).half(), torch.randn(5, 8)
    plain = mix.norm((mix.weights.softmax(0)[:, None] * layers.float()).sum(1))
    ours, theirs = (
        (output, *torch.autograd.grad(output, mix.weights, d_output))
        for output in (mix(layers)[0], plain)
    )
    torch.testing.assert_close(ours, theirs)


def test_signed_distances_tell_left_from_right():
    torch.manual_seed(0)
    encoder = build_self_attention(width=16, heads=4, hidden=8)(3).eval()
    x, mask = torch.randn(1, 6, 3), torch.ones(1, 6, dtype=bool)
    mirrored = encoder(x.flip(1), mask).flip(1)
    assert not torch.allclose(mirrored, encoder(x, mask), atol=1e-2)
    assert distances(3, 1, x.device, signed=True).tolist() == [
        [1, 2, 2],
        [0, 1, 2],
        [0, 0, 1],
    ]


def test_own_embeddings_share_keys_across_case_tones_and_endings():
    assert word_keys("Ọmọ") == word_keys("o\u0323mo\u0323")
    same = [a == b for a, b in zip(word_keys("ilé"), word_keys("ilè"))]
    assert same == [False, True, False]
    assert word_keys("kitaplar")[2] == word_keys("okullar")[2]
