"""The steps that draw the pool, which is the raw sentences that get annotated."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ...doc_arrays import one_sentence, words_of
from ...errors import XlingError
from ...extensions import TRANSLATION, mark_as_words
from ...formats.docbin import read_docs
from ..data.sampling import MAX_WORDS, MIN_WORDS, draw_pool, sentence_key
from ..data.target import Target
from ..store import Step, Store
from .corpus import Corpus
from .segmentation import Segmentation

SHARD_SENTENCES = 500


class Pool(Corpus, frozen=True):
    translation_words: int = 0


POOL = Step("pool", 1, Pool)
TRANSLATED = Step("translated", 1, Pool)


def drawn_pool(
    store: Store, target: Target, segmentation: Segmentation, size: int, seed: int
) -> Pool:
    """Up to `size` sentences, as words, in random order."""

    def build(folder: Path) -> Pool:
        known = (sentence for part in target.sentences for sentence in part)
        drawn = draw_pool(
            target.raw_sentences(),
            segmentation.word_splitter(),
            size=size,
            seed=seed,
            exclude={sentence_key(sentence.text) for sentence in known},
        )
        if not drawn:
            raise XlingError(
                f"{target.raw.paths[0]} has no new sentence of {MIN_WORDS} to "
                f"{MAX_WORDS} words. It should have one sentence a line, and a script "
                "without spaces needs a `segmenter`."
            )
        return Pool.write(folder, map(_word_docs, minibatch(drawn, SHARD_SENTENCES)))

    # The segmentation's fingerprint covers all of the target's files.
    inputs = {"segmentation": segmentation.name, "size": size, "seed": seed}
    return store.run(POOL, target.lang, inputs, build)


def translated_pool(
    store: Store, target: Target, pool: Pool, of_source: Segmentation, own: Segmentation
) -> Pool:
    """The same Docs, with the words of a translation in each one's user data."""

    def build(folder: Path) -> Pool:
        source_words, target_words = of_source.word_splitter(), own.word_splitter()
        found = dict.fromkeys((_key(words_of(doc)) for doc in pool.docs()), "")
        for translation, sentence in target.raw.pairs():
            if found.get(key := _key(target_words(sentence))) == "":
                found[key] = translation
        lengths = []

        def translated(shard: Path) -> list[Doc]:
            docs = list(read_docs(shard))
            for doc in docs:
                doc.user_data[TRANSLATION] = source_words(found[_key(words_of(doc))])
                lengths.append(len(doc.user_data[TRANSLATION]))
            return docs

        written = Pool.write(folder, map(translated, pool.shards))
        return written.model_copy(update={"translation_words": sum(lengths)})

    inputs = {"pool": pool.name, "source": of_source.name}
    return store.run(TRANSLATED, target.lang, inputs, build)


def _word_docs(sentences: Iterable[list[str]]) -> list[Doc]:
    vocab = Vocab()
    return [one_sentence(mark_as_words(Doc(vocab, words=words))) for words in sentences]


def _key(words: list[str]) -> str:
    return sentence_key("".join(words))
