"""Zhang and Zhang's equations, on cases small enough to work out on paper."""

from math import log

import numpy as np
import pytest
import torch

from spacy_xling.encoder.frozen import Input, mean_pool
from spacy_xling.models.biaffine import arc_scores, head_log_probs, label_scores
from spacy_xling.models.layer_mix import ScalarMix
from spacy_xling.models.losses import weighted_loss, word_weights
from spacy_xling.models.pgn import PGNScorer, generate
from spacy_xling.models.sentence_encoders import BiLSTM
from spacy_xling.workflow import strategies


def tensor(values):
    return torch.tensor(values, dtype=torch.float32)


def test_a_word_is_the_mean_of_its_pieces():
    layer = tensor([[9], [1], [3], [5], [9], [9], [7], [9]])
    batch = [Input([0] * 5, range(2), [1, 3, 4]), Input([0] * 3, range(2, 3), [1, 2])]
    pooled = mean_pool([layer, 10 * layer], batch)
    assert pooled.squeeze(-1).tolist() == [[2, 20], [5, 50], [7, 70]]


def test_scalar_mix():
    mix = ScalarMix(n_layers=2, width=2, word_dropout=0.0)
    mix.weights.data = tensor([0, log(3)])
    mix.norm = torch.nn.Identity()
    assert mix(tensor([[[4, 8], [8, 0]]]))[0][0].tolist() == pytest.approx([7, 2])


def test_equation_1_is_torchs_bilstm_whatever_the_padding():
    torch.manual_seed(0)
    ours = BiLSTM(n_in=3, hidden=4, depth=2, dropout=0.0)
    theirs = torch.nn.LSTM(3, 4, num_layers=2, bidirectional=True)
    for suffix, layers in (("", ours.forwards), ("_reverse", ours.backwards)):
        for depth, layer in enumerate(layers):
            for name, weight in layer.named_parameters():
                getattr(theirs, f"{name[:-1]}{depth}{suffix}").data = weight.data
    x = torch.randn(2, 5, 3)
    output = ours(x, torch.arange(5) < torch.tensor([[5], [3]]))
    torch.testing.assert_close(output[1, :3], theirs(x[1, :3])[0])


def test_equation_2_arcs():
    # [1, 2, 1] · W = [6, 10], and that with [1, 0] and with [1, -1].
    weight = tensor([[1, 2], [2, 3], [1, 2]])
    scores = arc_scores(tensor([[[1, 2]]]), tensor([[[1, 0], [1, -1]]]), weight)
    assert scores.tolist() == [[[6, -4]]]


def test_equation_2_labels():
    # With child 2 and head 3, a label's score is 6a + 2b + 3c + d.
    first, second = tensor([[1, 0], [0, 5]]), tensor([[0, 1], [1, 0]])
    weight = torch.stack([first, second], dim=1)
    assert label_scores(tensor([[2]]), tensor([[3]]), weight).tolist() == [[11, 5]]


def test_labels_score_the_same_in_training_and_in_prediction():
    torch.manual_seed(0)
    child, head = torch.randn(2, 5, 3)
    weight = torch.randn(4, 6, 4, requires_grad=True)
    with torch.no_grad():
        predicted = label_scores(child, head, weight)
    torch.testing.assert_close(label_scores(child, head, weight), predicted)


def test_equation_3_leaves_out_the_word_itself_and_padding():
    scores = tensor([[[1, 99, 3, 99], [2, 2, 99, 99], [1, 1, 1, 1]]]).log()
    probs = head_log_probs(scores, torch.tensor([[True, True, False]])).exp()
    expected = tensor([[0.25, 0, 0.75, 0], [0.5, 0.5, 0, 0]])
    torch.testing.assert_close(probs[0, :2], expected)


def test_equation_5():
    assert generate(tensor([[1, 2, 3], [10, 0, -1]]), tensor([2, 1])).tolist() == [
        12,
        4,
        5,
    ]


def test_equations_4_to_7_are_a_bilstm_with_generated_weights_and_an_mlp():
    torch.manual_seed(0)
    tagger = PGNScorer(3, n_languages=3, language_width=4, hidden=5, depth=1, dropout=0)
    plain = BiLSTM(3, hidden=5, depth=1, dropout=0)
    weights = tagger.meta.T @ tagger.languages[2]
    torch.nn.utils.vector_to_parameters(weights.detach(), plain.parameters())
    x = torch.randn(6, 3)
    expected = tagger.mlp(plain(x[None, 2:], torch.ones(1, 4, dtype=bool))[0]).softmax(
        -1
    )
    torch.testing.assert_close(tagger(x, [2, 4], [0, 2])[0][2:].exp(), expected)
    assert not any("forwards" in name for name in tagger.state_dict())


def test_equation_8():
    assert strategies.prob(np.array([0.5, 0.8])) == pytest.approx(log(0.4))


def test_equation_9():
    heads = np.array([0.5, 0.8])
    assert strategies.delta(heads, np.array([0.3, 0.1])) == pytest.approx(log(0.14))
    assert strategies.delta(np.array([0.3, 0.1]), heads) is None  # not (-0.2)(-0.7)


def test_equation_10_compares_the_targets_tags():
    as_target = np.array([[0.7, 0.2, 0.1], [0.1, 0.6, 0.3]])
    as_source = np.array([[0.2, 0.0, 0.8], [0.0, 0.8, 0.2]])
    assert strategies.pos(as_target, as_source) == pytest.approx(log(0.5 * 0.8))


def test_stratified_selection_takes_the_best_of_each_length():
    scores, lengths = [-1, -2, -9, None, -8, -7, -6], [5, 5, 30, 30, 30, 30, 30]
    ranks = strategies.stratified(scores, lengths)
    assert ranks == [3 / 4, 1 / 4, 1 / 8, None, 3 / 8, 5 / 8, 7 / 8]
    assert strategies.best(ranks, 3) == {0, 5, 6}


def test_selection_skips_the_excluded_and_breaks_ties_by_order():
    assert strategies.best([-3.0, None, -1.0, -3.0], 2) == {0, 2}
    assert strategies.best([None, -1.0], 2) == {1}


@pytest.mark.parametrize(
    ("confidence", "expected"),
    [
        ([1, 1, 1], ((log(2) + log(4)) / 2 + log(5)) / 2),
        ([0.5, 0, 0.4], (0.5 * log(2) / 2 + 0.4 * log(5)) / 2),
    ],
)
def test_equations_11_and_12(confidence, expected):
    log_probs = np.log([[0.5, 0.5], [0.75, 0.25], [0.2, 0.8]])
    weights = word_weights(np.array(confidence), [2, 1])
    loss, gradient = weighted_loss(log_probs, np.array([0, 1, 0]), weights)
    assert loss == pytest.approx(expected)
    assert gradient[2].tolist() == pytest.approx([-confidence[2] / 2, 0])
