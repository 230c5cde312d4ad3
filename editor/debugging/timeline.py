"""An episode that can be wound to any frame, including frames that a person played."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.brains import Brain, register_brain
from gpagents.engine.episode import Bookmark, Episode
from gpagents.games.state import Controls, Outcome, World
from gpagents.languages import counting, machine
from gpagents.languages.counting import Counted
from gpagents.levels.model import Level

register_brain(Counted, machine.begin, counting.decide, machine.position)

_FIRST_SPACING = 128
_MOST_CHECKPOINTS, _MOST_BYTES = 256, 32 * 2**20
"""Past either, every other one is dropped, so that memory stays bounded however long the run is."""


class Ending(NamedTuple):
    frame: int
    outcome: Outcome


class _Checkpoint(NamedTuple):
    bookmark: Bookmark
    tally: NDArray[np.int64]

    @property
    def size(self) -> int:
        return sum(part.nbytes for part in (*self.bookmark.game, self.bookmark.memory, self.tally))


class Timeline:
    """Checkpoints are evenly spaced; a frame between two is reached by playing on from the earlier."""

    def __init__(
        self, level: Level, brain: Brain, seed: int = 0, world: World | None = None, slip: float = 0
    ) -> None:
        self.episode = Episode(level, brain, seed, world, slip)
        self.tally = brain.tally if isinstance(brain, Counted) else np.zeros((2, 0), np.int64)
        self.furthest = 0
        """The run is known up to this frame."""
        self.ending: Ending | None = None
        self.pressed_frames: list[int] = []
        """The frames that a person played, in order."""
        self._presses: list[Controls] = []
        self._spacing = _FIRST_SPACING
        self._checkpoints = [self._save()]
        self._revisited = 0, self._checkpoints[0]
        self._note_arrival()

    @property
    def frame(self) -> int:
        return self.episode.frame

    @property
    def by_hand(self) -> bool:
        """Whether a person played the coming frame."""
        index = bisect_left(self.pressed_frames, self.frame)
        return self.pressed_frames[index : index + 1] == [self.frame]

    def seek(self, frame: int) -> None:
        """Go to the moment when so many frames have been played, or to the end if that comes first."""
        frame = max(0, frame)
        nearest = min(frame // self._spacing, len(self._checkpoints) - 1)
        if not nearest * self._spacing <= self.frame < frame:
            self._restore(self._checkpoints[nearest])
        while self.frame < frame and not self.episode.over:
            self._play_until(min(frame, (self.frame // self._spacing + 1) * self._spacing))
            self._note_arrival()

    def look_ahead(self, frames: int) -> None:
        """Learn so much more of the run, and come back to this very instruction."""
        if self.ending is None:
            present = self._save()
            self.seek(self.furthest + frames)
            self._restore(present)

    @contextmanager
    def revisiting(self, frame: int) -> Iterator[None]:
        """Stand at the start of this frame or an earlier one, and then come back to this very instruction."""
        present = self._save()
        # While a run is watched, the frame of the last visit is mostly nearer than any checkpoint.
        if self._revisited[0] < frame:
            self._restore(self._revisited[1])
        self.seek(frame)
        self._revisited = frame, self._save()
        try:
            yield
        finally:
            self._restore(present)

    def press(self, controls: Controls) -> None:
        """Play the coming frame by hand. What was known of the run after it no longer holds."""
        if self.episode.over:
            return
        kept = bisect_left(self.pressed_frames, self.frame)
        self.pressed_frames[kept:], self._presses[kept:] = [self.frame], [controls]
        del self._checkpoints[self.frame // self._spacing + 1 :]
        self.furthest, self.ending = self.frame, None
        if self._revisited[0] > self.frame:
            self._revisited = 0, self._checkpoints[0]
        self.seek(self.frame + 1)

    def _play_until(self, frame: int) -> None:
        """Play one frame of a person's, or else the agent's up to `frame` or a person's next."""
        upcoming = bisect_right(self.pressed_frames, self.frame)
        if self.by_hand:
            self.episode.press(*self._presses[upcoming - 1])
        else:
            self.episode.advance(min([frame, *self.pressed_frames[upcoming : upcoming + 1]]) - self.frame)

    def _note_arrival(self) -> None:
        self.furthest = max(self.furthest, self.frame)
        if self.episode.over:
            self.ending = Ending(self.frame, self.episode.outcome)
        elif self.frame == len(self._checkpoints) * self._spacing:
            self._checkpoints.append(self._save())
            if len(self._checkpoints) > min(_MOST_CHECKPOINTS, 2 + _MOST_BYTES // self._checkpoints[-1].size):
                del self._checkpoints[1::2]
                self._spacing *= 2

    def _save(self) -> _Checkpoint:
        return _Checkpoint(self.episode.save(), self.tally.copy())

    def _restore(self, checkpoint: _Checkpoint) -> None:
        self.episode.restore(checkpoint.bookmark)
        self.tally[:] = checkpoint.tally
