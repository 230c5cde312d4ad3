"""Pointing things out in a level of cubes: the edges of a box, and a camera that sees a cell."""

from itertools import combinations, product

import numpy as np
import pygame

from gpagents.editor.studio.panels.imagined_paths import Projection, draw_line
from gpagents.games.drawing.shapes import Colour
from gpagents.games.platformer3d.view.camera import Camera, cells_along
from gpagents.games.platformer3d.view.scene import Scene
from gpagents.levels.model import EMPTY, Box, Point

_EDGE_POINTS = 33
"""An edge is drawn in pieces, since a part of it may lie behind the camera."""
_DISTANCE, _CLEARANCE = 8, 0.3
_PITCHES, _TURNS = (-40, -65, -15, -88), (0, 45, -45, 90, -90, 180)
"""In order of preference."""


def draw_box(surface: pygame.Surface, project: Projection, box: Box, colour: Colour) -> None:
    corners = np.array(list(product(*zip(box.low, np.add(box.high, 1), strict=True))), float)
    for first, last in combinations(corners, 2):
        if np.count_nonzero(first != last) == 1:
            draw_line(surface, project(np.linspace(first, last, _EDGE_POINTS)), colour, 2)


def camera_on(cell: Point, scene: Scene, heading: float) -> Camera:
    """From the side with the most room, and as near to `heading` as can be."""

    def room_behind(camera: Camera) -> float:
        sight = cells_along(camera.eye, -camera.forward, _DISTANCE)
        hits = (distance for other, distance in sight if other != cell and scene.terrain.tile(other) != EMPTY)
        return next(hits, _DISTANCE) - _CLEARANCE

    middle = Camera(cell.x + 0.5, cell.y + 0.5, cell.z + 0.5)
    views = (
        middle._replace(heading=heading + turn, pitch=pitch) for pitch, turn in product(_PITCHES, _TURNS)
    )
    camera = max(views, key=room_behind)
    # A buried cell can't be seen from anywhere, but its label shows through.
    room = room_behind(camera)
    return camera.moved(-camera.forward * (room if room > 1 else _DISTANCE))
