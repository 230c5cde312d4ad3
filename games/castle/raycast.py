"""The ray caster. It knows only pictures and distances, in cells, and nothing of the rules.

Pictures are squares of packed RGB, indexed `[picture, x, y]`; in sprites, 0 is see-through.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled, frame_kernel

Pixels = NDArray[np.uint32]

SIDE = 64
OPEN = -1
"""In `Scene.walls`, a cell without a wall."""
FLOOR, CEILING, JAMB = range(3)
"""The first three textures."""
_NEAREST = 0.12


class Eye(NamedTuple):
    x: float
    y: float
    cos: float
    sin: float
    focal: float
    """The height in pixels of a wall one cell away."""


class Scene(NamedTuple):
    """Its grids are indexed `[y, x]`, and walls close them all round."""

    textures: Pixels
    walls: NDArray[np.int64]
    door_axes: NDArray[np.int64]
    """1 for a door that is crossed along x, 2 along y, and 0 elsewhere."""
    door_gaps: NDArray[np.float64]
    glows: NDArray[np.int64]
    """A colour to mix into the floor, or 0."""
    block_x: float
    block_y: float
    block: int
    """The corner and the texture of a wall that is sliding between cells, or OPEN."""


@compiled
def _light(distance: float) -> int:
    return int(70 + 186 / (1 + 0.012 * distance * distance))


@compiled
def _dim(colour: int, light: int) -> int:
    """Scale all three channels by `light` / 256, two of them in one product."""
    return (colour & 0xFF00FF) * light >> 8 & 0xFF00FF | (colour & 0xFF00) * light >> 8 & 0xFF00


@compiled
def _hit_wall(scene: Scene, eye: Eye, dx: float, dy: float) -> tuple[float, int, float, bool]:
    """Where a ray ends: its depth, the texture, how far across that, and whether the face looks along x."""
    x, y = int(eye.x), int(eye.y)
    next_x, next_y = (x + (dx > 0) - eye.x) / dx, (y + (dy > 0) - eye.y) / dy
    while True:
        axis = scene.door_axes[y, x]
        if axis:
            depth = (x + 0.5 - eye.x) / dx if axis == 1 else (y + 0.5 - eye.y) / dy
            along = eye.y + depth * dy - y if axis == 1 else eye.x + depth * dx - x
            if depth > 0 and scene.door_gaps[y, x] <= along < 1:
                return depth, scene.walls[y, x], along - scene.door_gaps[y, x], axis == 1
        along_x, depth = next_x < next_y, min(next_x, next_y)
        if along_x:
            x, next_x = x + (1 if dx > 0 else -1), next_x + abs(1 / dx)
        else:
            y, next_y = y + (1 if dy > 0 else -1), next_y + abs(1 / dy)
        if scene.walls[y, x] != OPEN and not scene.door_axes[y, x]:
            along = (eye.y + depth * dy) * np.sign(dx) if along_x else (eye.x + depth * dx) * -np.sign(dy)
            return depth, JAMB if axis else scene.walls[y, x], along % 1, along_x


@compiled
def _hit_block(scene: Scene, eye: Eye, dx: float, dy: float) -> tuple[float, int, float, bool]:
    enter_x, enter_y = (scene.block_x + (dx < 0) - eye.x) / dx, (scene.block_y + (dy < 0) - eye.y) / dy
    depth = max(enter_x, enter_y)
    if scene.block == OPEN or not 0 < depth < min(enter_x + abs(1 / dx), enter_y + abs(1 / dy)):
        return math.inf, OPEN, 0.0, False
    if enter_x > enter_y:
        return depth, scene.block, (eye.y + depth * dy - scene.block_y) * np.sign(dx) % 1, True
    return depth, scene.block, (eye.x + depth * dx - scene.block_x) * -np.sign(dy) % 1, False


@frame_kernel
def cast_walls(scene: Scene, eye: Eye, screen: Pixels, depths: NDArray[np.float64]) -> None:
    """Fill `screen[x, y]` with walls, floor and ceiling, and `depths` with each column's distance."""
    width, height = screen.shape
    for column in range(width):
        # The odd offset keeps every ray off the axes, where the sums below would divide by zero.
        aside = (column + 0.499 - width / 2) / eye.focal
        dx, dy = eye.cos - eye.sin * aside, eye.sin + eye.cos * aside
        wall, block = _hit_wall(scene, eye, dx, dy), _hit_block(scene, eye, dx, dy)
        depth, texture, along, along_x = wall if wall[0] < block[0] else block
        depths[column] = depth
        strip = scene.textures[texture, min(int(along * SIDE), SIDE - 1)]
        light, texels = _light(depth) * (13 if along_x else 16) // 16, SIDE * depth / eye.focal
        for row in range(height // 2, height):
            below, mirrored = row + 0.5 - height // 2, max(0, 2 * (height // 2) - 1 - row)
            texel = int(below * texels)
            if texel < SIDE // 2:
                screen[column, row] = _dim(as_int(strip[SIDE // 2 + texel]), light)
                screen[column, mirrored] = _dim(as_int(strip[SIDE // 2 - 1 - texel]), light)
                continue
            reach = eye.focal / 2 / below
            x, y, far_light = (
                int((eye.x + reach * dx) * SIDE),
                int((eye.y + reach * dy) * SIDE),
                _light(reach),
            )
            floor = _dim(as_int(scene.textures[FLOOR, x % SIDE, y % SIDE]), far_light)
            glow = scene.glows[y // SIDE, x // SIDE]
            screen[column, row] = _dim(floor, 176) + _dim(glow, 80) if glow else floor
            screen[column, mirrored] = _dim(as_int(scene.textures[CEILING, x % SIDE, y % SIDE]), far_light)


@frame_kernel
def cast_sprites(
    pictures: Pixels, spots: NDArray[np.float64], focal: float, screen: Pixels, depths: NDArray[np.float64]
) -> None:
    """Draw sprites in the order given. A spot is how far ahead, how far right, a picture and an opacity."""
    width, height = screen.shape
    for index in range(len(spots)):
        ahead, picture, opacity = spots[index, 0], int(spots[index, 2]), int(256 * spots[index, 3])
        if ahead < _NEAREST:
            continue
        side, light = focal / ahead, _light(ahead) * opacity >> 8
        left, top = width / 2 + (spots[index, 1] - 0.5) * side, (height - side) / 2
        for column in range(max(0, math.ceil(left)), min(width, math.ceil(left + side))):
            if depths[column] > ahead:
                strip = pictures[picture, min(int((column - left) * SIDE / side), SIDE - 1)]
                for row in range(max(0, math.ceil(top)), min(height, math.ceil(top + side))):
                    colour = as_int(strip[min(int((row - top) * SIDE / side), SIDE - 1)])
                    if colour:
                        screen[column, row] = _dim(colour, light) + _dim(
                            as_int(screen[column, row]), 256 - opacity
                        )
