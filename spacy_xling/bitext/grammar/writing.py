"""From a folder of aligned pairs to a grammar: the work behind `xling rules`."""

from pathlib import Path
from typing import IO, NamedTuple

from ...errors import XlingError
from ...formats.aligned_folder import read_folder
from ...progress import progress
from .counts import Grammar
from .rules import extract_rules


class Written(NamedTuple):
    rules: int
    pairs: int
    left_out: dict[str, int]  # by the reason


def write_grammar(
    folder: Path, file: IO[bytes], max_size: int, min_count: int
) -> Written:
    grammar = Grammar()
    pairs = unlinked = written = 0
    with progress("Extracting", None, "pairs") as bar:
        for source, target, links in read_folder(folder):
            grammar.add(extract_rules(source, target, links, max_size))
            pairs += 1
            unlinked += not links
            bar.update()
    if not pairs:
        raise XlingError(f"{folder} has no pairs.")
    for line in grammar.lines(min_count):
        file.write(f"{line}\n".encode())
        written += 1
    left_out = {
        "pairs without links": unlinked,
        "rules below --min-count": len(grammar.counts) - written,
        "rules too long for a decoder": grammar.too_long,
    }
    return Written(written, pairs, left_out)
