"""What the ship senses: a gunsight, a collision warning, eight whiskers and the five nearest rocks."""

import math
from dataclasses import replace

import numpy as np

from gpagents.games.asteroids.rules import can_fire
from gpagents.games.asteroids.world import PIXEL, Rock, Rules, State, World
from gpagents.games.compiling import compiled
from gpagents.games.shared.angles import cosine, seen_facing, sine, times
from gpagents.games.vocabulary import Word, Words

NO_ROCK = -1
_FAR = 1000.0
"""The gap, in pixels, to a rock that isn't there."""


class Sensor(Words):
    AIM_LEFT = Word(
        "To hit the nearest rock, allowing for its motion, the ship must point further left.", assist=True
    )
    AIM_RIGHT = Word(
        "To hit the nearest rock, allowing for its motion, the ship must point further right.", assist=True
    )
    AIM_ERROR = Word("How far right of the nose that aim lies, in half turns.", -1, 1, 0.02, assist=True)
    DANGER = Word("A rock is on course to hit the ship within `warning` frames.", assist=True)
    DANGER_LEFT = Word("The first such rock is to the left.", assist=True)
    DANGER_RIGHT = Word("The first such rock is to the right.", assist=True)
    DANGER_AHEAD = Word("The first such rock is more ahead than behind.", assist=True)
    ON_TARGET = Word("A shot fired now would hit a rock.", assist=True)
    CAN_FIRE = Word("The gun is ready.")
    MOVING_FORWARD = Word("The ship is moving more forwards than backwards.")
    SPEED = Word("The ship's speed, in pixels a frame.", 0, 4, 0.25)
    GAP = Word("Pixels between the ship and the nearest rock.", 0, 300, 10)


class Fact(Words):
    """What is sensed of each of the nearest rocks."""

    AHEAD = Word("Pixels that it lies ahead of the ship.", -400, 400, 10)
    RIGHT = Word("Pixels that it lies to the right.", -400, 400, 10)
    SPEED_AHEAD = Word("Its speed forwards, relative to the ship.", -4, 4, 0.25)
    SPEED_RIGHT = Word("Its speed to the right, relative to the ship.", -4, 4, 0.25)
    RADIUS = Word("Its radius in pixels; 0, like the rest, when there is no such rock.", 0, 40, 5)


WHISKERS = ("ahead", "ahead_right", "right", "behind_right", "behind", "behind_left", "left", "ahead_left")
WHISKER_ANGLE = 360 // len(WHISKERS)
NEAREST_ROCKS = 5
_FIRST_WHISKER, _FIRST_FACT, _FACTS = len(Sensor), len(Sensor) + len(WHISKERS), len(Fact)

SENSORS = (
    *Sensor.declared(),
    *(
        Word(
            f"Nearness of a rock {WHISKER_ANGLE * n} degrees clockwise from the nose: 0 is none, 1 touching.",
            *(0, 1, 0.05),
            group="whiskers",
            name=f"whisker_{side}",
        )
        for n, side in enumerate(WHISKERS)
    ),
    *(
        replace(
            fact,
            name=f"rock{n}_{fact.name}",
            description=f"Rock {n} by nearness. {fact.description}",
            group="nearest_rocks",
        )
        for n in range(1, NEAREST_ROCKS + 1)
        for fact in Fact.declared()
    ),
)


@compiled
def _first_to_meet(s: State, rules: Rules, vx: int, vy: int, radius: int, frames: int) -> int:
    """The rock that a body leaving the ship's spot at this velocity meets first, within `frames`."""
    first, soonest = NO_ROCK, float(frames)
    reach = (rules.fastest_rock + abs(vx) + abs(vy)) * frames + rules.radius[0] + radius
    for index in range(s.rock_count):
        rock = s.rocks[index]
        if rock.distance > reach * reach:
            break
        closing_x, closing_y = vx - rock.vx, vy - rock.vy
        approach = float(rock.dx * closing_x + rock.dy * closing_y)
        closing = closing_x * closing_x + closing_y * closing_y
        clearance = float(rock.distance - (rules.radius[np.uint64(rock.generation)] + radius) ** 2)
        discriminant = approach * approach - closing * clearance
        if (approach > 0) & (discriminant >= 0):
            when = (approach - math.sqrt(discriminant)) / closing
            if when < soonest:
                first, soonest = index, when
    return first


@compiled
def first_threat(s: State, rules: Rules) -> int:
    return _first_to_meet(s, rules, s.vx, s.vy, rules.ship_radius, rules.warning)


