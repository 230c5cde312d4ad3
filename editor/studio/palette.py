"""The tiles that the level editor paints with."""

import pygame

from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.theme import GAP
from gpagents.games.drawing.shapes import write
from gpagents.games.drawing.tile_view import GOAL, START, map_of

_SWATCH = 36
_PITCH = _SWATCH + 5


class Palette:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._art = map_of(desk.game, desk.editor.level)
        self.tiles = {tile.char: tile for tile in (*desk.game.legend, START, GOAL)}
        self.chars = desk.editor.brushes
        self.char = "#" if "#" in self.chars else self.chars[1]
        self.area = pygame.Rect(0, 0, 1, 1)

    def height_for(self, width: int) -> int:
        return theme.ROW + GAP + _PITCH * -(-len(self.chars) // self._columns(width))

    def swatch(self, char: str) -> pygame.Rect:
        row, column = divmod(self.chars.index(char), self._columns(self.area.width))
        left, top = self.area.left + GAP + 2, self.area.top + theme.ROW + 2
        return pygame.Rect(left + column * _PITCH, top + row * _PITCH, _SWATCH, _SWATCH)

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
            surface.blit(self._art.sprite(self.tiles[char], _SWATCH), box)
            if number < 10:
                corner = pygame.Rect(box.topleft, (10, 12))
                surface.fill(theme.PANEL, corner)
                write(surface, str(number), corner.center, 10, theme.DIM, "center")
        pygame.draw.rect(surface, theme.AMBER, self.swatch(self.char).inflate(6, 6), 3, 4)
        if pointed := self._char_at(self._desk.ui.pointer):
            tile = self.tiles[pointed]
            self._desk.hover = f"{tile.name.replace('_', ' ')} ({tile.char}): {tile.description}"

    def _columns(self, width: int) -> int:
        return max(1, (width - 2 * GAP) // _PITCH)

    def _char_at(self, pixel: tuple[int, int]) -> str | None:
        return next((char for char in self.chars if self.swatch(char).collidepoint(pixel)), None)
