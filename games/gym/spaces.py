"""An environment's spaces as sensors, actions and axes."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.custom.declaration import MAX_WORDS
from gpagents.games.gym import gymnasium
from gpagents.games.gym.pool import Environment
from gpagents.games.state import MAX_AXES
from gpagents.games.vocabulary import Word

_SAMPLED_STEPS = 2000
_HUGE = 1e6
"""A Box that reaches past this is taken for unbounded, as many give the largest float for infinity."""
_CONSTANTS = 100
"""About how many constants search may choose from in a sensor's range."""
_USUAL_BINS, _USUAL_ACTIONS = (5, 3), 243
_USUAL_REACH = 10
"""Search and networks keep an unbounded axis within this of 0, or of its one bound."""


class Reading(NamedTuple):
    """How a sensor comes from `number`, which is that `element` of the flattened observation.

    With a `divisor` it is `number // divisor % modulus`. With `is_flag` it is whether `number == state`.
    Otherwise it is `number`.
    """

    element: int
    divisor: int = 0
    modulus: int = 0
    is_flag: bool = False
    state: int = 0


class Translation(NamedTuple):
    """All that lies between an agent and an environment, as plain data. `translation_of(game)` gives it.

    A Discrete environment is sent the entry of `actions` for the latest action, or else for `first_action`.
    A Box environment is sent the axes, in `shape` and as `dtype`; for whole numbers they are rounded first,
    halves to even. They start at `first_axes`, and an action sets them all to its entry of `actions`.
    """

    readings: tuple[Reading, ...]
    """One for each sensor."""
    actions: tuple[Any, ...]
    """A whole number for each action, or of a Box a tuple with a value for each axis."""
    first_action: int = 0
    first_axes: tuple[float, ...] = ()
    axis_limits: tuple[tuple[float, float], ...] = ()
    """What an axis is clamped to. That is its word's range, unless the Box is unbounded."""
    shape: tuple[int, ...] = ()
    dtype: str = ""


class Sample(NamedTuple):
    """What random play meets."""

    observations: NDArray[np.float64]
    mean_return: float


def check_spaces(env: Environment, place: str) -> None:
    spaces = gymnasium().spaces
    for role, space in (("observations", env.observation_space), ("actions", env.action_space)):
        if not isinstance(space, spaces.Box | spaces.Discrete):
            wrapper = "FlattenObservation" if role == "observations" else "TransformAction"
            remedy = (
                f"Register it inside a wrapper, such as gymnasium.wrappers.{wrapper}, that makes them so."
            )
            raise InputError(place, f"its {role} are {type(space).__name__}, not Box or Discrete", remedy)
    if (count := math.prod(env.observation_space.shape)) > MAX_WORDS:
        cause = f"its observations hold {count:,} numbers, and the limit is {MAX_WORDS:,}"
        raise InputError(place, cause, "Use a version that observes features instead of pixels.")
    if (count := math.prod(env.action_space.shape)) > MAX_AXES:
        cause = f"its actions hold {count:,} numbers, and the limit is {MAX_AXES}"
        raise InputError(place, cause, "Register it inside a wrapper that takes fewer.")


def sample(env: Environment, time_limit: int) -> Sample:
    env.action_space.seed(0)
    seen: list[Any] = []
    returns: list[float] = []
    while len(seen) < _SAMPLED_STEPS:
        seen.append(np.ravel(env.reset(seed=len(returns))[0]).astype(float))
        returns.append(0.0)
        for _ in range(min(time_limit, _SAMPLED_STEPS)):
            observation, reward, terminated, truncated, _ = env.step(env.action_space.sample())
            seen.append(np.ravel(observation).astype(float))
            returns[-1] += float(reward)
            if terminated or truncated:
                break
    return Sample(np.array(seen), float(np.mean(returns)))


def _round_up(number: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10(number))
    return next(found for digit in (1, 2, 5, 10) if (found := float(f"{digit}e{power}")) >= number)


