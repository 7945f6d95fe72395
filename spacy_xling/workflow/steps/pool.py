"""The steps that draw the pool, which is the raw sentences that get annotated."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab
from wasabi import msg

from ...doc_arrays import one_sentence, words_of
from ...errors import XlingError
from ...extensions import TRANSLATION, mark_as_words
from ...formats.docbin import read_docs
from ...letters import is_word_char, sentence_key
from ..data.sampling import MAX_WORDS, MIN_WORDS, Drawn, draw_pool
from ..data.target import Target
from ..store import Step, Store
from .corpus import Corpus
from .segmentation import Segmentation

SHARD_SENTENCES = 500
UNTRANSLATED = 0.1  # the share of a pool that may lack translations without a warning
UNFINISHED = 0.25  # and the share that may lack final punctuation


class Pool(Corpus, frozen=True):
    translation_words: int = 0


POOL = Step("pool", 3, Pool)
TRANSLATED = Step("translated", 3, Pool)


def drawn_pool(
    store: Store, target: Target, segmentation: Segmentation, size: int, seed: int
) -> Pool:
    """Up to `size` sentences, as words, in random order."""

    def build(folder: Path) -> Pool:
        drawn = [
            words for _, words in drawn_sentences(target, segmentation, size, seed)
        ]
        if not drawn:
            raise XlingError(
                f"{target.raw.paths[0]} has no new sentence of {MIN_WORDS} to "
                f"{MAX_WORDS} words. Text without punctuation needs a line for each "
                "sentence, and a script without spaces needs a `segmenter`."
            )
        cut = sum(all(map(is_word_char, words[-1])) for words in drawn)
        if cut > UNFINISHED * len(drawn):
            msg.warn(
                f"{cut:,} of the pool's {len(drawn):,} sentences end without "
                "punctuation. If they are mere parts, join the raw text's lines."
            )
        return Pool.write(folder, map(_word_docs, minibatch(drawn, SHARD_SENTENCES)))

    # The segmentation's fingerprint covers all of the target's files.
    inputs = {"segmentation": segmentation.name, "size": size, "seed": seed}
    return store.run(POOL, target.lang, inputs, build)


def drawn_sentences(
    target: Target, segmentation: Segmentation, size: int, seed: int
) -> list[Drawn]:
    split = segmentation.sentence_splitter()
    known = [sentence.text for part in target.sentences for sentence in part]
    exclude = {sentence_key(s) for text in known for s in (text, *split(text))}
    sentences = (sentence for line in target.raw_lines() for sentence in split(line))
    to_words = segmentation.word_splitter()
    return draw_pool(sentences, to_words, size=size, seed=seed, exclude=exclude)


def translated_pool(
    store: Store, target: Target, pool: Pool, of_source: Segmentation, own: Segmentation
) -> Pool:
    """The same Docs, with the words of a translation in each one's user data."""

    def build(folder: Path) -> Pool:
        source_words, target_words = of_source.word_splitter(), own.word_splitter()
        found = dict.fromkeys((_key(words_of(doc)) for doc in pool.docs()), "")
        for translation, sentence in sentence_pairs(target, of_source, own):
            if found.get(key := _key(target_words(sentence))) == "":
                found[key] = translation
        if (lacking := [*found.values()].count("")) > UNTRANSLATED * len(found):
            msg.warn(
                f"{lacking:,} of the pool's {len(found):,} sentences have no "
                "translation of their own, and will be parsed alone. A pair of "
                "paragraphs counts only if both sides have as many sentences."
            )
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


def sentence_pairs(
    target: Target, of_source: Segmentation, own: Segmentation
) -> Iterator[tuple[str, str]]:
    """Paragraphs of equally many sentences are taken to match in order."""
    split_source, split_target = of_source.sentence_splitter(), own.sentence_splitter()
    for translation, line in target.raw.pairs():
        if len(sentences := split_target(line)) == 1:
            yield translation, line
        elif len(translations := split_source(translation)) == len(sentences):
            yield from zip(translations, sentences)


def _word_docs(sentences: Iterable[list[str]]) -> list[Doc]:
    vocab = Vocab()
    return [one_sentence(mark_as_words(Doc(vocab, words=words))) for words in sentences]


def _key(words: list[str]) -> str:
    return sentence_key("".join(words))
