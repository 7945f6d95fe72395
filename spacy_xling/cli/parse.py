from pathlib import Path
from typing import Annotated

import typer

from ..base.stored import AUTO
from ..devices import use_gpu
from ..formats.detection import Format
from ..formats.text import STDIN
from ..pipeline.streaming import parse_file
from .align import Model, Subtypes


def parse(
    model: Model,
    input: Annotated[
        Path, typer.Argument(help="Perhaps compressed; - for stdin.")
    ] = STDIN,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="CoNLL-U, or a DocBin if it ends in .spacy."
        ),
    ] = STDIN,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            help="Running text, one sentence a line, tokenised lines or CoNLL-U. "
            "The default is conllu for input that looks like it, and else text.",
        ),
    ] = None,
    encoding: Annotated[str, typer.Option(help="Of the input.")] = "utf-8",
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace given UPOS, lemmas and features."),
    ] = False,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Write probabilities to MISC.")
    ] = False,
    least_certain: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="List the N least certain sentences."),
    ] = 0,
    review: Annotated[Path, typer.Option(help="The file for that list.")] = Path(
        "least-certain.conllu"
    ),
    subtypes: Subtypes = False,
    encoder: Annotated[
        str, typer.Option(help="For base:CODE, in place of the one that suits it.")
    ] = AUTO,
    gpu: Annotated[int, typer.Option(min=-1, help="A GPU's number, or -1.")] = -1,
) -> None:
    """Parse a file of any size into CoNLL-U or a DocBin."""
    use_gpu(gpu)
    parse_file(
        model,
        input,
        output,
        format=format,
        encoding=encoding,
        overwrite=overwrite,
        confidence=confidence,
        least_certain=least_certain,
        review=review,
        subtypes=subtypes,
        encoder=encoder,
    )
