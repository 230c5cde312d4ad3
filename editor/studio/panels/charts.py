"""The fitness curve and the species of a search."""

from collections.abc import Sequence

import numpy as np
import pygame

from gpagents.editor.studio import theme
from gpagents.editor.studio.theme import GAP, SMALL
from gpagents.games.drawing.shapes import write

_AXIS = 62
_MOST_POINTS = 200
_MOST_SPECIES_COLUMNS = 40


def _thinned(count: int, most: int) -> list[int]:
    return sorted(set(np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()))


def _label(value: float) -> str:
    return f"{value:.0f}" if 100 <= abs(value) < 1e5 else f"{round(value, 4):.3g}"


def draw_curve(
    surface: pygame.Surface, area: pygame.Rect, curve: Sequence[tuple[float, float, float]]
) -> None:
    """Best, median and worst fitness over time."""
    room = theme.heading(surface, "FITNESS", area)
    right = area.right - GAP
    for name, colour in (("worst", theme.FAINT), ("median", theme.BLUE), ("best", theme.GREEN)):
        right = write(surface, name, (right, area.top + 15), SMALL, colour, "midright").left - 12
    plot = pygame.Rect(room.left + _AXIS, room.top + 2, room.width - _AXIS - GAP, room.height - GAP - 4)
    surface.fill(theme.BACK, plot.inflate(4, 8))
    if not curve:
        return
    shown = [curve[index] for index in _thinned(len(curve), _MOST_POINTS)]
    values = np.nan_to_num(np.array(shown * (2 if len(shown) == 1 else 1)), posinf=0, neginf=0)
    low, high = values.min(), values.max()
    xs = np.linspace(plot.left, plot.right, len(values))
    ys = plot.bottom - (values - low) / ((high - low) or 1) * plot.height
    for column, colour, width in ((2, theme.FAINT, 1), (1, theme.BLUE, 1), (0, theme.GREEN, 2)):
        for offset in range(width):
            pygame.draw.aalines(
                surface, colour, False, np.column_stack([xs, ys[:, column] + offset]).tolist()
            )
    write(surface, _label(high), (plot.left - GAP, plot.top - 2), SMALL, theme.DIM, "topright")
    write(surface, _label(low), (plot.left - GAP, plot.bottom + 2), SMALL, theme.DIM, "bottomright")


def draw_species(surface: pygame.Surface, area: pygame.Rect, history: Sequence[Sequence[int]]) -> None:
    """A column for each moment, shared out among the species by size."""
    plot = theme.heading(surface, "SPECIES", area, str(len(history[-1]))).inflate(-2 * GAP, -GAP).move(0, -4)
    shown = _thinned(len(history), _MOST_SPECIES_COLUMNS)
    lefts = np.linspace(plot.left, plot.right, len(shown) + 1).round().tolist()
    for index, left, right in zip(shown, lefts, lefts[1:], strict=False):
        sizes, top = history[index], float(plot.top)
        for number, size in enumerate(sizes):
            height = plot.height * size / sum(sizes)
            colour = pygame.Color.from_hsva((210 + 137 * number) % 360, 50, 85, 100)
            surface.fill(colour, (left, round(top), right - left, round(top + height) - round(top)))
            top += height
