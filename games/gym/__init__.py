"""Gymnasium's environments as games. Gymnasium itself is imported only when one is named."""

from types import ModuleType

from gpagents.errors import InputError, Place


def gymnasium(place: Place | str = "gym") -> ModuleType:
    try:
        import gymnasium as library
    except ImportError:
        raise InputError(
            place, "Gymnasium isn't installed", 'Install it: pip install "gpagents[gym]"'
        ) from None
    return library
