"""What the flat editor draws over a level: rules between cells, outlines, and a playtest's markings."""

import numpy as np
import pygame

from gpagents.editor.debugging.choices import Points
from gpagents.editor.studio import theme
from gpagents.editor.studio.markings import Markings
from gpagents.editor.studio.panels.imagined_paths import Pixels
from gpagents.games.drawing.camera import Camera
from gpagents.games.drawing.shapes import Colour, badge, tint
from gpagents.levels.model import Box

_LEAST_RULED_ZOOM = 12
_LEAST_TINT = 5
"""In pixels, so that a cell can be found at any zoom."""


def draw_rules(sheet: pygame.Surface, camera: Camera, extent: tuple[int, int]) -> None:
    whole = camera.rect(0, 0, *extent)
    if camera.zoom >= _LEAST_RULED_ZOOM and (seen := whole.clip(sheet.get_rect())):
        columns, rows = camera.visible(extent)
        upright, level = (pygame.Surface(size, pygame.SRCALPHA) for size in ((1, seen.h), (seen.w, 1)))
        for line in (upright, level):
            line.fill((0, 0, 0, 36))
        sheet.fblits([(upright, (camera.pixel(x, 0)[0], seen.top)) for x in columns])
        sheet.fblits([(level, (seen.left, camera.pixel(0, y)[1])) for y in rows])
    pygame.draw.rect(sheet, theme.LINE, whole.inflate(2, 2).clip(sheet.get_rect().inflate(4, 4)), 1)


def draw_whereabouts(sheet: pygame.Surface, camera: Camera, extent: tuple[int, int]) -> None:
    for seen, cells, level in zip(camera.visible(extent), extent, (True, False), strict=True):
        theme.scroll_bar(sheet, sheet.get_rect(), seen.start, len(seen), cells, level)


def outline(sheet: pygame.Surface, camera: Camera, box: Box, colour: Colour, name: str = "") -> None:
    area = camera.rect(box.low.x, box.low.y).union(camera.rect(box.high.x, box.high.y))
    if seen := area.clip(sheet.get_rect().inflate(12, 12)):
        tint(sheet, (colour[0], colour[1], colour[2], 40), seen)
        pygame.draw.rect(sheet, theme.BACK, seen.inflate(6, 6), 4)
        pygame.draw.rect(sheet, colour, seen.inflate(4, 4), 2)
        if name:
            badge(sheet, name, area.topleft, 10, colour, "bottomleft")


def draw_markings(sheet: pygame.Surface, camera: Camera, markings: Markings, z: int) -> None:
    def project(points: Points) -> Pixels:
        pixels = points[:, :2] * camera.zoom + camera.origin
        return np.where(points[:, 2:] // 1 == z, pixels, np.nan)

    middles, colours = markings.tint_arrays
    side = max(_LEAST_TINT, round(camera.zoom))
    corners = project(middles) - side / 2
    seen = ((corners > -side) & (corners < sheet.size)).all(axis=1)
    for colour in np.unique(colours[seen], axis=0):
        patch = pygame.Surface((side, side), pygame.SRCALPHA)
        patch.fill(colour.tolist())
        sheet.fblits([(patch, corner) for corner in corners[seen & (colours == colour).all(axis=1)].tolist()])
    markings.draw(sheet, project)
