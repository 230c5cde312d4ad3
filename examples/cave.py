"""A small platformer with a key, a door and coins. Its rules say nothing about progress: the kit finds it."""

import math

from gpagents.kit import BaseState, Outcome, Setting, Tile, Word, Words, define_game, is_held, mark, mark_at

ROCK, LAVA, KEY, DOOR, COIN = b"#^kDo"
CELL, HALF = 16, 6
"""In pixels: the side of a cell, and half of the player's."""


class Control(Words):
    LEFT = Word("Run left.", key="left")
    RIGHT = Word("Run right.", key="right")
    JUMP = Word("Jump from the ground.", key="space")


class Sensor(Words):
    LANDED = Word("The player stands on something.")
    WALL_RIGHT = Word("A wall is just to the right.")
    HAS_KEY = Word("The player has the key.")


class State(BaseState):
    fall: float
    has_key: bool


def is_solid(w, x, y):
    column, row = math.floor(x / CELL), math.floor(y / CELL)
    if not (0 <= column < w.grid.shape[1] and 0 <= row < w.grid.shape[0]):
        return True
    return w.grid[row, column] == ROCK or (w.grid[row, column] == DOOR and not w.s.has_key)


def is_blocked(w, dx, dy):
    left, right, top, bottom = w.s.x + dx - HALF, w.s.x + dx + HALF, w.s.y + dy - HALF, w.s.y + dy + HALF
    return (
        is_solid(w, left, top)
        or is_solid(w, right, top)
        or is_solid(w, left, bottom)
        or is_solid(w, right, bottom)
    )


def reset(w):
    w.s.x, w.s.y = (w.rules.start_x + 0.5) * CELL, (w.rules.start_y + 0.5) * CELL


def step(w, controls):
    s = w.s
    run = 2 * (is_held(controls.held, Control.RIGHT) - is_held(controls.held, Control.LEFT))
    if not is_blocked(w, run, 0):
        s.x += run
    if is_held(controls.held, Control.JUMP) and is_blocked(w, 0, 2):
        s.fall = -w.rules.jump_speed
    s.fall = min(s.fall + 0.25, 6)
    if is_blocked(w, 0, s.fall):
        s.fall = 0
    s.y += s.fall
    column, row = int(s.x // CELL), int(s.y // CELL)
    tile = w.grid[row, column]
    s.has_key |= tile == KEY
    if tile == COIN and not mark_at(w, column, row):
        mark(w, column, row, 1)
        s.score += 1
    if tile == LAVA:
        s.outcome = Outcome.KILLED
    elif column == w.rules.goal_x and row == w.rules.goal_y:
        s.outcome = Outcome.WON


def sense(w, sensor):
    if sensor == Sensor.LANDED:
        return is_blocked(w, 0, 2)
    if sensor == Sensor.WALL_RIGHT:
        return is_blocked(w, 2, 0)
    return w.s.has_key


GAME = define_game(
    "cave",
    "Fetch the key, and get out of the cave.",
    state=State,
    sensors=Sensor,
    controls=Control,
    settings=[Setting("jump_speed", 4.8, "In pixels a frame.", 0, 8)],
    legend=[
        Tile(".", "air", "empty", (28, 24, 40), "Open."),
        Tile("#", "rock", "solid", (112, 100, 92), "Blocks."),
        Tile("^", "lava", "hazard", (232, 84, 36), "Kills."),
        Tile("k", "key", "key", (250, 220, 70), "Opens the door."),
        Tile("D", "door", "door", (150, 96, 44), "Blocks until the player has the key."),
        Tile("o", "gem", "coin", (90, 220, 200), "Scores."),
    ],
    marks=["start", "goal"],
    reset=reset,
    step=step,
    sense=sense,
)