@compiled
def aim_at(s: State, rules: Rules, rock: Rock) -> tuple[int, int]:
    """Where the rock will be, from the ship, when a shot has flown as far as the rock is now."""
    flight = int(math.sqrt(rock.distance) / rules.shot_speed)
    return rock.dx + (rock.vx - s.vx) * flight, rock.dy + (rock.vy - s.vy) * flight


@compiled
def whisker_reach(s: State, rules: Rules, whisker: int) -> int:
    """How far the whisker gets from the ship's centre before it touches a rock, or else its length."""
    reach, heading = rules.whisker_length, s.heading + WHISKER_ANGLE * whisker
    for index in range(s.rock_count):
        rock = s.rocks[index]
        if rock.distance > (reach + rules.radius[0]) ** 2:
            break
        along, across = seen_facing(heading, rock.dx, rock.dy)
        depth = rules.radius[rock.generation] ** 2 - across * across
        if (along > 0) & (depth >= 0):
            reach = max(0, min(reach, along - int(math.sqrt(depth))))
    return reach


@compiled
def _rock_fact(s: State, rules: Rules, index: int, fact: int) -> float:
    if index >= s.rock_count:
        return 0.0
    rock = s.rocks[index]
    if fact == Fact.RADIUS:
        return rules.radius[rock.generation] / PIXEL
    moving = fact == Fact.SPEED_AHEAD or fact == Fact.SPEED_RIGHT
    x, y = (rock.vx - s.vx, rock.vy - s.vy) if moving else (rock.dx, rock.dy)
    ahead, right = seen_facing(s.heading, x, y)
    return (ahead if fact == Fact.AHEAD or fact == Fact.SPEED_AHEAD else right) / PIXEL


@compiled
def _gunsight(s: State, rules: Rules, sensor: int) -> float:
    if s.rock_count == 0:
        return 0.0
    x, y = aim_at(s, rules, s.rocks[0])
    ahead, right = seen_facing(s.heading, x, y)
    if sensor == Sensor.AIM_ERROR:
        # Within 5 degrees of the true angle, exact at the quarters, and alike on every platform.
        quarters = 1 - ahead / max(1, abs(ahead) + abs(right))
        return quarters / 2 if right >= 0 else -quarters / 2
    return (right < 0) == (sensor == Sensor.AIM_LEFT)


@compiled
def _warning(s: State, rules: Rules, sensor: int) -> bool:
    threat = first_threat(s, rules)
    if threat == NO_ROCK or sensor == Sensor.DANGER:
        return threat != NO_ROCK
    ahead, right = seen_facing(s.heading, s.rocks[threat].dx, s.rocks[threat].dy)
    return ahead > 0 if sensor == Sensor.DANGER_AHEAD else (right < 0) == (sensor == Sensor.DANGER_LEFT)


@compiled
def _on_target(s: State, rules: Rules) -> bool:
    vx, vy = (
        s.vx + times(rules.shot_speed, cosine(s.heading)),
        s.vy + times(rules.shot_speed, sine(s.heading)),
    )
    return _first_to_meet(s, rules, vx, vy, 0, rules.shot_life) != NO_ROCK


@compiled
def sense(w: World, sensor: int) -> float:
    s, rules = w.s, w.rules
    if sensor >= _FIRST_FACT:
        return _rock_fact(s, rules, (sensor - _FIRST_FACT) // _FACTS, (sensor - _FIRST_FACT) % _FACTS)
    if sensor >= _FIRST_WHISKER:
        return float(w.response[whisker_reach(s, rules, sensor - _FIRST_WHISKER) // PIXEL])
    if sensor <= Sensor.AIM_ERROR:
        return _gunsight(s, rules, sensor)
    if sensor <= Sensor.DANGER_AHEAD:
        return _warning(s, rules, sensor)
    if sensor == Sensor.ON_TARGET:
        return _on_target(s, rules)
    if sensor == Sensor.CAN_FIRE:
        return can_fire(s, rules, s.frame + 1)
    if sensor == Sensor.MOVING_FORWARD:
        return seen_facing(s.heading, s.vx, s.vy)[0] > 0
    if sensor == Sensor.SPEED:
        return math.sqrt(s.vx * s.vx + s.vy * s.vy) / PIXEL
    if s.rock_count == 0:
        return _FAR
    nearest = s.rocks[0]
    return (math.sqrt(nearest.distance) - rules.radius[nearest.generation] - rules.ship_radius) / PIXEL
