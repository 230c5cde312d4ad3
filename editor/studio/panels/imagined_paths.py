"""The paths that a `choose` imagined, drawn over any picture of a game that can say where a point lies."""

from collections.abc import Callable, Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from gpagents.editor.debugging.choices import ImaginedMove, Points
from gpagents.editor.studio import theme
from gpagents.games.drawing.shapes import Colour, font, shade, write
from gpagents.languages.choosing import Fate

Pixels = NDArray[np.float64]
"""Rows of x and y. Both are NaN for a point that the picture can't show, such as one behind the camera."""
Projection = Callable[[Points], Pixels]

_LABEL_SIZE, _LABEL_HEIGHT = 11, 19
_COLOURS = {
    Fate.LOSES: theme.RED,
    Fate.DEAD_END: theme.VIOLET,
    Fate.RISKY: theme.AMBER,
    Fate.TOO_LONG: theme.AMBER,
    Fate.UNTRIED: theme.DIM,
}


def colour_of(move: ImaginedMove) -> Colour:
    return theme.GREEN if move.is_chosen else _COLOURS.get(move.fate, theme.BLUE)


def draw_line(surface: pygame.Surface, pixels: Pixels, colour: Colour, width: int) -> None:
    """It breaks where the player leaps across the picture, as at the edge of a field that wraps."""
    joined = (np.abs(np.diff(pixels, axis=0)) < np.divide(surface.size, 2)).all(axis=1)
    for part in np.split(pixels, np.flatnonzero(~joined) + 1):
        if len(part) > 1:
            points = part.tolist()
            if width > 1:
                pygame.draw.lines(surface, theme.BACK, False, points, width + 2)
            pygame.draw.lines(surface, colour, False, points, width)


def _free_plate(
    text: str, end: pygame.Vector2, leftwards: bool, room: pygame.Rect, taken: list[pygame.Rect]
) -> pygame.Rect:
    """The nearest spot beyond a path's end that no other label has."""
    plate = pygame.Rect(0, 0, font(_LABEL_SIZE, "DejaVuSans-Bold").size(text)[0] + 10, _LABEL_HEIGHT)
    plate.center = round(end.x) + (plate.width // 2 + 10) * (-1 if leftwards else 1), round(end.y)
    for rows in sorted(range(-len(taken) - 1, len(taken) + 2), key=abs):
        spot = plate.move(0, rows * _LABEL_HEIGHT).clamp(room)
        if spot.collidelist(taken) < 0:
            break
    return spot


def draw_label(
    surface: pygame.Surface,
    text: str,
    spot: pygame.Vector2,
    colour: Colour,
    is_filled: bool,
    taken: list[pygame.Rect],
    leftwards: bool = False,
) -> None:
    """Beside a spot, with a line to it. Its plate is added to those that are `taken`."""
    taken.append(plate := _free_plate(text, spot, leftwards, surface.get_rect().inflate(-8, -8), taken))
    pygame.draw.line(surface, colour, spot, plate.midright if leftwards else plate.midleft)
    paper, ink = (colour, theme.BACK) if is_filled else (theme.BACK, colour)
    pygame.draw.rect(surface, paper, plate.inflate(0, -2), border_radius=5)
    write(surface, text, plate.center, _LABEL_SIZE, ink, "center", "DejaVuSans-Bold")


def draw_paths(surface: pygame.Surface, moves: Sequence[ImaginedMove], project: Projection) -> None:
    """The chosen move is drawn on top, and each end says why its move was taken or dropped."""
    tried = [move for move in moves if move.fate != Fate.UNTRIED]
    room, ends = surface.get_rect().inflate(-8, -8), []
    for move in tried:
        for failure in move.failures:
            draw_line(surface, project(failure), shade(colour_of(move), -0.3), 1)
    for move in sorted(tried, key=lambda move: move.is_chosen):
        pixels = project(move.path)
        draw_line(surface, pixels, colour_of(move), 5 if move.is_chosen else 2)
        if len(seen := pixels[~np.isnan(pixels[:, 0])]):
            end = pygame.Vector2(np.clip(seen[-1], room.topleft, room.bottomright).tolist())
            pygame.draw.circle(surface, theme.BACK, end, 6)
            pygame.draw.circle(surface, colour_of(move), end, 4)
            ends.append((move, end, bool(seen[-1, 0] < seen[0, 0] - 1)))
    taken = [pygame.Rect(end.x - 4, end.y - 4, 8, 8) for _, end, _ in ends]
    for move, end, leftwards in sorted(ends, key=lambda ending: not ending[0].is_chosen):
        draw_label(surface, str(move), end, colour_of(move), move.is_chosen, taken, leftwards)
