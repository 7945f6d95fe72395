"""The user's raw text: plain files, perhaps with translations, or parallel ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ...errors import XlingError
from ...files import checksum
from ...formats.catalog import CONLLU, PROSE
from ...formats.conllu import Sentence
from ...formats.pairs import read_pairs
from ...formats.text import is_parallel, read_as, read_translations
from ...pipeline.segmentation.paragraphs import unwrapped


@dataclass(frozen=True)
class RawText:
    paths: tuple[Path, ...] = ()
    encoding: str = "utf-8"
    translations: tuple[Path, ...] = ()  # for each path, a file whose lines match

    @cached_property
    def identity(self) -> list[Any]:
        """For a step's inputs: what the files hold, and how they are read."""
        own = [[checksum(p), self.encoding, is_parallel(p)] for p in self.paths]
        return [*own, *map(checksum, self.translations)]

    def lines(self) -> Iterator[str]:
        """Each is a sentence or a paragraph, with single spaces."""
        if self.translations:
            yield from (text for _, text in self.pairs())
            return
        for path in self.paths:
            if is_parallel(path):
                yield from (text for _, text in read_translations(path, self.encoding))
            else:
                yield from unwrapped(_plain_lines(path, self.encoding))

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Each translation into the source language, and its line."""
        for path, other in zip_longest(self.paths, self.translations):
            if not other:
                yield from read_translations(path, self.encoding)
                continue
            for entry in read_pairs(other, path, self.encoding):
                if entry.target:
                    yield _text(entry.source), _text(entry.target)


def _text(side: str | Sentence) -> str:
    return side if isinstance(side, str) else side.text


def first_lines(lines: Iterable[str], chars: int) -> Iterator[str]:
    """As many as it takes to reach that many characters."""
    for line in lines:
        yield line
        if (chars := chars - len(line)) <= 0:
            return


def _plain_lines(path: Path, encoding: str) -> Iterator[str]:
    """A later tab is just a space, but one in the first line gives away a table."""
    checked = False
    for number, line in read_as(path, encoding, PROSE.name, PROSE, CONLLU):
        if not checked and line.strip() and not line.startswith("#"):
            checked = True
            if sum(bool(cell.strip()) for cell in line.split("\t")) > 1:
                raise XlingError(
                    f"{path}, line {number}: it has columns, but raw text has none. "
                    "To use the second column, name the file .tsv."
                )
        yield line
