"""Which levels and seeds a run searches on, when it can't hold or prepare them all.

Preparing a large level costs more than playing it. So search works on a sample, and when it has won that,
levels that the champion loses take the place of some. Rare seeds that it loses join the search likewise.
"""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.arena import PREPARED_BYTES, Case, world_bytes
from gpagents.engine.clock import Stop
from gpagents.errors import InputError
from gpagents.evolution.standing import Standing
from gpagents.evolution.state import Count, Stored, require
from gpagents.games import get_game
from gpagents.games.state import World
from gpagents.levels.model import Level

_FEWEST = 10
_HARD_CASES_AT_ONCE, _MOST_HARD_CASES = 10, 200

log = logging.getLogger("gpagents")


class LevelSample:
    picked: Stored[list[Count]]
    is_cut_by_time: Stored[bool]
    _hard: Stored[list[Case]]

    def __init__(self, levels: Sequence[Level], seed: int) -> None:
        self.everything, self._seed = levels, seed
        self.picked = []
        self.is_cut_by_time = False
        """Whether the sample is as large as there was time to prepare, and so may differ in another run."""
        self._hard = []
        self._worlds: dict[int, World] = {}

    @property
    def is_sample(self) -> bool:
        return len(set(self.picked)) < len(self.everything)

    @property
    def levels(self) -> list[Level]:
        return [self.everything[index] for index in self.picked]

    @property
    def hard_cases(self) -> list[Case]:
        """Episodes that an earlier champion lost, by their level's place in the sample."""
        slots = {level: slot for slot, level in enumerate(self.picked)}
        return [case._replace(level=slots[case.level]) for case in self._hard if case.level in slots]

    def _prepare(self, index: int) -> World:
        level = self.everything[index]
        self._worlds[index] = get_game(level.game, level.label).build(level)
        return self._worlds[index]

    def hand_over_worlds(self) -> dict[int, World]:
        """The worlds that were built for the sample, by their place in it."""
        worlds, self._worlds = self._worlds, {}
        return {slot: worlds[level] for slot, level in enumerate(self.picked) if level in worlds}

    def pick(self, deadline: Stop) -> None:
        """Prepare levels in a random order until all are ready, or memory or time runs out."""
        used = 0
        for index in np.random.default_rng(self._seed).permutation(len(self.everything)).tolist():
            is_full = used > PREPARED_BYTES and len(self._worlds) >= _FEWEST
            self.is_cut_by_time = bool(self._worlds) and not is_full and deadline.is_set()
            if is_full or self.is_cut_by_time:
                cause = "too large to hold at once" if is_full else "too many to prepare in the time given"
                log.warning(
                    "These %d levels are %s: searching on %d.", len(self.everything), cause, len(self._worlds)
                )
                break
            used += world_bytes(self._prepare(index))
        self.picked = sorted(self._worlds)

    def take_in(self, standing: Standing, generation: int) -> bool:
        """Swap up to a quarter of the sample for levels that were lost, and note some lost seeds.

        `standing` is on all the levels. False if it has nothing new to learn from.
        """
        random, lost = np.random.default_rng([self._seed, generation]), standing.played & ~standing.wins
        outside = np.setdiff1d(standing.level_of[lost], self.picked)
        newcomers = random.permutation(outside)[: max(1, len(self.picked) // 4)].tolist()
        for slot, level in zip(random.permutation(len(self.picked)).tolist(), newcomers, strict=False):
            self.picked[slot] = level
        return self._note_hard_cases(standing, lost) or bool(newcomers)

    def _note_hard_cases(self, standing: Standing, lost: NDArray[np.bool_]) -> bool:
        """Have the search's trials include some of the `lost` cases. False if none can be added."""
        on_many_seeds = np.bincount(standing.level_of)[standing.level_of] > 1
        usable = np.flatnonzero(lost & on_many_seeds & np.isin(standing.level_of, self.picked))
        new = [case for index in usable.tolist() if (case := standing.cases[index]) not in self._hard]
        self._hard = [*self._hard, *new[:_HARD_CASES_AT_ONCE]][-_MOST_HARD_CASES:]
        return bool(new)

    def check_state(self) -> None:
        self.picked = self.picked or list(range(len(self.everything)))
        require(max(self.picked) < len(self.everything), "it names a level that the run lacks")
        require(all(0 <= case.seed < 2**31 for case in self._hard), "a seed is out of range")

    def prepare_again(self, deadline: Stop) -> None:
        """A resumed search needs the very sample that it was saved with."""
        for index in self.picked:
            if deadline.is_set():
                cause = f"preparing this run's {len(self.picked):,} levels takes longer than that"
                raise InputError("--seconds", cause, "Give more time. The run is as it was.")
            self._prepare(index)
