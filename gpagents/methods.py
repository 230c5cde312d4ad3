"""The built-in methods. Each is a factory that takes a `Problem`, as a user's own method is."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import cast

from gpagents.engine.arena import default_jobs
from gpagents.errors import InputError
from gpagents.evolution.method import Method, MethodFactory, Problem
from gpagents.evolution.search import Search
from gpagents.evolution.settings import SearchSettings
from gpagents.games.contract import Game
from gpagents.languages.program import Language
from gpagents.networks.evolving.climbing import Mlp, NeatClimber
from gpagents.networks.evolving.neat import Neat
from gpagents.program_search.auto import start_auto
from gpagents.program_search.baselines import Classic, HillClimb, RandomSearch
from gpagents.program_search.warming import compiling_operators, warmed

_FOR_PROGRAMS: dict[str, MethodFactory] = {
    "auto": warmed(start_auto),
    "classic": warmed(Classic),
    "climb": warmed(HillClimb),
    "random": warmed(RandomSearch),
}
METHODS: dict[str, dict[str, MethodFactory]] = {
    "lisp": _FOR_PROGRAMS,
    "basic": _FOR_PROGRAMS,
    "neat": {"auto": Neat, "classic": Neat, "climb": NeatClimber, "random": NeatClimber},
    "mlp": dict.fromkeys(_FOR_PROGRAMS, Mlp),
}
"""By `--agent`, then by `--method`."""


def start_method(problem: Problem) -> Method:
    if problem.customise and METHODS[problem.settings.agent] is not _FOR_PROGRAMS:
        raise InputError("toolbox", "networks have no toolbox", "Leave it out, or evolve programs.")
    return METHODS[problem.settings.agent][problem.settings.method](problem)


def head_start(settings: SearchSettings, jobs: int | None) -> AbstractContextManager[object]:
    """On first use, lets the method's operators compile on another core while levels are prepared."""
    is_worth_it = METHODS[settings.agent] is _FOR_PROGRAMS and (jobs or default_jobs()) > 1
    return compiling_operators(cast(Language, settings.agent)) if is_worth_it else nullcontext()


def without_choose(settings: SearchSettings, game: Game) -> SearchSettings:
    """Settings under which no program gets a `choose`. Forecast sensors that are named stay."""
    words = game.vocabulary
    if not any(
        words.sensors[one].expensive for one in words.pick_sensors(filter(str.strip, settings.sensors or ()))
    ):
        return replace(settings, look_ahead=False)
    auto = {**settings.tuning.get("auto", {}), "moves": "no"}
    return replace(settings, tuning={**settings.tuning, "auto": auto})


open_search = partial(Search, start_method)
"""A search by the built-in method that its settings name."""
