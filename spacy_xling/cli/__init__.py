"""The `xling` command."""

import os
import signal
import sys
import warnings
from typing import Annotated, Any

import typer

from ..devices import limit_kernel_caches
from ..errors import XlingError
from ..version import __version__
from ..workflow.variable_help import command_help
from .align import align, fit
from .evaluate import evaluate
from .init import init
from .parse import parse
from .rules import draw, rules
from .step import step
from .tune import tune


def _flush(result: object, **options: object) -> None:
    """Typer ends quietly on a closed pipe, but only before Python starts to exit."""
    sys.stdout.flush()


app = typer.Typer(
    result_callback=_flush,
    help="Dependency parsers for languages without a treebank.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (parse, tune, evaluate, align, fit, rules, draw, init):
    app.command()(_command)
app.command(epilog=command_help())(step)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"spacy_xling {__version__}", flush=True)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version."),
    ] = False,
) -> None:
    pass


def _one_line(message: Warning | str, *args: Any, **kwargs: Any) -> str:
    return f"Warning: {message}\n"


def _stop(number: int, frame: object) -> None:
    """As an exception, so that unfinished files are removed on the way out."""
    sys.exit(128 + number)


def main() -> None:
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:  # unlike nohup's
            signal.signal(signal.Signals[name], _stop)
    warnings.formatwarning = _one_line
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    limit_kernel_caches()
    try:
        app(prog_name="xling")
    except (XlingError, OSError) as error:
        sys.exit(f"Error: {error}")
