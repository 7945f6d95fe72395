import pytest
import torch

from spacy_xling.encoder.loading import load_encoder
from spacy_xling.encoder.piece_vectors import PieceVectors
from spacy_xling.encoder.trimming import language_vocabulary

from .test_backends import word_piece


@pytest.mark.parametrize(
    "text, used, kept",
    [("cafe", [], "cafe"), ("cafe", ["ab"], "ab"), ("дома", ["да"], "да")],
)
def test_the_texts_own_pieces_come_first_and_then_those_like_it(text, used, kept):
    whole, alphabet = word_piece(), "abcfeдамо"
    ids = [list(map(whole.token_to_id, used))]
    small, _ = language_vocabulary(
        whole, alphabet, text, ids, 5 + 2 * len(alphabet) + 1
    )
    letters = {prefix + letter for letter in alphabet for prefix in ("", "##")}
    always = {"дом", "##ом", "[UNK]", "[CLS]", "[SEP]"}  # whose IDs must not move
    assert set(small.get_vocab()) >= letters | always | {kept}
    assert small.get_vocab_size() == len(letters | always) + 1
    assert small.encode("xyz").tokens == ["[CLS]", "[UNK]", "[SEP]"]


def test_at_full_width_the_pieces_keep_their_distances(encoder):
    stored = PieceVectors.of(encoder, "deir", "die der", 100, 999).to_bytes()
    vectors, words = PieceVectors.from_bytes(stored), ["die", "der", "d"]
    assert set(vectors.whole_words()) == set(words)
    vocabulary, model, _ = load_encoder(encoder, [1])
    ids = torch.tensor([vocabulary.backend.token_to_id(f"▁{word}") for word in words])
    exact = torch.nn.functional.normalize(model.get_input_embeddings()(ids))
    ratios = torch.pdist(vectors.of_words(words)) / torch.pdist(exact)
    assert ratios.tolist() == pytest.approx([ratios[0].item()] * 3, rel=0.02)
