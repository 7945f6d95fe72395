"""Annotates one shard of a pool. It runs in this process, or on a cluster's worker."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ...bitext.halves import BATCH_PAIRS, Half, Vectors
from ...bitext.model.weights import Trust, Weights
from ...columns import drop_columns
from ...doc_arrays import one_sentence
from ...extensions import GUESS, LANGUAGE, TRANSLATION, TRANSLATION_TAGS
from ...formats.docbin import docs_from_bytes, docs_to_bytes
from ...pipeline.parser import BiaffineParser, Parse
from ...pipeline.tagger import PGNTagger
from .. import strategies
from ..encoders import Encoder
from ..store import Result
from .spacy_train import Trained

# For each sentence: its length under "words", and its score under a strategy's name.
SelectionScores = dict[str, list[Any]]


class Learned(Result, frozen=True):
    """A lexicon, if there were enough pairs."""

    enough: bool

    @property
    def file(self) -> Path:
        return self.folder / "lexicon.safetensors"


class Judged(Result, frozen=True):
    """The trust in some models, and the usage of words that goes with it."""

    trust: Trust

    @property
    def file(self) -> Path:
        return self.folder / "usage.msgpack"


class Joint(NamedTuple):
    """What it takes to parse sentences jointly with their translations."""

    source_parser: Trained
    weights: Weights
    encoder: Encoder | None  # the aligner's, unless the job's own has its layers
    tagger: Trained  # the target's, whose guesses are revised
    lexicon: Learned | None = None
    judged: Judged | None = None

    def model(self) -> Any:
        # These need numba, which is an extra.
        from ...bitext.joint_parsing import JointModel
        from ...bitext.model.lexicon import Lexicon
        from ...bitext.model.usage import Usage

        lexicon = Lexicon.load(self.lexicon.file) if self.lexicon else None
        if not (judged := self.judged):
            return JointModel(self.weights, lexicon)
        return JointModel(self.weights, lexicon, judged.trust, Usage.load(judged.file))


class Job(NamedTuple):
    encoder: Encoder
    components: tuple[Trained, ...]
    source_lang: str
    compares_tags: bool = False  # for the strategy `pos`, which takes a second pass
    joint: Joint | None = None
    source_tagger: Trained | None = None  # if the job's own has no ID for the source

    @property
    def encoders(self) -> list[Encoder]:
        aligner = self.joint and self.joint.encoder
        return [self.encoder, aligner] if aligner else [self.encoder]


class Hardware(NamedTuple):
    """Where a job runs. Its results are the same everywhere."""

    cache_gb: float
    gpu: int = -1
    ray: str = ""
    workers: int | None = None


@dataclass
class JointParser:
    """Stands in for the parser's `predict`. `head_prob` is then a joint marginal."""

    models: Language  # the parser for the translations, and the target's tagger
    vectors: Vectors
    model: Any  # a JointModel

    def __call__(
        self, parser: BiaffineParser, docs: list[Doc], translations: list[Doc]
    ) -> list[Parse]:
        parses = []
        for start in range(0, len(docs), BATCH_PAIRS):
            batch = slice(start, start + BATCH_PAIRS)
            halves = self.halves(parser, docs[batch], translations[batch])
            parses += self.model.parse(*halves)[1].parses
        return parses

    def halves(
        self, parser: BiaffineParser, docs: list[Doc], translations: list[Doc]
    ) -> tuple[Half, Half]:
        source_parser: Any = self.models.get_pipe("biaffine_parser")
        tagger: Any = self.models.get_pipe("pgn_tagger")
        source = Half(translations, source_parser, self.vectors)
        return source, Half(docs, parser, self.vectors, tagger)


@dataclass
class Annotator:
    """Applies a pipeline's components to sentences, and scores those for selection."""

    encode: Callable[[list[Doc]], object]
    nlp: Language
    source_lang: str
    compares_tags: bool = False
    joint: JointParser | None = None
    source_tagger: Language | None = None

    def __call__(self, shard: bytes) -> tuple[bytes, SelectionScores]:
        """From one DocBin to another."""
        with self.nlp.vocab.memory_zone():
            docs = list(docs_from_bytes(shard, self.nlp.vocab))
            scores = self.annotate(docs)
            return docs_to_bytes(docs), scores

    def judged(self, docs: Iterable[Doc]) -> Any:
        """The joint model, once it has judged a tagger and a parser on these Docs."""
        joint: Any = self.joint
        tagger: Any = self.nlp.get_pipe("pgn_tagger")

        def halves(batch: list[Doc]) -> tuple[Half, Half]:
            self._tag(tagger, batch, translations := self._encoded(batch))
            return joint.halves(
                self.nlp.get_pipe("biaffine_parser"), batch, translations
            )

        return joint.model.judged(map(halves, minibatch(docs, BATCH_PAIRS)))

    def annotate(self, docs: list[Doc]) -> SelectionScores:
        translations = self._encoded(docs)
        scores: SelectionScores = {"words": list(map(len, docs))}
        pipe: Any
        for _, pipe in self.nlp.pipeline:
            if isinstance(pipe, PGNTagger):
                scores |= self._tag(pipe, docs, translations)
            elif isinstance(pipe, BiaffineParser):
                scores |= self._parse(pipe, docs, translations)
            else:
                pipe.set_annotations(docs, pipe.predict(docs))
        return scores

    def _encoded(self, docs: list[Doc]) -> list[Doc]:
        """Give them features, and return their translations with theirs."""
        translations = [
            self._translation(d) for d in docs if TRANSLATION in d.user_data
        ]
        self.encode([doc for doc in (*docs, *translations) if len(doc)])
        return translations

    def _translation(self, doc: Doc) -> Doc:
        words, tags = doc.user_data[TRANSLATION], doc.user_data.get(TRANSLATION_TAGS)
        user_data = {LANGUAGE: self.source_lang}
        return one_sentence(Doc(doc.vocab, words, pos=tags, user_data=user_data))

    def _tag(
        self, tagger: PGNTagger, docs: list[Doc], translations: list[Doc]
    ) -> SelectionScores:
        source: Any = tagger
        if self.source_tagger:
            source = self.source_tagger.get_pipe("pgn_tagger")
        as_target = tagger.predict(docs)
        tagger.set_annotations(docs, as_target)
        source.set_annotations(translations, source.predict(translations))
        for doc, translation in zip(docs, translations):
            doc.user_data[TRANSLATION_TAGS] = [token.pos_ for token in translation]
            drop_columns(translation, [GUESS])  # which a second pass would not have
        if not self.compares_tags:
            return {}
        as_source = source.predict(docs, self.source_lang)
        return {"pos": list(map(strategies.pos, as_target, as_source))}

    def _parse(
        self, parser: BiaffineParser, docs: list[Doc], translations: list[Doc]
    ) -> SelectionScores:
        if self.joint:
            parses = self.joint(parser, docs, translations)
            for doc in docs:
                del doc.user_data[TRANSLATION], doc.user_data[TRANSLATION_TAGS]
        else:
            parses = parser.predict(docs)
        parser.set_annotations(docs, parses)
        return {
            "prob": [strategies.prob(parse.head_prob) for parse in parses],
            "delta": [strategies.delta(p.head_prob, p.rival_prob) for p in parses],
        }
