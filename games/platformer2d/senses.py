"""What the 2D platformer's player can sense. "Ahead" is the way it last ran; distances are in tiles."""

from gpagents.games.compiling import as_int, compiled
from gpagents.games.platformer2d.cells import cell_at
from gpagents.games.platformer2d.forecasts import Plan, forecast
from gpagents.games.platformer2d.looking import column_at, distance_to, floor_below, sight_of
from gpagents.games.platformer2d.mechanics.walls import touches_wall
from gpagents.games.platformer2d.movers import enemy_at
from gpagents.games.platformer2d.moving import ladder_in_reach
from gpagents.games.platformer2d.world import FAR, SIGHT, Control, World
from gpagents.games.shared.platforming import FRAME_RATE, TILE
from gpagents.games.state import is_held
from gpagents.games.vocabulary import Word, Words

_STALLED_FRAMES = 30
_CLOSE = 2 * TILE
_KNOWN, _SAFE, _CLEAR, _CLIMBS, _CROSSES = (1 << bit for bit in range(5))


def _of_mechanic(needs: str, description: str, low: float | None = None, high: float | None = None) -> Word:
    return Word(description, low, high, group="mechanics", needs=needs, optional=True)


def _dx(needs: str, thing: str) -> Word:
    text = f"How far ahead the nearest {thing} is: below 0 if it is behind, and 8 if none is in sight."
    return _of_mechanic(needs, text, -SIGHT, SIGHT)


def _dy(needs: str, thing: str) -> Word:
    return _of_mechanic(needs, f"How much higher than the player's feet that {thing} is.", -SIGHT, SIGHT)


