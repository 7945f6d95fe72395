"""Draws as many words from each language, so that no large treebank sets the tone."""

import copy
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, cycle, zip_longest
from random import Random

from ...formats.conllu import Sentence
from ...structures import respelling

MAX_WORDS = 80  # a longer sentence costs more in training than it teaches

Respelling = Callable[[list[str], list[str], Random], list[str]]


def in_turn(treebanks: Sequence[list[Sentence]], seed: int) -> list[Sentence]:
    """A random sentence of each treebank, then another of each, and so on."""
    mixed = [Random(seed).sample(each, len(each)) for each in treebanks]
    turns = filter(None, chain.from_iterable(zip_longest(*mixed)))
    return [sentence for sentence in turns if len(sentence.words) <= MAX_WORDS]


def first_words(sentences: Iterator[Sentence], words: float) -> list[Sentence]:
    """As many as it takes to reach that many words."""
    taken = []
    while words > 0 and (sentence := next(sentences, None)):
        taken.append(sentence)
        words -= len(sentence.words)
    return taken


def respelt(
    sentences: list[Sentence], respell: Respelling, words: float, seed: int
) -> list[Sentence]:
    """Copies of that many words. They come from the end, so as to be new sentences."""
    letters = respelling.common_letters(w.form for s in sentences for w in s.words)
    random = Random(seed)
    copies = list(map(copy.deepcopy, first_words(cycle(sentences[::-1]), words)))
    for sentence in copies if letters else ():
        forms = respell([word.form for word in sentence.words], letters, random)
        for word, form in zip(sentence.words, forms):
            word.form = form
    return copies
