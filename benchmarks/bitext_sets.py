"""The gold pairs of bitext.py, as the joint model's input.

DATA has `aligned/en-LANG/{dev,test}.tsv`, `aligned-trees/en-LANG/` with en.conllu,
LANG.conllu and links.txt, and `parallel/en-LANG.tsv.gz`. The base tags and parses every
language. The encoder's features are kept in cache/.
"""

import random
import zlib
from functools import cache
from itertools import islice
from typing import NamedTuple

from spacy.tokens import Doc

import spacy_xling
from spacy_xling.base.choice import LABSE, find_base
from spacy_xling.bitext.fitting import read_gold
from spacy_xling.bitext.halves import Half
from spacy_xling.bitext.model.weights import own_vectors
from spacy_xling.doc_arrays import one_sentence, words_of
from spacy_xling.encoder.cache import attach_features
from spacy_xling.formats.text import read_translations
from spacy_xling.structures.respelling import common_letters, enciphered
from spacy_xling.workflow.encoders import Encoder

MORE_PAIRS = 2000  # without gold, that a larger lexicon learns from


class GoldSet(NamedTuple):
    kind: str  # links or trees
    lang: str
    part: str
    pairs: list
    whole: list  # the pairs of all parts of its file

    def words(self, pairs, cipher):
        found = [tuple(map(_words, pair.entry[:2])) for pair in pairs]
        return self.respelt(found) if cipher else found

    def respelt(self, pairs):
        """The target in a cipher, which is a language that no model knows."""
        text = (word for pair in self.whole for word in _words(pair.entry.target))
        letters = common_letters(text)
        others = {}  # for a script with many more letters
        if self.lang == "zh":
            others = {0x4E00 + i: 0x4E00 + i * 7919 % 20_000 for i in range(20_000)}
        return [
            (a, [w.translate(others) for w in enciphered(b, letters, random.Random(0))])
            for a, b in pairs
        ]


def read_sets(data):
    """A sixth of the trees is to fit on, a third to test, and the rest for trials."""
    for folder in sorted(data.glob("aligned/en-*")):
        for part, name in ("fit", "dev"), ("test", "test"):
            pairs = read_gold(folder / f"{name}.tsv", None, None, False, "utf-8")
            yield GoldSet("links", folder.name[3:], part, pairs, pairs)
    for folder in sorted(data.glob("aligned-trees/en-*")):
        lang = folder.name[3:]
        files = "en.conllu", f"{lang}.conllu", "links.txt"
        pairs = read_gold(*(folder / f for f in files), True, "utf-8")
        for part in "fit", "test":
            own = [pair for pair in pairs if _part_of(pair) == part]
            yield GoldSet("trees", lang, part, own, pairs)


@cache
def more_pairs(data, lang):
    if not (path := data / f"parallel/en-{lang}.tsv.gz").exists():
        return []
    english, other = (spacy_xling.load(code).tokenizer for code in ("en", lang))
    lines = islice(read_translations(path, "utf-8"), MORE_PAIRS)
    return [(words_of(english(a)), words_of(other(b))) for a, b in lines]


def halves(words, weights, span_parsers=(None, None)):
    nlp, encoder = _base()
    aligner = Encoder(weights.encoder, weights.layers)
    shared = own_vectors(weights, encoder.name, encoder.layers)
    vectors = shared or (lambda docs: aligner.features(list(map(words_of, docs))))
    tagger, parser = map(nlp.get_pipe, ("pgn_tagger", "biaffine_parser"))
    for side, span_parser in zip(zip(*words), span_parsers):
        docs = [one_sentence(Doc(nlp.vocab, own)) for own in side]
        attach_features(encoder.cache, docs)
        yield Half(list(tagger.pipe(docs)), parser, vectors, tagger, None, span_parser)


@cache
def _base():
    base = find_base("en", LABSE, None)
    return base.pipeline(), Encoder(LABSE, base.facts.layers)


def _words(side):
    return side.split() if isinstance(side, str) else [w.form for w in side.words]


def _part_of(pair):
    """The languages share their English sentences, so the split goes by its ID."""
    name = next(c for c in pair.entry.source.comments if c.startswith("# sent_id"))
    return {0: "fit", 1: "test", 2: "test"}.get(zlib.crc32(name.encode()) % 6, "spare")
