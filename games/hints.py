"""What a game may tell search about itself. Playing never reads it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class SearchHints:
    program_size: int = 30
    """The default cap on an evolved reflex program: room for a good player, and still readable."""
    reflex_steps: Mapping[str, int] = field(default_factory=dict)
    """On many levels or seeds, a program's default `steps_per_frame` in each language."""
    reflex_pace: int = 1
    """On many levels or seeds, a program's default `decide_every`."""
    reflex_sensors: tuple[str, ...] | None = None
    """On many levels, the default of `--sensors` for programs."""
    reflex_words: Mapping[str, int] = field(default_factory=dict)
    """On many levels or seeds, search writes each of these controls and actions so many times as often as
    another. It then mostly gives such an action a small argument."""
    landmarks: tuple[str, ...] = ()
    """Yes-or-no sensors that a move does well to wait for, such as having landed."""
    look_ahead_share: float | None = None
    """Of the work, for programs with `choose`; other methods have about 1 each. None lets search judge."""
    most_episodes: int = 1000
    """By default, the most levels or seeds that a generation of programs plays. Few suit long episodes."""
    network_pace: int = 1
    """The default number of frames between a network's decisions."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """The game's own defaults for `--weight`, where it is judged by something other than wins."""
    variation: Mapping[str, str] = field(default_factory=dict)
    """Settings that make a level vary with the seed, for training generalists that can't rely on timing."""
    handicap: Mapping[str, str] = field(default_factory=dict)
    """Settings that make a level harder. Generalists are bred and ranked with them, but win without."""
    classic_fitness: Callable[[Any, NDArray[Any]], NDArray[np.float64]] | None = None
    """Scores a world's results for `--method classic`, in place of nearness to the goal."""
