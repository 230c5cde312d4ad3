"""What the 2D platformer's player can sense. "Ahead" is the way it last ran; distances are in tiles."""

import numpy as np

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.rules import ladder_in_reach
from gpagents.games.platformer2d.world import ENEMY_SIGHT, SIGHT, SOLID, Sight, World, beside, cell_at
from gpagents.games.shared.platforming import FRAME_RATE, SHIFT, TILE
from gpagents.games.vocabulary import Word, Words

_STALLED_FRAMES = 30


class Sensor(Words):
    ON_GROUND = Word("The player stands on something.")
    RISING = Word("The player is moving up.")
    FALLING = Word("The player is moving down.")
    COLLIDE_LEFT = Word("A wall touches the player's left side.")
    COLLIDE_RIGHT = Word("A wall touches the player's right side.")
    WALL_AHEAD = Word("A wall is less than a tile ahead.")
    EDGE_AHEAD = Word("The floor ends less than half a tile ahead.")
    GAP_AHEAD = Word("Less than half a tile ahead, a fall would end in a pit or a hazard.")
    GROUND_BELOW = Word("Stopping now would end on safe ground.")
    GROUND_AHEAD = Word("Running on, without a new jump, would come down on safe ground.")
    CEILING_ABOVE = Word("A ceiling is at most three tiles up.")
    ENEMY_AHEAD = Word("An enemy is less than two tiles ahead, at about the player's height.")
    ENEMY_BEHIND = Word("An enemy is less than two tiles behind, at about the player's height.")
    ENEMY_ABOVE = Word("An enemy is overhead, or up and just ahead.")
    ENEMY_BELOW = Word("An enemy is underneath, or down and just ahead.")
    SPIKY_AHEAD = Word("The nearest enemy ahead can't be stomped.")
    AT_LADDER = Word("A ladder is in reach.")
    ON_PLATFORM = Word("The player rides a moving platform.")
    FACING_RIGHT = Word("The player last ran to the right.")
    STALLED = Word("The player has stood nowhere new for half a second.")
    WALL_DISTANCE = Word("To the next wall ahead.", 0, SIGHT, 0.5)
    WALL_HEIGHT = Word("The height of that wall; 0 if none is in sight.", 0, SIGHT)
    GAP_DISTANCE = Word("To the next place ahead where a fall would be deadly.", 0, SIGHT, 0.5)
    LANDING_DISTANCE = Word("To the far side of that gap; 0 if no gap is in sight.", 0, 2 * SIGHT)
    GAP_DY = Word("How much higher the far side of that gap is.", -4, 4)
    HAZARD_DISTANCE = Word("To the next hazard ahead.", 0, SIGHT, 0.5)
    ENEMY_DISTANCE = Word("To the nearest enemy ahead, middle to middle.", 0, ENEMY_SIGHT, 0.5)
    ENEMY_DY = Word("How much higher that enemy is.", -4, 4, 0.5)
    PLATFORM_DISTANCE = Word("To the nearest moving platform ahead.", 0, ENEMY_SIGHT, 0.5)
    GROUND_DISTANCE = Word("Down to the floor.", 0, SIGHT, 0.5)
    SPEED = Word("Forward speed, in tiles a second.", 0, 11)
    COMPASS_LEFT = Word("The goal is more than a tile to the left.", group="compass")
    COMPASS_RIGHT = Word("The goal is more than a tile to the right.", group="compass")
    COMPASS_UP = Word("The goal is more than a tile higher.", group="compass")
    COMPASS_DOWN = Word("The goal is more than a tile lower.", group="compass")


@compiled
def sight_of(w: World) -> Sight:
    return w.sights[np.uint64(2 * w.s.cell + (w.s.facing > 0))]


@compiled
def _to(w: World, cells: int) -> int:
    """From the player's middle to the near side of the cell that is `cells` ahead."""
    within = w.s.x & (TILE - 1)
    return int(cells) * TILE - (within if w.s.facing > 0 else TILE - 1 - within)


@compiled
def _in_tiles(length: int, most: int) -> float:
    return min(max(length, 0), most * TILE) / TILE


@compiled
def stopping_point(w: World) -> int:
    """Where the player would come to rest sideways on letting go, short of any wall."""
    s = w.s
    slide = abs(s.run) * abs(s.run) // (2 * max(w.rules.air_acceleration, 1))
    wall = w.sights[np.uint64(2 * s.cell + (s.run > 0))].wall
    slide = min(slide, (int(wall) - 1) * TILE)
    return s.x + slide if s.run > 0 else s.x - slide


