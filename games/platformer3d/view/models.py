"""Figures made of boxes, and the sky. A figure faces along x, with y to its right and its feet at z = 0."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.games.platformer3d.view.mesher import CORNERS, CUBE, SIDE_LIGHT, Vertex
from gpagents.games.platformer3d.view.textures import Texture
from gpagents.games.records import dtype_of

Triple = tuple[float, float, float]
WHITE = (255, 255, 255)


class Box(NamedTuple):
    middle: Triple
    size: Triple
    colour: Triple = WHITE
    swing: float = 0
    """How far its lower end moves forwards at a full stride."""
    texture: Texture = Texture.PLAIN
    mirrored: bool = False
    """Whether it has a twin on the other side, which swings the other way."""


class Model:
    def __init__(self, *boxes: Box, sides: Sequence[int] = range(6)) -> None:
        twins = [
            box._replace(middle=(box.middle[0], -box.middle[1], box.middle[2]), swing=-box.swing)
            for box in boxes
            if box.mirrored
        ]
        boxes, cube = (*boxes, *twins), CUBE[sides]
        vertices = np.zeros((len(boxes), len(sides), 4), dtype_of(Vertex))
        for faces, box in zip(vertices, boxes, strict=True):
            faces["position"] = (cube - 0.5) * box.size + box.middle
            faces["texel"][..., :2], faces["texel"][..., 2] = CORNERS, box.texture
            faces["colour"][..., :3] = np.sqrt(SIDE_LIGHT[sides, None, None]) * box.colour
        self._vertices = vertices.ravel()
        self._swings = np.ravel([box.swing * (1 - cube[..., 2]) for box in boxes])

    def at(
        self,
        places: ArrayLike,
        heading: ArrayLike = 0,
        stride: ArrayLike = 0,
        height: ArrayLike = 1,
        tint: ArrayLike = (*WHITE, 255),
    ) -> NDArray[Any]:
        """Vertices for a copy at each place. The other arguments are for all the copies, or one for each."""
        places = np.reshape(places, (-1, 1, 3))
        heading, stride, height = (
            np.reshape(each, (-1, 1)) for each in (np.radians(heading), stride, height)
        )
        tint = np.reshape(tint, (-1, 1, 4))
        x, y, z = self._vertices["position"].T
        x = x + self._swings * stride
        cos, sin = np.cos(heading), np.sin(heading)
        copies: NDArray[Any] = np.empty((len(places), len(self._vertices)), self._vertices.dtype)
        copies["position"] = places + np.stack(
            np.broadcast_arrays(x * cos - y * sin, x * sin + y * cos, z * height), axis=-1
        )
        copies["texel"] = self._vertices["texel"]
        copies["colour"][..., :3] = self._vertices["colour"][:, :3] * (tint[..., :3] / 255)
        copies["colour"][..., 3] = tint[..., 3]
        return copies.ravel()


_SUIT, _DARK, _SHELL = (44, 122, 236), (34, 40, 58), (240, 243, 248)
PLAYER = Model(
    Box((0, 0.09, 0.14), (0.14, 0.13, 0.28), _DARK, swing=0.2, mirrored=True),
    Box((0, 0, 0.42), (0.24, 0.36, 0.3), _SUIT),
    Box((0, 0.23, 0.41), (0.11, 0.1, 0.28), _SHELL, swing=-0.18, mirrored=True),
    Box((-0.17, 0, 0.44), (0.11, 0.26, 0.24), (255, 150, 40)),
    Box((0, 0, 0.73), (0.36, 0.38, 0.32), _SHELL),
    Box((0.17, 0, 0.73), (0.05, 0.3, 0.17), _DARK),
    Box((0.19, 0.07, 0.74), (0.03, 0.05, 0.08), (110, 240, 255), mirrored=True),
    Box((0, 0.2, 0.73), (0.12, 0.04, 0.12), _SUIT, mirrored=True),
    Box((0, 0, 0.9), (0.26, 0.08, 0.04), (240, 70, 60)),
)
GHOST = Model(Box((0, 0, 0.28), (0.3, 0.3, 0.56), (150, 200, 255)), Box((0, 0, 0.73), (0.36, 0.36, 0.32)))
ENEMY = Model(
    Box((0, 0.18, 0.06), (0.24, 0.16, 0.12), _DARK, swing=0.14, mirrored=True),
    Box((0, 0, 0.33), (0.6, 0.62, 0.44), (166, 66, 198)),
    Box((0.3, 0.14, 0.4), (0.03, 0.17, 0.15), mirrored=True),
    Box((0.31, 0.11, 0.38), (0.03, 0.08, 0.09), _DARK, mirrored=True),
    Box((0.3, 0, 0.21), (0.03, 0.36, 0.08), (60, 14, 60)),
    Box((0.31, 0.11, 0.22), (0.03, 0.06, 0.07), mirrored=True),
    Box((0.1, 0.22, 0.6), (0.09, 0.09, 0.12), (255, 226, 150), mirrored=True),
)
_GOLD = (255, 214, 56)
COIN = Model(
    Box((0, 0, 0.5), (0.07, 0.42, 0.26), _GOLD),
    Box((0, 0, 0.5), (0.068, 0.26, 0.42), _GOLD),
    Box((0, 0, 0.5), (0.1, 0.08, 0.22), (255, 246, 170)),
)
GOAL = Model(Box((0, 0, 0.5), (0.72, 0.72, 0.72), texture=Texture.CHECKERS))
BEACON = Model(Box((0, 0, 6.9), (0.22, 0.22, 12), (255, 246, 150)))
DISC = Model(Box((0, 0, 0), (0.7, 0.7, 0.03), texture=Texture.DISC), sides=[4])
FOOTPRINT = Model(Box((0, 0, 0), (0.3, 0.3, 0.04)), sides=[4])
PAD = Model(Box((0, 0, 0), (0.9, 0.9, 0.05)), sides=[4])
BEAD = Model(Box((0, 0, 0), (0.13, 0.13, 0.13)))
CELL = Model(Box((0, 0, 0.5), (1.01, 1.01, 1.01)))
OUTLINE = Model(
    *(
        Box((x, y, z + 0.5), (0.04 + (x == 0), 0.04 + (y == 0), 0.04 + (z == 0)))
        for x, y, z in product((-0.5, 0, 0.5), repeat=3)
        if (x, y, z).count(0) == 1
    )
)


def sky(horizon: Triple) -> NDArray[Any]:
    """A dome of radius one that fades from the horizon, with a sun and clouds. It is seen from inside."""
    pitches = np.array([-90, -50, -22, -4, 2, 10, 24, 50, 90])
    headings = np.arange(0, 361, 20)
    band, sector = np.indices((len(pitches) - 1, len(headings) - 1)).reshape(2, -1, 1)
    pitch, heading = pitches[band + CORNERS[:, 1]], np.radians(headings[sector + CORNERS[:, 0]])
    dome = np.zeros(pitch.shape, dtype_of(Vertex))
    level = np.cos(np.radians(pitch))
    dome["position"] = np.stack(
        [np.cos(heading) * level, np.sin(heading) * level, np.sin(np.radians(pitch))], axis=-1
    )
    stops = [(96, 150, 214), (140, 186, 232), horizon, horizon, (134, 188, 244), (66, 132, 226)]
    for channel, values in enumerate(zip(*stops, strict=True)):
        dome["colour"][..., channel] = np.interp(pitch, (-90, -22, -4, 2, 24, 90), values)
    rng = np.random.default_rng(1)
    puffs = [Box((0, 0, 0), (0.07, 0.12, 0.012)), Box((0.02, 0.04, 0.004), (0.08, 0.08, 0.016))]
    around, away = rng.uniform(0, 2 * np.pi, 44), rng.uniform(0.3, 0.85, 44)
    places = np.column_stack([np.cos(around) * away, np.sin(around) * away, rng.uniform(0.1, 0.2, 44)])
    places[::3, 2] *= -1.6
    clouds = Model(*puffs).at(places, heading=90 * rng.integers(4, size=44))
    clouds["colour"] = 255 - (255 - clouds["colour"]) // 4
    sun = Model(Box((0, 0, 0), (0.001, 0.09, 0.09))).at([0.5, 0.55, 0.5], heading=48)
    sun["colour"] = 255, 250, 214, 255
    return np.concatenate([clouds, sun, dome.ravel()])
