"""The source: the treebanks that a parser is transferred from. A base needs none."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .raw_text import RawText
from .target import Target


class Treebank(NamedTuple):
    path: Path
    lang: str


@dataclass(frozen=True)
class Source:
    treebanks: tuple[Treebank, ...]
    dev: Treebank | None  # to show a training's progress on
    test: tuple[Path, ...]  # the data folder's, in the first language
    is_named: bool  # by the user, and so not from the data folder
    first_lang: str  # that of translations. With a base, it may have no treebank.

    @property
    def langs(self) -> list[str]:
        return list(dict.fromkeys(treebank.lang for treebank in self.treebanks))

    @property
    def name(self) -> str:
        return "+".join(self.langs)

    def as_target(self) -> Target:
        """The first language, with its treebanks as the POS corpus."""
        lang = self.first_lang
        own = tuple(path for path, code in self.treebanks if code == lang)
        return Target(lang, RawText(), pos=own, test=() if self.is_named else self.test)
