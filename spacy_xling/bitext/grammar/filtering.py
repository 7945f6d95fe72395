"""Tells which rules can apply to the sentences that are to be translated."""

from collections import defaultdict
from collections.abc import Iterable


class Sentences:
    """Each is a list of escaped words, of which none starts with `[`."""

    def __init__(self, sentences: Iterable[list[str]]) -> None:
        self.sentences = list(sentences)
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        for number, words in enumerate(self.sentences):
            for word in words:
                self._holders[word].add(number)

    def match(self, foreign: str) -> bool:
        """Whether one has the side's words in order, with a word for each variable."""
        symbols = foreign.split(" ")
        holders = [self._holders.get(s, set()) for s in symbols if s[0] != "["]
        numbers: Iterable[int] = range(len(self.sentences))
        if holders:
            numbers = set.intersection(*sorted(holders, key=len))
        return any(_fits(symbols, self.sentences[number]) for number in numbers)


def _fits(symbols: list[str], words: list[str]) -> bool:
    ends = list(range(len(words)))  # where the symbols so far may end, in order
    for symbol in symbols:
        if symbol[0] == "[":
            ends = list(range(ends[0] + 1, len(words) + 1))
        else:
            ends = [i + 1 for i in ends if i < len(words) and words[i] == symbol]
        if not ends:
            return False
    return True
