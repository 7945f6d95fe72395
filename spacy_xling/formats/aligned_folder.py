"""The folder that `xling align` writes: two CoNLL-U files and the links, in step.

A side whose pipeline has a span parser also has its trees in brackets.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import IO

from spacy.tokens import Doc

from ..errors import XlingError
from ..extensions import is_blank
from ..files import checksum, read_json, write_json
from ..structures.phrases import PhraseTree
from .bracket_docs import NO_TAG, brackets_of, to_tree
from .brackets import leaves_differ, read_brackets
from .conllu import Row, Sentence, read_conllu
from .conllu_docs import to_sentence
from .links import Link, parse_links
from .outputs import open_bytes
from .text import read_lines, require_file

FILES = ("source.conllu", "target.conllu", "links.txt")
BRACKET_FILES = ("source.mrg", "target.mrg")
RECEIPT = ".xling-align.json"  # the checksums of the files as they were written

Pair = tuple[Sentence, Sentence, set[Link]]
Trees = tuple[PhraseTree | None, PhraseTree | None]

_EMPTY = "# empty = yes"


def empty_sentence() -> Sentence:
    """What stands for an empty side, since CoNLL-U has no sentence without words."""
    return Sentence([_EMPTY], [Row("1", "_", upos="X", head="0", deprel="root")])


def is_empty(sentence: Sentence) -> bool:
    return _EMPTY in sentence.comments


def whole_sentence(doc: Doc, confidences: bool = False) -> Sentence:
    """One sentence, whatever the Doc is, so that parallel files stay in step.

    An empty Doc gets a placeholder. The parts of one that was split at the limit of
    length hang from the first.
    """
    if all(map(is_blank, doc)):
        return empty_sentence()
    whole, *parts = (to_sentence(span, confidences) for span in doc.sents)
    root = next(word.id for word in whole.words if word.head == "0")
    for part in parts:
        offset = len(whole.words)
        for row in part.rows:
            row.id = "-".join(str(int(i) + offset) for i in row.id.split("-"))
            if row.head == "0":
                row.head, row.deprel = root, "parataxis"
            elif row.is_word:
                row.head = str(int(row.head) + offset)
        whole.rows += part.rows
    return whole


def whole_tree(doc: Doc) -> PhraseTree | None:
    """The same for its phrases. None if it has no words, or no span parser has run."""
    return to_tree(doc) if any(map(brackets_of, doc)) else None


def empty_tree() -> PhraseTree:
    return PhraseTree(["_"], [NO_TAG], [])


def require_replaceable(folder: Path, names: Sequence[str] = FILES) -> None:
    """Only what `open_folder` wrote, and no one has changed since, may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise XlingError(f"{folder} is a file, not a folder.")
    receipt = _receipt(folder)
    for name, found in _checksums(folder, names).items():
        if receipt.get(name) != found:
            raise XlingError(
                f"{folder / name} is not as `xling align` wrote it, and may hold gold "
                "or corrections. It will not be overwritten: name another folder with "
                "-o, or remove the file."
            )


@contextmanager
def open_folder(
    folder: Path, names: Sequence[str] = FILES
) -> Iterator[list[IO[bytes]]]:
    """The files appear only once all are whole. An earlier run's others then go."""
    with ExitStack() as stack:
        yield [stack.enter_context(open_bytes(folder / name)) for name in names]
        require_replaceable(folder, names)
    others = _checksums(folder, set(BRACKET_FILES) - set(names))
    for name, _ in others.items() & _receipt(folder).items():
        (folder / name).unlink()
    write_json(folder.resolve() / RECEIPT, _checksums(folder, names))


def _checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    paths = (folder.resolve() / name for name in names)
    return {path.name: checksum(path) for path in paths if path.is_file()}


def _receipt(folder: Path) -> dict[str, str]:
    try:
        return dict(read_json(folder.resolve() / RECEIPT))
    except (OSError, ValueError, TypeError):
        return {}


def read_folder(folder: Path) -> Iterator[Pair]:
    """Stream the pairs with their sure links. Each source sentence has a tree."""
    if not folder.is_dir():
        cause = "is a file" if folder.exists() else "does not exist"
        raise XlingError(f"{folder} {cause}. Name a folder that `xling align` wrote.")
    paths = [require_file(folder / name) for name in FILES]
    lines = (line for _, line in read_lines(paths[2]))
    sources, targets = (read_conllu(path, check_feats=False) for path in paths[:2])
    parts = zip_longest(sources, targets, lines)
    for number, (source, target, line) in enumerate(parts, 1):
        if source is None and target is None and not line.strip():
            continue  # blank lines after the last pair
        if source is None or target is None or line is None:
            raise _out_of_step(paths, number, source, target, line)
        if not source.has_tree:
            raise XlingError(f"{paths[0]}, line {source.line}: this tree lacks heads.")
        shape = _length(source), _length(target)
        sure, _ = parse_links(line, shape, f"{paths[2]}, line {number}")
        yield source, target, sure


def read_with_trees(folder: Path) -> Iterator[tuple[Pair, Trees]]:
    """The same, with each side's phrases if the folder has those."""
    paths = [folder / name for name in BRACKET_FILES]
    readers = [read_brackets(path) if path.exists() else None for path in paths]
    for number, pair in enumerate(read_folder(folder), 1):
        source, target = (
            _tree_of(side, next(reader, None), path, number) if reader else None
            for reader, side, path in zip(readers, pair[:2], paths)
        )
        yield pair, (source, target)
    for path, reader in zip(paths, readers):
        if reader and (tree := next(reader, None)):
            raise XlingError(f"{path}, line {tree.line}: this tree has no pair.")


def _tree_of(
    side: Sentence, tree: PhraseTree | None, path: Path, number: int
) -> PhraseTree:
    if tree is None:
        raise XlingError(f"{path} ends before pair {number}, which {FILES[0]} has.")
    if cause := leaves_differ(tree.words, [word.form for word in side.words]):
        raise XlingError(
            f"{path}, line {tree.line}: it has {cause[0]} where pair {number} has "
            f"{cause[1]}. If the file is from an earlier run, remove it."
        )
    return tree


def read_pair(folder: Path, number: int) -> tuple[Sentence, Sentence, set[Link], Trees]:
    """One pair, counted from 1."""
    count = 0
    for count, (pair, trees) in enumerate(read_with_trees(folder), 1):
        if count == number:
            return *pair, trees
    raise XlingError(f"There is no pair {number}: {folder} has {count:,}.")


def _length(sentence: Sentence) -> int:
    return 0 if is_empty(sentence) else len(sentence.words)


def _out_of_step(paths: list[Path], number: int, *parts: object) -> XlingError:
    ended = [part is None for part in parts]
    short, long = paths[ended.index(True)], paths[ended.index(False)]
    return XlingError(f"{short} ends before pair {number}, which {long.name} has.")
