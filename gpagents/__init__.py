"""Evolve game-playing programs that people can read.

Names load when first used, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gpagents.engine.episode import Episode as Episode
    from gpagents.errors import InputError as InputError

_HOMES = {
    "Episode": "engine.episode",
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gpagents' has no attribute {name!r}")
    return getattr(import_module(f"gpagents.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
