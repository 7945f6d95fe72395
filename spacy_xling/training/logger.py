"""The log of `spacy train`."""

import io
import sys
from collections.abc import Callable
from itertools import chain, repeat
from typing import IO, Any

from spacy.language import Language
from spacy.training.loggers import console_logger_v3
from spacy.util import registry

from ..progress import progress

_HEADING = "SCORED ON"


@registry.loggers("spacy_xling.ProgressLogger.v1")
def progress_logger(scored_on: str = "") -> Callable[..., Any]:
    """spaCy's table of scores, and a bar with the time left, in a log file too.

    `scored_on` says what the dev corpus is, and ends every row of the table.
    """

    def setup(
        nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr
    ) -> tuple[Callable[..., None], Callable[[], None]]:
        table = io.StringIO()
        log_scores, _ = console_logger_v3()(nlp, table, stderr)
        column = chain([_HEADING, "-" * len(_HEADING)], repeat(scored_on))
        bars: list[Any] = []

        def print_scores(info: dict[str, Any] | None) -> None:
            log_scores(info)
            for row, cell in zip(table.getvalue().splitlines(), column):
                print(f"{row}  {cell}" if scored_on else row, file=stdout, flush=True)
            table.seek(0)
            table.truncate()

        def log_step(info: dict[str, Any] | None) -> None:
            if not bars:  # only now, since reading the corpus may have taken minutes
                bars.append(
                    progress("Training", nlp.config["training"]["max_steps"], "steps")
                )
                return print_scores(info)
            bars[0].update()
            if info:
                with bars[0].external_write_mode(file=stdout):
                    print_scores(info)

        return log_step, lambda: bars[0].close() if bars else None

    return setup