@compiled
def landing_cell(w: World) -> int:
    """A cell above where running on, without holding jump, comes down. It is followed column by column."""
    s, rules = w.s, w.rules
    feet, rise = s.y + rules.half_height - 1, min(s.rise, rules.hop_speed)
    cell = cell_at(rules, s.x, feet)
    if s.on_ground and _to(w, sight_of(w).edge + 0) >= TILE // 2:
        return cell
    lag = rules.run_speed - s.run * s.facing
    way = _to(w, 1) + lag * lag // (2 * max(rules.air_acceleration, 1))
    frames, leaving = way // rules.run_speed, s.on_ground
    for _ in range(2 * SIGHT):
        row = feet >> SHIFT
        if not (leaving and w.columns[np.uint64(cell)].floor == 0):
            after = max(rise - rules.gravity * frames, -rules.fall_speed)
            feet -= (rise + after) * frames >> 1
            rise = after
        rows = (feet >> SHIFT) - row
        if rows > w.columns[np.uint64(cell)].floor or feet >= rules.bottom:
            break
        cell += rows * rules.width
        if w.tiles[np.uint64(cell + s.facing)] & SOLID:
            break
        cell += s.facing
        frames, leaving = rules.frames_a_tile, False
    return cell


@compiled
def _compass(w: World, sensor: int) -> bool:
    dx, dy = w.rules.goal_x - w.s.x, w.rules.goal_y - w.s.y
    if sensor <= Sensor.COMPASS_RIGHT:
        return (dx if sensor == Sensor.COMPASS_RIGHT else -dx) > TILE
    return (dy if sensor == Sensor.COMPASS_DOWN else -dy) > TILE


@compiled
def sense(w: World, sensor: int) -> float:
    s, rules = w.s, w.rules
    if sensor == Sensor.ON_GROUND:
        return s.on_ground
    if sensor == Sensor.RISING:
        return s.rise > 0
    if sensor == Sensor.FALLING:
        return s.rise < 0
    if sensor == Sensor.COLLIDE_LEFT:
        return beside(w, s.x - rules.half_width - 1) & SOLID != 0
    if sensor == Sensor.COLLIDE_RIGHT:
        return beside(w, s.x + rules.half_width) & SOLID != 0
    if sensor == Sensor.WALL_AHEAD:
        return _to(w, sight_of(w).wall + 0) - rules.half_width < TILE
    if sensor == Sensor.EDGE_AHEAD:
        return s.on_ground and _to(w, sight_of(w).edge + 0) < TILE // 2
    if sensor == Sensor.GAP_AHEAD:
        return _to(w, sight_of(w).gap + 0) < TILE // 2
    if sensor == Sensor.GROUND_BELOW:
        return s.platform_below or w.columns[np.uint64(cell_at(rules, stopping_point(w), s.y))].safe
    if sensor == Sensor.GROUND_AHEAD:
        return w.columns[np.uint64(landing_cell(w))].safe
    if sensor == Sensor.CEILING_ABOVE:
        return w.columns[np.uint64(s.cell)].ceiling <= 3
    if sensor == Sensor.ENEMY_AHEAD:
        return s.enemy_ahead
    if sensor == Sensor.ENEMY_BEHIND:
        return s.enemy_behind
    if sensor == Sensor.ENEMY_ABOVE:
        return s.enemy_above
    if sensor == Sensor.ENEMY_BELOW:
        return s.enemy_below
    if sensor == Sensor.SPIKY_AHEAD:
        return s.enemy_spiky
    if sensor == Sensor.AT_LADDER:
        return ladder_in_reach(w)
    if sensor == Sensor.ON_PLATFORM:
        return s.riding
    if sensor == Sensor.FACING_RIGHT:
        return s.facing > 0
    if sensor == Sensor.STALLED:
        return s.frame - s.last_discovery > _STALLED_FRAMES
    if sensor == Sensor.WALL_DISTANCE:
        return _in_tiles(_to(w, sight_of(w).wall + 0) - rules.half_width, SIGHT)
    if sensor == Sensor.WALL_HEIGHT:
        return float(sight_of(w).wall_height)
    if sensor == Sensor.GAP_DISTANCE:
        return _in_tiles(_to(w, sight_of(w).gap + 0), SIGHT)
    if sensor == Sensor.LANDING_DISTANCE:
        return _in_tiles(_to(w, sight_of(w).landing + 0), 2 * SIGHT)
    if sensor == Sensor.GAP_DY:
        return float(sight_of(w).landing_height)
    if sensor == Sensor.HAZARD_DISTANCE:
        return _in_tiles(_to(w, sight_of(w).hazard + 0) - rules.half_width, SIGHT)
    if sensor == Sensor.ENEMY_DISTANCE:
        return s.enemy_dx / TILE
    if sensor == Sensor.ENEMY_DY:
        return s.enemy_dy / TILE
    if sensor == Sensor.PLATFORM_DISTANCE:
        return s.platform_dx / TILE
    if sensor == Sensor.GROUND_DISTANCE:
        floor = (s.y & -TILE) + (int(w.columns[np.uint64(s.cell)].floor) + 1) * TILE
        return 0.0 if s.on_ground else _in_tiles(floor - s.y - rules.half_height, SIGHT)
    if sensor == Sensor.SPEED:
        return s.run * s.facing * FRAME_RATE / TILE
    return rules.compass and _compass(w, sensor)
