from pathlib import Path
from typing import Annotated

import typer

from ..base.stored import AUTO
from ..devices import collect_garbage_less_often, reuse_freed_memory, use_gpu
from .align import Gpu, Model
from .parse import Encoder


def tune(
    model: Model,
    trees: Annotated[
        list[Path], typer.Argument(help="CoNLL-U with corrected trees, or tags alone.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A new folder for the pipeline.")
    ],
    test: Annotated[
        Path | None, typer.Option(help="Trees to score on. Else it cross-validates.")
    ] = None,
    subtypes: Annotated[
        bool, typer.Option("--subtypes", help="Keep subtypes, as in nsubj:pass.")
    ] = False,
    wheel: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write a wheel there too.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The new pipeline's, such as xx_xling_kk.")
    ] = None,
    license: Annotated[str, typer.Option(help="That of the trees.")] = "",
    encoder: Encoder = AUTO,
    gpu: Gpu = -1,
) -> None:
    """Teach a pipeline from corrected trees, and say what they bought."""
    from ..workflow.tune import tune_model  # transformers is slow to import

    use_gpu(gpu)
    reuse_freed_memory()
    collect_garbage_less_often()
    tune_model(
        model,
        trees,
        output,
        test=test,
        subtypes=subtypes,
        encoder=encoder,
        license=license,
        name=name,
        wheel=wheel,
    )
