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
    """The numbers of a linked tile share a swatch, which steps through them when it is clicked again."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._art = map_of(desk.game, desk.editor.level)
        self.tiles = {tile.char: tile for tile in (*desk.game.legend, START, GOAL)}
        self.chars = desk.editor.brushes
        self.slots = desk.editor.slots
        self.char = "#" if "#" in self.chars else self.chars[1]
        self.area = pygame.Rect(0, 0, 1, 1)
        self._pitch, self._columns = _PITCHES[0], 1

    def lay_out(self, room: pygame.Rect) -> None:
        """Take the top of the room, with the largest swatches that fit."""
        for pitch in _PITCHES:
            self._pitch, self._columns = pitch, max(1, (room.width - 2 * GAP) // pitch)
            self.area = room.move_to(height=theme.ROW + GAP + pitch * -(-len(self.slots) // self._columns))
            if self.area.height <= room.height:
                break

    def swatch(self, char: str) -> pygame.Rect:
        row, column = divmod([char in slot for slot in self.slots].index(True), self._columns)
        left, top, side = self.area.left + GAP + 2, self.area.top + theme.ROW + 2, self._pitch - _BETWEEN
        return pygame.Rect(left + column * self._pitch, top + row * self._pitch, side, side)

    def turn(self, steps: int) -> None:
        self.char = self.chars[(self.chars.index(self.char) + steps) % len(self.chars)]

    def handle(self, event: pygame.Event) -> bool:
        slot = None
        if event.type == pygame.MOUSEBUTTONDOWN and not self._desk.host.captured:
            slot = self._slot_at(event.pos)
        elif event.type == pygame.KEYDOWN and pygame.K_1 <= event.key <= pygame.K_9:
            slot = next(iter(self.slots[event.key - pygame.K_1 :]), None)
        if slot and (len(slot) == 1 or self.char in slot):
            self.char = slot[(slot.find(self.char) + 1) % len(slot)]
        elif slot:
            self.char = self._desk.editor.next_to_link(slot)
        return bool(slot)

    def draw(self, surface: pygame.Surface) -> None:
        theme.heading(surface, "TILES", self.area, self.tiles[self.char].name.replace("_", " "))
        pointed = self._slot_at(self._desk.ui.pointer)
        for number, slot in enumerate(self.slots, 1):
            tile = self.tiles[self.char if self.char in slot else slot[0]]
            box = self.swatch(tile.char)
            surface.fill(self.tiles["."].colour, box)
            surface.blit(self._art.sprite(tile, box.width), box)
            if number < 10:
                _tag(surface, str(number), box, "topleft")
            if len(slot) > 1:
                _tag(surface, "+", box, "bottomright")
            if slot == pointed:
                again = " Click again for the next number." * (len(slot) > 1)
                self._desk.hover = f"{tile.name.replace('_', ' ')} ({tile.char}): {tile.description}{again}"
        pygame.draw.rect(surface, theme.AMBER, self.swatch(self.char).inflate(6, 6), 3, 4)

    def _slot_at(self, pixel: tuple[int, int]) -> str | None:
        return next((slot for slot in self.slots if self.swatch(slot[0]).collidepoint(pixel)), None)


def _tag(surface: pygame.Surface, text: str, box: pygame.Rect, corner: str) -> None:
    plate = pygame.Rect(0, 0, 10, 12).move_to(**{corner: getattr(box, corner)})
    surface.fill(theme.PANEL, plate)
    write(surface, text, plate.center, 10, theme.DIM, "center")
