"""A level's maps and tiles as images for the page."""

import io
import math
from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np
import pygame
from PIL import Image

from gpagents.games.contract import Game
from gpagents.games.drawing.tile_view import map_of
from gpagents.levels.model import EMPTY, Level, Point
from gpagents.pages import data_url
from gpagents.playtesting.diagnosing.edits import repaired
from gpagents.playtesting.findings import Edit, Finding

_PAGE_WIDTH, _TALLEST, _WIDEST = 1150, 1024, 32_000
"""In pixels. A picture that is wider than the last is slow to draw, and some browsers can't show it."""
_LONG_LEVELS_CELL, _LARGEST_CELL = 16, 32
_VOID = 24


class Picture(NamedTuple):
    url: str
    width: int
    height: int
    """These two are in cells."""
    cell: float
    """In pixels."""


def _png(image: Image.Image) -> str:
    """With a palette, it takes half the bytes and half the time."""
    file = io.BytesIO()
    image.quantize(256, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return data_url(file.getvalue())


def _image(surface: pygame.Surface, mode: Literal["RGB", "RGBA"]) -> Image.Image:
    return Image.frombytes(mode, surface.size, pygame.image.tobytes(surface, mode))


def _from_above(game: Game, level: Level, roof: int) -> Image.Image:
    """A pixel for the top cube of each column below `roof`, lighter the higher it is."""
    cubes = np.stack(level.grids[:roof])
    tops = len(cubes) - 1 - (cubes[::-1] != EMPTY).argmax(0)
    colours = np.full((256, 3), float(_VOID))
    for tile in game.legend:
        colours[ord(tile.char)] = tile.colour if ord(tile.char) != EMPTY else _VOID
    # Pale, so that bricks and lava aren't taken for deaths.
    colours += 0.4 * (colours.mean(1, keepdims=True) - colours)
    seen = colours[np.take_along_axis(cubes, tops[None], 0)[0]]
    return Image.fromarray((seen * (0.55 + 0.45 * (tops[..., None] + 1) / len(cubes))).astype(np.uint8))


class Pictures:
    """One for each map. A level of layers or overlays has a single one."""

    def __init__(self, game: Game, level: Level, finding: Finding) -> None:
        self.game, self.level, self.view = game, level, map_of(game, level)
        self.has_maps = game.grids_are == "maps"
        self.count = len(level.grids) if self.has_maps else min(1, len(level.grids))
        heights = [at[2] for at in (*finding.route, *finding.survey.way)]
        heights += [cell.z for cell in finding.diagnosis.cells] if finding.diagnosis else []
        self._roof = 1 + max(0, int(max(heights, default=len(level.grids))))

    def shows(self, z: int, cell_z: float) -> bool:
        """Whether picture `z` is the one for things on the grid `cell_z`."""
        return not self.has_maps or int(cell_z) == z

    def of(self, z: int) -> Picture:
        return self._draw(self.level, z)

    def without(self, cells: Collection[Point], z: int) -> Picture | None:
        edits = [Edit(cell, chr(EMPTY)) for cell in cells if self.shows(z, cell.z)]
        return self._draw(repaired(self.level, edits), z) if edits else None

    def sprite(self, look: str | pygame.Surface) -> str:
        """Of a tile, by its character, or of a picture."""
        if isinstance(look, str):
            look = self.view.sprite(
                next(tile for tile in self.game.legend if tile.char == look), _LARGEST_CELL
            )
        return _png(_image(look, "RGBA"))

    def _draw(self, level: Level, z: int) -> Picture:
        height, width = level.grids[z].shape
        if self.game.grids_are == "layers":
            image = _from_above(self.game, level, self._roof)
        else:
            cell = min(max(_PAGE_WIDTH / width, _LONG_LEVELS_CELL), _TALLEST / height, _WIDEST / width)
            self.view.level = level
            image = _image(self.view.picture(z, (math.ceil(width * cell), math.ceil(height * cell))), "RGB")
            self.view.level = self.level
        return Picture(_png(image), width, height, image.width / width)
