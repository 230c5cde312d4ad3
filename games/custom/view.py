"""Draws a user's game: by its own `draw`, as its grid, or else as a gauge for each sensor."""

import math
from collections.abc import Sequence
from typing import Any, cast

import pygame

from gpagents.games import get_game
from gpagents.games.custom.faults import blaming
from gpagents.games.custom.game import CustomGame
from gpagents.games.drawing.shapes import SENSE_OFF, SENSE_ON, badge, shade, write
from gpagents.games.drawing.tile_view import OUTSIDE, TileView
from gpagents.games.drawing.view import Position, View
from gpagents.games.state import sense
from gpagents.games.vocabulary import Word
from gpagents.levels.model import Level

_ROW, _TOP, _MARGIN = 34, 44, 16


def _draw_gauge(surface: pygame.Surface, row: pygame.Rect, word: Word, reading: float) -> None:
    low, high = word.bounds
    size = min(14, max(8, row.height - 4))
    track = pygame.Rect(0, 0, row.width // 2, row.height // 2)
    track.midleft = row.left + row.width * 3 // 8, row.centery
    write(surface, word.name, (track.left - 10, row.centery), size, SENSE_OFF, "midright")
    pygame.draw.rect(surface, shade(OUTSIDE, 0.15), track)
    if not math.isnan(reading):
        zero, tip = (track.width * (min(max(n, low), high) - low) / (high - low) for n in (0, reading))
        surface.fill(
            SENSE_ON, (track.left + min(zero, tip), track.top, max(2, abs(tip - zero)), track.height)
        )
    text = f"{reading:.3g}" if word.numeric else "yes" if reading > 0 else "no"
    write(surface, text, (track.right + 8, row.centery), size, SENSE_OFF, "midleft")


class GaugeView(View):
    """Needs nothing from a game but its declaration."""

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.game = get_game(level.game)

    def draw(
        self, surface: pygame.Surface, w: Any, senses: bool = False, ghosts: Sequence[Position] = ()
    ) -> None:
        surface.fill(OUTSIDE)
        self.draw_scene(surface, w)
        badge(surface, f"score {w.s.score:g}   frame {w.s.frame}")

    def draw_scene(self, surface: pygame.Surface, w: Any) -> None:
        room = surface.height - _TOP - _MARGIN
        shown = self.game.vocabulary.sensors[: max(0, room // 12)]
        height = min(_ROW, room // max(1, len(shown)))
        for index, word in enumerate(shown):
            row = pygame.Rect(_MARGIN, _TOP + index * height, surface.width - 2 * _MARGIN, height)
            _draw_gauge(surface, row, word, float(sense(w, index)))


class _UsersView(GaugeView):
    def draw_scene(self, surface: pygame.Surface, w: Any) -> None:
        game = cast(CustomGame, self.game)
        with blaming(game.files, game.home):
            (game.draw or super().draw_scene)(surface, w)


def _view_for(level: Level) -> View:
    game = cast(CustomGame, get_game(level.game))
    return TileView(level) if game.legend and not game.draw else _UsersView(level)


VIEW = _view_for
