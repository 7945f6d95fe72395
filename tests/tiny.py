"""Tiny networks, which run in a moment."""

import re
import string

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
MAX_PIECES = 128


def write_encoder(folder, seed=0):
    """It is random, and has a SentencePiece-like vocabulary, as XLM-R has."""
    letters = string.ascii_letters + string.digits + string.punctuation + "äöüÄÖÜß„“"
    common = ["en", "er", "ch", "ei", "in", "th", "▁d", "▁die", "▁der", "▁the", "▁a"]
    pieces = [(piece, 0.0) for piece in SPECIAL]
    pieces += [(piece, -1.0) for piece in ["▁", *letters, *common]]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    names = ("bos_token", "pad_token", "eos_token", "unk_token")
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, **dict(zip(names, SPECIAL))
    ).save_pretrained(folder)
    torch.manual_seed(seed)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=MAX_PIECES + 2,
        pad_token_id=1,
    )
    model = transformers.BertModel(config)
    model.embeddings.word_embeddings.weight.data *= 10  # or positions drown them
    model.save_pretrained(folder)
    return folder


def shrink_networks(project, width=32):
    """In the configs of a new project."""
    sizes = r"^(width|hidden|pos_width|arc_width|span_width|label_width) = \d+$"
    for path in (project / "configs").glob("*.cfg"):
        text = re.sub(sizes, rf"\1 = {width}", path.read_text(), flags=re.MULTILINE)
        path.write_text(text.replace("depth = 3", "depth = 1"))
    path = project / "configs/fast.cfg"  # whose listeners get both of an LSTM's halves
    listener = f'Listener.v1"\nwidth = {width}\n'
    path.write_text(
        path.read_text().replace(listener, f'Listener.v1"\nwidth = {2 * width}\n')
    )
    path, sizes = project / "configs/base.yml", r"(width|hidden): \d{2,}"
    text = re.sub(sizes, rf"\1: {width}", path.read_text())
    text = re.sub(r"(misspelt|enciphered): [1-9]\d*", r"\1: 40", text)
    path.write_text(re.sub(r"depth: \d\b", "depth: 1", text))
