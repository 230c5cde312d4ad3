"""An episode as the game's own pictures, in a limited number of bytes."""

import io
import math
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image

from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.drawing.view import view_of
from gpagents.games.state import NEVER
from gpagents.pages import data_url
from gpagents.pages.timeline import present_moment, timeline

_MAX_SIZE = (480, 320)
MAX_PICTURES = 400
_MOST_A_SECOND, _FEWEST_A_SECOND = 20, 4
_STRIDE_THAT_ALWAYS_DOES = 4
"""In frames. Games with few frames a second move little in each."""
_SHARE_BEFORE_A_CUT = 0.7
_QUALITY = 40
_BLOCK = 16
"""The side of the squares that WebP compresses."""
_LONGEST_CHAIN = 60
"""Of pictures that build on the one before. The player draws them all to show the last."""
_BYTES_BESIDE_A_PICTURE = 40
_EARLY_GUESS = 10
"""Over so many pictures, the first, which is whole and so larger than most, stops counting for much."""


def _changed_blocks(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """For each pixel, whether anything changed in its block."""
    height, width, depth = after.shape
    changed = (before != after).reshape(height, -1)
    for axis, side in enumerate((_BLOCK, _BLOCK * depth)):
        changed = np.logical_or.reduceat(changed, range(0, changed.shape[axis], side), axis)
    return np.asarray(changed.repeat(_BLOCK, 0).repeat(_BLOCK, 1)[:height, :width])


class _Pictures:
    """Each is whole, or else transparent wherever it is the same as the one before."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = max(1, most_bytes)
        self.urls: list[str] = []
        self.whole: list[int] = []
        self.bytes = self.largest = 0
        self._last = np.zeros((0, 0, 3), np.uint8)

    def add(self, surface: pygame.Surface) -> None:
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        before, self._last = self._last, np.asarray(image)
        may_chain = self.whole and len(self.urls) - self.whole[-1] < _LONGEST_CHAIN
        if may_chain and (changed := _changed_blocks(before, self._last)).mean() < 0.75:
            image.putalpha(Image.fromarray(changed))
        else:
            self.whole.append(len(self.urls))
        file = io.BytesIO()
        image.save(file, "WEBP", quality=_QUALITY, method=2)
        self.urls.append(data_url(file.getvalue(), "image/webp"))
        size = len(self.urls[-1]) + _BYTES_BESIDE_A_PICTURE
        self.bytes, self.largest = self.bytes + size, max(self.largest, size)

    @property
    def share_used(self) -> float:
        return max(len(self.urls) / MAX_PICTURES, self.bytes / self._most_bytes)

    @property
    def room(self) -> float:
        """About how many more fit, besides a last one."""
        count = len(self.urls)
        mean = self.bytes / count * min(1, (count + 2) / _EARLY_GUESS)
        return min(MAX_PICTURES - count, (self._most_bytes - self.bytes - 2 * self.largest) / mean)


def film_of(episode: Episode, most_bytes: int) -> dict[str, Any]:
    """The episode, for the page's player. The fewer the bytes, the further apart are its pictures.

    Where they would be too far apart to follow, the middle of the episode is cut out.
    """
    view, rate = view_of(episode.game, episode.level), episode.game.frame_rate
    area = pygame.Rect((0, 0), view.size)
    surface = pygame.Surface(min(area.size, area.fit((0, 0), _MAX_SIZE).size), depth=32)
    shortest, longest = (
        math.ceil(rate / _MOST_A_SECOND),
        max(_STRIDE_THAT_ALWAYS_DOES, rate // _FEWEST_A_SECOND),
    )
    episode.advance(NEVER)
    length, cut = episode.frame, None
    episode.restart()
    pictures, frames, moments = _Pictures(most_bytes), list[int](), [present_moment(episode)]
    while True:
        view.draw(surface, episode.world)
        pictures.add(surface)
        frames.append(episode.frame)
        if episode.over:
            break
        left, room = length - episode.frame, max(1, math.floor(pictures.room))
        stride = max(shortest, math.ceil(left / room))
        if stride > longest and cut is None:
            if pictures.share_used < _SHARE_BEFORE_A_CUT and room > 1:
                stride = longest
            elif stride > 2 * longest:
                stride, cut = left - (room - 1) * longest, len(frames) - 1
        episode.advance(min(left, stride) - 1)
        moments.append(episode.record(1))
    if pictures.bytes > most_bytes:
        raise InputError("the replay", "its pictures don't fit in the page", "Use `gpagents run --gif`.")
    return timeline(episode, frames, np.concatenate(moments), cut) | {
        "size": surface.size,
        "pictures": pictures.urls,
        "whole": pictures.whole,
    }
