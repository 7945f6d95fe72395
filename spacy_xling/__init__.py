"""Dependency parsers for languages without a treebank."""

from . import extensions  # noqa: F401  (registers Token._.head_prob and the others)
from .errors import XlingError

__version__ = "0.2.0"
__all__ = ["XlingError", "__version__"]
