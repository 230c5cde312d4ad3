"""The rules of asteroids: flying, shooting, splitting rocks and being hit."""

import math

import numpy as np

from gpagents.games.asteroids.world import DRAG_BITS, Body, Rock, Rules, State, World
from gpagents.games.compiling import compiled
from gpagents.games.contract import Term
from gpagents.games.shared.angles import cosine, sine, times
from gpagents.games.state import Controls, Outcome, held_way, is_held, random_below
from gpagents.games.vocabulary import Word, Words


class Control(Words):
    THRUST = Word("Speed up the way the ship points.", key="up,w")
    LEFT = Word("Turn anticlockwise.", key="left,a")
    RIGHT = Word("Turn clockwise.", key="right,d")
    FIRE = Word("Shoot whenever the gun is ready.", key="space")


TERMS = (
    Term("points", "The share of the field's points that were won."),
    Term("survival", "The share of the time limit that the ship lasted; 1 for a win."),
    Term("scaled_points", "`points` times `survival`."),
    Term("time_to_clear", "The share of the time limit that was left at a win.", 0.1),
)
POINTS, SURVIVAL, SCALED_POINTS, TIME_TO_CLEAR = range(len(TERMS))

NORTH = 270
_PATIENCE = 900
"""Search gives up on a ship that hits nothing for this many frames."""


@compiled
def _shortest(offset: int, span: int) -> int:
    """The same offset on a field that wraps, within half a span of zero."""
    half = span >> 1
    return offset - (span if offset >= half else 0) + (span if offset < -half else 0)


@compiled
def _drift(s: State, rules: Rules, body: Body) -> None:
    body.dx = _shortest(body.dx + body.vx - s.vx, rules.width)
    body.dy = _shortest(body.dy + body.vy - s.vy, rules.height)


