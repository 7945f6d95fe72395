"""A sentence of CoNLL-U or CoNLL-U Plus, which is written back byte for byte."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

# fmt: off
COLUMNS: tuple[str, ...] = (
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"
)
# fmt: on
HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")  # names those of CoNLL-U Plus

_cells = attrgetter(*map(str.lower, COLUMNS))


def header(columns: Iterable[str]) -> str:
    return f"# global.columns = {' '.join(columns)}"


def _key(comment: str) -> str:
    return comment[1:].partition("=")[0].strip()


@dataclass(slots=True)
class Row:
    """One line: a word, a multi-word token's range, or an empty node."""

    id: str
    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"
    extra: tuple[str, ...] = ()  # the other columns of CoNLL-U Plus, in their order

    @property
    def is_word(self) -> bool:
        return self.id.isdigit()

    @property
    def space_after(self) -> bool:
        return "SpaceAfter=No" not in self.misc.split("|")

    def forget(self, *columns: str) -> None:
        """Empty those cells, but for a lemma that stands in for the form."""
        for column in columns:
            if column != "lemma" or self.form != "_":
                setattr(self, column, "_")

    def set_misc(self, key: str, value: str | None) -> None:
        """Set an attribute in MISC, or remove it with None."""
        old = [] if self.misc == "_" else self.misc.split("|")
        new = [item for item in old if not item.startswith(f"{key}=")]
        if value is not None:
            new.append(f"{key}={value}")
        self.misc = "|".join(new) or "_"

    def laid_out(self, columns: tuple[str, ...]) -> str:
        if columns == COLUMNS:
            return str(self)
        extra = iter(self.extra)
        return "\t".join(
            getattr(self, name.lower()) if name in COLUMNS else next(extra)
            for name in columns
        )

    def __str__(self) -> str:
        return "\t".join(_cells(self))


def has_cells(words: Iterable[Row], column: str) -> bool:
    """Whether any of them has a value in that column."""
    return any(getattr(word, column) != "_" for word in words)


class SurfaceToken(NamedTuple):
    """A token as it is written, and its words: one, unless `row` is a range."""

    row: Row
    words: list[Row]

    @property
    def forms(self) -> list[str]:
        """Of its words. For one that has none, its lemma or the token stands in."""
        return [
            next((text for text in (w.form, w.lemma) if text != "_"), self.row.form)
            for w in self.words
        ]


@dataclass
class Sentence:
    comments: list[str]
    rows: list[Row]
    line: int = field(default=0, compare=False)  # of its first row
    columns: tuple[str, ...] = COLUMNS
    after: list[str] = field(default_factory=list)  # the comments that end its file

    @property
    def words(self) -> list[Row]:
        return [row for row in self.rows if row.is_word]

    @property
    def tokens(self) -> list[SurfaceToken]:
        tokens: list[SurfaceToken] = []
        covered = 0
        for row in self.rows:
            if "-" in row.id:
                covered = int(row.id.partition("-")[2])
                tokens.append(SurfaceToken(row, []))
            elif row.is_word and int(row.id) <= covered:
                tokens[-1].words.append(row)
            elif row.is_word:
                tokens.append(SurfaceToken(row, [row]))
        return tokens

    @property
    def text(self) -> str:
        """The running text that the tokens spell."""
        return "".join(
            row.form + " " * row.space_after for row, _ in self.tokens
        ).strip()

    @property
    def has_tree(self) -> bool:
        return all(word.head != "_" for word in self.words)

    @property
    def own_comments(self) -> list[str]:
        """Without the one that names the columns of its file."""
        return [comment for comment in self.comments if not HEADER.match(comment)]

    def add_comment(self, key: str, value: object) -> None:
        """Add `# key = value`, unless there is one with that key."""
        if not self.has_comment(key):
            self.comments.append(f"# {key} = {value}")

    def set_comment(self, key: str, value: str | None) -> None:
        """Replace any with that key, or remove them with None."""
        self.comments = [c for c in self.comments if _key(c) != key]
        if value is not None:
            self.add_comment(key, value)

    def comment(self, key: str) -> str | None:
        """The value of the last with that key."""
        found = [c.partition("=")[2].strip() for c in self.comments if _key(c) == key]
        return found[-1] if found else None

    def has_comment(self, key: str) -> bool:
        return key in map(_key, self.comments)

    def add_columns(self, names: Iterable[str]) -> None:
        """Write these of UD's columns too, after those that it has."""
        if missing := tuple(name for name in names if name not in self.columns):
            self.columns += missing
            self.comments = [
                header(self.columns) if HEADER.match(c) else c for c in self.comments
            ]

    def __str__(self) -> str:
        rows = (row.laid_out(self.columns) for row in self.rows)
        return "\n".join([*self.comments, *rows, "", *self.after, ""])
