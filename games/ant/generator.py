"""Trails in the manner of Santa Fe: a winding line of food that never touches itself, with gaps."""

from random import Random

import numpy as np

from gpagents.games.ant.legend import FOOD, MAX_MOVES
from gpagents.games.shared.walking import Heading, step_x, step_y
from gpagents.levels.model import EMPTY, Level, Point

_SIDE = 32
_GAP_MOVES, _CORNER_MOVES = 5, 3
"""What an empty cell and a corner cost an ant that looks both ways whenever nothing is ahead."""

_STEPS = [(step_x(heading), step_y(heading)) for heading in Heading]

Cell = tuple[int, int]


def generate(seed: int, difficulty: float) -> Level:
    """Harder trails are longer and have more gaps. An ant that looks both ways at each gap eats them all."""
    random = Random(seed)
    length = round(50 + 100 * difficulty)
    legs: list[list[Cell]] = []
    while sum(map(len, legs)) < length:
        legs = _wander(random, length)
    grid = np.full((_SIDE, _SIDE), EMPTY, np.uint8)
    moves = 0
    for leg in legs:
        moves += _CORNER_MOVES
        for index, (x, y) in enumerate(leg):
            # The pellet after a corner is all that shows the turn, so it stays.
            is_gap = index > 0 and random.random() < 0.55 * difficulty
            moves += _GAP_MOVES if is_gap else 1
            if not is_gap and moves <= MAX_MOVES:
                grid[y, x] = FOOD
    return Level("ant", f"trail-{seed}", (grid,), Point(0, 0))


def _wander(random: Random, length: int) -> list[list[Cell]]:
    """Straight legs from the top left, until they hold `length` cells or there is no way on."""
    legs: list[list[Cell]] = []
    taken, end, headings = {(0, 0)}, (0, 0), [Heading.EAST.value]
    while len(taken) <= length:
        wanted = min(random.randint(3, 10), length + 1 - len(taken))
        leg, heading = max(
            ((_leg(taken, end, way, wanted), way) for way in headings), key=lambda pair: len(pair[0])
        )
        if len(leg) < min(2, wanted):
            break
        legs.append(leg)
        taken.update(leg)
        end, headings = leg[-1], random.sample([(heading + 1) % 4, (heading - 1) % 4], 2)
    return legs


def _leg(taken: set[Cell], start: Cell, heading: int, most: int) -> list[Cell]:
    """Cells straight on from `start`, up to the edge or to a cell beside the trail, even across an edge."""
    leg: list[Cell] = []
    x, y = start
    while len(leg) < most:
        x, y = x + _STEPS[heading][0], y + _STEPS[heading][1]
        beside = {((x + dx) % _SIDE, (y + dy) % _SIDE) for dx, dy in _STEPS}
        if not (0 <= x < _SIDE and 0 <= y < _SIDE) or (beside & taken) - {start}:
            break
        leg.append((x, y))
    return leg
