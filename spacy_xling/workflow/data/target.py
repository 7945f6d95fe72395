"""The target: the language that a parser is made for, and the user's files in it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ...files import checksum
from ...formats.conllu import Sentence, read_conllu
from .corrections import read_corrections, without, written
from .raw_text import RawText
from .treebank_files import read_gold, read_pos_corpus, without_guesses


class TargetSentences(NamedTuple):
    """What is scored is kept apart from what is learned."""

    tagged: list[Sentence]  # the POS corpus, whose trees nothing may use
    written: list[Sentence]  # those of its files that show the text's spacing
    trees: list[Sentence]  # corrections, which are among the tagged too
    written_trees: list[Sentence]
    tuning: list[Sentence]
    test: list[Sentence]


@dataclass(frozen=True)
class Target:
    lang: str
    raw: RawText
    segmenter: str = "auto"
    pos: tuple[Path, ...] = ()  # a POS corpus that the user named
    dev: tuple[Path, ...] = ()  # its last third is for tuning
    use_dev_tags: bool = False  # and the rest is the POS corpus
    trees: tuple[Path, ...] = ()
    test: tuple[Path, ...] = ()

    @property
    def pos_files(self) -> tuple[Path, ...]:
        return self.dev if self.use_dev_tags else self.pos

    @cached_property
    def identity(self) -> dict[str, Any]:
        """For a step's inputs: all that `sentences` depends on."""
        roles = ("pos", "dev", "trees", "test")
        sums = {role: list(map(checksum, getattr(self, role))) for role in roles}
        return {**sums, "use_dev_tags": self.use_dev_tags}

    @cached_property
    def sentences(self) -> TargetSentences:
        """Of the CoNLL-U files, which are read once. Callers must not change them."""
        return _read(self)

    @cached_property
    def plain(self) -> "Target":
        """Without the user's trees, for the steps that come before those."""
        return replace(self, trees=()) if self.trees else self

    def raw_lines(self) -> Iterator[str]:
        """Without raw text, the POS corpus stands in for it."""
        if self.raw.paths:
            return self.raw.lines()
        return (sentence.text for sentence in self.sentences.tagged)


def _read(target: Target) -> TargetSentences:
    test = [sentence for path in target.test for sentence in read_gold(path)]
    corrections = read_corrections(target.trees, test)
    files, trees, tuning = [*corrections], sum(corrections, []), []
    for path in target.dev:
        sentences = without_guesses(path, read_conllu(path))
        has_trees = all(sentence.has_tree for sentence in sentences)
        cut = len(sentences) * 2 // 3 if has_trees else len(sentences)
        tuning += without(sentences[cut:], trees)
        if target.use_dev_tags:
            files.append(without(sentences[:cut], test))
    for path in target.pos:  # if it is the test file, the user has asked for that
        files.append(read_pos_corpus(path))
    return TargetSentences(
        sum(files, []), written(files), trees, written(corrections), tuning, test
    )
