"""The player's buttons: turning, walking, using things and picking them up."""

from gpagents.games.castle.doors import PUSH_CELLS, open_door, push_wall
from gpagents.games.castle.enemies import PERSONAL_SPACE
from gpagents.games.castle.legend import AMOUNTS, EMPTY, KINDS, PUSH_WALL, Kind
from gpagents.games.castle.settings import MAX_AMMO
from gpagents.games.castle.world import (
    CHANGED,
    DROPPED,
    NOBODY,
    STEPS,
    State,
    World,
    cell_at,
    facing,
    gap_to,
    is_clear,
    kind_for_player,
    tile_at,
)
from gpagents.games.compiling import compiled
from gpagents.games.marks import get_mark, set_mark
from gpagents.games.shared.angles import cosine, sine, times
from gpagents.games.state import Controls, Outcome, held_way, is_held
from gpagents.games.vocabulary import Word, Words

RADIUS = 72
RECENT_FRAMES = 15
ROUNDS_WITH_A_GUN = 6


class Button(Words):
    FORWARD = Word("Walk forward.", key="up,w")
    BACK = Word("Walk backward.", key="down,s")
    STRAFE_LEFT = Word("Step to the left.", key="a")
    STRAFE_RIGHT = Word("Step to the right.", key="d")
    TURN_LEFT = Word("Turn anticlockwise.", key="left")
    TURN_RIGHT = Word("Turn clockwise.", key="right")
    RUN = Word("Move faster, and be harder to hit.", key="left shift,right shift")
    FIRE = Word("Fire the best gun, or stab when out of ammunition.", key="space,f")
    USE = Word("Open the door, push the wall or throw the switch ahead.", key="e,return")


class Action(Words):
    ROTATE_X = Word("Turn by this many degrees, clockwise if positive.", -180, 180, 15)


@compiled
def turn(w: World, controls: Controls) -> None:
    s = w.s
    degrees = w.rules.turn_speed * held_way(controls.held, Button.TURN_RIGHT, Button.TURN_LEFT)
    if controls.action == Action.ROTATE_X:
        degrees += controls.argument
    if degrees != 0:
        s.angle = (s.angle + degrees) % 360
    if degrees > 0:
        s.turned_right = s.frame + RECENT_FRAMES
    elif degrees < 0:
        s.turned_left = s.frame + RECENT_FRAMES


@compiled
def _bumps_foe(s: State, x: int, y: int) -> bool:
    if s.foe == NOBODY:
        return False
    foe = s.enemies[s.foe]
    return max(abs(foe.x - x), abs(foe.y - y)) < min(PERSONAL_SPACE, gap_to(s, foe))


@compiled
def _shift(w: World, dx: int, dy: int) -> bool:
    """Move along one axis, unless the two leading corners of the body would meet something."""
    s = w.s
    x, y = s.x + dx, s.y + dy
    edge_x, edge_y = x + (RADIUS if dx > 0 else -RADIUS), y + (RADIUS if dy > 0 else -RADIUS)
    one, other = cell_at(edge_x, edge_y), cell_at(edge_x, y + RADIUS) if dx else cell_at(x + RADIUS, edge_y)
    if not ((one == s.cell or is_clear(w, one)) and (other == s.cell or is_clear(w, other))):
        return False
    if _bumps_foe(s, x, y):
        return False
    s.x, s.y = x, y
    return True


@compiled
def walk(w: World, held: int) -> None:
    """Each axis moves by itself, so the player slides along walls."""
    s = w.s
    ahead = held_way(held, Button.FORWARD, Button.BACK)
    right = held_way(held, Button.STRAFE_RIGHT, Button.STRAFE_LEFT)
    s.blocked = s.running = False
    if ahead == 0 and right == 0:
        return
    runs = is_held(held, Button.RUN)
    speed = w.rules.run_speed if runs else w.rules.walk_speed
    course = s.angle + (right * (90 - 45 * ahead) if right else 90 - 90 * ahead)
    dx, dy = times(speed, cosine(course)), times(speed, sine(course))
    moved = 0
    for along_y in range(2):
        length = dy if along_y else dx
        if length != 0 and _shift(w, length * (1 - along_y), length * along_y):
            moved += abs(length)
    s.blocked = 2 * moved < speed
    if not s.blocked:
        s.running = runs
        if ahead > 0:
            s.advanced = s.frame + RECENT_FRAMES
        elif ahead < 0:
            s.retreated = s.frame + RECENT_FRAMES


@compiled
def use(w: World) -> None:
    s, direction = w.s, facing(w.s)
    cell = s.cell + STEPS[direction]
    kind = kind_for_player(w, cell, direction)
    if kind == Kind.DOOR:
        open_door(w, cell)
    elif kind == Kind.SWITCH:
        s.outcome = Outcome.WON
    elif s.push_cell == 0 and tile_at(w, cell) == PUSH_WALL and push_wall(w, cell, direction):
        s.push_cells = PUSH_CELLS


@compiled
def is_wanted(w: World, kind: int) -> bool:
    """Whether the player would pick up a thing of this kind."""
    if kind == Kind.AMMO:
        return w.s.ammo < MAX_AMMO
    if kind == Kind.HEALTH:
        return w.s.health < w.rules.health
    return Kind.KEY <= kind <= Kind.TREASURE


@compiled
def pick_up(w: World) -> None:
    s, loot = w.s, get_mark(w.marks, DROPPED + w.s.cell)
    dropped = is_wanted(w, KINDS[loot])
    item = loot if dropped else tile_at(w, s.cell)
    kind, amount = KINDS[item], AMOUNTS[item]
    if not is_wanted(w, kind):
        return
    set_mark(w.marks, (DROPPED if dropped else CHANGED) + s.cell, EMPTY)
    s.pickups += not dropped
    if kind == Kind.KEY:
        s.keys |= amount
    elif kind == Kind.AMMO:
        s.ammo = min(s.ammo + amount, MAX_AMMO)
    elif kind == Kind.HEALTH:
        s.health = min(s.health + amount, w.rules.health)
    elif kind == Kind.GUN:
        s.gun, s.ammo = max(s.gun, amount), min(s.ammo + ROUNDS_WITH_A_GUN, MAX_AMMO)
    else:
        s.score += amount
