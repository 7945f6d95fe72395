"""The step that draws one language's part of a base's training data."""

from pathlib import Path
from typing import NamedTuple

from spacy.vocab import Vocab

from ...extensions import LANGUAGE, SUBTYPES
from ...files import checksum
from ...formats.conllu_docs import sentence_to_doc
from ...structures import respelling
from ..data.balancing import first_words, in_turn, respelt
from ..data.treebank_files import read_treebank
from ..steps.corpus import Corpus
from ..store import Step, Store

Files = tuple[Path, ...]  # of one treebank


class Draw(NamedTuple):
    """How many words of each kind to take of a language."""

    unchanged: int
    misspelt: int = 0
    enciphered: int = 0
    seed: int = 0


class Drawn(Corpus, frozen=True):
    subtypes: list[str]  # those that the language's treebanks mark


DRAWN = Step("drawn", 2, Drawn)


def drawn(store: Store, lang: str, treebanks: list[Files], draw: Draw) -> Drawn:
    def build(folder: Path) -> Drawn:
        read = [
            [s for path in files for s in read_treebank(path, "a treebank of the base")]
            for files in treebanks
        ]
        found = {word.deprel for each in read for s in each for word in s.words}
        subtypes = sorted(relation for relation in found if ":" in relation)
        mixed, seed = in_turn(read, draw.seed), draw.seed
        sentences = [
            *first_words(iter(mixed), draw.unchanged),
            *respelt(mixed, respelling.misspelt, draw.misspelt, seed),
            *respelt(mixed, respelling.enciphered, draw.enciphered, seed + 1),
        ]
        vocab = Vocab()
        docs = [sentence_to_doc(vocab, sentence) for sentence in sentences]
        for doc in docs:
            doc.user_data |= {LANGUAGE: lang, SUBTYPES: subtypes}
        return Drawn.write(folder, [docs], subtypes=subtypes)

    sums = [list(map(checksum, files)) for files in treebanks]
    return store.run(
        DRAWN, "base", {"lang": lang, "files": sums, **draw._asdict()}, build
    )
