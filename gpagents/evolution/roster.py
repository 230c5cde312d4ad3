"""Which levels a run searches on, when it has more than can stay prepared in memory.

Preparing a large level costs more than playing it. So search works on a sample, and when it has won that,
levels that the champion loses take the place of some.
"""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.arena import room_for
from gpagents.evolution.restoring import whole_numbers
from gpagents.levels.model import Level

_FEWEST = 10


class Roster:
    def __init__(self, levels: Sequence[Level], seed: int) -> None:
        self.everything, self._seed = levels, seed
        count = min(len(levels), max(_FEWEST, room_for(levels)))
        self.picked = sorted(np.random.default_rng(seed).choice(len(levels), count, replace=False).tolist())
        self.is_sample = count < len(levels)
        if self.is_sample:
            message = "These levels are too large to hold at once: searching on %d, and then playing all %d."
            logging.getLogger("gpagents").warning(message, count, len(levels))

    @property
    def levels(self) -> list[Level]:
        return [self.everything[index] for index in self.picked]

    def take_in(self, won: NDArray[np.bool_], generation: int) -> bool:
        """Swap up to a quarter of the sample for levels that aren't `won`. False if there are none."""
        random = np.random.default_rng([self._seed, generation])
        lost = random.permutation(np.setdiff1d(np.flatnonzero(~won), self.picked))[: len(self.picked) // 4]
        for slot, level in zip(random.permutation(len(self.picked)).tolist(), lost.tolist(), strict=False):
            self.picked[slot] = level
        return len(lost) > 0

    def load(self, picked: Sequence[int]) -> None:
        self.picked = whole_numbers(picked, 0, len(self.everything))
        self.is_sample = len(set(picked)) < len(self.everything)
        if not picked:
            raise ValueError("it names no levels")
