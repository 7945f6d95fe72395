import sys
from typing import Any

from tqdm import tqdm


def progress(
    label: str, total: int | None, unit: str, show: bool = True, at_once: bool = False
) -> "tqdm[Any]":
    """A bar with the time left. In a log it updates rarely.

    It appears once the work has lasted a while, unless `at_once` is set.
    """
    interval = 1 if sys.stderr.isatty() else 30
    return tqdm(
        desc=label,
        total=total,
        unit=f" {unit}",
        delay=0 if at_once else interval,
        mininterval=interval,
        maxinterval=interval,
        smoothing=0,
        disable=not show,
    )