def _number_sensor(name: str, index: int, low: float, high: float, seen: NDArray[np.float64]) -> Word:
    reach = _round_up(float(np.percentile(np.abs(np.nan_to_num(seen, posinf=0, neginf=0)), 98)) or 1)
    low, high = float(f"{low:.4g}"), float(f"{high:.4g}")
    if low < -_HUGE:
        low = min(-reach, high - reach)
    if high > _HUGE:
        high = max(reach, low + reach)
    high += high == low
    step = max(1e-6, _round_up((high - low) / _CONSTANTS / 2))
    return Word(f"Number {index} of the observation.", low, high, step, name=name)


def sensors_of(space: Any, names: Sequence[str], seen: Sample) -> list[tuple[Word, Reading]]:
    """`names` has one for each number in an observation."""
    if isinstance(space, gymnasium().spaces.Box):
        lows, highs = (np.ravel(bound).astype(float).tolist() for bound in (space.low, space.high))
        return [
            (_number_sensor(name, at, lows[at], highs[at], seen.observations[:, at]), Reading(at))
            for at, name in enumerate(names)
        ]
    states = range(int(space.start), int(space.start + space.n))
    number = Word("The observation.", states[0], max(states[-1], states[0] + 1), name=names[0])
    flags = [
        (
            Word(f"The observation is {n}.", name=f"{names[0]}_{n}".replace("-", "minus")),
            Reading(0, is_flag=True, state=n),
        )
        for n in (states if len(states) < MAX_WORDS else ())
    ]
    return [(number, Reading(0)), *flags]


def axis_word(name: str, index: int, low: float, high: float) -> Word:
    """From the axis's limits."""
    if low <= -_HUGE:
        low = min(0, high) - _USUAL_REACH
    if high >= _HUGE:
        high = max(0, low) + _USUAL_REACH
    high += high == low
    step = _round_up((high - low) / _CONSTANTS / 2)
    return Word(f"Number {index} of the action.", low, high, step, name=name)


def _binned(space: Any, bins: int, place: str) -> list[tuple[float, ...]]:
    """Each mix of `bins` values in each dimension of a Box; 0 picks how many, and gives none if none fit."""
    dimensions = math.prod(space.shape)
    if not bins and (not space.is_bounded() or 2**dimensions > MAX_WORDS):
        return []
    if not space.is_bounded():
        raise InputError(place, "its Box actions are unbounded, and so can't be binned", "Leave `bins` out.")
    bins = bins or next((n for n in _USUAL_BINS if n**dimensions <= _USUAL_ACTIONS), 2)
    if bins**dimensions > MAX_WORDS:
        cause = f"{bins} bins in each of {dimensions} dimensions are over the limit of {MAX_WORDS:,} actions"
        raise InputError(place, cause, "Use fewer.")
    values = np.linspace(np.ravel(space.low).astype(float), np.ravel(space.high).astype(float), bins).T
    return list(product(*values.astype(space.dtype).astype(float).tolist()))


def translate_actions(space: Any, bins: int, place: str) -> Translation:
    """A translation that still lacks its readings."""
    if isinstance(space, gymnasium().spaces.Discrete):
        if space.n > MAX_WORDS:
            raise InputError(place, f"{space.n:,} actions are over the limit of {MAX_WORDS:,}", "Use fewer.")
        return Translation((), tuple(range(int(space.start), int(space.start + space.n))))
    # By way of its text, a float32 bound of 0.4 becomes 0.4, and not 0.4000000059604645.
    lows, highs = ([float(str(end + 0)) for end in np.ravel(ends)] for ends in (space.low, space.high))
    limits = tuple(
        (min(-_HUGE, high) if low == -math.inf else low, max(_HUGE, low) if high == math.inf else high)
        for low, high in zip(lows, highs, strict=True)
    )
    actions = _binned(space, bins, place)
    first = actions[len(actions) // 2] if actions else tuple(min(max(0.0, a), b) for a, b in limits)
    return Translation((), tuple(actions), 0, first, limits, space.shape, space.dtype.name)
