"""A frame in the castle: the player acts, walls slide, and a quarter of the enemies take their turn."""

from gpagents.games.castle.doors import open_door, slide_wall
from gpagents.games.castle.enemies import TURN, has_turn, take_turn
from gpagents.games.castle.legend import KINDS, VICTORY, Kind
from gpagents.games.castle.player import Button, pick_up, turn, use, walk
from gpagents.games.castle.progress import keep_going, take_stock
from gpagents.games.castle.weapons import attack
from gpagents.games.castle.world import (
    FOOTPRINTS,
    NOBODY,
    OCCUPANT,
    STEPS,
    World,
    cell_at,
    centre_of,
    facing,
    kind_for_player,
    tile_at,
)
from gpagents.games.compiling import compiled
from gpagents.games.marks import get_mark, set_mark
from gpagents.games.state import Controls, Outcome, is_held


@compiled
def _find_freshest(w: World) -> None:
    """Of equally fresh neighbours, the first going clockwise from straight ahead."""
    s, fewest = w.s, 1 << 31
    s.freshest = s.cell
    for side in range(0, 8, 2):
        direction = facing(s) + side & 7
        cell = s.cell + STEPS[direction]
        visits = get_mark(w.marks, FOOTPRINTS + cell)
        if visits < fewest and kind_for_player(w, cell, direction) != Kind.WALL:
            s.freshest, fewest = cell, visits


@compiled
def _enter(w: World, cell: int) -> None:
    s, visits = w.s, get_mark(w.marks, FOOTPRINTS + cell)
    s.cell = cell
    set_mark(w.marks, FOOTPRINTS + cell, visits + 1)
    if visits == 0:
        s.cells_seen += 1
        s.clock += w.rules.explore_time
    keep_going(s, visits == 0)
    _find_freshest(w)
    if w.cells[cell].tile == VICTORY:
        s.outcome = Outcome.WON


@compiled
def reset(w: World) -> None:
    s, rules = w.s, w.rules
    s.x, s.y = centre_of(rules.start)
    s.angle, s.health, s.ammo, s.gun = rules.angle, rules.health, rules.ammo, rules.weapon
    s.foe, s.fewest_steps, s.clock = NOBODY, rules.journey, rules.start_time - rules.explore_time
    for index in range(rules.enemy_count):
        s.enemies[index] = rules.enemies[index]
        set_mark(w.marks, OCCUPANT + rules.enemies[index].cell, index + 1)
    _enter(w, rules.start)
    take_stock(w)


@compiled
def step(w: World, controls: Controls) -> None:
    s = w.s
    turn(w, controls)
    walk(w, controls.held)
    cell = cell_at(s.x, s.y)
    if cell != s.cell:
        _enter(w, cell)
    if KINDS[tile_at(w, cell)] == Kind.DOOR:
        open_door(w, cell)
    pick_up(w)
    if is_held(controls.held, Button.USE):
        use(w)
    hit = is_held(controls.held, Button.FIRE) and s.frame >= s.ready_at and attack(w)
    if hit:
        keep_going(s, hit)
    if s.push_cell != 0:
        slide_wall(w)
    for index in range(s.frame & (TURN - 1), w.rules.enemy_count, TURN):
        if has_turn(w, index) and s.outcome == Outcome.PLAYING:
            take_turn(w, index)
    take_stock(w)
