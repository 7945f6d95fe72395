import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from ..bitext import require_numba
from ..devices import use_gpu
from ..errors import listed

Model = Annotated[
    str, typer.Argument(help="An installed pipeline, its folder, or base:CODE.")
]
Subtypes = Annotated[
    bool, typer.Option("--subtypes", help="Give relations subtypes, as in nsubj:pass.")
]
Pairs = Annotated[
    Path,
    typer.Argument(help="Source TAB or ||| target. With TRANSLATIONS, the source."),
]
Translations = Annotated[
    Path | None, typer.Argument(help="The target's lines or CoNLL-U sentences.")
]
Weights = Annotated[Path | None, typer.Option(help="From `xling fit`, or the default.")]
Encoding = Annotated[str, typer.Option(help="Of the input.")]
Gpu = Annotated[int, typer.Option(min=-1, help="A GPU's number, or -1.")]


def align(
    source_model: Model,
    target_model: Model,
    pairs: Pairs,
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")],
    translations: Translations = None,
    tokenized: Annotated[
        bool,
        typer.Option("--tokenized", help="The words are already separated by spaces."),
    ] = False,
    weights: Weights = None,
    encoding: Encoding = "utf-8",
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace given UPOS, lemmas and features."),
    ] = False,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Write probabilities to MISC.")
    ] = False,
    subtypes: Subtypes = False,
    gpu: Gpu = -1,
) -> None:
    """Parse and align parallel text, into CoNLL-U for each side and Pharaoh links."""
    require_numba()
    from ..bitext.streaming import align_files

    use_gpu(gpu)
    counts = align_files(
        (source_model, target_model),
        (pairs, translations),
        output,
        weights=weights,
        tokenized=tokenized,
        encoding=encoding,
        confidence=confidence,
        overwrite=overwrite,
        subtypes=subtypes,
    )
    joint = counts.pop(None, 0)
    _report(f"Wrote {output}: {joint:,} pairs aligned", "parsed separately", counts)


def fit(
    source_model: Model,
    target_model: Model,
    pairs: Pairs,
    output: Annotated[Path, typer.Option("--output", "-o", help="A JSON file.")],
    translations: Translations = None,
    links: Annotated[
        Path | None, typer.Option(help="Pharaoh links, in place of a third column.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="A missing link is unknown, not wrong.")
    ] = False,
    weights: Weights = None,
    epochs: Annotated[int, typer.Option(min=1)] = 3,
    encoding: Encoding = "utf-8",
    gpu: Gpu = -1,
) -> None:
    """Fit the joint model's weights to gold links, gold trees or both."""
    require_numba()
    from ..bitext.fitting import fit_files

    use_gpu(gpu)
    used, skipped = fit_files(
        (source_model, target_model),
        (pairs, translations),
        output,
        links=links,
        partial=partial,
        weights=weights,
        epochs=epochs,
        encoding=encoding,
    )
    _report(f"Wrote {output}: fitted on {used:,} pairs", "left out", skipped)


def _report(done: str, otherwise: str, counts: Mapping[Any, int]) -> None:
    rest = f", and {sum(counts.values()):,} {otherwise} ({listed(counts)})"
    print(f"{done}{rest if counts else ''}.", file=sys.stderr)
