"""Evolve game-playing programs that people can read.

Names load when first used, so that importing the package costs nothing.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gpagents.agents import load_agent as load_agent
    from gpagents.agents import save_agent as save_agent
    from gpagents.catalogue import list_games as list_games
    from gpagents.catalogue import list_levels as list_levels
    from gpagents.checking import check as check
    from gpagents.comparing.command import compare as compare
    from gpagents.converting import convert as convert
    from gpagents.editor import Debugger as Debugger
    from gpagents.editor import LevelEditor as LevelEditor
    from gpagents.editor import edit as edit
    from gpagents.editor import play as play
    from gpagents.editor import watch as watch
    from gpagents.engine.episode import Episode as Episode
    from gpagents.engine.outcomes import EpisodeResult as EpisodeResult
    from gpagents.errors import InputError as InputError
    from gpagents.evolution.commands import evolve as evolve
    from gpagents.evolution.commands import resume as resume
    from gpagents.evolution.progress import Progress as Progress
    from gpagents.evolution.run import Evolved as Evolved
    from gpagents.generating import generate as generate
    from gpagents.initialising.command import init as init
    from gpagents.languages.program import Program as Program
    from gpagents.levels.format import format_level as format_level
    from gpagents.levels.format import parse_level as parse_level
    from gpagents.levels.format import save_level as save_level
    from gpagents.levels.model import Level as Level
    from gpagents.levels.model import Point as Point
    from gpagents.loading import load_level as load_level
    from gpagents.loading import load_levels as load_levels
    from gpagents.networks.network import Network as Network
    from gpagents.playtesting.command import playtest as playtest
    from gpagents.programs import export as export
    from gpagents.programs import fmt as fmt
    from gpagents.running import run as run
    from gpagents.showing import demo as demo
    from gpagents.simplifier.command import simplify as simplify
    from gpagents.testing import check_game as check_game

_HOMES = {
    "Debugger": "editor",
    "Episode": "engine.episode",
    "EpisodeResult": "engine.outcomes",
    "Evolved": "evolution.run",
    "InputError": "errors",
    "Level": "levels.model",
    "LevelEditor": "editor",
    "Network": "networks.network",
    "Point": "levels.model",
    "Program": "languages.program",
    "Progress": "evolution.progress",
    "check": "checking",
    "check_game": "testing",
    "compare": "comparing.command",
    "convert": "converting",
    "demo": "showing",
    "edit": "editor",
    "evolve": "evolution.commands",
    "export": "programs",
    "fmt": "programs",
    "format_level": "levels.format",
    "generate": "generating",
    "init": "initialising.command",
    "list_games": "catalogue",
    "list_levels": "catalogue",
    "load_agent": "agents",
    "load_level": "loading",
    "load_levels": "loading",
    "parse_level": "levels.format",
    "play": "editor",
    "playtest": "playtesting.command",
    "resume": "evolution.commands",
    "run": "running",
    "save_agent": "agents",
    "save_level": "levels.format",
    "simplify": "simplifier.command",
    "watch": "editor",
}
__all__ = list(_HOMES)

# Python started in a clone imports this folder instead of the installed one. There, `games` and the other
# folders that an install moves into the package lie beside it.
if not Path(__file__).with_name("games").is_dir():
    __path__.append(str(Path(__file__).parents[1]))


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gpagents' has no attribute {name!r}")
    return getattr(import_module(f"gpagents.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
