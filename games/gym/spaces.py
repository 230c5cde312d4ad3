"""An environment's spaces as sensors and actions."""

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
from gpagents.games.vocabulary import Word

_SAMPLED_STEPS = 2000
_HUGE = 1e6
"""A Box that reaches past this is taken for unbounded, as many give the largest float for infinity."""
_CONSTANTS = 100
"""About how many constants search may choose from in a sensor's range."""
_USUAL_BINS, _USUAL_ACTIONS = (5, 3), 243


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
    if isinstance(env.action_space, spaces.Box) and not env.action_space.is_bounded():
        raise InputError(place, "its Box actions are unbounded, and so can't be binned", "Give them bounds.")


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


def sensors_of(space: Any, names: Sequence[str], seen: Sample) -> tuple[Word, ...]:
    """`names` has one for each number in an observation."""
    if isinstance(space, gymnasium().spaces.Box):
        lows, highs = (np.ravel(bound).astype(float).tolist() for bound in (space.low, space.high))
        return tuple(
            _number_sensor(name, index, lows[index], highs[index], seen.observations[:, index])
            for index, name in enumerate(names)
        )
    states = range(int(space.start), int(space.start + space.n))
    number = Word("The observation.", states[0], max(states[-1], states[0] + 1), name=names[0])
    flags = (Word(f"The observation is {n}.", name=f"{names[0]}_{n}".replace("-", "minus")) for n in states)
    return (number, *flags) if len(states) < MAX_WORDS else (number,)


def actions_of(space: Any, bins: int, place: str) -> list[Any]:
    """Every action to offer. A Box gives each mix of `bins` values in each dimension; 0 picks how many."""
    discrete, dimensions = isinstance(space, gymnasium().spaces.Discrete), math.prod(space.shape)
    bins = bins or next((n for n in _USUAL_BINS if n**dimensions <= _USUAL_ACTIONS), 2)
    if (int(space.n) if discrete else bins**dimensions) > MAX_WORDS:
        what = f"{space.n:,} actions" if discrete else f"{bins} bins in each of {dimensions} dimensions"
        raise InputError(place, f"{what} are over the limit of {MAX_WORDS:,} actions", "Use fewer.")
    if discrete:
        return list(range(int(space.start), int(space.start + space.n)))
    axes = np.linspace(np.ravel(space.low).astype(float), np.ravel(space.high).astype(float), bins).T
    return [np.array(values).astype(space.dtype).reshape(space.shape) for values in product(*axes)]
