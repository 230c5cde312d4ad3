"""Running, climbing, rising and falling among the cells."""

from gpagents.games.compiling import compiled, rarely
from gpagents.games.platformer2d.cells import across, beside, tile_at
from gpagents.games.platformer2d.world import FLOOR, LADDER, SOLID, Control, World
from gpagents.games.shared.platforming import TILE, approach, jump_or_fall
from gpagents.games.state import held_way, is_held


@compiled
def is_pressed(w: World, held: int, control: int) -> bool:
    """Held now, and not in the frame before."""
    return is_held(held & ~w.s.held, control)


@compiled
def steer(w: World, held: int) -> None:
    s, rules = w.s, w.rules
    way = held_way(held, Control.RIGHT, Control.LEFT)
    s.facing = way or s.facing
    if rarely(s.climbing):
        s.run = way * min(rules.climb_speed, rules.run_speed)
    else:
        grip = rules.acceleration if s.on_ground else rules.air_acceleration
        s.run = approach(s.run, way * rules.run_speed, grip)


@compiled
def move_right(w: World, move: int) -> bool:
    """Move less than a tile either way, and say whether a wall stopped it."""
    s, half = w.s, w.rules.half_width
    s.x += move
    front = s.x + half - 1 if move > 0 else s.x - half
    if beside(w, front) & SOLID:
        s.x = (front & -TILE) - half if move > 0 else (front & -TILE) + TILE + half
        return True
    return False


@compiled
def move_down(w: World, move: int) -> bool:
    """Move less than a tile either way, and say whether a floor or a ceiling stopped it."""
    s, half = w.s, w.rules.half_height
    feet = s.y + half
    s.y += move
    line = (s.y - half if move < 0 else s.y + half) & -TILE
    if move >= 0 and feet > line:
        return False
    bits = across(w, line)
    if move < 0:
        if bits & SOLID:
            s.y = line + TILE + half
        return bits & SOLID != 0
    passes = s.dropping or (s.climbing and tile_at(w, s.x, line) & LADDER != 0)
    if bits & (SOLID if passes else FLOOR):
        s.y = line - half
        return True
    return False


@compiled
def end_rise_or_fall(w: World, move: int, is_stopped: bool) -> None:
    s = w.s
    s.on_ground = is_stopped and move >= 0
    if is_stopped:
        s.rise = 0
    if s.on_ground:
        s.climbing = False
    s.carry_x, s.carry_y, s.riding = 0, 0, False


@compiled
def ladder_in_reach(w: World) -> bool:
    """Behind the player's middle or feet, or just underfoot."""
    return (tile_at(w, w.s.x, w.s.y) | tile_at(w, w.s.x, w.s.y + w.rules.half_height)) & LADDER != 0


@compiled
def _climb(w: World, way: int) -> None:
    """`way` is 1 for up. A jump lets go of the ladder until it has stopped rising."""
    s = w.s
    feet = s.y + w.rules.half_height
    holds = (tile_at(w, s.x, s.y) | tile_at(w, s.x, feet - (way >= 0))) & LADDER != 0
    s.climbing = holds and (s.climbing or s.rise <= 0)
    s.on_ground |= s.climbing
    if s.climbing and s.run == 0:
        # In line with the ladder, the body fits through a hole in a floor.
        s.x = approach(s.x, (s.x & -TILE) + TILE // 2, w.rules.run_speed // 3)


@compiled
def climb_jump_or_fall(w: World, held: int) -> bool:
    """Set this frame's upward speed, and say whether a jump began."""
    s = w.s
    upwards = held_way(held, Control.UP, Control.DOWN)
    if rarely((upwards != 0) | s.climbing):
        _climb(w, upwards)
    if jump_or_fall(s, w.rules, is_held(held, Control.JUMPING), is_held(s.held, Control.JUMPING)):
        s.climbing, s.carry_y = False, 0
        return True
    if rarely(s.climbing):
        s.rise, s.carry_y = upwards * w.rules.climb_speed, 0
    return False
