import pytest
import torch

from spacy_xling.models.linear import ROWS, dense
from spacy_xling.models.padding import in_batches


def test_a_network_sees_zeros_after_each_sentence_and_words_keep_their_order():
    x, seen = torch.arange(1.0, 7.0)[:, None].requires_grad_(), []

    def running_sum(mask, padded):
        seen.append(padded[..., 0].tolist())
        return (padded.flip(1).cumsum(1).flip(1)[mask],)

    (sums,) = in_batches(running_sum, [3, 1, 2], x)
    assert seen == [[[4, 0, 0], [5, 6, 0], [1, 2, 3]]]
    assert sums[:, 0].tolist() == [6, 5, 3, 4, 11, 6]
    sums.sum().backward()
    assert x.grad[:, 0].tolist() == [1, 2, 3, 1, 1, 2]


@pytest.mark.parametrize("shape", [(0,), (5,), (3, 7), (2, ROWS)])
def test_the_rows_that_fill_up_a_dense_layer_change_no_value_or_gradient(shape):
    torch.manual_seed(0)
    # Small whole numbers are exact in bfloat16.
    inputs = [
        torch.randint(-1, 2, size).float().requires_grad_()
        for size in ((*shape, 6), (4, 6), (4,))
    ]
    with torch.autocast("cpu", torch.bfloat16):
        mixed = dense(*inputs)
    assert mixed.dtype == torch.bfloat16
    d_output = torch.randint(-1, 2, (*shape, 4)).float()
    ours, theirs = (
        (output, *torch.autograd.grad(output, inputs, d_output))
        for output in (mixed.float(), torch.nn.functional.linear(*inputs))
    )
    torch.testing.assert_close(ours, theirs, rtol=0, atol=0)
