"""One agent for many levels, scored on levels or seeds that it never saw.

`python -m benchmarks.generalists --help` lists the options. The programs in `by_hand/` are the last column.
"""

import argparse
import logging
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

import gpagents
from benchmarks.common import data
from gpagents.agents import Agent, assists_of, brain_of, load_agent, looks_ahead
from gpagents.engine.arena import Arena, Case
from gpagents.games.contract import Game
from gpagents.games.state import Outcome
from gpagents.levels.model import Level
from gpagents.program_search.moves.search import share_in

BY_HAND = Path(__file__).with_name("by_hand")
COLUMNS = {
    "look-ahead": "With look-ahead",
    "plain": "No look-ahead or assists",
    "neat": "NEAT",
    "random": "Random search",
    "by-hand": "By hand",
}
_GENERATED, _UNSEEN = 100, 200

Levels = Callable[[], Sequence[Level]]


class Task(NamedTuple):
    training: Levels
    tests: Mapping[str, Levels]
    millions: int
    """Of frames, for each search."""
    episodes: int = 1
    """On each test level. Search never plays such low seeds."""


def _outside(name: str) -> Levels:
    return lambda: gpagents.load_levels(data(name))


def _small_scenarios() -> list[Level]:
    levels = gpagents.load_levels(sorted(data("movingai").glob("*.scen")))
    return [level for level in levels if max(level.grids[0].shape) <= 64]


def _generated(game: str, millions: int, **outside: Levels) -> Task:
    unseen = partial(gpagents.generate, game, _UNSEEN, seed=1)
    return Task(partial(gpagents.generate, game, _GENERATED), {"generated": unseen, **outside}, millions)


def _standard(game: str, millions: int) -> Task:
    level = partial(gpagents.load_levels, f"{game}/standard")
    return Task(level, {"`standard`": level}, millions, _UNSEEN)


TASKS = {
    "pathfinder": _generated("pathfinder", 50, MovingAI=_small_scenarios),
    "mario": Task(
        _outside("mario/train"),
        {f"`{name}`": _outside(f"mario/{name}") for name in ("test", "original")},
        100,
    ),
    "platformer3d": _generated("platformer3d", 100),
    "castle": _generated(
        "castle",
        30,
        hardest=partial(gpagents.generate, "castle", _UNSEEN, seed=2, difficulty=1),
        shareware=_outside("wolf/GAMEMAPS.WL1"),
    ),
    "asteroids": _standard("asteroids", 30),
    "flappy": _standard("flappy", 50),
    "swimmy": _standard("swimmy", 50),
    "ant": _generated("ant", 50),
}


class Tested(NamedTuple):
    agent: Agent
    wins: list[int]
    """In each of the task's tests."""

    @property
    def label(self) -> str:
        """Its size, with L if it looks ahead and A if it reads an assist."""
        return f"{self.agent.size}{'L' * looks_ahead(self.agent)}{'A' * bool(assists_of(self.agent))}"


class Exam(NamedTuple):
    name: str
    arena: Arena
    cases: Sequence[Case]

    def wins(self, agent: Agent) -> int:
        return int((self.arena.play(brain_of([agent]), 1, self.cases)["outcome"] == Outcome.WON).sum())


def search_options(column: str, game: Game, language: str) -> dict[str, Any]:
    unaided = ("default", *(game.hints.reflex_sensors or ()), "-assists")
    options: dict[str, dict[str, Any]] = {
        "plain": {"look_ahead": False, "sensors": unaided},
        "neat": {"agent": "neat"},
        "random": {"method": "random"},
    }
    return {"agent": language, **options.get(column, {})}


def agents_for(name: str, column: str, training: Sequence[Level], game: Game, given: Any) -> list[Agent]:
    if column == "by-hand":
        return [load_agent(path, game) for path in sorted(BY_HAND.glob(f"{name}*"))]
    if column == "look-ahead" and not share_in(game):
        return []
    frames = given.frames or (None if given.seconds else TASKS[name].millions * 10**6)
    champions = []
    for seed in given.seeds:
        evolved = gpagents.evolve(
            training,
            out=Path(given.out, f"{name}-{column}-{given.agent}-{seed}"),
            force=True,
            seed=seed,
            frames=frames,
            seconds=given.seconds,
            simplify=given.simplify,
            jobs=given.jobs,
            **search_options(column, game, given.agent),
        )
        print(
            f"{name}, {column}, seed {seed}: wins {evolved.solved} of {evolved.levels} training levels",
            f"after {evolved.frames / 1e6:.0f}M frames and {evolved.seconds:.1f} s",
            file=sys.stderr,
        )
        champions.append(evolved.champion)
    return champions


def cell(column: str, tested: Sequence[Tested], test: int) -> str:
    """The median and worst search, or each program by hand. Only the first test has the labels."""
    if not tested:
        return "none" if column == "by-hand" else "`choose` isn't evolved"
    wins, labels = [one.wins[test] for one in tested], [f" [{one.label}]" * (not test) for one in tested]
    if column == "by-hand":
        return ", ".join(f"{count:,}{label}" for count, label in zip(wins, labels, strict=True))
    return f"{median_low(wins):,} ({min(wins):,})" + "".join(labels).replace("] [", ", ")


def print_rows(name: str, given: Any) -> None:
    task, exams = TASKS[name], []
    training = task.training()
    with ExitStack() as stack:
        for test, load in task.tests.items():
            arena = stack.enter_context(Arena(load(), given.jobs))
            cases = [Case(level, seed) for level in range(len(arena.levels)) for seed in range(task.episodes)]
            exams.append(Exam(test, arena, cases))
        columns = {
            column: [
                Tested(agent, [exam.wins(agent) for exam in exams])
                for agent in agents_for(name, column, training, arena.game, given)
            ]
            for column in given.columns
        }
    for index, exam in enumerate(exams):
        cells = [cell(column, tested, index) for column, tested in columns.items()]
        print(f"| {name}, {exam.name} | {len(exam.cases):,} | {' | '.join(cells)} |", flush=True)


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--columns", nargs="+", choices=COLUMNS, default=list(COLUMNS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2], help="one search for each")
    parser.add_argument("--agent", choices=("lisp", "basic"), default="lisp", help="of evolved programs")
    parser.add_argument("--frames", type=int, help="for each search, in place of the game's own budget")
    parser.add_argument("--seconds", type=float, help="likewise")
    parser.add_argument("--simplify", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--jobs", type=int, help="threads; one for each core by default")
    parser.add_argument("--out", type=Path, help="keep the run folders here")
    given = parser.parse_args(arguments)
    print(f"| Unseen | Episodes | {' | '.join(map(COLUMNS.__getitem__, given.columns))} |")
    print("|---" * (2 + len(given.columns)) + "|")
    with tempfile.TemporaryDirectory() as folder:
        given.out = given.out or folder
        for name in given.games:
            print_rows(name, given)
    print("\nWins: the median search (the worst) [each size; L looks ahead, A reads an assist].")


if __name__ == "__main__":
    logging.getLogger("gpagents").setLevel(logging.ERROR)
    main(sys.argv[1:])
