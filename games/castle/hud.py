"""What lies over the first-person picture: the weapon, the status bar, the map and the sensors."""

from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from gpagents.games.castle import sprites
from gpagents.games.castle.enemies import HURT_FRAMES
from gpagents.games.castle.legend import GOLD, LEGEND, SILVER, Mode, Weapon
from gpagents.games.castle.senses import FIRST_GRID, GRID_CELLS, GRID_SIDE, Grid, sense
from gpagents.games.castle.weapons import RELOAD_FRAMES, weapon_of
from gpagents.games.castle.world import NOBODY, UNIT, World, centre_of
from gpagents.games.drawing.shapes import SENSE_OFF, SENSE_ON, WHITE, shade, tint, write
from gpagents.games.drawing.view import Position

_PANEL, _LABEL, _DANGER, _PLAYER = (22, 26, 48), (150, 162, 206), (240, 70, 60), (64, 196, 255)
_FLASH_FRAMES = 4
_FRAME_RATE = 60

_MAP_COLOURS = np.full((128, 3), (30, 30, 38), np.uint8)
for _tile in LEGEND:
    if _tile.role not in ("empty", "scenery"):
        _MAP_COLOURS[ord(_tile.char)] = shade(_tile.colour, -0.25 * (_tile.role == "solid"))
_TRODDEN = (52, 78, 104)


def draw_weapon(surface: pygame.Surface, w: World) -> None:
    s, (width, height) = w.s, surface.get_size()
    kind = Weapon(weapon_of(s))
    firing = bool(s.attacks and 0 <= s.frame - s.ready_at + RELOAD_FRAMES[kind] < _FLASH_FRAMES)
    side = min(width, height) * 3 // 4
    sway = pygame.Vector2(side / 50 * (s.advanced > s.frame), 0).rotate(9 * int(s.frame))
    picture = pygame.transform.scale(sprites.weapon(kind, firing), (side, side))
    surface.blit(picture, picture.get_rect(midbottom=(width / 2 + side / 16 + sway.x, height + abs(sway.y))))
    pygame.draw.circle(surface, WHITE, (width / 2, height / 2), max(2, height // 120), 1)
    if (pain := int(s.hurt - s.frame)) > 0:
        surface.fill((90 * pain // HURT_FRAMES, 0, 0), special_flags=pygame.BLEND_RGB_ADD)


def draw_status(bar: pygame.Surface, w: World) -> None:
    s, (width, height) = w.s, bar.get_size()
    seconds = int(max(0, min(s.clock, w.rules.time_limit) - s.frame)) // _FRAME_RATE
    fields = {
        "SCORE": f"{s.score:.0f}",
        "KILLS": f"{s.kills}/{w.rules.enemy_count}",
        "HEALTH": f"{s.health}",
        "AMMO": f"{s.ammo}",
        "TIME": f"{seconds // 60}:{seconds % 60:02}",
        "KEYS": "",
    }
    urgent = {"HEALTH": 4 * s.health <= w.rules.health, "AMMO": s.ammo == 0, "TIME": seconds < 10}
    bar.fill(_PANEL)
    size = max(6, min(height // 2, width // 28))
    for index, (label, value) in enumerate(fields.items()):
        box = pygame.Rect(index * width // len(fields), 0, width // len(fields), height).inflate(-4, -4)
        pygame.draw.rect(bar, shade(_PANEL, 0.07), box, border_radius=4)
        write(bar, label, (box.centerx, 0.24 * height), max(6, size // 2), _LABEL, "center")
        colour = _DANGER if urgent.get(label) else WHITE
        write(bar, value, (box.centerx, 0.64 * height), size, colour, "center", "DejaVuSans-Bold")
    for key, name, side in ((GOLD, "gold_key", -1), (SILVER, "silver_key", 1)):
        picture = sprites.thing(name)
        picture = pygame.transform.scale_by(picture.subsurface(picture.get_bounding_rect()), size / 14)
        picture.set_alpha(255 if s.keys & key else 40)
        bar.blit(picture, picture.get_rect(center=(box.centerx + side * size, 0.66 * height)))


def draw_map(
    surface: pygame.Surface,
    w: World,
    tiles: NDArray[np.int64],
    trodden: NDArray[np.bool_],
    senses: bool,
    ghosts: Sequence[Position],
) -> None:
    """`tiles` and `trodden` cover just the level. The map grows when there are others to show."""
    s, room = w.s, min(surface.size) * (0.7 if len(ghosts) else 0.42)
    colours = _MAP_COLOURS[tiles]
    colours[trodden] = _TRODDEN
    zoom = min(room / max(tiles.shape), room / 16)
    zoom = int(zoom) if zoom >= 2 else zoom
    plan = pygame.transform.scale_by(
        pygame.image.frombytes(colours.tobytes(), tiles.shape[::-1], "RGB"), zoom
    )

    def pixel(x: float, y: float) -> pygame.Vector2:
        return pygame.Vector2(float(x), float(y)) * (zoom / UNIT)

    player, dot = pixel(s.x, s.y), max(1.5, 0.4 * zoom)
    for x, y, _ in ghosts:
        pygame.draw.circle(plan, SENSE_OFF, pixel(x, y), dot)
    for x, y, mode in np.asarray(s.enemies)[["x", "y", "mode"]][: w.rules.enemy_count].tolist():
        if mode != Mode.DEAD:
            pygame.draw.circle(plan, _DANGER, pixel(x, y), dot)
    if senses:
        square = pygame.Rect(0, 0, GRID_SIDE * zoom, GRID_SIDE * zoom)
        pygame.draw.rect(plan, SENSE_OFF, square.move_to(center=pixel(*centre_of(s.cell))), 1)
        if s.foe != NOBODY:
            pygame.draw.line(plan, SENSE_ON, player, pixel(s.enemies[s.foe].x, s.enemies[s.foe].y))
    nose = pygame.Vector2(max(5, 0.9 * zoom), 0).rotate(int(s.angle))
    pygame.draw.polygon(plan, _PLAYER, [player + nose, *(player + nose.rotate(a) * 0.8 for a in (135, -135))])
    plan.set_alpha(225)
    area = surface.blit(plan, plan.get_rect(topright=(surface.width - 6, 6)))
    pygame.draw.rect(surface, _PANEL, area.inflate(4, 4), 2)


def draw_grids(surface: pygame.Surface, w: World) -> None:
    """The eleven grids that networks see, with straight ahead at the top."""
    cell = max(2, min(surface.height // 48, surface.width // 80))
    pitch_x, pitch_y = (GRID_SIDE + 2) * cell, (GRID_SIDE + 2) * cell + 2
    tint(surface, (*_PANEL, 190), pygame.Rect(4, 4, 2 * pitch_x + cell, 6 * pitch_y + cell // 2), 4)
    for grid in Grid:
        left, top = 4 + 1.5 * cell + grid % 2 * pitch_x, 6 + 2 * cell + grid // 2 * pitch_y
        write(surface, grid.name.lower(), (left, top), max(6, 3 * cell // 2), SENSE_OFF, "bottomleft")
        for spot in range(GRID_CELLS):
            row, column = divmod(spot, GRID_SIDE)
            colour = SENSE_ON if sense(w, FIRST_GRID + grid * GRID_CELLS + spot) else shade(_PANEL, 0.2)
            surface.fill(colour, (left + column * cell, top + row * cell, cell - 1, cell - 1))
