"""`define_game`: a whole game from a state, some words and three functions."""

import inspect
from collections import namedtuple
from collections.abc import Callable, Sequence
from dataclasses import MISSING, fields, replace
from typing import Any

import numpy as np

from gpagents.errors import InputError, suggest
from gpagents.games.compiling import as_int, compiled
from gpagents.games.contract import Game
from gpagents.games.custom.faults import blaming, place_in
from gpagents.games.custom.game import Draw, LevelSettings, adopt
from gpagents.games.custom.goals import with_tracking
from gpagents.games.custom.options import check_options, check_state
from gpagents.games.custom.reach import Reach
from gpagents.games.custom.tracking import TrackedState, is_tracked
from gpagents.games.hints import SearchHints
from gpagents.games.marks import new_marks, set_mark
from gpagents.games.records import dtype_of, record
from gpagents.games.settings import TIME_LIMIT, Setting, Settings
from gpagents.games.state import BaseRules, BaseState, Controls, random_below
from gpagents.games.vocabulary import Vocabulary, Word, Words
from gpagents.levels.model import Level, grid_of

_SIZE_WITH_AXES = 80
"""Formulas take more nodes than tests do."""
_HINTS = {hint.name for hint in fields(SearchHints)}
_DETAILS = [each.name for each in fields(Game) if each.default is not MISSING]
_FINEST = 1 << 30
_MARK_FIELDS = [f"{end}_{axis}" for end in ("start", "goal") for axis in "xy"]


@compiled
def random_between(s: BaseState, low: float, high: float) -> float:
    """The episode's next random number, from `low` up to `high`."""
    return low + (high - low) * random_below(s, _FINEST) / _FINEST


@compiled
def axis_value(w: Any, axis: int) -> float:
    """What the agent last set an axis to. Until then it is 0, or the end of its range that is nearest 0."""
    at, limits = as_int(axis), w.rules.axis_limits
    if not (0 <= at < len(w.s.axis_values) and limits[2 * at] < limits[2 * at + 1]):
        raise IndexError("the game declares no such axis")
    return float(min(max(w.s.axis_values[at], limits[2 * at]), limits[2 * at + 1]))


@compiled
def _cell(w: Any, x: int, y: int) -> int:
    height, width = w.grid.shape
    if not (0 <= x < width and 0 <= y < height):
        raise IndexError("the cell is outside the grid")
    return int(y * width + x)


@compiled
def mark_at(w: Any, x: int, y: int) -> int:
    """The number that this episode has left on a cell of the grid, or else 0."""
    return int(w.marks.values[_cell(w, x, y)])


@compiled
def mark(w: Any, x: int, y: int, value: int) -> None:
    """Leave a number on a cell for the rest of the episode: a footprint, or a coin that is gone."""
    if not 0 < value < 2**31:
        raise ValueError("a mark is a whole number from 1 to 2**31 - 1")
    set_mark(w.marks, _cell(w, x, y), value)


def _words(declared: type[Words] | None) -> tuple[Word, ...]:
    return () if declared is None else declared.declared()


def _preparer(
    world: type,
    state: type[BaseState],
    settings: Sequence[Setting],
    varies: bool,
    board: Sequence[str] | None,
) -> Callable[[Level, Settings], Any]:
    kinds = {each.name: int if isinstance(each.default, str) else type(each.default) for each in settings}
    rules = type("Rules", (BaseRules,), {"__annotations__": kinds | dict.fromkeys(_MARK_FIELDS, int)})
    dtype_of(rules)
    fixed = grid_of(list(board)) if board else np.zeros((0, 0), np.uint8)

    def prepare(level: Level, chosen: Settings) -> Any:
        values = dict(chosen) | {s.name: s.choices.index(chosen[s.name]) for s in settings if s.choices}
        marks = [axis for cell in (level.start, level.goal) for axis in (cell or (0, 0))[:2]]
        values |= dict(zip(_MARK_FIELDS, marks, strict=True), varies=varies)
        grid = np.array(level.grids[0] if level.grids else fixed, order="C")
        # Threads share the grid, and so the compiler must refuse a write to it.
        grid.flags.writeable = False
        return world(record(state), record(rules, **values), new_marks(grid.size), grid)

    return prepare


def define_game(
    name: str,
    description: str,
    *,
    state: type[BaseState],
    sensors: type[Words],
    reset: Callable[[Any], None],
    step: Callable[[Any, Controls], None],
    sense: Callable[[Any, int], float],
    controls: type[Words] | None = None,
    actions: type[Words] | None = None,
    axes: type[Words] | None = None,
    settings: Sequence[Setting] = (),
    time_limit: int = 1000,
    levels: LevelSettings | None = None,
    board: Sequence[str] | None = None,
    draw: Draw | None = None,
    **details: Any,
) -> Game:
    """Declare a game. The three functions, and those that they call, are compiled when it is first played.

    They get a world `w`: `w.s` is the state, `w.rules` holds the settings and `w.grid` the level's grid.
    `levels` names sets of settings, and `board` has the rows of a grid that every level shares.
    `details` are fields of `Game` or `SearchHints`, such as `legend`.
    """
    caller = inspect.stack(0)[1]
    home = place_in(caller.filename, caller.lineno)
    with blaming([caller.filename], home):
        for unknown in sorted(details.keys() - _DETAILS - _HINTS):
            known = [*_DETAILS, *_HINTS, *inspect.signature(define_game).parameters]
            raise InputError(name, f"define_game takes no `{unknown}`", suggest(unknown, known))
        check_state(state)
        words = {"sensors": sensors, "controls": controls, "actions": actions, "axes": axes}
        check_options(
            **words,
            **details,
            settings=settings,
            time_limit=time_limit,
            levels=levels,
            board=board,
            draw=draw,
        )
        vocabulary = Vocabulary(name, _words(sensors), _words(controls), _words(actions), _words(axes))
        limit = replace(TIME_LIMIT, default=time_limit, description="Frames before a timeout.", low=1)
        declared = (*settings, limit)
        reach = Reach([reset, step, sense])
        if (
            details.get("legend")
            and "goal" in details.get("marks", ())
            and details.get("winning_mean") is None
        ):
            details.setdefault("has_goal", True)
        may_track = details.get("has_goal") and details.get("legend") and "start" in details.get("marks", ())
        if may_track:
            state = type(state.__name__, (TrackedState,) if state is BaseState else (state, TrackedState), {})
        given = set(details)
        varies = bool(reach.names & {"random", "random_below", "random_between"})
        world = namedtuple("World", ["s", "rules", "marks", "grid"])  # type: ignore[name-match]
        prepare = _preparer(world, state, declared, varies, board)
        hints = {hint: details.pop(hint) for hint in _HINTS & details.keys()}
        if axes is not None:
            hints.setdefault("program_size", _SIZE_WITH_AXES)
        details.setdefault("hints", SearchHints(**hints))
        game = Game(description, vocabulary, declared, world, prepare, reset, step, sense, **details)
        if may_track:
            game = with_tracking(game, given, reach.stored)
        if "path_progress" in reach.names and not is_tracked(game):
            cause = "`path_progress` can't tell where the player and the goal are"
            remedy = (
                'Give a legend and marks=["start", "goal"], and put w.s.x and w.s.y at the start in `reset`.'
            )
            raise InputError(name, cause, remedy)
        return adopt(game, home, levels, draw)
