"""A frozen Hugging Face encoder that gives each word its pooled hidden layers."""

import warnings
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
import transformers
from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.transformer_model import TransformerModel
from spacy_transformers.span_getters import get_sent_spans
from thinc.api import Model, get_torch_default_device, torch2xp
from thinc.types import Floats3d
from torch import Tensor, nn

from ..devices import guard_forks
from ..doc_arrays import sentence_lengths, split_by_doc, words_of
from ..errors import XlingError
from ..files import fingerprint
from ..version import __version__
from .backends.integer import PEAKS
from .backends.packed import is_bert
from .backends.precision import has_bfloat16, has_integers
from .backends.runners import Runner, calibrate, make_runner
from .batching import by_length
from .casing import recased
from .compact import ByteEmbedding, CompactShim
from .loading import load_encoder
from .pieces import Vocabulary, lacking_script, speller, windows, word_pieces
from .pruning import Narrow, install, narrowed
from .repository import encoder_release
from .trimming import trim_vocabulary

PRECISIONS = ("auto", *PEAKS, "bfloat16", "float32")
GPU_BATCHES = 16  # how many of a processor's batches make one on a GPU
# Raise it with any change to the features, or users go on with those in their caches.
REVISION = 2
CALIBRATION = Path(__file__).with_name("calibration.txt")
_SAMPLE_WORDS = 20
_PROBE = "Élan ÜBER niño, Паром 渡轮 लड़की ١٢ don't."

# Apart from the model, which must stay fit to be pickled.
_runners: WeakKeyDictionary[nn.Module, Runner] = WeakKeyDictionary()


class Input(NamedTuple):
    """What the encoder reads at once: a sentence, or a window of a long one."""

    ids: list[int]
    rows: range  # the words that get their vectors from it
    edges: list[int]  # their boundaries in `ids`


