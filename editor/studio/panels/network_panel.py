"""The panel that shows a network, with its activations as it plays."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from gpagents.editor.studio import theme
from gpagents.engine.brains import Brain
from gpagents.games.drawing.shapes import SENSE_ON, write
from gpagents.networks.brain import Networks
from gpagents.networks.layout import INHIBITING, Layout, caption_of, lay_out
from gpagents.networks.network import Network

_CAPTION = 24
_SMALLEST_LABEL = 7
_SMALLEST_WITH_VALUES = 9
"""The radius at which rows are far enough apart for a second line of text."""


@lru_cache(4)
def _layout(network: Network, width: int, height: int) -> Layout:
    return lay_out(network, width, max(1, height - _CAPTION), _CAPTION)


def draw_network(surface: pygame.Surface, network: Network, brain: Brain | None = None) -> None:
    """Fill `surface`. Given the `brain` of an episode that `network` plays, nodes and links light up."""
    activations = tuple(brain.memory.tolist()) if isinstance(brain, Networks) else ()
    surface.blit(_picture(network, surface.size, activations))


@lru_cache(1)
def _picture(network: Network, size: tuple[int, int], activations: tuple[float, ...]) -> pygame.Surface:
    layout, surface = _layout(network, *size), pygame.Surface(size, depth=32)
    surface.fill(theme.BACK)
    some = f"; the {len(layout.strands)} strongest links are drawn" * (len(layout.strands) < network.size)
    write(surface, caption_of(network) + some, (8, 5), 12, theme.DIM)
    _draw_links(surface, layout, activations)
    _draw_nodes(surface, layout, activations)
    return surface


def _draw_links(surface: pygame.Surface, layout: Layout, activations: Sequence[float]) -> None:
    for strand in layout.strands:
        signal = min(1, abs(activations[strand.link.source])) if activations else 1
        colour = pygame.Color(theme.BACK).lerp(strand.colour, 0.35 + 0.65 * signal * strand.strength**0.5)
        points = strand.points
        for part in (
            (points[at : at + 2] for at in range(0, len(points) - 1, 2)) if strand.recurrent else [points]
        ):
            if strand.strength > 0.5:
                pygame.draw.lines(surface, colour, False, part)
            pygame.draw.aalines(surface, colour, False, part)


def _draw_nodes(surface: pygame.Surface, layout: Layout, activations: Sequence[float]) -> None:
    linked = {strand.link.source for strand in layout.strands}
    for spot in layout.spots:
        value = activations[spot.node] if activations else 0
        glow = pygame.Color(theme.RAISED).lerp(SENSE_ON if value > 0 else INHIBITING, min(1, abs(value)))
        pygame.draw.aacircle(surface, glow, spot.at, layout.radius)
        pygame.draw.aacircle(surface, theme.DIM, spot.at, layout.radius, 1)
        if spot.label and layout.label_size >= _SMALLEST_LABEL:
            side, anchor = (-1, "midright") if spot.is_input else (1, "midleft")
            x, y = spot.at[0] + side * (layout.radius + 5), spot.at[1]
            in_use = spot.node in linked or not spot.is_input
            with_value = bool(activations) and in_use and layout.radius >= _SMALLEST_WITH_VALUES
            write(surface, spot.label, (x, y - 5 * with_value), int(layout.label_size), theme.TEXT, anchor)
            if with_value:
                write(surface, f"{value:.2f}", (x, y + 8), 10, theme.DIM, anchor)
