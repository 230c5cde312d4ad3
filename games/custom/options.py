"""The checks that each argument of `define_game` is the kind of thing that it should be."""

import inspect
import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, get_origin

import numpy as np

from gpagents.errors import InputError
from gpagents.games.contract import Term
from gpagents.games.legend import Tile
from gpagents.games.records import record
from gpagents.games.settings import Setting
from gpagents.games.state import BaseState
from gpagents.games.vocabulary import Word, Words

Test = Callable[[Any], bool]

MAX_STEPS = 64
"""The languages' limit on `steps_per_frame`, which games can't import."""
_GROWING: tuple[object, ...] = (list, dict, set, tuple, str, np.ndarray)


def _list_of(fits: Test) -> Test:
    return lambda value: isinstance(value, list | tuple) and all(map(fits, value))


def _instances(cls: type) -> Test:
    return _list_of(lambda item: isinstance(item, cls))


def _is_count(value: object) -> bool:
    return isinstance(value, Real) and float(value) >= 1 and float(value).is_integer()


def _is_words(value: Any) -> bool:
    is_class = isinstance(value, type) and issubclass(value, Words)
    return is_class and all(isinstance(member.word, Word) for member in value)


def _is_level_table(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(name, str) and isinstance(settings, Mapping) for name, settings in value.items()
    )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _is_weight_table(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(name, str) and _is_number(weight) for name, weight in value.items()
    )


def _is_step_table(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        language in ("lisp", "basic") and isinstance(steps, int) and 1 <= steps <= MAX_STEPS
        for language, steps in value.items()
    )


def _is_board(value: Any) -> bool:
    are_rows = _list_of(lambda row: isinstance(row, str) and row.isascii() and row != "")
    return are_rows(value) and len(set(map(len, value))) == 1


def _takes_two(value: Any) -> bool:
    try:
        inspect.signature(value).bind(None, None)
    except TypeError:
        return False
    return True


_WORDS = (_is_words, "a class of words", 'Subclass Words, with lines such as NAME = Word("...").')
_COUNT = (_is_count, "a whole number from 1 up", "Give one, or leave the option out.")
_REASONS = ("why_impossible", "why_lost")
_SHAPES: dict[str, tuple[Test, str, str]] = {
    **dict.fromkeys(("sensors", "controls", "actions", "axes"), _WORDS),
    **dict.fromkeys(("time_limit", "program_size", "network_pace"), _COUNT),
    "reflex_steps": (
        _is_step_table,
        f"a table of 1 to {MAX_STEPS} steps for each language",
        'Write reflex_steps={"lisp": 4, "basic": 8}.',
    ),
    "winning_mean": (_is_number, "a number", "Give the mean score that wins a level."),
    "weights": (_is_weight_table, "a table of numbers", 'Write weights={"score": 1, "win": 0}.'),
    "board": (_is_board, "a list of equally long rows of ASCII", 'Write board=["####", "#..#", "####"].'),
    "frame_rate": (
        lambda rate: isinstance(rate, Real) and float(rate) > 0,
        "above 0",
        "Give frames a second.",
    ),
    "settings": (_instances(Setting), "a list of settings", 'Write settings=[Setting("reach", 10, "...")].'),
    "terms": (_instances(Term), "a list of terms", 'Write terms=[Term("coins", "...", 0.1)].'),
    "legend": (
        _instances(Tile),
        "a list of tiles",
        'Write legend=[Tile(".", "floor", "empty", (40, 40, 40), "...")].',
    ),
    "marks": (
        _list_of(lambda name: name in ("start", "goal")),
        "a list of marks",
        'Write marks=["start"] or marks=["start", "goal"].',
    ),
    "down": (lambda way: way in ("", "+y", "-z"), "a way to fall", 'Write down="+y" or down="-z".'),
    "levels": (_is_level_table, "a table of levels", 'Write levels={"easy": {"reach": 3}}.'),
    "draw": (_takes_two, "a function of two arguments", "Write it as `def draw(surface, w)`."),
    "generate": (_takes_two, "a function of two arguments", "Write it as `def generate(seed, difficulty)`."),
    **dict.fromkeys(_REASONS, (_takes_two, "a function of two arguments", "Give it `(level, w)`.")),
}
"""For each option: its test, what it should be, and the remedy."""
_OPTIONAL = ("controls", "actions", "axes", "levels", "board", "draw", "generate", "winning_mean", *_REASONS)


def check_options(**options: object) -> None:
    for name, (fits, shape, remedy) in _SHAPES.items():
        is_left_out = name not in options or (options[name] is None and name in _OPTIONAL)
        if not (is_left_out or fits(options[name])):
            raise InputError(name, f"`{name}` isn't {shape}", remedy)
    if options.get("board") and options.get("legend"):
        cause = "a game with a `legend` takes its grid from each level, so it can't have a `board`"
        raise InputError("board", cause, "Leave one of them out.")


def check_state(state: type[BaseState]) -> None:
    if not (isinstance(state, type) and issubclass(state, BaseState)):
        raise InputError("state", "`state` isn't a subclass of BaseState", "Write `class State(BaseState):`.")
    for name, value in vars(state).items():
        if isinstance(value, int | float | list | np.ndarray) and name[0].islower():
            remedy = f"Fields start at zero: declare it as `{name}: int` or the like, and set it in `reset`."
            raise InputError("state", f"the state's `{name}` has a default", remedy)
    for name, hint in inspect.get_annotations(state, eval_str=True).items():
        if hasattr(np.record, name):
            raise InputError("state", f"NumPy keeps the name `{name}` for itself", "Choose another.")
        if (get_origin(hint) or hint) in _GROWING:
            remedy = "Use int, float, bool or Annotated[list[float], 4]."
            raise InputError("state", f"the state's `{name}` has no fixed size", remedy)
    record(state)
