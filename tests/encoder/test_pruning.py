import pytest
import torch
import transformers

from spacy_xling.encoder.backends.packed import feed_forward
from spacy_xling.encoder.backends.runners import make_runner
from spacy_xling.encoder.pruning import _chosen, install, is_pruned, narrowed

SIZES = {"vocab_size": 50, "num_hidden_layers": 2, "num_attention_heads": 2}
LENGTHS = [20] * 30


@pytest.mark.parametrize(
    "config",
    [
        transformers.BertConfig(**SIZES, hidden_size=16, intermediate_size=24),
        transformers.DistilBertConfig(**SIZES, dim=16, hidden_dim=24),
    ],
    ids=lambda config: config.model_type,
)
@torch.no_grad()
def test_units_that_repeat_others_go_at_no_cost(config):
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config).eval()
    for number in range(2):
        up, down = feed_forward(model, number)
        up.weight.copy_(torch.randn(8, 16).repeat(3, 1) / 4)
        down.weight.normal_(std=0.2)
    seen, new = torch.randint(5, 50, [2, sum(LENGTHS)])
    *_, whole = make_runner(model, "float32", None)(new, LENGTHS)
    assert not is_pruned(model)

    install(model, list(narrowed(model, [(seen, LENGTHS)], 2 / 3)))
    rebuilt = transformers.AutoModel.from_config(model.config).eval()
    rebuilt.load_state_dict(model.state_dict())
    *_, pruned = make_runner(rebuilt, "float32", None)(new, LENGTHS)
    assert is_pruned(rebuilt) and feed_forward(rebuilt, 1)[0].out_features == 8
    assert (pruned - whole).std() < 0.02 * whole.std()


def test_each_chosen_unit_leaves_the_least_error():
    torch.manual_seed(0)
    hidden = torch.randn(200, 12) @ torch.randn(12, 12)
    wanted = hidden @ torch.randn(12, 3) + torch.randn(200, 3)

    def error(units):
        x = hidden[:, units]
        return float((x @ torch.linalg.lstsq(x, wanted).solution - wanted).norm())

    expected = []
    for _ in range(7):
        left = set(range(12)) - set(expected)
        expected.append(min(left, key=lambda unit: error([*expected, unit])))
    assert _chosen(hidden.T @ hidden, hidden.T @ wanted, 7) == expected
