"""How enemies watch, patrol, chase and attack."""

import numpy as np

from gpagents.games.castle.doors import can_see, is_sealed_off, open_door
from gpagents.games.castle.legend import AMOUNTS, KINDS, Breed, Kind, Mode
from gpagents.games.castle.world import (
    HEARD,
    NOBODY,
    OCCUPANT,
    STEP_X,
    STEP_Y,
    STEPS,
    STRIDE,
    UNIT,
    Enemy,
    World,
    centre_of,
    gap_to,
    is_clear,
    relative,
    room_of,
    tile_at,
)
from gpagents.games.compiling import as_int, compiled
from gpagents.games.marks import get_mark, set_mark
from gpagents.games.state import Outcome, random_below

TURN = 4
"""Frames between two turns of an enemy. A quarter of them act in each frame."""
PERSONAL_SPACE = 3 * UNIT // 4
ARMS_LENGTH = 3 * UNIT // 2
"""Within this, knives and teeth reach, and an enemy notices a player behind its back."""
HURT_FRAMES = 30


@compiled
def _look(w: World, index: int, gap: int) -> None:
    s, enemy = w.s, w.s.enemies[np.uint64(index)]
    enemy.in_view = gap <= w.rules.sight and can_see(w, as_int(enemy.x), as_int(enemy.y))
    if not enemy.in_view:
        if s.foe == index:
            s.foe = NOBODY
    elif s.foe == NOBODY or gap < gap_to(s, s.enemies[s.foe]):
        s.foe = index


@compiled
def _notices(w: World, enemy: Enemy, gap: int) -> bool:
    s = w.s
    heard = get_mark(w.marks, HEARD + room_of(w, enemy.cell))
    noise = heard > 0 and s.frame - heard < TURN
    if not enemy.in_view:
        return bool(noise and enemy.mode != Mode.LURKING)
    in_front = (s.x - enemy.x) * STEP_X[enemy.direction] + (s.y - enemy.y) * STEP_Y[enemy.direction] > 0
    return bool(noise or in_front or gap < ARMS_LENGTH)


@compiled
def _can_step(w: World, enemy: Enemy, direction: int) -> bool:
    cell = enemy.cell + STEPS[direction]
    tile = tile_at(w, cell)
    if get_mark(w.marks, OCCUPANT + cell) > 0:
        return False
    if direction & 1:
        beside, below = enemy.cell + STEP_X[direction], enemy.cell + STRIDE * STEP_Y[direction]
        return bool(max(KINDS[tile], KINDS[tile_at(w, beside)], KINDS[tile_at(w, below)]) < Kind.PROP)
    opens = KINDS[tile] == Kind.DOOR and AMOUNTS[tile] == 0 and enemy.breed != Breed.DOG
    return bool(opens or is_clear(w, cell))


@compiled
def _choose_step(w: World, index: int) -> None:
    """Claim a neighbouring cell. Chasers weave towards the player, and double back only in a dead end."""
    s, enemy = w.s, w.s.enemies[np.uint64(index)]
    turn = w.cells[np.uint64(enemy.cell)].turn
    onward = turn if enemy.mode == Mode.PATROLLING and turn >= 0 else enemy.direction
    best, lowest = -1, 1 << 30
    for direction in range(8):
        back = direction == onward ^ 4
        if enemy.mode == Mode.PATROLLING:
            cost = 0 if direction == onward else 1 if back else 2 + (direction & 1)
        else:
            dx, dy = enemy.x + STEP_X[direction] * UNIT - s.x, enemy.y + STEP_Y[direction] * UNIT - s.y
            cost = abs(dx) + abs(dy) + random_below(s, UNIT) + back * 8 * UNIT
        if cost < lowest and _can_step(w, enemy, direction):
            best, lowest = direction, cost
    if best >= 0:
        set_mark(w.marks, OCCUPANT + enemy.cell, NOBODY)
        enemy.direction = best
        enemy.cell += STEPS[best]
        set_mark(w.marks, OCCUPANT + enemy.cell, index + 1)


