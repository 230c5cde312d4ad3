"""The tiles that the level editor paints with."""

import pygame

from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.theme import GAP
from gpagents.games.drawing.shapes import write
from gpagents.games.drawing.tile_view import GOAL, START, map_of

_PITCHES = range(41, 16, -2)
_BETWEEN = 5


class Palette:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._art = map_of(desk.game, desk.editor.level)
        self.tiles = {tile.char: tile for tile in (*desk.game.legend, START, GOAL)}
        self.chars = desk.editor.brushes
        self.char = "#" if "#" in self.chars else self.chars[1]
        self.area = pygame.Rect(0, 0, 1, 1)
        self._pitch, self._columns = _PITCHES[0], 1

    def lay_out(self, room: pygame.Rect) -> None:
        """Take the top of the room, with the largest swatches that fit."""
        for pitch in _PITCHES:
            self._pitch, self._columns = pitch, max(1, (room.width - 2 * GAP) // pitch)
            self.area = room.move_to(height=theme.ROW + GAP + pitch * -(-len(self.chars) // self._columns))
            if self.area.height <= room.height:
                break

    def swatch(self, char: str) -> pygame.Rect:
        row, column = divmod(self.chars.index(char), self._columns)
        left, top, side = self.area.left + GAP + 2, self.area.top + theme.ROW + 2, self._pitch - _BETWEEN
        return pygame.Rect(left + column * self._pitch, top + row * self._pitch, side, side)

    def turn(self, steps: int) -> None:
        self.char = self.chars[(self.chars.index(self.char) + steps) % len(self.chars)]

    def handle(self, event: pygame.Event) -> bool:
        chosen = None
        if event.type == pygame.MOUSEBUTTONDOWN and not self._desk.host.captured:
            chosen = self._char_at(event.pos)
        elif event.type == pygame.KEYDOWN and pygame.K_1 <= event.key <= pygame.K_9:
            chosen = self.chars[event.key - pygame.K_1 :][:1]
        self.char = chosen or self.char
        return bool(chosen)

    def draw(self, surface: pygame.Surface) -> None:
        theme.heading(surface, "TILES", self.area, self.tiles[self.char].name.replace("_", " "))
        for number, char in enumerate(self.chars, 1):
            box = self.swatch(char)
            surface.fill(self.tiles["."].colour, box)
            surface.blit(self._art.sprite(self.tiles[char], box.width), box)
            if number < 10:
                corner = pygame.Rect(box.topleft, (10, 12))
                surface.fill(theme.PANEL, corner)
                write(surface, str(number), corner.center, 10, theme.DIM, "center")
        pygame.draw.rect(surface, theme.AMBER, self.swatch(self.char).inflate(6, 6), 3, 4)
        if pointed := self._char_at(self._desk.ui.pointer):
            tile = self.tiles[pointed]
            self._desk.hover = f"{tile.name.replace('_', ' ')} ({tile.char}): {tile.description}"

    def _char_at(self, pixel: tuple[int, int]) -> str | None:
        return next((char for char in self.chars if self.swatch(char).collidepoint(pixel)), None)
