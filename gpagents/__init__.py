"""Evolve game-playing programs that people can read.

Names load when first used, so that importing the package costs nothing.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gpagents.agents import load_agent as load_agent
    from gpagents.agents import parse_agent as parse_agent
    from gpagents.agents import save_agent as save_agent
    from gpagents.commands.catalogue import list_games as list_games
    from gpagents.commands.catalogue import list_levels as list_levels
    from gpagents.commands.check import check as check
    from gpagents.commands.compare import compare as compare
    from gpagents.commands.convert import convert as convert
    from gpagents.commands.demo import demo as demo
    from gpagents.commands.evaluate import Evaluation as Evaluation
    from gpagents.commands.evaluate import evaluate as evaluate
    from gpagents.commands.evolve import evolve as evolve
    from gpagents.commands.evolve import resume as resume
    from gpagents.commands.generate import generate as generate
    from gpagents.commands.init import init as init
    from gpagents.commands.playtest import playtest as playtest
    from gpagents.commands.program_text import export as export
    from gpagents.commands.program_text import fmt as fmt
    from gpagents.commands.run import replay as replay
    from gpagents.commands.run import run as run
    from gpagents.commands.simplify import simplify as simplify
    from gpagents.commands.toolbox import toolbox as toolbox
    from gpagents.editor import Debugger as Debugger
    from gpagents.editor import LevelEditor as LevelEditor
    from gpagents.editor import edit as edit
    from gpagents.editor import play as play
    from gpagents.editor import watch as watch
    from gpagents.engine.episode import Episode as Episode
    from gpagents.engine.outcomes import EpisodeResult as EpisodeResult
    from gpagents.errors import InputError as InputError
    from gpagents.evolution.method import Problem as Problem
    from gpagents.evolution.method import Scores as Scores
    from gpagents.evolution.progress import Progress as Progress
    from gpagents.evolution.state import Stored as Stored
    from gpagents.exporting.hosts import EpisodeHost as EpisodeHost
    from gpagents.languages.program import Program as Program
    from gpagents.levels.format import format_level as format_level
    from gpagents.levels.format import parse_level as parse_level
    from gpagents.levels.format import save_level as save_level
    from gpagents.levels.model import Level as Level
    from gpagents.levels.model import Point as Point
    from gpagents.loading import load_level as load_level
    from gpagents.loading import load_levels as load_levels
    from gpagents.networks.network import Network as Network
    from gpagents.testing import check_game as check_game
    from gpagents.training.interface import Evolved as Evolved

_HOMES = {
    "Debugger": "editor",
    "Episode": "engine.episode",
    "EpisodeHost": "exporting.hosts",
    "EpisodeResult": "engine.outcomes",
    "Evaluation": "commands.evaluate",
    "Evolved": "training.interface",
    "InputError": "errors",
    "Level": "levels.model",
    "LevelEditor": "editor",
    "Network": "networks.network",
    "Point": "levels.model",
    "Problem": "evolution.method",
    "Program": "languages.program",
    "Progress": "evolution.progress",
    "Scores": "evolution.method",
    "Stored": "evolution.state",
    "check": "commands.check",
    "check_game": "testing",
    "compare": "commands.compare",
    "convert": "commands.convert",
    "demo": "commands.demo",
    "edit": "editor",
    "evaluate": "commands.evaluate",
    "evolve": "commands.evolve",
    "export": "commands.program_text",
    "fmt": "commands.program_text",
    "format_level": "levels.format",
    "generate": "commands.generate",
    "init": "commands.init",
    "list_games": "commands.catalogue",
    "list_levels": "commands.catalogue",
    "load_agent": "agents",
    "load_level": "loading",
    "load_levels": "loading",
    "parse_agent": "agents",
    "parse_level": "levels.format",
    "play": "editor",
    "playtest": "commands.playtest",
    "replay": "commands.run",
    "resume": "commands.evolve",
    "run": "commands.run",
    "save_agent": "agents",
    "save_level": "levels.format",
    "simplify": "commands.simplify",
    "toolbox": "commands.toolbox",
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
