from pathlib import Path
from typing import Annotated

import typer

from ..base.stored import AUTO
from ..devices import use_gpu
from ..errors import XlingError
from ..formats.detection import Format
from ..formats.text import STDIN
from ..pipeline.review.choice import LeastCertain, MostUseful
from ..pipeline.review.listing import Review
from ..pipeline.streaming import parse_file
from .align import Gpu, Model, Subtypes

_RULES = (LeastCertain, "least-certain.conllu"), (MostUseful, "to-correct.conllu")

Encoder = Annotated[
    str, typer.Option(help="For base:CODE, in place of the one that suits it.")
]


def parse(
    model: Model,
    input: Annotated[
        Path, typer.Argument(help="Perhaps compressed; - for stdin.")
    ] = STDIN,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="CoNLL-U, a DocBin for .spacy, or brackets for .mrg."
        ),
    ] = STDIN,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            help="Running text, one sentence a line, tokenised lines, CoNLL-U or "
            "trees in brackets. The default is text, unless it looks like trees.",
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
    brackets: Annotated[
        bool, typer.Option("--brackets", help="Write phrases in brackets, not CoNLL-U.")
    ] = False,
    to_correct: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="List the N best sentences to correct."),
    ] = 0,
    least_certain: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="List the N least certain sentences."),
    ] = 0,
    review: Annotated[
        Path | None,
        typer.Option(
            help="The file for that list. "
            "The default is to-correct.conllu or least-certain.conllu."
        ),
    ] = None,
    corrected: Annotated[
        list[Path] | None,
        typer.Option(help="CoNLL-U whose sentences the list leaves out."),
    ] = None,
    subtypes: Subtypes = False,
    encoder: Encoder = AUTO,
    gpu: Gpu = -1,
) -> None:
    """Parse a file of any size into CoNLL-U, brackets or a DocBin."""
    if to_correct and least_certain:
        raise XlingError("Give either --to-correct or --least-certain.")
    listing = None
    if count := to_correct or least_certain:
        rule, name = _RULES[bool(to_correct)]
        listing = Review(rule, count, review or Path(name), corrected or [])
    use_gpu(gpu)
    parse_file(
        model,
        input,
        output,
        format=format,
        encoding=encoding,
        overwrite=overwrite,
        confidence=confidence,
        review=listing,
        subtypes=subtypes,
        encoder=encoder,
        brackets=brackets,
    )
