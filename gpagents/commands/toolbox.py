"""A DEAP toolbox for any levels, to be used with DEAP's own algorithms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Unpack

from deap import tools

from gpagents.engine.arena import Case
from gpagents.errors import InputError, Place
from gpagents.evolution.fitness import FitnessFunction
from gpagents.evolution.search import Search
from gpagents.evolution.settings import SearchSettings, search_settings
from gpagents.games import get_game
from gpagents.games.settings import Setting
from gpagents.languages.program import SUFFIXES
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.loading import load_levels
from gpagents.program_search.baselines import RandomSearch
from gpagents.program_search.breeding import ProgramFactory
from gpagents.program_search.operators import Recipe
from gpagents.program_search.toolboxes import checked, make_toolbox
from gpagents.slipping import checked_slip

_SEEDS = Setting("seeds", 5, "Seeds to play on each level that varies.", low=1, high=1000)


class _Evaluator:
    def __init__(
        self,
        levels: Sequence[Level],
        settings: SearchSettings,
        seeds: int,
        slip: float,
        fitness: FitnessFunction | None,
        jobs: int | None,
    ) -> None:
        self._arguments = levels, settings, seeds, slip, fitness, jobs
        # A search that never runs settles the sensors, the pace and the fitness just as `evolve` does.
        search = Search(RandomSearch, levels, settings, jobs, fitness=fitness, slip=slip)
        self.factory = ProgramFactory(search.problem, "toolbox")
        played = range(settings.seed, settings.seed + seeds)
        self._fitness = search.judge.fitness
        self._cases = [
            Case(level, seed, slip)
            for level, varies in enumerate(search.arena.varies(len(levels)))
            for seed in (played if varies or slip else played[:1])
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker of a process pool prepares the levels for itself."""
        return _Evaluator, self._arguments

    def _play(self, individuals: Iterable[Any]) -> list[tuple[float, int]]:
        programs = [checked(self.factory.operators, one) for one in individuals]
        if not programs:
            return []
        tokens, sizes = zip(*programs, strict=True)
        results = self._fitness.arena.play(self.factory.pack(tokens), len(tokens), self._cases)
        return list(zip(self._fitness(self._cases, results).mean(0).tolist(), sizes, strict=True))

    def evaluate(self, individual: Any) -> tuple[float, int]:
        """Mean fitness and size."""
        return self._play([individual])[0]

    def map(self, function: Callable[..., Any], *iterables: Iterable[Any]) -> list[Any]:
        """Like the built-in `map`, but `evaluate` is done for all the individuals in one compiled call."""
        if getattr(function, "func", function) == self.evaluate:
            return self._play(*iterables)
        return list(map(function, *iterables))


def toolbox(
    levels: LevelSources,
    agent: str = "lisp",
    *,
    seed: int = 0,
    seeds: int = 5,
    slip: float = 0,
    sensors: Sequence[str] | str | None = None,
    operators: Sequence[str] | str | None = None,
    primitives: Sequence[Callable[..., Any]] | Mapping[str, Callable[..., Any] | str] | None = None,
    max_size: int | None = None,
    decide_every: int | None = None,
    steps_per_frame: int | None = None,
    weights: Mapping[str, float] | None = None,
    fitness: FitnessFunction | None = None,
    jobs: int | None = None,
    **options: Unpack[LevelOptions],
) -> Any:
    """A `deap.base.Toolbox` for programs that play `levels`. Fitness is (mean fitness, size).

    Levels that vary, and with a `slip` all levels, are played on `seeds` seeds from `seed` up.
    The operators draw on the global `random`.
    """
    pace = {"decide_every": decide_every, "steps_per_frame": steps_per_frame}
    search = {"agent": agent, "seed": seed, "sensors": sensors, "max_size": max_size, "weights": weights}
    words = {"operators": operators, "primitives": primitives}
    settings = search_settings({**search, **pace, **words, "population": 2})
    if settings.agent not in SUFFIXES:
        raise InputError("agent", f"a {settings.agent} agent is no DEAP individual", "Use `lisp` or `basic`.")
    count = int(_SEEDS.read(str(seeds), Place("seeds")))
    loaded = load_levels(levels, **options)
    slip = checked_slip(slip, get_game(loaded[0].game, loaded[0].label))
    evaluator = _Evaluator(loaded, settings, count, slip, fitness, jobs)
    factory = evaluator.factory
    made = make_toolbox(factory.operators, Recipe(factory.max_size), factory.program)
    made.register("evaluate", evaluator.evaluate)
    made.register("map", evaluator.map)
    made.register("select", tools.selTournament, tournsize=7)
    return made
