"""Where enemies and platforms are at a given time, and what happens when the player meets them."""

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.contract import Term
from gpagents.games.marks import set_mark
from gpagents.games.platformer2d.cells import across
from gpagents.games.platformer2d.world import (
    FAR,
    MOST_NEAR,
    SOLID,
    ZONE_HEIGHT_SHIFT,
    ZONE_WIDTH_SHIFT,
    Kind,
    Mover,
    World,
)
from gpagents.games.shared.platforming import SHIFT, TILE, shuttle
from gpagents.games.state import Outcome, scramble

TERMS = (Term("coins", "Coins collected."), Term("stomps", "Enemies and shots stomped."))
COINS, STOMPS = range(len(TERMS))

# A mover's two marks: the frame in which it woke or last fired, and one of these.
STOMPED, FIRED_LEFT, FIRED_RIGHT = 1, 2, 3

_BOUNCE_FRAMES = 6
"""For this long after a stomp, the enemy next to the stomped one is stomped too, rather than deadly."""
_POINT_BLANK = 2 * TILE
_ENEMY_PATIENCE = 180
_LOOK_FRAMES = 8
"""Movers are looked at this often, and in every frame in which one could be touched."""


@compiled
def since(w: World, index: int) -> int:
    return int(w.marks.values[np.uint64(w.rules.mover_marks + 2 * index)])


@compiled
def status(w: World, index: int) -> int:
    return int(w.marks.values[np.uint64(w.rules.mover_marks + 2 * index + 1)])


@compiled
def _set_status(w: World, index: int, value: int) -> None:
    set_mark(w.marks, w.rules.mover_marks + 2 * index + 1, as_int(value))


@compiled
def _shift(w: World, index: int, most: int) -> int:
    """How far this episode's seed moves a mover along its path, either way."""
    return (scramble(w.s.random + index) * 2 * most >> 31) - most if most else 0


@compiled
def platform_at(w: World, index: int, frame: int) -> tuple[int, int]:
    """The middle of a platform's or a block's top, or of a saw's underside."""
    platform = w.movers[index]
    travelled = platform.phase + _shift(w, index, w.rules.platform_scatter) + frame * platform.speed
    along = platform.low + shuttle(travelled, as_int(platform.length))
    return (as_int(platform.x), along) if platform.upright else (along, as_int(platform.y))


@compiled
def _walker_at(w: World, index: int, age: int) -> tuple[int, int, int]:
    walker, rules = w.movers[np.uint64(index)], w.rules
    walking = age - walker.drop_frames
    travelled = walker.phase + _shift(w, index, rules.enemy_scatter) + max(walking, 0) * rules.enemy_speed
    past_the_end = travelled % max(2 * walker.length, 1) - walker.length
    x = walker.low + walker.length - abs(past_the_end)
    if walking < 0:
        return x, walker.y + rules.gravity * age * age // 2, 0
    run = (rules.enemy_speed if past_the_end < 0 else -rules.enemy_speed) if walker.length and age else 0
    if not walker.hop:
        return x, as_int(walker.floor), run
    aloft = walking % rules.hop_frames
    return x, walker.floor - 4 * walker.hop * aloft * (rules.hop_frames - aloft) // rules.hop_frames**2, run