@compiled
def _launch(s: State, rules: Rules, rock: Rock, generation: int) -> None:
    top = rules.rock_speed[generation]
    speed, heading = top - random_below(s, top * 2 // 3 + 1), random_below(s, 360)
    rock.vx, rock.vy = times(speed, cosine(heading)), times(speed, sine(heading))
    rock.generation, rock.outline = generation, random_below(s, 1 << 16)


@compiled
def _swap(a: Rock, b: Rock) -> None:
    a.dx, a.dy, a.vx, a.vy, b.dx, b.dy, b.vx, b.vy = b.dx, b.dy, b.vx, b.vy, a.dx, a.dy, a.vx, a.vy
    a.distance, b.distance = b.distance, a.distance
    a.generation, a.outline, b.generation, b.outline = b.generation, b.outline, a.generation, a.outline


@compiled
def _sort_rocks(s: State) -> None:
    """An insertion sort, because the order hardly changes from one frame to the next."""
    rocks = s.rocks
    for index in range(s.rock_count):
        rock = rocks[index]
        rock.distance = rock.dx * rock.dx + rock.dy * rock.dy
        at = index
        while at > 0 and rocks[at].distance < rocks[at - 1].distance:
            _swap(rocks[at], rocks[at - 1])
            at -= 1


@compiled
def reset(w: World) -> None:
    s, rules = w.s, w.rules
    s.x, s.y, s.heading = rules.width // 2, rules.height // 2, NORTH
    s.rock_count, s.deadline = rules.rocks, _PATIENCE
    for index in range(rules.rocks):
        rock = s.rocks[index]
        along_edges = random_below(s, rules.width + rules.height)
        rock.dx = (along_edges if along_edges < rules.width else 0) - s.x
        rock.dy = max(0, along_edges - rules.width) - s.y
        _launch(s, rules, rock, 0)
    _sort_rocks(s)


@compiled
def _slowed(speed: int, drag: int) -> int:
    """Rounds towards zero, so that a coasting ship comes to rest."""
    left = abs(speed) * ((1 << DRAG_BITS) - drag) >> DRAG_BITS
    return left if speed > 0 else -left


@compiled
def _fly(s: State, rules: Rules, held: int) -> None:
    turn = held_way(held, Control.RIGHT, Control.LEFT)
    s.heading = (s.heading + turn * rules.turn_speed) % 360
    s.vx, s.vy = _slowed(s.vx, rules.drag), _slowed(s.vy, rules.drag)
    if is_held(held, Control.THRUST):
        s.vx += times(rules.thrust, cosine(s.heading))
        s.vy += times(rules.thrust, sine(s.heading))
        speed = math.sqrt(s.vx * s.vx + s.vy * s.vy)
        if speed > rules.top_speed:
            s.vx, s.vy = int(s.vx * rules.top_speed / speed), int(s.vy * rules.top_speed / speed)
    s.x = _shortest(s.x + s.vx - (rules.width >> 1), rules.width) + (rules.width >> 1)
    s.y = _shortest(s.y + s.vy - (rules.height >> 1), rules.height) + (rules.height >> 1)


@compiled
def can_fire(s: State, rules: Rules, frame: int) -> bool:
    return frame >= s.loaded_at and s.shot_count < rules.shots


@compiled
def _fire(s: State, rules: Rules) -> None:
    shot = s.shots[s.shot_count]
    shot.dx = shot.dy = 0
    shot.vx = s.vx + times(rules.shot_speed, cosine(s.heading))
    shot.vy = s.vy + times(rules.shot_speed, sine(s.heading))
    shot.last_frame = s.frame + rules.shot_life - 1
    s.shot_count += 1
    s.loaded_at = s.frame + rules.reload


@compiled
def _break_rock(s: State, rules: Rules, index: int) -> None:
    rock = s.rocks[index]
    s.hits += 1
    s.score += rules.points[rock.generation]
    s.place, s.progress, s.deadline = s.hits, s.hits / rules.all_hits, s.frame + _PATIENCE
    if rock.generation < rules.splits:
        twin = s.rocks[s.rock_count]
        twin.dx, twin.dy = rock.dx, rock.dy
        s.rock_count += 1
        _launch(s, rules, twin, rock.generation + 1)
        _launch(s, rules, rock, rock.generation + 1)
    else:
        s.rock_count -= 1
        _swap(rock, s.rocks[s.rock_count])


@compiled
def _passed_through(rules: Rules, dx: int, dy: int, vx: int, vy: int, radius: int) -> bool:
    """Whether a body that moved by vx, vy to dx, dy came within `radius` of 0, 0 on its way."""
    dx, dy = _shortest(dx, rules.width), _shortest(dy, rules.height)
    along, across, squared = dx * vx + dy * vy, float(dx * vy - dy * vx), vx * vx + vy * vy
    return 0 < along < squared and across * across < float(radius * radius) * squared


@compiled
def _rock_at(s: State, rules: Rules, shot: Body) -> int:
    """The index of a rock that the shot is inside or has just crossed, or -1."""
    for index in range(s.rock_count):
        rock = s.rocks[index]
        radius = rules.radius[np.uint64(rock.generation)]
        dx, dy = abs(rock.dx - shot.dx), abs(rock.dy - shot.dy)
        dx, dy = min(dx, rules.width - dx), min(dy, rules.height - dy)
        if dx * dx + dy * dy <= radius * radius:
            return index
    for index in range(s.rock_count if rules.swept else 0):
        rock = s.rocks[index]
        dx, dy, radius = rock.dx - shot.dx, rock.dy - shot.dy, rules.radius[rock.generation]
        if _passed_through(rules, dx, dy, rock.vx - shot.vx, rock.vy - shot.vy, radius):
            return index
    return -1


@compiled
def _move_shots(s: State, rules: Rules) -> None:
    for index in range(s.shot_count - 1, -1, -1):
        shot = s.shots[index]
        _drift(s, rules, shot)
        struck = _rock_at(s, rules, shot)
        if struck >= 0:
            _break_rock(s, rules, struck)
        if struck >= 0 or s.frame >= shot.last_frame:
            s.shot_count -= 1
            s.shots[index] = s.shots[s.shot_count]


@compiled
def _is_hit(s: State, rules: Rules) -> bool:
    for index in range(s.rock_count):
        rock = s.rocks[index]
        if rock.distance > (rules.radius[0] + rules.ship_radius) ** 2:
            break
        if rock.distance < (rules.radius[rock.generation] + rules.ship_radius) ** 2:
            return True
    return False


@compiled
def _is_overrun(s: State, rules: Rules) -> bool:
    """Whether a rock crossed the ship in this frame's drift."""
    for index in range(s.rock_count):
        rock = s.rocks[index]
        reach = rules.radius[rock.generation] + rules.ship_radius
        if _passed_through(rules, rock.dx, rock.dy, rock.vx - s.vx, rock.vy - s.vy, reach):
            return True
    return False


@compiled
def _tally(s: State, rules: Rules) -> None:
    won, elapsed = s.outcome == Outcome.WON, s.frame / rules.time_limit
    s.tally[POINTS] = s.score / rules.all_points
    s.tally[SURVIVAL] = 1.0 if won else elapsed
    s.tally[SCALED_POINTS] = s.tally[POINTS] * s.tally[SURVIVAL]
    s.tally[TIME_TO_CLEAR] = 1.0 - elapsed if won else 0.0


@compiled
def step(w: World, controls: Controls) -> None:
    s, rules = w.s, w.rules
    _fly(s, rules, controls.held)
    if is_held(controls.held, Control.FIRE) and can_fire(s, rules, s.frame):
        _fire(s, rules)
    for index in range(s.rock_count):
        _drift(s, rules, s.rocks[index])
    overrun = rules.swept and _is_overrun(s, rules)
    _move_shots(s, rules)
    _sort_rocks(s)
    if s.rock_count == 0:
        s.outcome = Outcome.WON
    elif overrun or _is_hit(s, rules):
        s.outcome = Outcome.KILLED
    _tally(s, rules)
