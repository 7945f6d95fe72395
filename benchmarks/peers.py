"""The other parsers, which run in the peers' environment.

Above a transformer their weights are random, since their speed needs no training. The
others are trained briefly on the benchmark's own treebank, so they have no score.
A block has the same sentences twice: as running `texts`, and as `words`.
"""

import tempfile
from pathlib import Path

from worker import System


def write_conllu(path, sentences):
    with Path(path).open("w", encoding="utf-8") as file:
        for rows in sentences:
            for i, (form, upos, head, relation) in enumerate(rows, 1):
                columns = i, form, "_", upos, "_", "_", head, relation, "_", "_"
                print(*columns, sep="\t", file=file)
            print(file=file)


def build_supar(folder, sentences, **options):
    from supar import BiaffineDependencyParser

    write_conllu(f"{folder}/train.conllx", sentences)
    return BiaffineDependencyParser.build(
        f"{folder}/model", train=f"{folder}/train.conllx", build=True, **options
    )


def stock_pipeline(treebank, lang, encoder=None):
    """As `spacy init config` has it, with a morphologizer for UPOS."""
    import spacy
    from spacy.cli.init_config import init_config
    from spacy.training import Example
    from spacy.training.converters import conllu_to_docs

    pipeline = ["morphologizer", "parser"]
    config = init_config(lang=lang, pipeline=pipeline, gpu=bool(encoder))
    if encoder:
        config["components"]["transformer"]["model"]["name"] = encoder
    config["system"]["gpu_allocator"] = None
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    text = Path(treebank).read_text(encoding="utf-8")
    docs = conllu_to_docs(text, n_sents=5, merge_subtokens=True, no_print=True)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    return nlp, examples, nlp.initialize(lambda: examples)


class Builder(System):
    def __init__(self, treebank, lang, folder, encoder):
        self.treebank, self.lang, self.encoder = treebank, lang, encoder
        self.folder, self.model = folder, f"{folder}/model"

    def supar(self, rows):
        """Its fastest design: the biaffine layers right on the encoder."""
        options = {"encoder": "bert", "bert": self.encoder}
        build_supar(self.folder, rows, **options).save(self.model)

    def stock(self, rows):
        stock_pipeline(self.treebank, self.lang, self.encoder)[0].to_disk(self.model)

    def cnn(self, rows):
        from spacy.util import minibatch

        nlp, examples, optimizer = stock_pipeline(self.treebank, self.lang)
        for batch in minibatch(examples * 3, 4):
            nlp.update(batch, sgd=optimizer)
        nlp.to_disk(self.model)

    def udpipe(self, rows):
        """Its default networks, with a short training."""
        from ufal import udpipe

        reader, sentences = (
            udpipe.InputFormat.newConlluInputFormat(),
            udpipe.Sentences(),
        )
        reader.setText(Path(self.treebank).read_text(encoding="utf-8"))
        while reader.nextSentence(sentence := udpipe.Sentence()):
            sentences.append(sentence)
        options = "epochs=3", "iterations=2", "iterations=1"
        model = udpipe.Trainer.train(
            "morphodita_parsito", sentences, udpipe.Sentences(), *options
        )
        Path(self.model).write_bytes(model)


class Supar(System):
    SETTINGS = [(8, 5000), (32, 1000), (16, 500)]  # buckets, and words in a batch
    HAS_TRANSFORMER = True

    def __init__(self, model):
        from supar import BiaffineDependencyParser

        self.parser = BiaffineDependencyParser.load(model)

    def parse(self, block, setting):
        """From words, since it has no tokenizer."""
        buckets, size = setting
        # Without the search for a tree, which random weights would need far too often.
        options = {"tree": False, "proj": False, "verbose": False}
        self.parser.predict(block["words"], buckets=buckets, batch_size=size, **options)


class Cnn(System):
    SETTINGS = [(1000,), (64,), (8,)]  # Docs in a batch
    HAS_TRANSFORMER = False

    def __init__(self, model):
        import spacy

        self.nlp = spacy.load(model)

    def parse(self, block, setting):
        for _ in self.nlp.pipe(block["texts"], batch_size=setting[0]):
            pass


class Stock(Cnn):
    SETTINGS = [(128, 4096), (1000, 1024), (1000, 256)]  # Docs, and padded words
    HAS_TRANSFORMER = True

    def parse(self, block, setting):
        self.nlp.get_pipe("transformer").cfg["max_batch_items"] = setting[1]
        super().parse(block, setting)


class Udpipe(System):
    SETTINGS = [("default",)]
    HAS_TRANSFORMER = False

    def __init__(self, model):
        from ufal.udpipe import Model, Pipeline

        self.model = Model.load(model)  # which must outlive the pipeline
        steps = "tokenize", Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu"
        self.pipeline = Pipeline(self.model, *steps)

    def parse(self, block, setting):
        for text in block["texts"]:
            self.pipeline.process(text)


class SuparTraining(System):
    """Zhang and Zhang's design: a BiLSTM of 3 x 400 on tags and a frozen encoder."""

    def __init__(self, encoder):
        self.encoder = encoder

    def prepare(self, batches):
        import torch
        from supar.utils import Dataset

        options = {"encoder": "lstm", "feat": ["tag", "bert"], "embed": ""}
        options |= {"bert": self.encoder, "n_bert_layers": 6, "freeze": True}
        options |= {"update_steps": 1, "clip": 5.0, "partial": False, "punct": True}
        self.loaders = []
        with tempfile.TemporaryDirectory() as folder:
            self.parser = parser = build_supar(folder, sum(batches, []), **options)
            for batch in batches:
                write_conllu(f"{folder}/batch.conllx", batch)
                dataset = Dataset(parser.transform, f"{folder}/batch.conllx")
                self.loaders.append(dataset.build(10**6).loader)
        parser.optimizer = torch.optim.Adam(parser.model.parameters(), 0.002)
        parser.scheduler = torch.optim.lr_scheduler.ExponentialLR(parser.optimizer, 1)

    def train(self, number):
        self.parser._train(self.loaders[number])