class Sensor(Words):
    """`sense` relies on the order of those that foresee, and on those of enemies being together."""

    SAFE_TO_RUN = Word(
        "Running on without jumping would meet no pit, hazard or enemy by the next landing.",
        expensive=True,
        assist=True,
    )
    CLEAR_TO_RUN = Word("It is safe to run, and no wall is in the way.", expensive=True, assist=True)
    SAFE_TO_STOP = Word("Letting go of everything would end on a safe floor.", expensive=True, assist=True)
    STOP_CLIMBS = Word(
        "It is safe to stop, on a floor that is higher than the last one stood on.",
        expensive=True,
        assist=True,
    )
    SAFE_TO_JUMP = Word(
        "A jump can be begun or kept up, and would pass over or come down on a safe floor.",
        expensive=True,
        assist=True,
    )
    JUMP_CLIMBS = Word(
        "It is safe to jump, onto a floor that is higher than the last one stood on.",
        expensive=True,
        assist=True,
    )
    JUMP_CROSSES = Word("It is safe to jump, onto a floor across a gap.", expensive=True, assist=True)
    SAFE_TO_CARRY_ON = Word(
        "Running on, with jump held or not as it is now, would end on a safe floor.",
        expensive=True,
        assist=True,
    )
    CARRY_ON_CLIMBS = Word(
        "It is safe to carry on, onto a floor that is higher than the last one stood on.",
        expensive=True,
        assist=True,
    )
    ON_GROUND = Word("The player stands on something.")
    RISING = Word("The player is moving up.")
    FALLING = Word("The player is moving down.")
    COLLIDE_LEFT = Word("A wall touches the player's left side.")
    COLLIDE_RIGHT = Word("A wall touches the player's right side.")
    WALL_AHEAD = Word("A wall is less than a tile ahead.")
    EDGE_AHEAD = Word("The floor ends less than half a tile ahead.")
    GAP_AHEAD = Word("Less than half a tile ahead, a fall would end in a pit or a hazard.")
    CEILING_ABOVE = Word("A ceiling is at most three tiles up.")
    ENEMY_AHEAD = Word("An enemy is less than two tiles ahead, at about the player's height.")
    ENEMY_BEHIND = Word("An enemy is less than two tiles behind, at about the player's height.")
    ENEMY_ABOVE = Word("An enemy is overhead, or up and just ahead.")
    ENEMY_BELOW = Word("An enemy is underneath, or down and just ahead.")
    SPIKY_AHEAD = Word("The nearest enemy ahead can't be stomped.")
    ENEMY_DISTANCE = Word("To the nearest enemy ahead, middle to middle.", 0, SIGHT, 0.5)
    ENEMY_DY = Word("How much higher that enemy is.", -4, 4, 0.5)
    AT_LADDER = Word("A ladder is in reach.", needs="ladder")
    ON_PLATFORM = Word("The player rides a moving platform.", needs="platform")
    FACING_RIGHT = Word("The player last ran to the right.")
    STALLED = Word("The player has stood nowhere new for half a second.")
    WALL_DISTANCE = Word("To the next wall ahead.", 0, SIGHT, 0.5)
    WALL_HEIGHT = Word("The height of that wall; 0 if none is in sight.", 0, SIGHT)
    GAP_DISTANCE = Word("To the next place ahead where a fall would be deadly.", 0, SIGHT, 0.5)
    LANDING_DISTANCE = Word("To the far side of that gap; 0 if no gap is in sight.", 0, 2 * SIGHT)
    GAP_DY = Word("How much higher the far side of that gap is.", -4, 4)
    HAZARD_DISTANCE = Word("To the next hazard ahead.", 0, SIGHT, 0.5, needs="hazard")
    PLATFORM_DISTANCE = Word("To the nearest moving platform ahead.", 0, SIGHT, 0.5, needs="platform")
    GROUND_DISTANCE = Word("Down to the floor.", 0, SIGHT, 0.5)
    SPEED = Word("Forward speed, in tiles a second.", 0, 11)
    COMPASS_LEFT = Word("The goal is more than a tile to the left.", group="compass")
    COMPASS_RIGHT = Word("The goal is more than a tile to the right.", group="compass")
    COMPASS_UP = Word("The goal is more than a tile higher.", group="compass")
    COMPASS_DOWN = Word("The goal is more than a tile lower.", group="compass")
    VERTICAL_SPEED = Word("Upward speed, in tiles a second.", -24, 24, 4, group="detail")
    OVER_GAP = Word("A pit or a hazard is straight below.", group="detail")
    FLOOR_ENDS = Word("The floor below, however far down, drops away within 1.5 tiles.", group="detail")
    BRINK_AHEAD = Word("There is a gap two tiles ahead, but none one tile ahead.", group="detail")
    ON_FLAT = Word("The player stands on a floor, with no wall or higher ledge close ahead.", group="detail")
    ENEMY_NEAR = Word("An enemy is from 1.5 tiles behind to 2 ahead, and 0 to 2 higher.", group="detail")
    ENEMY_HIGH = Word("An enemy is 0.5 to 3 tiles ahead, and 0 to 4.5 higher.", group="detail")
    ENEMY_LOW = Word("An enemy is 1.5 to 3 tiles ahead, and up to 1.5 lower.", group="detail")
    SPIKY_LOW = Word("An enemy that can't be stomped is 1 to 5 tiles ahead, level or lower.", group="detail")
    SPIKY_BELOW = Word("Such an enemy is lower, from 3 tiles behind to 1.5 ahead.", group="detail")
    # The mechanics' come last, and `mechanics/senses.py` relies on the order of the first twelve.
    SPRING_DX = _dx("spring", "spring")
    KEY_DX = _dx("key", "key")
    TELEPORT_DX = _dx("teleport", "teleport")
    COIN_DX = _dx("finish=coins", "coin")
    BLOCK_DX = _dx("block_platform", "moving block")
    SAW_DX = _dx("saw", "saw")
    SPRING_DY = _dy("spring", "spring")
    KEY_DY = _dy("key", "key")
    TELEPORT_DY = _dy("teleport", "teleport")
    COIN_DY = _dy("finish=coins", "coin")
    BLOCK_DY = _dy("block_platform", "moving block")
    SAW_DY = _dy("saw", "saw")
    HAS_GOLD_KEY = _of_mechanic("gold_key", "The player has a gold key.")
    HAS_BLUE_KEY = _of_mechanic("blue_key", "The player has a blue key.")
    HAS_RED_KEY = _of_mechanic("red_key", "The player has a red key.")
    DOOR_AHEAD = _of_mechanic("door", "A locked door is less than a tile ahead.")
    BREAKABLE_AHEAD = _of_mechanic("breakable", "A breakable block is less than a tile ahead.")
    BREAKABLE_ABOVE = _of_mechanic("breakable", "A breakable block is the ceiling, at most three tiles up.")
    ON_CRUMBLING = _of_mechanic("crumbling", "The player stands on a crumbling block.")
    ON_LEDGE = _of_mechanic("drop_through", "The player stands on a ledge that it can drop through.")
    AT_TELEPORT = _of_mechanic(
        "teleport", "The player is in a teleport that leads somewhere, or has just arrived."
    )
    THROWN = _of_mechanic("spring", "The player is rising from a spring.")
    AIR_JUMPS_LEFT = _of_mechanic("air_jumps", "Jumps that can still be made before landing.", 0, 3)
    ON_WALL = _of_mechanic("wall_jump", "The player is in the air at a wall that it can jump off.")
    CAN_DASH = _of_mechanic("dash_distance", "A press would begin a dash.")
    IN_DASH = _of_mechanic("dash_distance", "The player is dashing.")
    COINS_LEFT = _of_mechanic("finish=coins", "Coins still to take for the win.", 0, 16)


