"""What gives a format away in a file's first lines. `catalog.py` has the table.

Each test takes those lines as one text, without the blanks before it. Prose may start
with any character, so each asks for more than that.
"""

import csv
import re
from collections.abc import Callable
from io import StringIO

import regex

from .bracket_syntax import COMMENT_ENDS, REMARK

Sign = Callable[[str], object]

_COMMENT = "|".join(
    f"{re.escape(start)}(?s:.*?){re.escape(end)}" for start, end in COMMENT_ENDS.items()
)
_REMARKS = re.compile(rf"(?:\s++|{_COMMENT}|(?!/~?\*){REMARK.pattern}.*+)*+")
_CONLLU = re.compile(r"# *(sent_id|text|global\.columns) *=|\d+([-.]\d+)?(\t[^\t]*){9}")

_LABEL = r"[^\s()]++"
_OPENING = rf"\(\s*+(?:{_LABEL}\s*+)?(?=\()"
_INNERMOST = re.compile(r"(?<!\\)\(((?:\\[()](?=[^\s(])|[^()])++)\)")
_NUMBER_OF_TREE = re.compile(r"\S++\t(?=\()")
_PHRASE = re.compile(rf"(?:\(\s*+)++(?:{_LABEL}\s*+\(|(?:CODE|ID)\s)")
_ONLY_BRACKETS = re.compile(rf"(?:\s*+(?:{_OPENING}|{_INNERMOST.pattern}|\)))*+\s*+")
_TAGGED_WORD = re.compile(
    rf"(?=[(\s]++[A-Z])(?:{_OPENING})++\([^\sa-z()]++\s++{_LABEL}\s*+\)\s*+[()]"
)
_SINICA = re.compile(rf"(?m)^(?:#\S*+[ \t]++)?{_LABEL}\(\S*?[Hh]ead:[A-Z]")

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_SCALAR = r"-?\d[-+.\deE]*+|true|false|null"
_JSON = re.compile(
    rf'[\[\s]*+\{{\s*+{_STRING}\s*+:\s*+(?:["\[{{]|{_SCALAR})'
    rf"|\[[\[\s]*+{_STRING}(?:[ \t,\[\]]|{_STRING}|{_SCALAR})*+(?:\n|\Z)"
)
_SECOND_VALUE = re.compile(r".*+(?<=[\]}])\s*+[\[{]")

_XML_COMMENTS = r"(?:<!--(?s:.*?)-->\s*+)*+"
_NAME = r"[^\s<>/=!?]++"
_HTML = re.compile(
    rf"(?i)(?:<\?xml[^>]*+>\s*+)?{_XML_COMMENTS}"
    r"<(?:!doctype\s+html|html[\s>]|(?:head|body|meta|div|p|h\d|ul|table)[\s>](?s:.*)</)"
)
_DECLARED_XML = re.compile(
    rf"""{_XML_COMMENTS}<(?:\?xml|!DOCTYPE\s|{_NAME}\s++{_NAME}\s*+=\s*+["'])"""
)
_BARE_TAG = re.compile(rf"{_XML_COMMENTS}<({_NAME})>(\s*+<{_NAME}[\s>/])?")

_MARKER = re.compile(r"\\[a-zA-Z_][a-zA-Z0-9_-]*+(?:\s|$)")

_COLUMN_NAME = regex.compile(r"[\p{L}_#][\w.-]{0,30}(?: [\w.-]{1,30}){0,2}(?<!\.)")
_NUMBERED_ROW = re.compile(r"\d++[,;][^\d\s]")


def starts(pattern: str) -> Sign:
    return re.compile(pattern).match


def is_conllu(text: str) -> bool:
    for line in text.split("\n"):
        if _CONLLU.match(line):
            return True
        if line.strip() and not REMARK.match(line):
            break
    return False


def after_remarks(text: str) -> str:
    """From where a treebank's first tree would start."""
    return _REMARKS.sub("", text, count=1)


def is_trees(text: str) -> bool:
    """A tagged word in a phrase, or a phrase on a line that has nothing but trees."""
    text = _from_first_tree(text)
    if _TAGGED_WORD.match(text):
        return True
    trees = _ONLY_BRACKETS.match(text)
    first_line = text.partition("\n")[0]
    return bool(_PHRASE.match(text) and trees and trees.end() >= len(first_line))


def has_words_in_brackets(text: str) -> bool:
    """Most innermost brackets have a word alone, whose tag stands outside them."""
    if not is_trees(text):
        return False
    leaves = _INNERMOST.findall(_from_first_tree(text))
    return sum(len(leaf.split()) == 1 for leaf in leaves) > len(leaves) / 2


def _from_first_tree(text: str) -> str:
    text = after_remarks(text)
    number = _NUMBER_OF_TREE.match(text)
    return text[number.end() :] if number else text


def is_sinica(text: str) -> bool:
    """Its lines start as comments do."""
    return bool(_SINICA.search(text, 0, len(text) - len(after_remarks(text)) + 1000))


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def is_json_lines(text: str) -> bool:
    return is_json(text) and bool(_SECOND_VALUE.match(text))


def is_html(text: str) -> bool:
    return bool(_HTML.match(text))


def is_xml(text: str) -> bool:
    """Prose may start with `<unk>`, with `<Title>` or with a line in `<i>`."""
    if _DECLARED_XML.match(text):
        return True
    if not (tag := _BARE_TAG.match(text)) or "</" not in text:
        return False
    return bool(tag[2]) or text.rstrip().endswith(f"</{tag[1]}>")


def is_toolbox(text: str) -> bool:
    """A field may go on over further lines, which have no marker."""
    marked = [bool(_MARKER.match(line)) for line in text.split("\n") if line.strip()]
    if text.startswith("\\_sh "):
        return True
    return any(marked[:1]) and sum(marked) > max(1, len(marked) / 4)


def is_csv(text: str) -> bool:
    first_line = text.partition("\n")[0]
    if "\t" in first_line or "|||" in first_line:
        return False
    return any(first_line == f"sep={mark}" or _is_table(text, mark) for mark in ",;")


def _is_table(text: str, mark: str) -> bool:
    """Rows of one width, with a header, with numbers, or with cells in quotes."""
    try:
        rows = [row for row in csv.reader(StringIO(text), delimiter=mark) if row]
    except csv.Error:
        return False
    whole = rows[: max(2, len(rows) - 1)]  # the last may have been cut off
    if len(whole) < 2 or len(rows[0]) < 2 or len(set(map(len, whole))) > 1:
        return False
    names = rows[0] if rows[0][0] else rows[0][1:]  # pandas gives its index none
    # Scripts without capitals may also be without spaces after their commas.
    has_case = "".join(names).lower() != "".join(names).upper()
    is_header = has_case and all(map(_COLUMN_NAME.fullmatch, names))
    is_numbered = all(_NUMBERED_ROW.match(mark.join(row)) for row in whole[1:])
    is_quoted = f'"{mark}"' in text.partition("\n")[0] and text.startswith('"')
    return is_header or is_numbered or is_quoted
