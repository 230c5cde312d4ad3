"""Playing a user's game, where an exception in the rules is traced back to its line.

Compiled code keeps no traceback. But episodes repeat, and the rules also run as plain Python: so the failed
episode is played again up to just before its end, and its last frames are interpreted.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from inspect import unwrap

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.brains import Brain
from gpagents.engine.rollout import Start, read_sensors, rollout
from gpagents.engine.runner import (
    NO_TRAIL,
    EpisodeRunner,
    Results,
    Snapshot,
    Stopped,
    Trail,
    bytes_of,
    requests,
)
from gpagents.errors import InputError
from gpagents.games.custom.faults import blaming, from_exception
from gpagents.games.custom.game import CustomGame
from gpagents.games.imagining import is_imagining, save
from gpagents.games.marks import Marks
from gpagents.games.state import Outcome, World, sense


class GuardedRunner(EpisodeRunner):
    def __init__(self, game: CustomGame, world: World, brain: Brain, marks: Marks | None = None) -> None:
        super().__init__(world, brain, marks)
        self._game = game

    def play(
        self,
        results: Results,
        start: Start | Snapshot = Start.RESET,
        trail: Trail = NO_TRAIL,
        counter: NDArray[np.int64] | None = None,
    ) -> None:
        memory = bytes_of(self.brain.memory).copy() if start is Start.AS_IT_STANDS else None
        if memory is not None and is_imagining(self.world):
            repeat = partial(self._interpret_choice, results, memory, bytes_of(self.world.marks.past).copy())
        else:
            repeat = partial(self._interpret, results, start if memory is None else self.snapshot(), memory)
        with self._traced(repeat):
            super().play(results, start, trail, counter)
        self._check(results)

    def read_sensors(self, readings: NDArray[np.float64]) -> None:
        with self._traced(lambda: unwrap(read_sensors)(self.world, readings)):
            super().read_sensors(readings)

    @contextmanager
    def _traced(self, repeat: Callable[[], None]) -> Iterator[None]:
        try:
            yield
        except Stopped:
            raise
        except Exception as error:
            self.stop_imagining()
            try:
                with warnings.catch_warnings(action="ignore"):
                    repeat()
            except type(error) as traced:
                error = traced
            self.stop_imagining()
            if isinstance(error, TypeError):
                self._check_sensors()
            raise from_exception(error, self._game.files, self._game.home) from None

    def _interpret_choice(self, results: Results, memory: NDArray[np.uint8], past: NDArray[np.uint8]) -> None:
        """A program that is run by instruction has saved the game once, and imagined nothing yet."""
        save(self.world)
        bytes_of(self.brain.memory)[:], bytes_of(self.world.marks.past)[:] = memory, past
        self.call(unwrap(rollout), results, Start.AS_IT_STANDS)

    def _interpret(self, results: Results, start: Start | Snapshot, memory: NDArray[np.uint8] | None) -> None:
        failed, last_sound_frame = results[self.cursor.episode], self.world.s.frame - 1
        request = requests([failed["agent"]], failed["seed"], 0, slip=failed["slip"])
        self.call(unwrap(rollout), request, start)
        if memory is not None:
            bytes_of(self.brain.memory)[:] = memory
        request["allowance"] = max(0, last_sound_frame - self.world.s.frame)
        self.call(rollout, request, Start.AS_IT_STANDS)
        request["allowance"] = 2
        self.call(unwrap(rollout), request, Start.AS_IT_STANDS)

    def _check_sensors(self) -> None:
        game = self._game
        with blaming(game.files, game.home):
            silent = [word for n, word in enumerate(game.vocabulary.sensors) if sense(self.world, n) is None]
        for word in silent:
            raise InputError(
                game.home, f"`sense` returns nothing for `{word.name}`", "Return a number or a bool."
            )

    def _check(self, results: Results) -> None:
        """Refuse values that would otherwise cause a confusing failure later, in search or a report."""
        home, outcomes = self._game.home, results["outcome"]
        if ((outcomes < 0) | (outcomes >= len(Outcome))).any():
            raise InputError(
                home, "the game set `s.outcome` to a number that is no Outcome", "Use Outcome's members."
            )
        for name in ("score", "progress", "tally"):
            if not np.isfinite(results[name]).all():
                raise InputError(
                    home, f"the game let `s.{name}` become infinite or NaN", "Look for a division by zero."
                )
