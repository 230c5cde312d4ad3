"""An episode as an animated GIF. It needs no display."""

import math
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pygame
from PIL import Image

from gpagents.engine.episode import Episode
from gpagents.games.drawing.shapes import badge
from gpagents.games.drawing.view import view_of
from gpagents.games.state import NEVER
from gpagents.levels.files import write_file
from gpagents.levels.guard import GIF_FILE, check_output

MAX_PICTURES = 300
MAX_SIZE = (640, 480)
PICTURES_A_SECOND = 20
_LAST_PICTURE_MS = 1500
_PALETTE_SAMPLES = 8


class _Film(Sequence[Image.Image]):
    """Draws each picture when it is asked for: all at once, they would take hundreds of megabytes."""

    def __init__(self, episode: Episode) -> None:
        episode.restart()
        episode.advance(NEVER)
        natural = math.ceil(episode.game.frame_rate / PICTURES_A_SECOND)
        self._stride = max(natural, math.ceil(episode.frame / (MAX_PICTURES - 1)))
        self._length = 1 + math.ceil(episode.frame / self._stride)
        self._speed = round(self._stride / natural)
        self.milliseconds = round(1000 * natural / episode.game.frame_rate)
        self._episode, self._view = episode, view_of(episode.game, episode.level)
        whole = pygame.Rect((0, 0), self._view.size)
        self._surface = pygame.Surface(min(whole.size, whole.fit((0, 0), MAX_SIZE).size), depth=32)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        episode, surface, frame = self._episode, self._surface, range(self._length)[index] * self._stride
        if frame < episode.frame:
            episode.restart()
        episode.advance(frame - episode.frame)
        self._view.draw(surface, episode.world)
        if episode.over:
            ending = f"{episode.outcome.name.lower()} in frame {episode.frame:,}"
            badge(surface, ending, (surface.width / 2, surface.height - 10), 16, anchor="midbottom")
        elif self._speed > 1:
            corner = surface.width - 8, surface.height - 8
            badge(surface, f"{self._speed}x speed", corner, anchor="bottomright")
        return image_of(surface)


def gif_of(episode: Episode) -> bytes:
    """The episode, replayed from its start. A long one is sped up to fit `MAX_PICTURES`."""
    film = _Film(episode)
    return _encoded(film, film.milliseconds)


def save_gif(episode: Episode, path: Path) -> None:
    check_output(path, GIF_FILE, force=True)
    write_file(path, gif_of(episode))


def write_gif(pictures: Sequence[Image.Image], path: Path, milliseconds: int) -> None:
    check_output(path, GIF_FILE, force=True)
    write_file(path, _encoded(pictures, milliseconds))


def image_of(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _encoded(pictures: Sequence[Image.Image], milliseconds: int) -> bytes:
    """All pictures share one palette, so that what stands still neither flickers nor is stored again."""
    count = len(pictures)
    samples = [pictures[index] for index in (*range(0, count, math.ceil(count / _PALETTE_SAMPLES)), -1)]
    palette = Image.fromarray(np.concatenate([*map(np.asarray, samples)])).quantize(
        255, Image.Quantize.FASTOCTREE
    )
    reduced = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations, content = [milliseconds] * (count - 1) + [_LAST_PICTURE_MS], BytesIO()
    next(reduced).save(
        content, "GIF", save_all=True, append_images=reduced, duration=durations, loop=0, optimize=True
    )
    return content.getvalue()
