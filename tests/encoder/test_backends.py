"""The ways in which the encoder is made fast and small change little or nothing."""

import os
import string
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from spacy_xling.encoder.backends.integer import split_units
from spacy_xling.encoder.backends.packed import Dense
from spacy_xling.encoder.backends.precision import has_integers
from spacy_xling.encoder.backends.runners import make_runner
from spacy_xling.encoder.frozen import FrozenTransformer
from spacy_xling.encoder.trimming import trim_vocabulary

from .. import tiny

SENTENCES = [
    text.split() for text in ("Wir warten .", "a b", "Die Fähre legt ab .") * 9
]
SIZES = {"vocab_size": 50, "num_hidden_layers": 2, "num_attention_heads": 2}
BERT = SIZES | {"hidden_size": 16, "intermediate_size": 24}


@pytest.mark.parametrize(
    "config",
    [
        transformers.BertConfig(**BERT),
        transformers.XLMRobertaConfig(**BERT),
        transformers.RobertaConfig(**BERT),
        transformers.CamembertConfig(**BERT),
        transformers.DistilBertConfig(**SIZES, dim=16, hidden_dim=24),
        transformers.BertConfig(**BERT, hidden_act="relu"),
        transformers.ElectraConfig(**BERT),
    ],
    ids=lambda config: config.model_type,
)
@torch.no_grad()
def test_sentences_end_to_end_get_the_states_that_transformers_gives(config):
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config).eval()
    for weight in model.parameters():
        weight.add_(0.1 * torch.randn_like(weight))
    lengths = [3, 3, 7, 20, 20, 20]
    ids = torch.randint(5, 50, [sum(lengths)])
    ours = torch.stack(list(make_runner(model, "float32", None)(ids, lengths)))
    alone = [model(i[None], output_hidden_states=True) for i in ids.split(lengths)]
    theirs = torch.cat([torch.cat(output.hidden_states) for output in alone], dim=1)
    torch.testing.assert_close(ours[:, : len(ids)], theirs, atol=1e-4, rtol=1e-4)


def test_split_units_reach_far_past_their_ceiling():
    up = Dense(torch.eye(96), torch.zeros(96))
    peaks = torch.ones(96)
    peaks[7] = 40.0
    up, down, ceiling = split_units(up, up, peaks)
    assert (len(up.bias), ceiling) == (100, 10.0)  # five parts make 1.25 x 40
    x = torch.zeros(5, 96)
    x[:, 7] = torch.tensor([-1.0, 2.0, 15.0, 36.0, 45.0])
    split = down(torch.nn.functional.gelu(up(x)).clamp(max=ceiling))
    torch.testing.assert_close(split, torch.nn.functional.gelu(x), atol=1e-3, rtol=0)


@pytest.fixture(scope="module")
def with_outliers(tmp_path_factory):
    """As in real encoders, one channel and one hidden unit dwarf the others."""
    folder = tiny.write_encoder(tmp_path_factory.mktemp("outliers"))
    config = transformers.AutoConfig.from_pretrained(folder)
    config.update({"intermediate_size": 384, "initializer_range": 0.1})
    model = transformers.BertModel(config).requires_grad_(False)
    model.embeddings.LayerNorm.bias[3] = 10
    for layer in model.encoder.layer:
        layer.intermediate.dense.bias[5] = 30
        layer.output.dense.weight[:, 5] /= 10
    model.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("precision, error", [("int8", 0.1), ("int7", 0.2)])
def test_integers_are_close_and_the_same_in_any_batch_and_after_reloading(
    with_outliers, precision, error
):
    if not has_integers(torch.device("cpu"), precision):
        pytest.skip(f"The processor has no {precision}.")
    exact, small = (
        FrozenTransformer(with_outliers, precision=name).initialize()
        for name in ("float32", precision)
    )
    expected, found = (model.encode(SENTENCES).astype("f") for model in (exact, small))
    assert 0 < np.abs(found - expected).mean() < error * expected.std(0).mean()
    again = FrozenTransformer("none", precision=precision).from_bytes(small.to_bytes())
    alone = np.concatenate([again.encode([sentence]) for sentence in SENTENCES])
    assert np.array_equal(alone, found)


def test_avx2_alone_gives_int7():
    script = (
        "import torch; from spacy_xling.encoder.backends.precision import *;"
        "cpu = torch.device('cpu');"
        "print(has_integers(cpu, 'int8'), has_integers(cpu, 'int7'), has_bfloat16(cpu))"
    )
    if not torch.cpu.get_capabilities().get("avx2"):
        pytest.skip("The processor has no AVX2.")
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert output.split() == [b"False", b"True", b"False"]


def test_a_trimmed_encoder_gives_its_alphabet_the_same_features(encoder):
    model = FrozenTransformer(encoder).initialize()
    words = [["die", "der", "dir"], ["the", "Küchen"]]
    before, size = model.encode(words), model.vocabulary.backend.get_vocab_size()
    model.trim(set("deir"))
    model = FrozenTransformer("none").from_bytes(model.to_bytes())
    assert model.vocabulary.backend.get_vocab_size() == size - 5  # en ch in th ▁the
    assert np.array_equal(model.encode(words)[:3], before[:3])
    assert model.vocabulary.unknown_id not in model.vocabulary.backend.encode("the").ids


def word_piece():
    pieces = ["дом", "##ом", "[UNK]", "[CLS]", "ab", "##ab", "##мм", "cafe", "да"]
    pieces += [p + c for c in string.ascii_lowercase + "дома" for p in ("", "##")]
    tokenizer = Tokenizer(
        models.WordPiece({p: i for i, p in enumerate([*pieces, "[SEP]"])})
    )
    tokenizer.add_special_tokens(["[UNK]", "[CLS]", "[SEP]"])
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(
        ("[SEP]", len(pieces)), ("[CLS]", 3)
    )
    return tokenizer


@given(st.text("ABCFÉ ") | st.just("CAFÉ"), st.text("домаab "))
def test_trimming_word_pieces(inside, outside):
    whole = word_piece()
    small, kept = trim_vocabulary(whole, set("ABCFÉ"))
    assert set(whole.get_vocab()) - set(small.get_vocab()) == {"##мм", "да"}
    assert [kept[i] for i in small.encode(inside).ids] == whole.encode(inside).ids
    assert "[UNK]" not in small.encode(outside).tokens


@pytest.mark.parametrize(
    ("text", "lost"), [("CAFÉ", "да"), ("дома", "cafe"), ("caf fe", "cafe")]
)
def test_past_the_limit_the_pieces_least_like_the_text_go(text, lost):
    whole = word_piece()
    small, _ = trim_vocabulary(whole, "abcfeдамо", text, whole.get_vocab_size() - 1)
    assert set(whole.get_vocab()) - set(small.get_vocab()) == {lost}
