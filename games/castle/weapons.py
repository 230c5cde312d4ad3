"""The player's knife and guns."""

import numpy as np

from gpagents.games.castle.doors import spread_noise
from gpagents.games.castle.enemies import ARMS_LENGTH
from gpagents.games.castle.legend import CLIP, GOLD_KEY, MACHINE_GUN, Breed, Mode, Weapon
from gpagents.games.castle.world import (
    DROPPED,
    NOBODY,
    OCCUPANT,
    UNIT,
    Enemy,
    State,
    World,
    cell_at,
    gap_to,
    relative,
)
from gpagents.games.compiling import as_int, compiled
from gpagents.games.marks import get_mark, set_mark
from gpagents.games.state import Outcome, random_below

RELOAD_FRAMES = np.array([24, 24, 12, 6])
"""By weapon."""
FLINCH_FRAMES = 10
_BODY = UNIT // 5
_SPREAD = 8
"""A shot reaches one unit to either side for this many ahead: about 7 degrees."""
_SURE_MISS = 21
"""Cells. From four on, the chance of a miss is the distance over this."""


@compiled
def weapon_of(s: State) -> int:
    return s.gun if s.ammo > 0 else Weapon.KNIFE.value


@compiled
def in_sights(ahead: int, right: int) -> bool:
    return ahead > 0 and abs(right) <= _BODY + ahead // _SPREAD


@compiled
def _target(w: World) -> int:
    """The nearest enemy in the sights."""
    s, target, nearest = w.s, NOBODY, 1 << 30
    for index in range(w.rules.enemy_count):
        enemy = s.enemies[index]
        if enemy.in_view:
            ahead, right = relative(s, as_int(enemy.x), as_int(enemy.y))
            if in_sights(ahead, right) and ahead < nearest:
                target, nearest = index, ahead
    return target


@compiled
def _damage(s: State, gap: int) -> int:
    cells = gap // UNIT
    if s.ammo == 0:
        return 1 + random_below(s, 16) if gap <= ARMS_LENGTH else 0
    if cells >= 4 and random_below(s, _SURE_MISS) < cells:
        return 0
    return 1 + random_below(s, 64 if cells < 2 else 42)


@compiled
def _has_living_boss(w: World) -> bool:
    living = False
    for index in range(w.rules.enemy_count):
        living |= w.s.enemies[index].breed == Breed.BOSS and w.s.enemies[index].mode != Mode.DEAD
    return living


@compiled
def _kill(w: World, enemy: Enemy) -> None:
    s = w.s
    enemy.mode, enemy.health, enemy.in_view = Mode.DEAD, 0, False
    s.foe, s.hunters, s.kills = NOBODY, s.hunters - 1, s.kills + 1
    s.score += w.rules.breeds[enemy.breed].points
    set_mark(w.marks, OCCUPANT + enemy.cell, NOBODY)
    loot = CLIP
    if enemy.breed == Breed.BOSS:
        loot = GOLD_KEY
        if w.rules.boss_wins and not _has_living_boss(w):
            s.outcome = Outcome.WON
    elif enemy.breed == Breed.SS and s.gun < Weapon.MACHINE_GUN:
        loot = MACHINE_GUN
    spot = DROPPED + cell_at(as_int(enemy.x), as_int(enemy.y))
    if enemy.breed != Breed.DOG and get_mark(w.marks, spot) != GOLD_KEY:
        set_mark(w.marks, spot, loot)


@compiled
def _wound(w: World, enemy: Enemy, damage: int) -> None:
    """An enemy taken by surprise suffers double. All but the boss flinch, which spoils their attack."""
    w.s.hits += 1
    if enemy.mode < Mode.STARTLED:
        enemy.mode, damage = Mode.CHASING, 2 * damage
        w.s.hunters += 1
    enemy.health -= damage
    if enemy.health <= 0:
        _kill(w, enemy)
    elif enemy.breed != Breed.BOSS:
        enemy.mode, enemy.timer = Mode.FLINCHING, FLINCH_FRAMES


@compiled
def attack(w: World) -> bool:
    """Fire, or stab when out of ammunition. True if it hits."""
    s = w.s
    s.ready_at, s.attacks = s.frame + RELOAD_FRAMES[weapon_of(s)], s.attacks + 1
    target = _target(w)
    damage = 0 if target == NOBODY else _damage(s, gap_to(s, s.enemies[target]))
    if damage > 0:
        _wound(w, s.enemies[target], damage)
    if s.ammo > 0:
        s.ammo -= 1
        spread_noise(w)
    return damage > 0