@compiled
def _plant_height(w: World, index: int, frame: int) -> int:
    """In eighths of its cycle, a plant hides for four, rises for one, stays for two and sinks for one."""
    cycle = w.rules.plant_frames
    time = frame + w.movers[index].phase + (_shift(w, index, cycle) if w.rules.enemy_scatter else 0)
    out = 8 * shuttle(time, cycle // 2) - 2 * cycle
    return w.rules.plant_height * min(max(out, 0), cycle) // cycle


@compiled
def enemy_at(w: World, index: int, frame: int) -> tuple[int, int, int, int]:
    """Its middle, its underside, its height, which is 0 while there is nothing to meet, and its speed."""
    enemy, rules = w.movers[np.uint64(index)], w.rules
    age = frame - since(w, index) if since(w, index) else 0
    height = 0 if status(w, index) == STOMPED else rules.enemy_size
    if enemy.kind == Kind.WALKER:
        x, y, run = _walker_at(w, index, age)
        return x, y, height, run
    if enemy.kind == Kind.PLANT:
        return as_int(enemy.x), as_int(enemy.y), _plant_height(w, index, frame), 0
    if enemy.kind == Kind.SAW:
        x, y = platform_at(w, index, frame)
        return x, y, height, 0
    run = rules.shot_speed if status(w, index) == FIRED_RIGHT else -rules.shot_speed
    x = enemy.x + age * run
    return x, as_int(enemy.y), height if age > 0 and 0 <= x - enemy.low <= enemy.length else 0, run


@compiled
def _wake(w: World, index: int, enemy: Mover) -> None:
    """Wake a walker or fire a cannon, if it is time."""
    s, woke, away = w.s, since(w, index), abs(enemy.x - w.s.x)
    ready = not woke
    if enemy.kind == Kind.CANNON:
        ready = away > _POINT_BLANK and (ready or s.frame >= woke + w.rules.cannon_frames)
    if ready and max(away, abs(enemy.y - s.y)) <= w.rules.wake_distance:
        set_mark(w.marks, w.rules.mover_marks + 2 * index, s.frame)
        if enemy.kind == Kind.CANNON:
            _set_status(w, index, FIRED_LEFT + (s.x > enemy.x))


@compiled
def _meet_platform(w: World, index: int, feet_before: int) -> None:
    s, rules = w.s, w.rules
    x, top = platform_at(w, index, s.frame)
    feet, reach = s.y + rules.half_height, w.movers[index].half_width + rules.half_width
    if abs(x - s.x) >= reach:
        if (x - s.x) * s.facing > 0 and abs(top - feet) < FAR:
            s.platform_dx = min(s.platform_dx, abs(x - s.x) - reach)
        return
    lands = feet >= top and feet_before <= platform_at(w, index, s.frame - 1)[1] and not s.climbing
    lands &= w.movers[index].kind == Kind.PLATFORM and not s.dropping
    # A lift that would press the player into a ceiling passes through the player instead.
    if lands and not across(w, top - rules.body_height) & SOLID:
        next_x, next_top = platform_at(w, index, s.frame + 1)
        s.carry_x, s.carry_y = next_x - x, max(next_top - top, 0)
        s.y, s.rise = top - rules.half_height, 0
        s.on_ground = s.riding = True


@compiled
def _notice(w: World, index: int, x: int) -> None:
    """Add an enemy to those that sensors consider, in place of the furthest if there is no room."""
    s = w.s
    slot = s.enemies_near
    if slot == MOST_NEAR:
        slot = 0
        for other in range(MOST_NEAR):
            if abs(s.near[other].x - s.x) > abs(s.near[slot].x - s.x):
                slot = other
        if abs(s.near[slot].x - s.x) <= abs(x - s.x):
            return
    near = s.near[np.uint64(slot)]
    near.mover, near.x = index, x
    s.enemies_near = min(s.enemies_near + 1, MOST_NEAR)


@compiled
def _meet_enemy(w: World, index: int, feet_before: int, falling: bool) -> int:
    """Returns how much nearer the enemy may come before it touches."""
    s, rules, enemy = w.s, w.rules, w.movers[np.uint64(index)]
    x, y, height, _ = enemy_at(w, index, s.frame)
    apart, feet = abs(x - s.x) - enemy.half_width - rules.half_width, s.y + rules.half_height
    if apart < 0 < height and y - height < feet < y + rules.body_height:
        if enemy.spiky or not falling or feet_before > y - height // 2:
            s.outcome = Outcome.KILLED
        else:
            _set_status(w, index, STOMPED)
            s.rise, s.last_stomp, s.on_ground, s.climbing = rules.bounce_speed, s.frame, False, False
            s.tally[STOMPS] += 1
    elif apart < FAR and abs(feet - y) < FAR:
        _notice(w, index, x)
        s.patience = max(s.patience, _ENEMY_PATIENCE)
    return apart


@compiled
def zone_of(w: World) -> int:
    row = ((w.s.y >> SHIFT) + w.rules.sky) >> ZONE_HEIGHT_SHIFT
    return row * w.rules.zones_across + (w.s.x >> (SHIFT + ZONE_WIDTH_SHIFT))


@compiled
def meet_movers(w: World, feet_before: int) -> None:
    """Wake, ride, stomp, die of and take note of the movers of the player's zone."""
    s = w.s
    s.enemies_near, s.platform_dx, s.patience = 0, FAR, 0
    falling = s.y + w.rules.half_height > feet_before or s.frame - s.last_stomp <= _BOUNCE_FRAMES
    slack = _LOOK_FRAMES * w.rules.closing_speed
    zone = zone_of(w)
    for entry in range(w.zones[np.uint64(zone)], w.zones[np.uint64(zone + 1)]):
        index = as_int(w.zones[np.uint64(entry)])
        mover = w.movers[np.uint64(index)]
        s.patience = max(s.patience, mover.patience)
        if mover.kind == Kind.PLATFORM or mover.kind == Kind.BLOCK:
            _meet_platform(w, index, feet_before)
            slack = 0
        elif status(w, index) != STOMPED or mover.kind == Kind.CANNON:
            _wake(w, index, mover)
            slack = min(slack, _meet_enemy(w, index, feet_before, falling))
    s.next_look = s.frame + int(slack / w.rules.closing_speed)