class FrozenTransformer(Model[list[Doc], list[Floats3d]]):
    """Maps each Doc to a float16 array of shape (words, layers, width).

    spacy-transformers' model holds the tokenizer and the weights. `layers` counts from
    1; the default is up to six, ending at five sixths of the depth (5-10 of 12).
    """

    def __init__(
        self,
        name: str,
        layers: list[int] | None = None,
        precision: str = "auto",
        batch_pieces: int = 768,
    ) -> None:
        if precision not in PRECISIONS:
            raise XlingError(f"precision is one of {PRECISIONS}, not {precision!r}.")
        hf = TransformerModel(name, get_sent_spans, {}, {})
        hf.attrs["name"] = ""  # which may be a folder, and would be stored
        hf.layers[0].shims[0] = CompactShim(HFObjects(None, None, None))
        super().__init__(
            "frozen_transformer",
            _forward,
            init=_init,
            layers=[hf],
            dims={"nO": None},
            attrs={"layers": layers, "ranges": None},
        )
        guard_forks()
        self.source = name
        self.asked_precision = precision
        self.batch_pieces = batch_pieces
        self._has_told_of_script = False

    @property
    def hf(self) -> Any:
        """The spacy-transformers model, whose `transformer` has the weights."""
        return self.layers[0]

    @property
    def vocabulary(self) -> Vocabulary:
        return self.hf.tokenizer

    @property
    def shape(self) -> tuple[int, int]:
        """One word's (layers, width)."""
        return len(self.attrs["layers"]), self.get_dim("nO")

    @property
    def precision(self) -> str:
        """That of the dense layers, here and now."""
        device, asked = self.hf.transformer.device, self.asked_precision
        packed = is_bert(self.hf.transformer.config)
        integers = [name for name in PEAKS if packed and has_integers(device, name)]
        if asked == "auto":
            return [*integers, "bfloat16" if has_bfloat16(device) else "float32"][0]
        if asked in PEAKS and asked not in integers:
            raise XlingError(
                f"precision={asked} needs an encoder of BERT's family, a processor "
                f"with {'VNNI' if asked == 'int8' else 'AVX2'}, and a torch with "
                "oneDNN's operators. Use auto."
            )
        return asked

    def origin(self) -> str:
        """Stands for `fingerprint` on this machine, but loads no weights to tell."""
        if self.hf.transformer is not None:
            return self.fingerprint()
        device = get_torch_default_device()
        able = [has_bfloat16(device), *(has_integers(device, name) for name in PEAKS)]
        settings = [self.attrs["layers"], self.asked_precision, _calibration_text()]
        versions = [REVISION, __version__, transformers.__version__]
        return fingerprint([encoder_release(self.source), settings, able, versions])

    def fingerprint(self) -> str:
        """Changes with anything that changes the features."""
        self.initialize()
        weights = {
            name: zlib.crc32(tensor.cpu().contiguous().numpy())
            for name, tensor in self.hf.transformer.state_dict().items()
            if "pooler" not in name  # unused, and random if the checkpoint has none
        }
        texts = self.vocabulary.backend.to_str(), _calibration_text()
        sums = [zlib.crc32(text.encode()) for text in texts]
        settings = [self.attrs["layers"], self.precision, self.vocabulary.respells]
        return fingerprint([weights, sums, settings, REVISION])

    def checksum(self) -> str:
        """Tells one encoder from another, on any machine and with any transformers.

        Every stored base holds one, so what it gives must never change.
        """
        self.initialize()
        model = self.hf.transformer
        weights = {model.get_input_embeddings().weight}
        weights |= {w for name, w in model.named_parameters() if "pooler" not in name}
        sums = sorted(zlib.crc32(w.cpu().contiguous().numpy()) for w in weights)
        pieces = self.vocabulary.backend.get_vocab()
        in_order = "\n".join(sorted(pieces, key=pieces.__getitem__))
        return fingerprint([sums, zlib.crc32(in_order.encode())])

    def cutting(self) -> str:
        """The same for its tokenizer's settings, such as whether it keeps capitals."""
        self.initialize()
        return fingerprint(self.vocabulary.backend.encode(_PROBE).ids)

    def trim(self, alphabet: Collection[str], text: str = "") -> None:
        """Shrink the vocabulary to what a language needs. `text` is a sample of it."""
        model = self.hf.transformer
        old = model.get_input_embeddings()
        if isinstance(old, ByteEmbedding):
            self._ranges()
            text = "".join(map(speller(self.vocabulary), text))
            backend, kept = trim_vocabulary(self.vocabulary.backend, alphabet, text)
            model.set_input_embeddings(ByteEmbedding(old.weight[kept], old.scale[kept]))
            model.config.vocab_size = len(kept)
            self._hold(self.vocabulary._replace(backend=backend), model)
            _runners.pop(model, None)

    def narrowed(
        self, sentences: Sequence[Sequence[str]], share: float
    ) -> Iterator[Narrow]:
        """For `prune`: what serves such text without that share of the hidden units."""
        batches = list(map(self._pack, self._batches(sentences)))
        return narrowed(self.hf.transformer, batches, share)

    def prune(self, layers: list[Narrow]) -> None:
        install(self.hf.transformer, layers)
        self.attrs["ranges"] = None
        _runners.pop(self.hf.transformer, None)

    @torch.inference_mode()
    def encode(self, sentences: Sequence[Sequence[str]]) -> Floats3d:
        """The features of all the sentences' words, in one array."""
        if self.hf.transformer is None:
            raise XlingError("The encoder is not loaded. Call nlp.initialize() first.")
        self._tell_of_script(sentences)
        wanted = self.attrs["layers"]
        total, device = sum(map(len, sentences)), self.hf.transformer.device
        features = torch.empty(total, *self.shape, dtype=torch.float16, device=device)
        for batch in self._batches(sentences):
            states = list(self._runner()(*self._pack(batch)))
            pooled = mean_pool([states[layer] for layer in wanted], batch)
            features[[row for i in batch for row in i.rows]] = pooled
        return torch2xp(features)  # type: ignore[return-value]

    def to_dict(self) -> dict[str, Any]:
        if self.hf.transformer is not None:
            self._ranges()
        return super().to_dict()

    def _hold(self, vocabulary: Vocabulary, model: Any) -> None:
        self.hf.layers[0].shims[0].hold(vocabulary, model)

    def _tell_of_script(self, sentences: Sequence[Sequence[str]]) -> None:
        """Once. A batch's first words show it, and cost little to look at."""
        words = list(islice(chain.from_iterable(sentences), _SAMPLE_WORDS))
        if self._has_told_of_script or all(map(str.isascii, words)):
            return
        if script := lacking_script(self.vocabulary, words):
            self._has_told_of_script = True
            reads = (
                "reads it in Latin letters"
                if self.vocabulary.respells
                else "cannot read it"
            )
            warnings.warn(
                f"The encoder's vocabulary lacks {script}, so it {reads}. Expect poor "
                "trees until you have corrected some.",
                stacklevel=1,
            )

    def _batches(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[Input]]:
        inputs, device = list(self._inputs(sentences)), self.hf.transformer.device
        budget = self.batch_pieces * (1 if device.type == "cpu" else GPU_BATCHES)
        for indices in by_length([len(i.ids) for i in inputs], budget):
            yield [inputs[i] for i in indices]

    def _inputs(self, sentences: Sequence[Sequence[str]]) -> Iterator[Input]:
        before, after = self.vocabulary.frame()
        limit = self._max_pieces() - len(before) - len(after)
        sentences = [recased(self.vocabulary, words) for words in sentences]
        pieces = word_pieces(self.vocabulary, chain.from_iterable(sentences))
        total = 0
        for sentence in sentences:
            ids = [pieces[word][: limit // 2] for word in sentence]
            for start, first, last, stop in windows([len(i) for i in ids], limit):
                edges = list(accumulate(map(len, ids[start:stop]), initial=len(before)))
                yield Input(
                    [*before, *chain.from_iterable(ids[start:stop]), *after],
                    range(total + first, total + last),
                    edges[first - start : last - start + 1],
                )
            total += len(sentence)

    def _pack(self, batch: list[Input]) -> tuple[Tensor, list[int]]:
        ids = [piece for i in batch for piece in i.ids]
        device = self.hf.transformer.device
        return torch.tensor(ids, device=device), [len(i.ids) for i in batch]

    def _max_pieces(self) -> int:
        config = self.hf.transformer.config
        # RoBERTa's positions start at 2.
        positions = getattr(config, "max_position_embeddings", 514) - 2
        return min(self.vocabulary.max_pieces, positions)

    def _runner(self) -> Runner:
        stored = self.hf.transformer
        if stored not in _runners:
            precision = self.precision
            ranges = self._ranges() if precision in PEAKS else None
            _runners[stored] = make_runner(stored, precision, ranges)
        return _runners[stored]

    @torch.inference_mode()
    def _ranges(self) -> Tensor | None:
        """For int8. They are measured on first need, and stored with the model."""
        if not is_bert(self.hf.transformer.config):
            return None
        if self.attrs["ranges"] is None:
            sentences = [line.split() for line in _calibration_text().splitlines()]
            batch = self._pack(list(self._inputs(sentences)))
            self.attrs["ranges"] = calibrate(self.hf.transformer, *batch).cpu().numpy()
        return torch.tensor(self.attrs["ranges"])


@registry.architectures("spacy_xling.FrozenTransformer.v1")
def build_frozen_transformer(
    name: str,
    layers: list[int] | None = None,
    precision: str = "auto",
    batch_pieces: int = 768,
) -> FrozenTransformer:
    return FrozenTransformer(name, layers, precision, batch_pieces)


def mean_pool(layers: list[Tensor], batch: list[Input]) -> Tensor:
    """Average each word's pieces, from (pieces, width) into (words, layers, width)."""
    positions: list[int] = []
    offsets: list[int] = []
    start = 0
    for ids, _, edges in batch:
        offsets.extend(len(positions) + edge - edges[0] for edge in edges[:-1])
        positions.extend(range(start + edges[0], start + edges[-1]))
        start += len(ids)
    device = layers[0].device
    index, starts = (torch.tensor(x, device=device) for x in (positions, offsets))
    pooled = [nn.functional.embedding_bag(index, x, starts).half() for x in layers]
    return torch.stack(pooled, dim=1)


def _calibration_text() -> str:
    return CALIBRATION.read_text(encoding="utf-8")


def _init(model: FrozenTransformer, X: Any = None, Y: Any = None) -> None:
    if model.hf.transformer is None:
        vocabulary, stored, layers = load_encoder(model.source, model.attrs["layers"])
        model._hold(vocabulary, stored)
        model.attrs["layers"] = layers
        model.set_dim("nO", stored.config.hidden_size)


def _forward(
    model: FrozenTransformer, docs: list[Doc], is_train: bool
) -> tuple[list[Floats3d], Callable[[Any], list[Doc]]]:
    sentences: list[list[str]] = []
    for doc in docs:
        words = words_of(doc)
        edges = accumulate(sentence_lengths(doc), initial=0)
        sentences.extend(words[start:stop] for start, stop in pairwise(edges))
    return split_by_doc(model.encode(sentences), docs), lambda d_features: []