@compiled
def _in_tiles(length: int, most: int) -> float:
    return min(max(length, 0), most * TILE) / TILE


@compiled
def _foreseen(w: World, plan: int) -> int:
    """What is true of a plan, as bits. Several sensors ask about each, so a frame's answers are noted."""
    s = w.s
    if not s.sensor_notes >> 8 * plan & _KNOWN:
        end = forecast(w, plan)
        facts = _KNOWN | _SAFE * end.is_safe | _CLEAR * (not end.is_blocked)
        s.sensor_notes |= (facts | _CLIMBS * (end.feet < s.ground) | _CROSSES * end.crossed) << 8 * plan
    return s.sensor_notes >> 8 * plan


@compiled
def _sense_landing(w: World, sensor: int) -> bool:
    s, plan = w.s, Plan.RUN.value
    if sensor >= Sensor.SAFE_TO_CARRY_ON:
        if s.rise > 0 and is_held(s.held, Control.JUMPING):
            plan = Plan.JUMP.value
    elif sensor >= Sensor.SAFE_TO_JUMP:
        plan = Plan.JUMP.value
    elif sensor >= Sensor.SAFE_TO_STOP:
        plan = Plan.STOP.value
    climbs = (
        (sensor == Sensor.JUMP_CLIMBS) | (sensor == Sensor.STOP_CLIMBS) | (sensor == Sensor.CARRY_ON_CLIMBS)
    )
    wanted = _SAFE | _CLIMBS * climbs | _CROSSES * (sensor == Sensor.JUMP_CROSSES)
    wanted |= _CLEAR * (sensor == Sensor.CLEAR_TO_RUN)
    return _foreseen(w, plan) & wanted == wanted


@compiled
def _sense_enemies(w: World, sensor: int) -> float:
    s = w.s
    nearest, rise, spiky = FAR, 0, False
    close, overhead = _CLOSE + w.rules.bulk, 3 * TILE // 2 + 2 * w.rules.foot
    for slot in range(s.enemies_near):
        index = as_int(s.near[slot].mover)
        x, y, height, _ = enemy_at(w, index, s.frame)
        forwards, upwards = (x - s.x) * s.facing, s.y + w.rules.half_height - y
        if not height:
            continue
        is_over, is_under = upwards >= overhead, upwards <= -TILE // 2
        if is_over | is_under:
            seen_by = Sensor.ENEMY_ABOVE if is_over else Sensor.ENEMY_BELOW
            behind = close - TILE
        else:
            seen_by, behind = Sensor.ENEMY_AHEAD if forwards >= 0 else Sensor.ENEMY_BEHIND, close
        if (sensor == seen_by) & (forwards > -behind) & (forwards < close):
            return 1.0
        if 0 <= forwards < nearest:
            nearest, rise, spiky = forwards, upwards, w.movers[index].spiky
    if sensor == Sensor.ENEMY_DISTANCE:
        return nearest / TILE
    return rise / TILE if sensor == Sensor.ENEMY_DY else sensor == Sensor.SPIKY_AHEAD and spiky


