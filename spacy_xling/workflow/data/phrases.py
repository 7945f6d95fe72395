"""The treebank in brackets that the span parser learns from."""

import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...errors import XlingError
from ...files import checksum
from ...formats.brackets import read_brackets, unescape
from ...structures.phrases import PhraseTree

# Two texts share more than this of their running words if they are in one language.
SAME_LANGUAGE = 0.2
BY_CHANCE = 0.1  # of a test file's sentences, such as headings, may be in any other


@dataclass(frozen=True)
class PhraseTreebank:
    paths: tuple[Path, ...]
    test_paths: tuple[Path, ...]
    encoding: str = "utf-8"

    @cached_property
    def identity(self) -> dict[str, object]:
        """For a step's inputs."""
        files, test = (list(map(checksum, x)) for x in (self.paths, self.test_paths))
        return {"files": files, "test": test, "encoding": self.encoding}

    @cached_property
    def trees(self) -> list[PhraseTree]:
        """Without the test file's, unless they are as few as repeat by chance."""
        trees = self._read(self.paths)
        own, test = ({tuple(t.words) for t in each} for each in (trees, self.test))
        if len(own & test) <= BY_CHANCE * len(test):
            return trees
        if not (kept := [tree for tree in trees if tuple(tree.words) not in test]):
            raise XlingError("`phrases_test` has all the trees of `phrases`.")
        message = "trees of `phrases` that `phrases_test` has too."
        warnings.warn(f"Left out {len(trees) - len(kept):,} {message}", stacklevel=1)
        return kept

    @cached_property
    def test(self) -> list[PhraseTree]:
        return self._read(self.test_paths)

    def overlap(self, words: Iterable[str]) -> float:
        """The share of running words that the treebank and some text have in common."""
        own = _frequencies(unescape(word) for tree in self.trees for word in tree.words)
        return sum(min(p, own.get(word, 0)) for word, p in _frequencies(words).items())

    def _read(self, paths: tuple[Path, ...]) -> list[PhraseTree]:
        trees = []
        for path in paths:
            found = list(read_brackets(path, self.encoding))
            if not any(tree.phrases for tree in found):
                raise XlingError(f"{path} has no trees with phrases.")
            trees += found
        return trees


def _frequencies(words: Iterable[str]) -> dict[str, float]:
    counts = Counter(word.casefold() for word in words if any(map(str.isalpha, word)))
    total = counts.total()
    return {word: count / total for word, count in counts.items()}
