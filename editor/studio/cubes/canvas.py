"""Building in 3D: fly about, and add or remove the cube under the crosshair."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pygame

from gpagents.editor.documents.clips import Clip, Region, shifted
from gpagents.editor.playing.hands import DEGREES_A_PIXEL
from gpagents.editor.studio import theme
from gpagents.editor.studio.canvas import Canvas
from gpagents.editor.studio.commands import CONTROL, Command
from gpagents.editor.studio.cubes.guides import camera_on, draw_box
from gpagents.editor.studio.cubes.stage import STEEPEST, CubeStage, project
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.markings import Markings
from gpagents.games.drawing.shapes import WHITE, badge
from gpagents.games.platformer3d.view.camera import Camera, cells_along
from gpagents.games.platformer3d.view.scene import Scene
from gpagents.levels.model import EMPTY, Level, Point

REACH = 12
"""In cubes."""
_FLYING_SPEED = 9
_TURNING_SPEED = 90
_FLIGHT = {
    pygame.K_w: (1, 0, 0),
    pygame.K_s: (-1, 0, 0),
    pygame.K_d: (0, 1, 0),
    pygame.K_a: (0, -1, 0),
    pygame.K_SPACE: (0, 0, 1),
    pygame.K_c: (0, 0, -1),
}
"""Forwards, to the right, and up."""
_TURNS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, 1), pygame.K_DOWN: (0, -1)}


class CubeCanvas(Canvas):
    def __init__(self, desk: Desk, stage: CubeStage) -> None:
        super().__init__(desk)
        self._stage = stage
        self.camera = self._first_camera()
        self.boxing = False
        self._corner: Point | None = None
        self._marked: Point | None = None
        """The first corner of a selection."""
        self._down: set[int] = set()
        self._tinted: tuple[Scene, Markings] | None = None
        self.commands = [
            Command("Click", "Look with the mouse until Esc, or with the arrows", hint="look"),
            Command("WASD", "Fly; Shift is faster", hint="fly"),
            Command("Space C", "Fly up and down", hint="up, down"),
            Command("e", "Add a cube; also the right button", self._add, "Add", "add"),
            Command(
                "q",
                "Remove a cube; also the left button",
                self._remove,
                "Remove",
                "remove",
            ),
            Command("i", "Take a cube's tile; also the middle button", self._pick, "Pick"),
            Command("b", "Box fill: add or remove two corners", self._box, "Box", "box", lambda: self.boxing),
            Command(
                "m",
                "Select a box: aim at two corners in turn",
                self._mark,
                "Select",
                "select",
                lambda: bool(self._marked),
            ),
            *self.selection_commands(),
            Command(
                "page up",
                "Move it up; with Shift, make it taller",
                lambda: self._lift(1),
                enabled=self.is_selecting,
                repeats=True,
            ),
            Command(
                "page down",
                "Move it down; with Shift, make it lower",
                lambda: self._lift(-1),
                enabled=self.is_selecting,
                repeats=True,
            ),
            Command("shift+page up", "", lambda: self._stretch(1), repeats=True),
            Command("shift+page down", "", lambda: self._stretch(-1), repeats=True),
            Command("Wheel", "Go through the palette", hint="tile"),
            Command("home", "Fly back to the start", self.go_home, "Home"),
            Command("ctrl+r", "Change the size", self._ask_size, "Resize"),
        ]

    @property
    def status(self) -> str:
        grids, (cube, _) = self.desk.editor.level.grids, self.aim()
        size = f"{grids[0].shape[1]} x {grids[0].shape[0]} x {len(grids)}"
        return f"{cube.x},{cube.y},{cube.z}   {size}" if cube else size

    def aim(self) -> tuple[Point | None, Point | None]:
        """Within reach: the cube under the crosshair, and the free cell before it or on the bare ground."""
        if hit := self._scene.pick(self.camera, REACH):
            return hit
        cells = (cell for cell, _ in cells_along(self.camera.eye, self.camera.forward, REACH))
        return None, next((above for above, below in pairwise(cells) if below.z < 0 <= above.z), None)

    def pointed(self) -> Point | None:
        return self.aim()[1]

    def starting_here(self) -> Level:
        """The player faces the way that the camera does."""
        level = super().starting_here()
        return replace(level, settings={**level.settings, "heading": str(round(self.camera.heading) % 360)})

    def look_at(self, cell: Point) -> None:
        self.camera = camera_on(cell, self._scene, self.camera.heading)

    def paste(self, clip: Clip) -> None:
        """The middle of the piece's bottom goes to the crosshair."""
        if cell := self._in_reach(self.pointed()):
            width, depth, _ = clip.box_at(cell).size
            self._follow(self.selection.paste(clip, shifted(cell, Point(width // 2, depth // 2), -1)))

    def nudge(self, right: int, down: int) -> None:
        facing = Camera(0, 0, 0, 90 * round(self.camera.heading / 90))
        step = (facing.right * right - facing.forward * down).round().astype(int).tolist()
        self._follow(self.selection.move(step))

    def select_all(self) -> None:
        self.selection.select_all()

    def handle(self, event: pygame.Event) -> bool:
        host = self.desk.host
        if event.type == pygame.KEYDOWN and not event.mod & CONTROL:
            if event.key == pygame.K_ESCAPE:
                if not host.captured:
                    self.selection.drop()
                self.let_go()
            self._down.add(event.key)
        elif event.type == pygame.KEYUP:
            self._down.discard(event.key)
        elif event.type == pygame.MOUSEMOTION and host.captured:
            self._turn(event.rel[0] * DEGREES_A_PIXEL, -event.rel[1] * DEGREES_A_PIXEL)
        elif event.type == pygame.MOUSEWHEEL and (
            host.captured or self.area.collidepoint(self.desk.ui.pointer)
        ):
            self.palette.turn(-event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and host.captured:
            {pygame.BUTTON_LEFT: self._remove, pygame.BUTTON_RIGHT: self._add}.get(event.button, self._pick)()
        elif event.type == pygame.MOUSEBUTTONDOWN and self.area.collidepoint(event.pos):
            host.capture(True)
        return False

    def let_go(self) -> None:
        self._down.clear()
        self._corner = self._marked = None
        self._tint(Markings())
        self.desk.host.capture(False)

    def update(self, seconds: float) -> None:
        ahead, right, up = sum((np.array(_FLIGHT.get(key, 0)) for key in self._down), np.zeros(3))
        level = self.camera._replace(pitch=0)
        way = level.forward * ahead + level.right * right + np.array([0, 0, up])
        haste = 4 if self._down & {pygame.K_LSHIFT, pygame.K_RSHIFT} else 1
        self.camera = self.camera.moved(way * _FLYING_SPEED * haste * seconds)
        for key in self._down & _TURNS.keys():
            self._turn(*(_TURNING_SPEED * seconds * part for part in _TURNS[key]))

    def draw(self, surface: pygame.Surface) -> None:
        cube, free = self.aim()
        self._tint(self.markings)
        self._stage.show(surface, self.area, self._scene, None, self.camera, target=cube or free)
        sheet, to_pixels = surface.subsurface(self.area), partial(project, self.camera, self.area.size)
        for place in self.desk.editor.level.required_places:
            draw_box(sheet, to_pixels, place, theme.GREEN)
        self.markings.draw(sheet, to_pixels)
        if box := self.selection.box:
            draw_box(sheet, to_pixels, box, WHITE)
        for first, last in ((self._corner, free), (self._marked, cube or free)):
            if first:
                draw_box(sheet, to_pixels, Region.between(first, last or first), theme.AMBER)
        for colour, grown in (((0, 0, 0), 2), (WHITE if free else (150, 150, 150), 0)):
            for size in ((18, 2), (2, 18)):
                surface.fill(
                    colour, pygame.Rect((0, 0), size).move_to(center=self.area.center).inflate(grown, grown)
                )
        if self.boxing or self._marked:
            text = "Box: now the opposite corner" if self._corner else "Box: add or remove the first corner"
            text = "Select: aim at the opposite corner, and press M" if self._marked else text
            badge(surface, text, (self.area.centerx, self.area.centery + 40), anchor="midtop")

    @property
    def _scene(self) -> Scene:
        return self._stage.scene_of(self.desk.editor.level)

    def _first_camera(self) -> Camera:
        level = self.desk.editor.level
        if level.start is None:
            return self._scene.overview()
        (x, y, z), goal = level.start, level.goal or level.start
        heading = float(np.degrees(np.arctan2(goal.y - y, goal.x - x)))
        over = Camera(x + 0.5, y + 0.5, z + 2.5, heading, -30)
        for back in (5, 3, 1.5):
            camera = over.moved(-over.forward * back)
            if self._scene.terrain.tile(Point(*map(int, np.floor(camera.eye)))) == EMPTY:
                return camera
        return over

    def go_home(self) -> None:
        self.camera = self._first_camera()

    def _turn(self, right: float, up: float) -> None:
        pitch = min(STEEPEST, max(-STEEPEST, self.camera.pitch + up))
        self.camera = self.camera._replace(heading=self.camera.heading + right, pitch=pitch)

    def _box(self) -> None:
        self.boxing, self._corner = not self.boxing, None

    def _pick(self) -> None:
        if cube := self.aim()[0]:
            self.palette.char = self.desk.editor.pick(cube) or self.palette.char

    def _add(self) -> None:
        self._put(self.aim()[1], self.palette.char)

    def _remove(self) -> None:
        self._put(self.aim()[0], chr(EMPTY))

    def _in_reach(self, cell: Point | None) -> Point | None:
        if cell is None:
            self.desk.say(f"No cube is within reach ({REACH} cubes). Fly closer.")
        return cell

    def _put(self, aimed: Point | None, char: str) -> None:
        if (cell := self._in_reach(aimed)) and self.boxing and self._corner is None:
            self._corner = cell
        elif cell:
            first, self._corner = self._corner or cell, None
            self._follow(Point(*self.desk.editor.build(first, cell, char)))

    def _mark(self) -> None:
        cube, free = self.aim()
        if (cell := self._in_reach(cube or free)) and self._marked is None:
            self.selection.drop()
            self._marked = cell
        elif cell and self._marked:
            self.selection.select(self._marked, cell)
            self._marked = None

    def _lift(self, layers: int) -> None:
        self.selection.move((0, 0, layers))

    def _stretch(self, layers: int) -> None:
        """The crosshair finds only cubes, so this is how the air above them is selected."""
        if box := self.selection.box:
            self.selection.select(box.low, box.high._replace(z=max(box.low.z, box.high.z + layers)))

    def _follow(self, shift: Point) -> None:
        """Stay with the level's contents, which have shifted as it grew."""
        self.camera = self.camera.moved(np.array(shift, float))

    def _tint(self, markings: Markings) -> None:
        if self._tinted != (self._scene, markings):
            self._tinted = self._scene, markings
            self._scene.set_tints(markings.tints)

    def _ask_size(self) -> None:
        def resize(width: int, depth: int, layers: int, right: int, down: int) -> None:
            self.desk.editor.resize(width, depth, shift=(right, down), layers=layers)

        width, depth, layers = self._scene.terrain.size
        fields = {"Width (x)": width, "Depth (y)": depth, "Layers (z)": layers, "Shift x": 0, "Shift y": 0}
        self.ask_size("The level also grows by itself as you build past its edge.", fields, resize)
