"""The cubes' textures, painted from the legend's colours, and which side of which tile wears which."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer3d import legend

SIZE = 16

UNSEEN, OPAQUE, CLEAR, GLOWING = range(4)
"""The kinds of cube, to the eye."""


class Texture(IntEnum):
    PLAIN = 0
    STONE = 1
    GRASS = 2
    TURF = 3
    DIRT = 4
    BRICK = 5
    WOOD = 6
    SAND = 7
    LEAVES = 8
    GLASS = 9
    LAVA = 10
    CHECKERS = 11
    DISC = 12


LOOKS = np.zeros((256, 7), np.uint8)
"""For each tile: its kind, then the texture of each side."""
for _tile in legend.LEGEND:
    if _tile.name.upper() in Texture.__members__:
        LOOKS[ord(_tile.char)] = OPAQUE, *[Texture[_tile.name.upper()]] * 6
LOOKS[legend.GRASS, 1:] = *[Texture.TURF] * 4, Texture.GRASS, Texture.DIRT
LOOKS[[legend.GLASS, legend.LAVA], 0] = CLEAR, GLOWING


def paint_textures() -> NDArray[np.uint8]:
    """Indexed `[texture, up, across, channel]`."""
    rng = np.random.default_rng(0)
    up, across = np.indices((SIZE, SIZE))
    colours = {tile.name.upper(): tile.colour for tile in legend.LEGEND}
    sheet = np.full((len(Texture), SIZE, SIZE, 4), 255.0)

    def grain(amount: float, tall: int = 1, wide: int = 1) -> NDArray[np.float64]:
        patches = rng.uniform(1 - amount, 1 + amount, (SIZE // tall, SIZE // wide))
        return patches.repeat(tall, 0).repeat(wide, 1)

    rim = (np.minimum(up, across) == 0) | (np.maximum(up, across) == SIZE - 1)
    bevel = 1 + 0.1 * ((up == SIZE - 1) | (across == 0)) - 0.16 * ((up == 0) | (across == SIZE - 1))
    waves = np.sin((across + 3 * np.sin(up * np.pi / 8)) * np.pi / 4) + np.sin((up + across) * np.pi / 8)
    shades = {
        Texture.STONE: grain(0.04) * grain(0.06, 2, 4) * bevel,
        Texture.GRASS: grain(0.07) * grain(0.04, 2, 2) * (1 - 0.04 * rim),
        Texture.DIRT: grain(0.09) * grain(0.08, 2, 2),
        Texture.BRICK: grain(0.05) * grain(0.07, 4, 4),
        Texture.WOOD: grain(0.06, 1, 4) * grain(0.05, 4, 16) * np.where(up % 4 == 0, 0.72, 1),
        Texture.SAND: grain(0.04) * (1 - 0.05 * rim),
        Texture.LEAVES: grain(0.14) * grain(0.16, 2, 2),
        Texture.GLASS: 1 + 0.04 * rim,
        Texture.LAVA: grain(0.03),
    }
    for texture, shade in shades.items():
        sheet[texture, ..., :3] = shade[..., None] * colours[texture.name]
    sheet[Texture.BRICK, (up % 4 == 0) | ((across + up // 4 * 4) % 8 == 0), :3] = 190, 160, 140
    fringe = up >= SIZE - rng.integers(3, 6, SIZE)
    sheet[Texture.TURF] = np.where(fringe[..., None], sheet[Texture.GRASS], sheet[Texture.DIRT])
    glint = (np.abs(up - across - 5) < 1) & (across > 2) & (up < 13)
    sheet[Texture.GLASS, ..., 3] = np.where(rim, 190, np.where(glint, 120, 36))
    sheet[Texture.LAVA, ..., 1] += 34 * waves
    sheet[Texture.CHECKERS, (up // 4 + across // 4) % 2 == 0, :3] = 28
    sheet[Texture.DISC, ..., 3] = 255 * (np.hypot(up - 7.5, across - 7.5) < 7.6)
    return sheet.clip(0, 255).astype(np.uint8)
