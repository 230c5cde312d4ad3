"""What shows that something is happening. Boxes are in pixels, and a tile is `zoom` of them wide."""

import pygame
from pygame import draw

from gpagents.games.drawing.shapes import WHITE, shade, tint
from gpagents.games.legend import Tile
from gpagents.games.platformer2d.art.strokes import INK, STEEL

_FALL_FRAMES = 14
_RAIL = (84, 96, 124)
_ROOF = (97, 69, 46)


def _pen(zoom: float) -> int:
    return max(1, round(zoom / 12))


def streaks(surface: pygame.Surface, body: pygame.Rect, zoom: float, way: tuple[int, int]) -> None:
    """Behind a body that is rushing this way."""
    back = -pygame.Vector2(way)
    across = pygame.Vector2(back.y * body.width, back.x * body.height)
    rear = body.center + pygame.Vector2(back.x * body.width, back.y * body.height) / 2
    for offset, length in ((-0.3, 0.8), (0, 1.4), (0.3, 1)):
        start = rear + across * offset + back * zoom / 8
        draw.line(surface, WHITE, start, start + back * length * zoom, _pen(zoom))


def dust(surface: pygame.Surface, body: pygame.Rect, zoom: float, side: int, frame: int) -> None:
    """Above a body that slides down a wall on this side."""
    for puff in range(3):
        age = (frame + 6 * puff) % 18 / 18
        x = body.centerx + side * (body.width / 2 - zoom / 6)
        draw.aacircle(surface, WHITE, (x, body.top - age * zoom * 0.8), zoom * 0.16 * (1.2 - age))


def rail(surface: pygame.Surface, first: tuple[int, int], last: tuple[int, int], zoom: float) -> None:
    draw.line(surface, _RAIL, first, last, _pen(zoom))
    for end in (first, last):
        draw.aacircle(surface, _RAIL, end, zoom / 7)
        draw.aacircle(surface, STEEL, end, zoom / 14)


def roof(surface: pygame.Surface, row: pygame.Rect, zoom: float) -> None:
    """Over the top `row`. It reaches into it a little, since a picture may end there."""
    lip = max(2, round(zoom / 6))
    beam = pygame.Rect(row.left, row.top - zoom // 2, row.width, zoom // 2 + lip)
    surface.fill(_ROOF, beam.clip(surface.get_rect()))
    surface.fill(INK, beam.move_to(top=beam.bottom - _pen(zoom), height=_pen(zoom)).clip(surface.get_rect()))


def open_door(surface: pygame.Surface, box: pygame.Rect, tile: Tile) -> None:
    """An empty frame, with the leaf swung aside."""
    tint(surface, (*tile.colour, 50), box)
    tint(surface, (*tile.colour, 255), box.move_to(width=max(1, box.width // 7)))
    post = box.move_to(width=max(1, box.width // 14)).move_to(right=box.right)
    tint(surface, (*shade(tile.colour, -0.3), 140), post)


def crumble(surface: pygame.Surface, box: pygame.Rect, block: pygame.Surface, frames_gone: int) -> None:
    """A block that shakes until `frames_gone` is 0, and then drops in quarters."""
    if frames_gone < 0:
        surface.blit(block, box.move((1 if frames_gone // 2 % 2 else -1) * _pen(box.width * 0.7), 0))
    elif frames_gone < _FALL_FRAMES:
        share, half = frames_gone / _FALL_FRAMES, box.width // 2
        fading = block.copy()
        fading.set_alpha(round(200 * (1 - share)))
        for x, y in ((0, 0), (1, 0), (0, 1), (1, 1)):
            shift = (x + (x - 0.5) * share) * half, (y + (2 + x + y) * share**2) * half
            surface.blit(fading, box.move(shift), (x * half, y * half, half, half))


def outline(surface: pygame.Surface, box: pygame.Rect, tile: Tile) -> None:
    """Where a block will be back."""
    draw.rect(surface, shade(tile.colour, -0.2), box.inflate(-2, -2), _pen(box.width * 0.6), box.width // 6)
