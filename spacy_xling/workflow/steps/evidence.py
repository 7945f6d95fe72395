"""The steps that learn from the user's pairs what the joint model may go by."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ...doc_arrays import words_of
from ...extensions import TRANSLATION
from ...progress import progress
from ..data.target import Target
from ..store import Step, Store
from .annotation import annotator_for, job_inputs, keeps_features
from .annotator import Hardware, Job, Judged, Learned
from .pool import Pool, sentence_pairs
from .segmentation import Segmentation

JUDGED_PAIRS = 4_000

LEXICON = Step("lexicon", 3, Learned)
TRUST = Step("trust", 3, Judged)


def learned(
    store: Store, target: Target, pool: Pool, of_source: Segmentation, own: Segmentation
) -> Learned:
    """The pool's pairs come first, in case there are more than the lexicon takes."""

    def build(folder: Path) -> Learned:
        from ...bitext.model.lexicon import Lexicon  # which needs an extra

        pooled = {tuple(words_of(d)): d.user_data[TRANSLATION] for d in pool.docs()}
        source_words, target_words = of_source.word_splitter(), own.word_splitter()
        texts = sentence_pairs(target, of_source, own)
        pairs = ((source_words(a), tuple(target_words(b))) for a, b in texts)
        rest = (pair for pair in pairs if pair[1] not in pooled)
        lexicon = Lexicon.learn(chain(zip(pooled.values(), pooled), rest))
        result = Learned(folder=folder, enough=bool(lexicon))
        if lexicon:
            lexicon.save(result.file)
        return result

    return store.run(LEXICON, target.lang, {"pool": pool.name}, build)


def judged(store: Store, lang: str, pool: Pool, job: Job, hardware: Hardware) -> Judged:
    """Of the job's models, on the pool's first pairs."""

    def build(folder: Path) -> Judged:
        annotator = annotator_for(job, keeps_features(pool, job, hardware))
        translated = (doc for doc in pool.docs() if doc.user_data[TRANSLATION])
        with progress("Judging", min(pool.sentences, JUDGED_PAIRS), "pairs") as bar:
            model = annotator.judged(_counted(islice(translated, JUDGED_PAIRS), bar))
        result = Judged(folder=folder, trust=model.trust)
        model.usage.save(result.file)
        return result

    return store.run(TRUST, lang, job_inputs(pool, job), build)


def _counted(docs: Iterable[Doc], bar: Any) -> Iterator[Doc]:
    for doc in docs:
        yield doc
        bar.update(1)
