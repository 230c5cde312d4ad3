"""Painting a flat level with the mouse."""

from enum import Enum

import pygame

from gpagents.editor.documents.clips import Clip, shifted
from gpagents.editor.studio import theme
from gpagents.editor.studio.canvas import ARROWS, Canvas
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.flat.guides import draw_markings, draw_rules, draw_whereabouts, outline
from gpagents.games.drawing.camera import zoom_to_fit
from gpagents.games.drawing.shapes import WHITE, tint
from gpagents.games.drawing.tile_view import map_of
from gpagents.levels.model import EMPTY, Point

_PAN_PIXELS = 60
_LEAST_CLOSE_ZOOM = 16


class Tool(Enum):
    BRUSH = "b", "Paint by dragging"
    RECTANGLE = "r", "Drag out a filled rectangle"
    FILL = "f", "Fill a patch of like tiles"
    SELECT = "m", "Select a rectangle; drag the selection to move it"
    PICK = "i", "Eyedropper: take the tile that is clicked"
    PAN = "h", "Drag the view"


class FlatCanvas(Canvas):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.view = map_of(desk.game, desk.editor.level)
        self.camera = self.view.camera
        self.tool, self.z = Tool.BRUSH, 0
        self._last: Point | None = None
        """During a drag: where the brush last was, or where the rectangle began."""
        self._char, self._gesture, self._panning = "", object(), False
        self._noun = "map" if desk.game.grids_are == "maps" else "grid"
        self._grip: Point | None = None
        """While the selection is dragged: from its corner to the cell that the pointer holds."""
        self.commands = [
            *map(self._tool_command, Tool),
            Command("Right button", "Erase with the tool in hand", hint="erase"),
            Command("Wheel", "Zoom; the middle button and the arrows pan", hint="zoom"),
            *(self._pan_command(key, *way) for key, way in ARROWS.items()),
            *self.selection_commands(),
            Command("escape", "", lambda: self.selection.drop()),
            Command("home", "Show the whole level", self.go_home, "Fit"),
            Command(
                "s", "Take the start, to put it down with a click", lambda: self._take("S"), hint="start"
            ),
            Command("g", "Take the goal", lambda: self._take("G"), hint="goal" * ("G" in self.palette.chars)),
            Command("ctrl+r", "Change the size", self._ask_size, "Resize"),
            *(self._map_commands() if desk.game.max_grids > 1 else ()),
        ]

    def _tool_command(self, tool: Tool) -> Command:
        def choose() -> None:
            self.tool = tool

        name = tool.name.title()
        return Command(*tool.value, choose, name, name.lower(), lambda: self.tool == tool)

    def _pan_command(self, key: str, right: int, down: int) -> Command:
        return Command(
            key, "", lambda: self.camera.pan(-right * _PAN_PIXELS, -down * _PAN_PIXELS), repeats=True
        )

    def _map_commands(self) -> list[Command]:
        desk, noun = self.desk, self._noun

        def turn(steps: int) -> None:
            self.selection.drop()
            self.z = (self.z + steps) % len(desk.editor.level.grids)

        def add() -> None:
            desk.editor.add_grid()
            self.z = len(desk.editor.level.grids) - 1

        def room_for_more() -> bool:
            return len(desk.editor.level.grids) < desk.game.max_grids

        def several() -> bool:
            return len(desk.editor.level.grids) > 1

        return [
            Command("page down", f"Go to the next {noun}", lambda: turn(1), f"Next {noun}", enabled=several),
            Command("page up", f"Go to the {noun} before", lambda: turn(-1), enabled=several),
            Command("ctrl+m", f"Add a {noun}", add, f"Add {noun}", enabled=room_for_more),
            Command(
                "ctrl+delete", f"Remove this {noun}", lambda: desk.editor.remove_grid(self.z), enabled=several
            ),
        ]

    @property
    def status(self) -> str:
        grids = self._catch_up()
        cell, (width, height) = self.pointed(), self.view.extent(self.z)
        where = f"{cell.x},{cell.y}   " if cell and self.desk.editor.holds(cell) else ""
        which = f"{self._noun} {self.z + 1} of {grids}   " * (grids > 1)
        return f"{where}{which}{width} x {height}"

    def cell_at(self, pixel: tuple[int, int]) -> Point:
        return Point(*self.camera.cell((pixel[0] - self.area.x, pixel[1] - self.area.y)), self.z)

    @property
    def is_drawing(self) -> bool:
        return bool(self._last or self._grip)

    def pointed(self) -> Point | None:
        return self.cell_at(self.desk.ui.pointer) if self.area.collidepoint(self.desk.ui.pointer) else None

    def look_at(self, cell: Point) -> None:
        self.z, self.camera.zoom = cell.z, max(self.camera.zoom, _LEAST_CLOSE_ZOOM)
        self._catch_up()
        self.camera.look_at(cell.x + 0.5, cell.y + 0.5, self.view.extent(self.z))

    def paste(self, clip: Clip) -> None:
        self.tool = Tool.SELECT
        self.selection.paste(clip, self.pointed() or self.cell_at(self.area.center))

    def nudge(self, right: int, down: int) -> None:
        self.selection.move((right, down))

    def select_all(self) -> None:
        self.tool = Tool.SELECT
        self.selection.select_all(self.z)

    def handle(self, event: pygame.Event) -> bool:
        self._catch_up()
        pointer = self.desk.ui.pointer
        if event.type == pygame.MOUSEWHEEL and self.area.collidepoint(pointer):
            self.camera.zoom_by(event.y, (pointer[0] - self.area.x, pointer[1] - self.area.y))
        elif event.type == pygame.MOUSEBUTTONDOWN and self.area.collidepoint(event.pos):
            self._press(self.cell_at(event.pos), event.button)
        elif event.type == pygame.MOUSEMOTION and self._panning:
            self.camera.pan(*event.rel)
        elif event.type == pygame.MOUSEMOTION and self._last and self.tool == Tool.BRUSH:
            first, self._last = self._last, self.cell_at(event.pos)
            self.desk.editor.line(first._replace(z=self.z), self._last, self._char, self._gesture)
        elif event.type == pygame.MOUSEMOTION and self._last and self.tool == Tool.SELECT:
            self.selection.select(self._last, self.cell_at(event.pos))
        elif event.type == pygame.MOUSEMOTION and self._grip and (box := self.selection.box):
            self.selection.move(shifted(self.cell_at(event.pos), shifted(box.low, self._grip), -1))
        elif event.type == pygame.MOUSEBUTTONUP:
            if self._last and self.tool == Tool.RECTANGLE:
                self.desk.editor.box(self._last._replace(z=self.z), self.cell_at(event.pos), self._char)
            self.let_go()
        return False

    def let_go(self) -> None:
        self._last, self._grip, self._panning = None, None, False

    def update(self, seconds: float) -> None:
        self._catch_up()

    def draw(self, surface: pygame.Surface) -> None:
        self._catch_up()
        sheet, camera = surface.subsurface(self.area), self.camera
        self.view.draw_level(sheet, self.z)
        # The view chose the first picture. From now on only the user moves it.
        camera.following, camera.zoomed = False, True
        draw_rules(sheet, camera, self.view.extent(self.z))
        for place in self.view.level.required_places:
            if place.low.z <= self.z <= place.high.z:
                outline(sheet, camera, place, theme.GREEN, "required")
        draw_markings(sheet, camera, self.markings, self.z)
        if box := self.selection.box:
            outline(sheet, camera, box, WHITE)
        draw_whereabouts(sheet, camera, self.view.extent(self.z))
        if self._last or (self.area.collidepoint(self.desk.ui.pointer) and not self.desk.dialog):
            self._draw_cursor(sheet)

    def _catch_up(self) -> int:
        """With the level, which undo may have changed. Returns its number of grids."""
        self.view.level = self.desk.editor.level
        self.z = min(self.z, len(self.view.level.grids) - 1)
        return len(self.view.level.grids)

    def _press(self, cell: Point, button: int) -> None:
        editor = self.desk.editor
        self._char = chr(EMPTY) if button == pygame.BUTTON_RIGHT else self.palette.char
        if button == pygame.BUTTON_MIDDLE or self.tool == Tool.PAN:
            self._panning = True
        elif self.tool == Tool.SELECT:
            self._select(cell, button)
        elif self.tool == Tool.PICK:
            self._take(editor.pick(cell) or self.palette.char)
        elif self.tool == Tool.FILL:
            editor.flood(cell, self._char)
        else:
            self._last, self._gesture = cell, object()
            if self.tool == Tool.BRUSH:
                editor.paint(cell, self._char, self._gesture)

    def _select(self, cell: Point, button: int) -> None:
        if button == pygame.BUTTON_RIGHT:
            self.selection.drop()
        elif (box := self.selection.box) and box.covers(cell):
            self._grip = shifted(cell, box.low, -1)
        else:
            self._last = cell
            self.selection.select(cell, cell)

    def _take(self, char: str) -> None:
        if char in self.palette.chars:
            self.palette.char, self.tool = char, Tool.BRUSH

    def go_home(self) -> None:
        self._catch_up()
        width, height = self.view.extent(self.z)
        self.camera.x, self.camera.y = width / 2, height / 2
        self.camera.zoom = min(64, zoom_to_fit(self.area.inflate(-16, -16).size, (width, height)))

    def _ask_size(self) -> None:
        def resize(width: int, height: int, right: int, down: int) -> None:
            self.desk.editor.resize(width, height, self.z, (right, down))

        width, height = self.view.extent(self.z)
        message = "Cells are added or cut on the right and at the bottom, after what is there is shifted."
        self.ask_size(message, {"Width": width, "Height": height, "Shift right": 0, "Shift down": 0}, resize)

    def _draw_cursor(self, sheet: pygame.Surface) -> None:
        cell = self.cell_at(self.desk.ui.pointer)
        box = self.camera.rect(cell.x, cell.y)
        if self._last and self.tool == Tool.RECTANGLE:
            box.union_ip(self.camera.rect(self._last.x, self._last.y))
            tint(sheet, (*self.palette.tiles[self._char].colour, 170), box)
        elif self.tool == Tool.PAN or not self.desk.editor.holds(cell):
            return
        elif self.tool not in (Tool.PICK, Tool.SELECT) and not self._last:
            preview = self.view.sprite(self.palette.tiles[self.palette.char], box.width).copy()
            preview.set_alpha(150)
            sheet.blit(preview, box)
        pygame.draw.rect(sheet, WHITE, box.inflate(2, 2), 2)
