"""The checks on what a user's game declares. The loader adds the file and line to their errors."""

import inspect
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

from gpagents.errors import InputError, Place
from gpagents.games import game_names
from gpagents.games.contract import Game
from gpagents.games.custom.faults import place_in
from gpagents.games.settings import Setting
from gpagents.games.state import MAX_AXES, MAX_TERMS
from gpagents.games.vocabulary import MAX_CONTROLS, Vocabulary, Word

MAX_WORDS = 4096
MAX_ARGUMENT = 999_999_999

_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
_LANGUAGE_WORDS = re.compile(
    r"if|prog[23n]|check|goto|end|rem|not|and|or|wait|light(_on|_off|[0-9]+)|steps_per_frame|decide_every"
)


def _require(holds: object, cause: str, remedy: str) -> None:
    if not holds:
        raise InputError("the game", cause, remedy)


def check_names(kind: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        _require(
            isinstance(name, str) and _NAME.fullmatch(name),
            f"`{name}` can't name {kind}",
            "Use up to 64 small letters, digits and `_`, starting with a letter.",
        )
        _require(count == 1, f"`{name}` is declared {count} times", "Give each a name of its own.")


def _check_range(word: Word) -> None:
    if word.low is None and word.high is None:
        return
    _require(
        all(isinstance(number, Real) and math.isfinite(number) for number in (word.low, word.high))
        and word.bounds[0] < word.bounds[1]
        and 0 < word.step <= word.bounds[1] - word.bounds[0],
        f"`{word.name}` has the range {word.low} to {word.high} in steps of {word.step}",
        'Write Word("...", low, high, step) with low below high and a step that fits; no range means yes/no.',
    )


def check_vocabulary(vocabulary: Vocabulary) -> None:
    sensors, controls, actions = vocabulary.sensors, vocabulary.controls, vocabulary.actions
    axes = vocabulary.axes
    _require(sensors, "the game has no sensors", "Declare at least one.")
    _require(
        controls or actions or axes, "the game has no controls, actions or axes", "Declare at least one."
    )
    _require(
        len(controls) <= MAX_CONTROLS
        and len(axes) <= MAX_AXES
        and max(len(sensors), len(actions)) <= MAX_WORDS,
        "the game declares too many words",
        f"Declare at most {MAX_CONTROLS} controls, {MAX_AXES} axes, "
        f"{MAX_WORDS} actions and {MAX_WORDS} sensors.",
    )
    buttons = [f"{verb}_{control.name}" for control in controls for verb in ("start", "stop")]
    names = [*(word.name for word in (*sensors, *actions, *axes)), *buttons]
    check_names("a word", names)
    for name in names:
        _require(not _LANGUAGE_WORDS.fullmatch(name), f"`{name}` is a word of the languages", "Rename it.")
    for word in (*sensors, *actions):
        _check_range(word)
    for axis in axes:
        _require(
            all(isinstance(end, Real) and abs(end) <= MAX_ARGUMENT for end in (axis.low, axis.high))
            and axis.bounds[0] < axis.bounds[1]
            and isinstance(axis.step, Real)
            and axis.step > 0,
            f"the axis `{axis.name}` has the range {axis.low} to {axis.high} in steps of {axis.step}",
            'Write Word("...", low, high), with low below high and up to 9 digits before the point.',
        )
    for action in actions:
        _require(
            all(float(n).is_integer() and abs(n) <= MAX_ARGUMENT for n in (*action.bounds, action.step)),
            f"the argument of `{action.name}` isn't a whole number of up to 9 digits",
            "Count it in smaller units, such as per cent.",
        )


def _check_setting(setting: Setting) -> None:
    _require(
        isinstance(setting.default, bool | int | float | str),
        f"the setting `{setting.name}` is a {type(setting.default).__name__}",
        "Give it a number, True or False, or a word, as its default.",
    )
    try:
        setting.read(str(setting.default), Place("the game"))
    except InputError:
        cause = f"the default of `{setting.name}` is {setting.default!r}, but it must be {setting.expects}"
        raise InputError(
            "the game", cause, "Give the setting `low` and `high`, or `choices`, to fit."
        ) from None


def _check_signature(name: str, function: Callable[..., Any], *parameters: str) -> None:
    wanted = f"Write it as `def {name}({', '.join(parameters)})`."
    function = getattr(function, "py_func", function)
    _require(inspect.isfunction(function), f"`{name}` isn't a function", wanted)
    code = function.__code__
    if code.co_argcount != len(parameters):
        place = place_in(code.co_filename, code.co_firstlineno)
        raise InputError(
            place, f"`{code.co_name}` takes {code.co_argcount}, not {len(parameters)}, arguments", wanted
        )


def check_declaration(game: Game) -> None:
    check_names("a game", [game.name])
    _require(game.name not in game_names(), f"`{game.name}` is a built-in game", "Give yours another name.")
    check_vocabulary(game.vocabulary)
    check_names("a setting", (setting.name for setting in game.settings))
    for setting in game.settings:
        _check_setting(setting)
    _require(len(game.terms) <= MAX_TERMS, "the game has too many fitness terms", f"Keep to {MAX_TERMS}.")
    _check_signature("reset", game.reset, "w")
    _check_signature("step", game.step, "w", "controls")
    _check_signature("sense", game.sense, "w", "sensor")
