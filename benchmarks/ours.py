"""spacy_xling, as the benchmarks call it."""

import time

import spacy
import torch
from spacy.tokens import Doc
from spacy.training import Example
from worker import System


class Pipeline(System):
    def __init__(self, model, disable):
        self.nlp = spacy.load(model, disable=disable)
        self.encoder = None
        if "xling_transformer" in self.nlp.pipe_names:
            self.encoder = self.nlp.get_pipe("xling_transformer").model

    def parse(self, block, setting):
        for _ in self.nlp.pipe(block["texts"]):
            pass

    def heads(self, sentences):
        """Of given words."""
        from spacy_xling.doc_arrays import one_sentence

        docs = (one_sentence(Doc(self.nlp.vocab, words)) for words in sentences)
        return [
            0 if token.head.i == token.i else token.head.i + 1
            for doc in self.nlp.pipe(docs)
            for token in doc
        ]

    def describe(self):
        return self.encoder and self.encoder.precision, str(self.nlp.path)

    def ideal_seconds(self, sentences):
        """What the encoder's dense layers would take at a large product's rate."""
        from spacy_xling.encoder.backends.integer import PEAKS, int8_dense
        from spacy_xling.encoder.backends.operators import linear
        from spacy_xling.encoder.pieces import word_pieces

        x, weight, bias = torch.rand(1024, 768), torch.rand(3072, 768), torch.rand(3072)
        if peak := PEAKS.get(self.encoder.precision):
            product, arguments = int8_dense(weight, bias, 0, peak), [(255 * x).byte()]
        else:
            dtype = getattr(torch, self.encoder.precision)
            product, arguments = linear, [t.to(dtype) for t in (x, weight, bias)]
        with torch.no_grad():
            product(*arguments)
            start = time.perf_counter()
            for _ in range(50):
                product(*arguments)
        rate = 50 * len(x) * weight.numel() / (time.perf_counter() - start)

        words = [word for sentence in sentences for word in sentence]
        pieces = word_pieces(self.encoder.vocabulary, words)
        count = sum(len(pieces[word]) for word in words) + 2 * len(sentences)
        weights = sum(
            module.weight.numel()
            for name, module in self.encoder.hf.transformer.named_modules()
            if isinstance(module, torch.nn.Linear) and "pooler" not in name
        )
        return count * weights / rate


class Training(System):
    """The parser of the `paper` profile, on features that are there already."""

    def __init__(self, encoder):
        self.nlp = spacy.blank("xx")
        model = {"name": encoder, "layers": [7, 8, 9, 10, 11, 12]}
        self.nlp.add_pipe("xling_transformer", config={"model": model})
        model = {"encoder": {"@architectures": "spacy_xling.BiLSTMEncoder.v1"}}
        self.nlp.add_pipe("biaffine_parser", config={"model": model})

    def prepare(self, batches):
        self.batches = [list(map(self._example, batch)) for batch in batches]
        examples = sum(self.batches, [])
        self.optimizer = self.nlp.initialize(lambda: examples)
        list(self.nlp.get_pipe("xling_transformer").pipe(e.x for e in examples))

    def train(self, number):
        self.nlp.update(self.batches[number], sgd=self.optimizer)

    def _example(self, rows):
        words, tags, heads, relations = map(list, zip(*rows))
        heads = [head - 1 if head else i for i, head in enumerate(heads)]
        gold = Doc(self.nlp.vocab, words, heads=heads, deps=relations)
        return Example(Doc(self.nlp.vocab, words, pos=tags), gold)
