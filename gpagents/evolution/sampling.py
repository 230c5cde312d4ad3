"""Which levels and seeds each generation plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.arena import Case
from gpagents.errors import InputError
from gpagents.evolution.judging import Judge
from gpagents.evolution.seeds import BREEDING
from gpagents.evolution.standing import Standing
from gpagents.evolution.state import Count, Finite, Stored
from gpagents.games.contract import Game
from gpagents.levels.model import Level

_FEWEST_TO_HOLD_OUT = 20
_HELD_OUT = 0.15
_RUNGS = (0.0, 0.2, 0.4, 0.6, 0.8)
_LEVELS_A_RUNG = 24
_PASS_MARK = 0.7
_LONGEST_ON_A_RUNG = 30
_GENERATIONS_A_SEED = 4
_GENERATIONS_A_POOL, _GENERATIONS_A_FRESH_POOL = 40, 14
_VARIED = 0.8
"""The share of a pool that is of varied copies, where the levels can't fill it."""
_HANDICAPPED = 0.9
"""The share of cases that have the game's handicap. The rest show what only a whole level can teach."""
_SMALLEST_POOL, _LARGEST_POOL = 120, 500


def curriculum_levels(game: Game, seed: int) -> list[Level]:
    """Generated levels, a rung of equal difficulty after another."""
    if game.generate is None:
        raise InputError("--curriculum", f"{game.name} has no level generator", "Leave the option out.")
    seeds = np.random.default_rng(seed).integers(2**30, 2**31, (len(_RUNGS), _LEVELS_A_RUNG)).tolist()
    return [game.generate(one, rung) for rung, row in zip(_RUNGS, seeds, strict=True) for one in row]


def varied_copies(game: Game, levels: Sequence[Level], handicap: Mapping[str, str]) -> list[Level]:
    """Each level again with the game's variation and this handicap, if there are enough for a generalist."""
    changes = {**game.hints.variation, **handicap}
    if not changes or not _FEWEST_TO_HOLD_OUT <= len(levels) <= _LARGEST_POOL:
        return []
    return [replace(level, settings={**changes, **level.settings}) for level in levels]


@dataclass
class Climb:
    """How far up the curriculum a search is."""

    rung: Count = 0
    generations: Count = 0
    win_rate: Finite = 0


class Sampler:
    """Draws on the arena's levels: the judge's, then any `varied_copies` of them, then the curriculum's."""

    climb: Stored[Climb]

    def __init__(self, judge: Judge, episodes: int, seed: int, copies: int) -> None:
        self._judge, self._episodes, self._seed = judge, episodes, seed
        count, self._copies = len(judge.varies), copies
        self._has_curriculum = has_curriculum = len(judge.arena.levels) > count + copies
        self._varies = cache(lambda level: bool(judge.arena.world(level).rules.varies))
        self.climb = Climb()
        self.repeats = count <= episodes and not (any(judge.varies) or has_curriculum or judge.slip)
        self.held_out = np.zeros(count, bool)
        """Validation levels: they help to choose the champion, but nobody is bred on them."""
        if count >= max(_FEWEST_TO_HOLD_OUT, 2 * episodes):
            chosen = np.random.default_rng(seed).choice(count, round(_HELD_OUT * count), replace=False)
            self.held_out[chosen] = True

    @property
    def difficulty(self) -> float | None:
        """Of the curriculum's present rung; None past the last."""
        return _RUNGS[self.climb.rung] if self._has_curriculum and self.climb.rung < len(_RUNGS) else None

    def draw(self, generation: int, champion: Standing, episodes: int = 0) -> list[Case]:
        """A number of `episodes` also asks for seeds that no other generation has."""
        if self.repeats:
            return self._judge.cases
        random = np.random.default_rng([self._seed, generation])
        shuffled = random.permutation(self._usable(champion))
        # Half of the sample is of levels that the champion loses, where there is most to learn.
        count = episodes or self._episodes
        is_lost = np.zeros(len(self._judge.arena.levels), bool)
        is_lost[np.flatnonzero(~champion.won)] = True
        hard = np.flatnonzero(is_lost[shuffled])[: count // 2]
        levels = np.resize(np.concatenate([shuffled[hard], np.delete(shuffled, hard)]), count)
        if self._judge.has_handicap:
            levels = self._with_copies(levels, _HANDICAPPED, random)
        return self._cases(levels, random, None if episodes else generation)

    def pool(self, generation: int, champion: Standing, fresh: bool = False) -> list[Case]:
        """As many cases as it takes to tell two good agents apart. A sample is drawn anew now and then.

        A `fresh` one is all of varied copies, where there are any, and is then drawn anew more often.
        """
        fresh = fresh and self._copies > 0
        lasting = _GENERATIONS_A_FRESH_POOL if fresh else _GENERATIONS_A_POOL
        random = np.random.default_rng([self._seed, generation // lasting, 1])
        levels = random.permutation(self._usable(champion))[:_LARGEST_POOL]
        varied = _HANDICAPPED if self._judge.has_handicap else _VARIED * (self._copies < _SMALLEST_POOL)
        levels = self._with_copies(levels, 1 if fresh else varied, random)
        return self._cases(np.resize(levels, max(len(levels), _SMALLEST_POOL)), random, generation)

    def _with_copies(
        self, levels: NDArray[np.int64], share: float, random: np.random.Generator
    ) -> NDArray[np.int64]:
        """About this share of the levels give way to their copies. The curriculum's have none."""
        if self.difficulty is not None:
            return levels
        return levels + self._copies * (random.random(len(levels)) < share)

    def _cases(
        self, levels: NDArray[np.int64], random: np.random.Generator, generation: int | None
    ) -> list[Case]:
        seeds = random.integers(BREEDING.start, BREEDING.stop, len(levels))
        if generation is not None and self._judge.arena.game.frame_cost > 1:
            seeds = self._lingering_seeds(generation, len(levels))
        varies, slip = self._varies, self._judge.slip
        cases = zip(levels.tolist(), seeds.tolist(), strict=True)
        drawn = {Case(level, seed if slip or varies(level) else 0, slip) for level, seed in cases}
        if hard := self._judge.hard_cases:
            drawn.update(hard[index] for index in random.permutation(len(hard))[: 1 + len(levels) // 4])
        return sorted(drawn)

    def _lingering_seeds(self, generation: int, count: int) -> NDArray[np.int64]:
        """A window that slides slowly over the seeds, for games that replay a known episode for nothing."""
        first = self._seed * 1_000_003 + generation // _GENERATIONS_A_SEED
        return BREEDING.start + (first + np.arange(count)) % len(BREEDING)

    def _usable(self, champion: Standing) -> NDArray[np.int64]:
        if self.difficulty is not None:
            first = len(self.held_out) + self._copies + self.climb.rung * _LEVELS_A_RUNG
            return first + np.arange(_LEVELS_A_RUNG)
        # Once nothing else is left to learn, the validation levels are the only way on to a win.
        return np.flatnonzero(~self.held_out | champion.won[~self.held_out].all())

    def note_wins(self, best_win_rate: float) -> None:
        """Move up the curriculum when the best of the population keeps winning, or has had long enough."""
        if self.difficulty is not None:
            climb = self.climb
            climb.generations += 1
            climb.win_rate += (best_win_rate - climb.win_rate) / 3
            if climb.win_rate >= _PASS_MARK or climb.generations >= _LONGEST_ON_A_RUNG:
                self.climb = Climb(climb.rung + 1)
