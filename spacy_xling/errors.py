from collections.abc import Mapping
from typing import Any


class XlingError(ValueError):
    """A mistake in the input or the settings, told in one line."""


def first_line(error: Exception) -> str:
    """Another library's error, cut down to fit into one of ours."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def listed(counts: Mapping[Any, int]) -> str:
    """Reasons, each with its count, for a message."""
    return ", ".join(f"{reason}: {count:,}" for reason, count in counts.items())