@compiled
def _compass(w: World, sensor: int) -> bool:
    dx, dy = w.rules.goal_x - w.s.x, w.rules.goal_y - w.s.y
    if sensor <= Sensor.COMPASS_RIGHT:
        return (dx if sensor == Sensor.COMPASS_RIGHT else -dx) > TILE
    return (dy if sensor == Sensor.COMPASS_DOWN else -dy) > TILE


@compiled
def sense(w: World, sensor: int) -> float:
    s, rules = w.s, w.rules
    if sensor <= Sensor.CARRY_ON_CLIMBS:
        return _sense_landing(w, sensor)
    if Sensor.ENEMY_AHEAD <= sensor <= Sensor.ENEMY_DY:
        return _sense_enemies(w, sensor)
    if sensor == Sensor.ON_GROUND:
        return s.on_ground
    if sensor == Sensor.RISING:
        return s.rise > 0
    if sensor == Sensor.FALLING:
        return s.rise < 0
    if sensor == Sensor.COLLIDE_LEFT or sensor == Sensor.COLLIDE_RIGHT:
        return touches_wall(w, 1 if sensor == Sensor.COLLIDE_RIGHT else -1)
    if sensor == Sensor.WALL_AHEAD:
        return distance_to(w, as_int(sight_of(w).wall)) - rules.half_width < TILE
    if sensor == Sensor.EDGE_AHEAD:
        return s.on_ground and distance_to(w, as_int(sight_of(w).edge)) < TILE // 2
    if sensor == Sensor.GAP_AHEAD:
        return distance_to(w, as_int(sight_of(w).gap)) < TILE // 2
    if sensor == Sensor.CEILING_ABOVE:
        return column_at(w, cell_at(rules, s.x, s.y - rules.foot)).ceiling <= 3
    if sensor == Sensor.AT_LADDER:
        return ladder_in_reach(w)
    if sensor == Sensor.ON_PLATFORM:
        return s.riding
    if sensor == Sensor.FACING_RIGHT:
        return s.facing > 0
    if sensor == Sensor.STALLED:
        return s.frame - s.last_discovery > _STALLED_FRAMES
    if sensor == Sensor.WALL_DISTANCE:
        return _in_tiles(distance_to(w, as_int(sight_of(w).wall)) - rules.half_width, SIGHT)
    if sensor == Sensor.WALL_HEIGHT:
        return float(sight_of(w).wall_height)
    if sensor == Sensor.GAP_DISTANCE:
        return _in_tiles(distance_to(w, as_int(sight_of(w).gap)), SIGHT)
    if sensor == Sensor.LANDING_DISTANCE:
        return _in_tiles(distance_to(w, as_int(sight_of(w).landing)), 2 * SIGHT)
    if sensor == Sensor.GAP_DY:
        return float(sight_of(w).landing_height)
    if sensor == Sensor.HAZARD_DISTANCE:
        return _in_tiles(distance_to(w, as_int(sight_of(w).hazard)) - rules.half_width, SIGHT)
    if sensor == Sensor.PLATFORM_DISTANCE:
        return s.platform_dx / TILE
    if sensor == Sensor.GROUND_DISTANCE:
        return 0.0 if s.on_ground else _in_tiles(floor_below(w) - s.y - rules.half_height, SIGHT)
    if sensor == Sensor.SPEED:
        return s.run * s.facing * FRAME_RATE / TILE
    return rules.compass and _compass(w, sensor)
