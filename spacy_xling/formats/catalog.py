"""The table of the file formats that we know, whether or not we read or write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path

from ..errors import XlingError
from . import signs

COMPRESSIONS = ("gz", "bz2", "xz", "zst")

_PEEK_LINES = 100
_PEEK_CHARS = 50_000
_UNPACK = "Unpack it, and give {}."
_SAVE = "Save it as {}."
_SAVE_COLUMNS = "Save what you need of it as {}."
_REPLACE = "Give {} instead."

Lines = Iterator[tuple[int, str]]


class Format(StrEnum):
    """The ways in which we read a file."""

    text = "text"
    lines = "lines"
    tokens = "tokens"
    conllu = "conllu"
    brackets = "brackets"


class NotTextError(XlingError):
    """A file cannot be decoded."""


@dataclass(frozen=True)
class FileFormat:
    name: str  # it completes "the file is"
    suffixes: str = ""  # a regular expression
    sign: signs.Sign | None = None
    magic: bytes = b""  # a regular expression for the first bytes of a binary format
    remedy: str = "Convert it to {}."
    reader: Format | None = None
    is_written: bool = False

    def refusal(self, name: str, wanted: str, hint: str = "") -> XlingError:
        remedy = self.remedy.format(wanted)
        return XlingError(
            f"{name} is {self.name}, which cannot be read here. {remedy}{hint}"
        )


PROSE = FileFormat("plain text", reader=Format.text)
CONLLU = FileFormat(
    "CoNLL-U", r"conll\w*", signs.is_conllu, reader=Format.conllu, is_written=True
)
BRACKETS = FileFormat(
    "a treebank in brackets",
    "mrg|ptb|psd|penn|trees?|brackets?",
    signs.is_trees,
    reader=Format.brackets,
    is_written=True,
)
DOCBIN = FileFormat("a spaCy DocBin", "spacy", magic=rb"x\x9c", is_written=True)
TSV = FileFormat("a table with tabs (TSV)", "tsv", remedy=_SAVE_COLUMNS)

_ZIP = rb"PK\x03\x04"
_OLD_OFFICE = rb"\xd0\xcf\x11\xe0"

# The first row that fits a file's start names it.
FORMATS = (
    CONLLU,
    FileFormat(
        "a treebank with each word in brackets of its own, as in (NN (word))",
        sign=signs.has_words_in_brackets,
        remedy="Write each as (NN word), with _ for a space.",
    ),
    BRACKETS,
    FileFormat(
        "a treebank in Sinica's notation, as in S(Head:VA4:word)",
        sign=signs.is_sinica,
        remedy="Write its trees as (S (VA4 word)).",
    ),
    FileFormat("JSON Lines", "jsonl|ndjson|jsonlines", signs.is_json_lines),
    FileFormat("JSON", "json", signs.is_json),
    FileFormat("HTML", "x?html?", signs.is_html),
    FileFormat("XML from FLEx", "flextext|fwdata"),
    FileFormat("a lexicon in XML (LIFT)", "lift"),
    FileFormat("XML from ELAN", "eaf"),
    FileFormat("XML (TEI)", "tei"),
    FileFormat("a translation memory in XML (TMX or XLIFF)", "tmx|xliff|xlf"),
    FileFormat("XML", "xml|sgml?|svg", signs.is_xml),
    FileFormat("YAML", "ya?ml"),
    FileFormat("RTF", "rtf", signs.starts(r"\{\\rtf\d"), remedy=_SAVE),
    FileFormat("LaTeX", "tex", signs.starts(r"(%.*+\s*+)*+\\documentclass[\[{]")),
    FileFormat(
        "text with backslash markers (Toolbox or SFM)",
        "u?sfm|toolbox",
        signs.is_toolbox,
    ),
    FileFormat("CSV", "csv", signs.is_csv, remedy=_SAVE_COLUMNS),
    TSV,
    DOCBIN,
    FileFormat("a PDF", "pdf", signs.starts(r"%PDF-\d"), rb"%PDF-\d"),
    FileFormat("Parquet", "parquet|pq", magic=b"PAR1\x15", remedy=_SAVE_COLUMNS),
    FileFormat(
        "an Arrow table",
        "arrow|feather",
        magic=rb"ARROW1|\xff{4}",
        remedy=_SAVE_COLUMNS,
    ),
    FileFormat("a Python pickle", "pkl|pickle", magic=rb"\x80[\2-\5]"),
    FileFormat("an SQLite database", "sqlite3?", magic=b"SQLite format 3"),
    FileFormat(
        "a spreadsheet",
        "xls[xmb]?|ods",
        magic=_ZIP + rb".*(xl/work|opendocument\.spreadsheet)",
        remedy=_SAVE_COLUMNS,
    ),
    FileFormat(
        "a word processor's document",
        "docx?|odt",
        magic=_ZIP + rb".*(word/|opendocument\.text)",
        remedy=_SAVE,
    ),
    FileFormat("an Office file", "pptx?|odp", magic=_OLD_OFFICE, remedy=_SAVE),
    FileFormat("an EPUB book", "epub", magic=_ZIP + rb".{26}mimetypeapplication/epub"),
    FileFormat("a zip archive", "zip", magic=_ZIP, remedy=_UNPACK),
    FileFormat(
        "an archive",
        "tgz|7z",  # `.tar` and `.rar` are the codes of languages too
        magic=rb".{257}ustar|7z\xbc\xaf|Rar!\x1a",
        remedy=_UNPACK,
    ),
    FileFormat(
        "an image",
        "png|jpe?g|gif|tiff?",
        magic=rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|8BPS",
        remedy=_REPLACE,
    ),
    FileFormat(
        "a recording",
        "wav|mp[34]|flac|ogg",
        magic=rb"RIFF.{4}WAVE|ID3[\2-\4]|fLaC|OggS|\0{3}.ftyp",
        remedy=_REPLACE,
    ),
)


def compression(path: Path) -> str | None:
    suffix = path.suffix[1:].lower()
    return suffix if suffix in COMPRESSIONS else None


def suffix_of(path: Path) -> str:
    """The last that is not for compression, in lower case and without its dot."""
    return (Path(path.stem) if compression(path) else path).suffix[1:].lower()


def by_suffix(path: Path) -> FileFormat | None:
    suffix = suffix_of(path)
    named = (row for row in FORMATS if re.fullmatch(row.suffixes, suffix))
    return next(named, None) if suffix else None


def binary_format(path: Path, start: bytes) -> FileFormat | None:
    """That of a file which has turned out not to be text."""
    if (named := by_suffix(path)) and named.magic:
        return named
    found = (row for row in FORMATS if row.magic and re.match(row.magic, start, re.S))
    return next(found, None)


def identify(name: str, lines: Lines) -> tuple[FileFormat, str, Lines]:
    """A text file's format, the start that was looked at, and all its lines.

    The start counts for more than the suffix. A caller accepts the format, or
    raises its `refusal`.
    """
    named = by_suffix(Path(name))
    is_refused = named is not TSV and named and not named.reader
    try:
        seen = _first(lines)
    except NotTextError:
        if named and is_refused:  # so that no other encoding would help
            return named, "", lines
        raise
    start = "\n".join(line for _, line in seen).lstrip()[:_PEEK_CHARS]
    shown = next((row for row in FORMATS if row.sign and row.sign(start)), None)
    # A suffix tells one kind of XML from another, and a table's cells may hold markup.
    is_table = named is TSV and "\t" in start.partition("\n")[0]
    if shown and not shown.reader and (is_refused or is_table):
        shown = named
    return shown or named or PROSE, start, chain(seen, lines)


def _first(lines: Lines) -> list[tuple[int, str]]:
    seen, size = [], 0
    for number, line in islice(lines, _PEEK_LINES):
        seen.append((number, line))
        if (size := size + len(line)) > _PEEK_CHARS:
            break
    return seen