@compiled
def _walk(w: World, index: int, gap: int) -> None:
    s, enemy = w.s, w.s.enemies[np.uint64(index)]
    cell = as_int(enemy.cell)
    if KINDS[tile_at(w, cell)] == Kind.DOOR:
        open_door(w, cell)
        if not is_clear(w, cell):
            return
    breed = w.rules.breeds[np.uint64(enemy.breed)]
    stride = TURN * (breed.patrol_speed if enemy.mode == Mode.PATROLLING else breed.chase_speed)
    goal_x, goal_y = centre_of(cell)
    x = enemy.x + max(-stride, min(goal_x - enemy.x, stride))
    y = enemy.y + max(-stride, min(goal_y - enemy.y, stride))
    if max(abs(x - s.x), abs(y - s.y)) >= min(gap, PERSONAL_SPACE):
        enemy.x, enemy.y = x, y
        if x == goal_x and y == goal_y:
            _choose_step(w, index)


@compiled
def _strike(w: World, enemy: Enemy, gap: int) -> None:
    """Hits grow rarer and weaker with distance, and rarer on a player who runs or faces the shooter."""
    s, cells = w.s, gap // UNIT
    if enemy.breed == Breed.DOG:
        chance, worst = 180 * (gap <= ARMS_LENGTH), 16
    else:
        if w.rules.breeds[np.uint64(enemy.breed)].marksman:
            cells = cells * 2 // 3
        ahead, right = relative(s, as_int(enemy.x), as_int(enemy.y))
        chance = (160 if s.running else 256) - cells * (16 if ahead > abs(right) else 8)
        worst = 64 if cells < 2 else 32 if cells < 4 else 16
    if random_below(s, 256) < chance:
        s.health = max(0, s.health - (1 + random_below(s, worst)) * w.rules.enemy_damage // 100)
        s.hurt = s.frame + HURT_FRAMES
        if s.health == 0:
            s.outcome = Outcome.KILLED


@compiled
def _dares_attack(w: World, enemy: Enemy, gap: int) -> bool:
    if enemy.breed == Breed.DOG or gap < ARMS_LENGTH:
        return gap < ARMS_LENGTH
    return random_below(w.s, gap) < UNIT // 4


@compiled
def has_turn(w: World, index: int) -> bool:
    """Most enemies stand in shut rooms, with nothing to see or hear. Their turns would change nothing."""
    enemy = w.s.enemies[np.uint64(index)]
    if enemy.mode > Mode.STANDING:
        return True
    return enemy.mode != Mode.DEAD and not is_sealed_off(w, room_of(w, enemy.cell), TURN)


@compiled
def take_turn(w: World, index: int) -> None:
    s, enemy = w.s, w.s.enemies[np.uint64(index)]
    gap, breed = gap_to(s, enemy), w.rules.breeds[np.uint64(enemy.breed)]
    _look(w, index, gap)
    if enemy.mode < Mode.STARTLED:
        if _notices(w, enemy, gap):
            enemy.mode, enemy.timer = Mode.STARTLED, random_below(s, breed.reaction)
            s.hunters += 1
    elif enemy.mode == Mode.CHASING:
        if enemy.in_view and _dares_attack(w, enemy, gap):
            enemy.mode, enemy.timer, enemy.shots = Mode.ATTACKING, breed.windup, breed.burst
    elif enemy.timer > TURN:
        enemy.timer -= TURN
    elif enemy.mode == Mode.ATTACKING and enemy.shots > 0:
        enemy.timer, enemy.shots = breed.interval, enemy.shots - 1
        if enemy.in_view:
            _strike(w, enemy, gap)
    else:
        enemy.mode = Mode.CHASING
    if enemy.mode == Mode.PATROLLING or enemy.mode == Mode.CHASING:
        _walk(w, index, gap)
