"""The span parser's steps: its treebank, trainings, selections and scores."""

from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ...encoder.cache import attach_features
from ...evaluation.phrase_scores import phrase_scores
from ...evaluation.scores import Scores
from ...extensions import WEIGHT
from ...formats.bracket_docs import set_phrases, tree_to_doc
from ...formats.brackets import format_tree
from ...pipeline.span_parser import Bracketing
from ...progress import progress
from .. import strategies
from ..data.phrases import PhraseTreebank
from ..encoders import Encoder
from ..profiles import AdaptRecipe, Recipe
from ..store import Result, Step, Store
from .corpus import Corpus, Part
from .overrides import mixing, rewriting, starting_from
from .pool import SHARD_SENTENCES
from .spacy_train import SHOWN_SENTENCES, Trained, Trainer, Training, joined

COMPONENT = "span_parser"
OWNER = "phrases"  # the folder of the steps that all targets share


class PhraseScores(Result, frozen=True):
    """The parses lie in the folder."""

    scores: dict[str, Scores]


TREEBANK = Step("treebank", 2, Corpus)
SELECTED = Step("selected-phrases", 1, Corpus)
SCORES = Step("phrase-scores", 2, PhraseScores)


class Choice(NamedTuple):
    sentences: int
    confidence: bool  # whether a sentence's loss is weighted by it


class Mixture(NamedTuple):
    """What a round of self-training learns from."""

    selected: Corpus
    source: Part
    source_weight: float
    augmenter: dict[str, Any] | None  # for the source


def treebank(store: Store, given: PhraseTreebank) -> Corpus:
    def build(folder: Path) -> Corpus:
        vocab = Vocab()
        return Corpus.write(folder, [[tree_to_doc(vocab, t) for t in given.trees]])

    return store.run(TREEBANK, OWNER, given.identity, build)


def first_parser(trainer: Trainer, recipe: Recipe, trees: Corpus) -> Trained:
    return trainer.run("span-parser", OWNER, _training(recipe, {}, [Part(trees)]))


def adapted(
    trainer: Trainer, recipe: AdaptRecipe, trees: Corpus, start: Trained
) -> Trained:
    """The first parser, once it has gone on to learn from rewritten trees."""
    overrides = starting_from(start, COMPONENT) | rewriting(recipe.augmenter)
    return trainer.run("adapted", OWNER, _training(recipe, overrides, [Part(trees)]))


def retrained(
    trainer: Trainer,
    recipe: Recipe,
    lang: str,
    start: Trained,
    mixture: Mixture,
) -> Trained:
    chosen, source, source_weight, augmenter = mixture
    overrides = starting_from(start, COMPONENT) | rewriting(augmenter)
    overrides |= mixing(chosen, source.share, source_weight)
    training = _training(recipe, overrides, [source, Part(chosen)])
    return trainer.run("span-parser", lang, training)


def selected(
    store: Store,
    lang: str,
    encoder: Encoder,
    teacher: Trained,
    pool: Corpus,
    choice: Choice,
) -> Corpus:
    """The surest sentences of each length, with the teacher's phrases."""

    def build(folder: Path) -> Corpus:
        docs = list(pool.docs())
        found = _parsed(encoder, teacher, docs)
        ranks = strategies.stratified((own.confidence for own in found), map(len, docs))
        for doc, own in zip(docs, found):
            set_phrases(doc, [(own.length, own.phrases)])
            doc.user_data[WEIGHT] = own.confidence if choice.confidence else 1.0
        chosen = sorted(strategies.best(ranks, choice.sentences))
        return Corpus.write(folder, [[docs[i] for i in chosen]])

    inputs = {"teacher": teacher.name, "pool": pool.name, **choice._asdict()}
    return store.run(SELECTED, lang, inputs, build)


def scored(
    store: Store, lang: str, encoder: Encoder, parser: Trained, given: PhraseTreebank
) -> PhraseScores:
    """On the test file's words."""

    def build(folder: Path) -> PhraseScores:
        vocab, gold = Vocab(), given.test
        docs = [tree_to_doc(vocab, tree, phrases=False) for tree in gold]
        found = [own.phrases for own in _parsed(encoder, parser, docs)]
        trees = (tree._replace(phrases=own) for tree, own in zip(gold, found))
        text = "".join(f"{format_tree(tree)}\n" for tree in trees)
        (folder / "test.mrg").write_text(text, encoding="utf-8")
        return PhraseScores(folder=folder, scores=phrase_scores(gold, found))

    return store.run(SCORES, lang, {"parser": parser.name, **given.identity}, build)


def _training(recipe: Recipe, overrides: dict[str, Any], parts: list[Part]) -> Training:
    """The first part is the treebank."""
    trees = parts[0].corpus
    paths = dict.fromkeys(["paths.source", "paths.dev"], str(trees.folder))
    shown = {"corpora.dev.limit": SHOWN_SENTENCES}
    return Training(
        "phrases", recipe, paths | shown | overrides, parts, "training data"
    )


def _parsed(encoder: Encoder, parser: Trained, docs: list[Doc]) -> list[Bracketing]:
    """Docs of one sentence each."""
    pipe: Any = joined([parser]).get_pipe(COMPONENT)
    found: list[Bracketing] = []
    with progress("Finding phrases", len(docs), "sentences") as bar:
        for batch in minibatch(docs, SHARD_SENTENCES):
            attach_features(encoder.cache, batch)
            found += (own for (own,) in pipe.predict(batch))
            bar.update(len(batch))
    return found
