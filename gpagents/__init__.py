"""Evolve game-playing programs that people can read.

Names load when first used, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gpagents.agents import load_agent as load_agent
    from gpagents.agents import save_agent as save_agent
    from gpagents.engine.episode import Episode as Episode
    from gpagents.errors import InputError as InputError
    from gpagents.evolution.runs import evolve as evolve
    from gpagents.evolution.runs import resume as resume
    from gpagents.running import run as run
    from gpagents.simplifier.command import simplify as simplify

_HOMES = {
    "Episode": "engine.episode",
    "InputError": "errors",
    "evolve": "evolution.runs",
    "load_agent": "agents",
    "resume": "evolution.runs",
    "run": "running",
    "save_agent": "agents",
    "simplify": "simplifier.command",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gpagents' has no attribute {name!r}")
    return getattr(import_module(f"gpagents.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
