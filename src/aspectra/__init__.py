"""Topics, terms and sentiment in unlabelled reviews, from a few seed words per topic.

The names in `__all__`, and `aspectra.spark.analyze`, are public and stay. Every other name is private and may change.
"""

from typing import TYPE_CHECKING, Any

from aspectra.errors import AspectraError
from aspectra.version import __version__

if TYPE_CHECKING:
    from aspectra.api import Model, Result, fit, load

__all__ = ["AspectraError", "Model", "Result", "__version__", "fit", "load"]


def __getattr__(name: str) -> Any:
    """The numerical libraries load on first use, so that `aspectra --version` answers at once."""
    if name not in __all__:
        raise AttributeError(f"module 'aspectra' has no attribute {name!r}")
    from aspectra import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
