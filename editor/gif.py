"""An episode as an animated GIF. It needs no display."""

import math
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

import pygame
from PIL import Image

from gpagents.engine.episode import Episode
from gpagents.games.drawing.shapes import badge
from gpagents.games.drawing.view import view_of
from gpagents.games.state import NEVER
from gpagents.levels.files import write_file

MAX_PICTURES = 300
MAX_SIZE = (640, 480)
PICTURES_A_SECOND = 20
_LAST_PICTURE_MS = 1500
_PALETTE_SAMPLES = 8


def save_gif(episode: Episode, path: Path) -> None:
    """Replay the episode from its start into a GIF. A long one is sped up to fit `MAX_PICTURES`."""
    episode.restart()
    episode.advance(NEVER)
    rate = episode.game.frame_rate
    natural = math.ceil(rate / PICTURES_A_SECOND)
    stride = max(natural, math.ceil(episode.frame / (MAX_PICTURES - 1)))
    pictures = list(_pictures(episode, stride, speed=round(stride / natural)))
    write_gif(pictures, path, round(1000 * natural / rate))


def write_gif(pictures: Sequence[Image.Image], path: Path, milliseconds: int) -> None:
    """All pictures share one palette, so that what stands still neither flickers nor is stored again."""
    samples = [*pictures[:: math.ceil(len(pictures) / _PALETTE_SAMPLES)], pictures[-1]]
    width, height = pictures[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, height * index))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations = [milliseconds] * len(rest) + [_LAST_PICTURE_MS]
    content = BytesIO()
    first.save(content, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    write_file(path, content.getvalue())


def image_of(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _pictures(episode: Episode, stride: int, speed: int) -> Iterator[Image.Image]:
    view = view_of(episode.game, episode.level)
    natural = pygame.Rect((0, 0), view.size)
    surface = pygame.Surface(min(natural.size, natural.fit((0, 0), MAX_SIZE).size), depth=32)
    episode.restart()
    while not episode.over:
        view.draw(surface, episode.world)
        if speed > 1:
            badge(surface, f"{speed}x speed", (surface.width - 8, surface.height - 8), anchor="bottomright")
        yield image_of(surface)
        episode.advance(stride)
    view.draw(surface, episode.world)
    ending = f"{episode.outcome.name.lower()} in frame {episode.frame:,}"
    badge(surface, ending, (surface.width / 2, surface.height - 10), 16, anchor="midbottom")
    yield image_of(surface)
