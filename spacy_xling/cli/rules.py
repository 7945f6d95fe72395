import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, Annotated

import typer

from ..bitext.drawing import draw_pair
from ..bitext.grammar import cdec
from ..bitext.grammar.writing import Options, write_for_cdec, write_grammar
from ..errors import XlingError
from ..formats.aligned_folder import BRACKET_FILES, FILES, read_pair
from ..formats.outputs import open_bytes
from ..formats.overwriting import protect
from ..formats.text import STDIN

Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="A folder that `xling align` wrote.")
]


def rules(
    folder: Folder,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="The grammar, perhaps .gz; or a folder, with --cdec."
        ),
    ] = STDIN,
    max_size: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=10, help="Compose up to N minimal rules."),
    ] = 3,
    min_count: Annotated[
        int, typer.Option(metavar="N", min=1, help="Leave out rarer rules.")
    ] = 1,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Keep N rules for each foreign side."),
    ] = None,
    prune: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Leave out rare rules that match widely."
        ),
    ] = None,
    filter: Annotated[
        Path | None,
        typer.Option(help="Keep only the rules for this CoNLL-U or tokenised text."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="Of that text.")] = "utf-8",
    lowercase: Annotated[
        bool, typer.Option("--lowercase", help="Write all words in lower case.")
    ] = False,
    for_cdec: Annotated[
        bool, typer.Option("--cdec", help="Write a folder with all that cdec needs.")
    ] = False,
) -> None:
    """Extract GHKM translation rules, as a grammar for Joshua or cdec."""
    options = Options(max_size, min_count, top, prune, lowercase, filter, encoding)
    if for_cdec:
        if output == STDIN:
            raise XlingError("--cdec writes a folder. Name it with -o.")
        protect([filter, *_files(folder)], *(output / name for name in cdec.FILES))
        written = write_for_cdec(folder, output, options)
    else:
        protect([filter], output)
        with _open(output, folder) as file:
            written = write_grammar(folder, file, options)
    counts = _counted(written.rules, "rule"), _counted(written.pairs, "pair")
    summary = "Wrote {} from {}.".format(*counts)
    if left_out := "; ".join(f"{k}: {n:,}" for k, n in written.left_out.items() if n):
        summary += f" Left out {left_out}."
    if written.unknown is not None:
        summary += f" {written.unknown:.1%} of the words of {filter} are in no rule."
    print(summary, file=sys.stderr)


def draw(
    folder: Folder,
    number: Annotated[int, typer.Argument(min=1, help="The pair, counted from 1.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="An SVG file.")
    ] = STDIN,
) -> None:
    """Draw a pair as an SVG: both trees and the alignment grid."""
    with _open(output, folder) as file:
        file.write(draw_pair(*read_pair(folder, number)).encode())


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def _open(path: Path, folder: Path) -> AbstractContextManager[IO[bytes]]:
    protect(_files(folder), path)
    return open_bytes(path)


def _files(folder: Path) -> list[Path]:
    return [folder / name for name in FILES + BRACKET_FILES]
