"""The steps that turn CoNLL-U files into DocBins."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...extensions import LANGUAGE
from ...files import checksum
from ...formats.conllu import Sentence, read_conllu
from ...formats.conllu_docs import sentence_to_doc
from ..data.source import Source, Treebank
from ..data.target import Target
from ..data.treebank_files import read_treebank
from ..store import Step, Store
from .corpus import Corpus, Part

DEV_SENTENCES = 200  # of the source, to show progress. They pick no checkpoint.


class Trees(Corpus, frozen=True):
    relations: list[str]


class PosCorpus(Corpus, frozen=True):
    has_lemmas: bool
    has_features: bool


TREEBANK = Step("treebank", 3, Trees)
DEV = Step("dev", 1, Corpus)
POS_CORPUS = Step("pos-corpus", 2, PosCorpus)
TARGET_TREES = Step("trees", 3, Trees)


@dataclass(frozen=True)
class SourceCorpus:
    source: Source
    treebanks: tuple[Trees, ...]
    dev: Corpus

    @property
    def paths(self) -> dict[str, Any]:
        """The overrides that make a config read it."""
        folders = [str(treebank.folder) for treebank in self.treebanks]
        # A project's config may give it to a reader that takes a single path.
        source = folders[0] if len(folders) == 1 else folders
        return {"paths.source": source, "paths.dev": str(self.dev.folder)}

    def parts(self, share: float = 1.0) -> list[Part]:
        return [Part(treebank, share) for treebank in self.treebanks]

    @property
    def dev_description(self) -> str:
        lang = (self.source.dev or self.source.treebanks[0]).lang
        return f"{lang} (the source), " + (
            "dev" if self.source.dev else "training data"
        )


def source_corpus(store: Store, source: Source) -> SourceCorpus:
    treebanks = tuple(source_treebank(store, each) for each in source.treebanks)
    return SourceCorpus(source, treebanks, _source_dev(store, source))


def source_treebank(store: Store, treebank: Treebank) -> Trees:
    path, lang = treebank

    def build(folder: Path) -> Trees:
        return _write_trees(folder, read_treebank(path, "a source treebank"), lang)

    return store.run(TREEBANK, lang, {"file": checksum(path), "lang": lang}, build)


def _source_dev(store: Store, source: Source) -> Corpus:
    """Sentences from all over the dev file, or else of the first treebank."""
    path, lang = source.dev or source.treebanks[0]

    def build(folder: Path) -> Corpus:
        sentences = list(read_conllu(path))
        spread = sentences[:: max(-(-len(sentences) // DEV_SENTENCES), 1)]
        return Corpus.write(folder, [_docs(spread, lang, tree=True)])

    return store.run(DEV, lang, {"file": checksum(path), "lang": lang}, build)


def pos_corpus(store: Store, target: Target) -> PosCorpus:
    """The target's tagged sentences, without their trees. It may be empty."""

    def build(folder: Path) -> PosCorpus:
        tagged = target.sentences.tagged
        words = [word for sentence in tagged for word in sentence.words]
        return PosCorpus.write(
            folder,
            [_docs(tagged, target.lang, tree=False)],
            has_lemmas=any(word.lemma != "_" for word in words),
            has_features=any(word.feats != "_" for word in words),
        )

    inputs = {**target.identity, "lang": target.lang}
    return store.run(POS_CORPUS, target.lang, inputs, build)


def target_trees(store: Store, target: Target) -> Trees:
    """The user's own trees, of which there may be none."""

    def build(folder: Path) -> Trees:
        return _write_trees(folder, target.sentences.trees, target.lang)

    inputs = {**target.identity, "lang": target.lang}
    return store.run(TARGET_TREES, target.lang, inputs, build)


def _write_trees(folder: Path, sentences: list[Sentence], lang: str) -> Trees:
    docs = _docs(sentences, lang, tree=True)
    relations = sorted({token.dep_ for doc in docs for token in doc} - {""})
    return Trees.write(folder, [docs], relations=relations)


def _docs(sentences: Iterable[Sentence], lang: str, *, tree: bool) -> list[Doc]:
    vocab = Vocab()
    docs = [sentence_to_doc(vocab, sentence, tree=tree) for sentence in sentences]
    for doc in docs:
        doc.user_data[LANGUAGE] = lang
    return docs
