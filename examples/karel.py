"""Karel-Hard: the four tasks of Carvalho, Tjhia and Lelis (2024), on a board of 8 by 8 with its wall.

gpagents evolve karel/snake --game examples/karel.py
"""

from typing import Annotated

from gpagents.kit import (
    BaseState,
    Outcome,
    Setting,
    Word,
    Words,
    define_game,
    mark,
    mark_at,
    random_below,
)

TASKS = ("doorkey", "onestroke", "seeder", "snake")
DOORKEY, ONESTROKE, SEEDER, SNAKE = range(len(TASKS))
PARTS = (2, 36, 36, 20)
"""For each task, how many rewards make a score of 1."""
NEEDED = (2, 35, 36, 20)
"""For each task, how many rewards win."""

SIDE, INNER, WALL = 8, 6, ord("#")
BOARD = ["#" * SIDE, *["#" + "." * INNER + "#"] * INNER, "#" * SIDE]
DIVIDER, DOOR_ROWS = 4, (2, 3)
FIRST_LENGTH = 2
HEADINGS = ((1, 0), (0, 1), (-1, 0), (0, -1))
"""East, south, west and north: each is a right turn from the one before."""
STANDING, FRUITLESS = 24, 300
"""Search gives an episode up after so many frames without a move, or without a reward. `run` never does."""


class Action(Words):
    MOVE = Word("Step ahead. A wall turns Karel round on the spot.", key="up")
    TURN_LEFT = Word("Turn a quarter to the left.", key="left")
    TURN_RIGHT = Word("Turn a quarter to the right.", key="right")
    PICK_MARKER = Word("Take a marker from this cell, if it has one.", key="down")
    PUT_MARKER = Word("Leave a marker on this cell.", key="space")


class Sensor(Words):
    FRONT_IS_CLEAR = Word("The cell ahead isn't wall.")
    LEFT_IS_CLEAR = Word("The cell to the left isn't wall.")
    RIGHT_IS_CLEAR = Word("The cell to the right isn't wall.")
    MARKERS_PRESENT = Word("Karel's own cell has a marker.")


class State(BaseState):
    x: int
    y: int
    heading: int
    visits: int
    """Counts the cells that Karel has entered. Each is marked with the count at its last visit."""
    rewards: int
    rewarded_at: int
    target: int
    """The cell of the goal or of the food."""
    markers: Annotated[list[int], SIDE * SIDE]


def cell(x, y):
    return y * SIDE + x


def random_cell(s, first_column, last_column):
    return cell(first_column + random_below(s, last_column - first_column + 1), 1 + random_below(s, INNER))


def other_cell(s, first_column, last_column):
    """A random cell, but not Karel's."""
    while True:
        drawn = random_cell(s, first_column, last_column)
        if drawn != cell(s.x, s.y):
            return drawn


def is_wall(w, x, y):
    if w.grid[y, x] == WALL:
        return True
    if w.rules.task == DOORKEY:
        return x == DIVIDER and not (w.s.rewards > 0 and DOOR_ROWS[0] <= y <= DOOR_ROWS[1])
    return w.rules.task == ONESTROKE and 0 < mark_at(w, x, y) < w.s.visits


def is_body(w, x, y):
    visit = mark_at(w, x, y)
    return w.rules.task == SNAKE and visit > 0 and w.s.visits - visit < FIRST_LENGTH + w.s.rewards


def reward(w):
    s = w.s
    s.rewards, s.rewarded_at = s.rewards + 1, s.frame
    s.score = s.progress = s.rewards / PARTS[w.rules.task]
    if s.rewards == NEEDED[w.rules.task]:
        s.outcome = Outcome.WON


def fail(s):
    s.score -= 1
    s.outcome = Outcome.LOST


def enter(w, x, y):
    s = w.s
    s.x, s.y, s.visits = x, y, s.visits + 1
    mark(w, x, y, s.visits)
    s.deadline = min(s.frame + STANDING, s.rewarded_at + FRUITLESS)


def move(w):
    s = w.s
    x, y = s.x + HEADINGS[s.heading][0], s.y + HEADINGS[s.heading][1]
    if is_wall(w, x, y):
        if w.rules.crashable:
            s.outcome = Outcome.LOST
        else:
            s.heading = (s.heading + 2) % 4
        return
    if is_body(w, x, y):
        fail(s)
    elif w.rules.task == ONESTROKE or (w.rules.task == SNAKE and cell(x, y) == s.target):
        reward(w)
    enter(w, x, y)
    if w.rules.task == SNAKE and cell(x, y) == s.target:
        s.target = other_cell(s, 1, INNER)


def pick_marker(w):
    s, here = w.s, cell(w.s.x, w.s.y)
    if s.markers[here] == 0:
        if w.rules.crashable:
            s.outcome = Outcome.LOST
        return
    s.markers[here] -= 1
    if w.rules.task == SEEDER or (w.rules.task == DOORKEY and here == s.target):
        fail(s)
    elif w.rules.task == DOORKEY:
        reward(w)


def put_marker(w):
    s, here = w.s, cell(w.s.x, w.s.y)
    s.markers[here] += 1
    if w.rules.task == DOORKEY or w.rules.task == SEEDER:
        if (here == s.target) if w.rules.task == DOORKEY else (s.markers[here] == 1):
            reward(w)
        else:
            fail(s)


def reset(w):
    s, task = w.s, w.rules.task
    first_column, last_column = ((1, DIVIDER - 1), (1, INNER), (2, 5), (2, 5))[task]
    start = random_cell(s, first_column, last_column)
    enter(w, start % SIDE, start // SIDE)
    if task == DOORKEY:
        s.target = random_cell(s, DIVIDER + 1, INNER)
        s.markers[s.target] = s.markers[other_cell(s, 1, DIVIDER - 1)] = 1
    elif task == SNAKE:
        s.target = other_cell(s, 1, INNER)


def step(w, controls):
    s = w.s
    if controls.action == Action.MOVE:
        move(w)
    elif controls.action == Action.TURN_LEFT:
        s.heading = (s.heading + 3) % 4
    elif controls.action == Action.TURN_RIGHT:
        s.heading = (s.heading + 1) % 4
    elif controls.action == Action.PICK_MARKER:
        pick_marker(w)
    elif controls.action == Action.PUT_MARKER:
        put_marker(w)


def sense(w, sensor):
    s = w.s
    if sensor == Sensor.MARKERS_PRESENT:
        return s.markers[cell(s.x, s.y)] > 0
    turns = 3 if sensor == Sensor.LEFT_IS_CLEAR else 1 if sensor == Sensor.RIGHT_IS_CLEAR else 0
    dx, dy = HEADINGS[(s.heading + turns) % 4]
    return not is_wall(w, s.x + dx, s.y + dy)


def draw(surface, w):
    import pygame

    s, size = w.s, min(surface.size) // SIDE
    corner = (pygame.Vector2(surface.size) - (size * SIDE, size * SIDE)) / 2
    for y in range(SIDE):
        for x in range(SIDE):
            square = pygame.Rect(corner + size * pygame.Vector2(x, y), (size - 1, size - 1))
            colour = "gray35" if is_wall(w, x, y) else "palegreen3" if is_body(w, x, y) else "gray90"
            surface.fill(colour, square)
            is_target = cell(x, y) == s.target > 0
            if is_target or s.markers[cell(x, y)]:
                pygame.draw.circle(surface, "tomato" if is_target else "goldenrod", square.center, size / 4)
    middle = corner + size * pygame.Vector2(s.x + 0.5, s.y + 0.5)
    nose = pygame.Vector2(HEADINGS[s.heading]) * size * 0.4
    pygame.draw.polygon(surface, "steelblue", [middle + nose.rotate(turn) for turn in (0, 135, -135)])


GAME = define_game(
    "karel",
    "Steer a robot that sees only the walls beside it and the markers beneath it.",
    state=State,
    sensors=Sensor,
    actions=Action,
    board=BOARD,
    settings=[
        Setting("task", TASKS[0], "Which rewards there are.", choices=TASKS),
        Setting("crashable", False, "A move into a wall, or picking from an empty cell, ends the episode."),
    ],
    levels={task: {"task": task} for task in TASKS},
    # The tasks are judged by score. A bonus for wins would favour a program that is lucky on some starts.
    weights={"score": 1, "win": 0},
    time_limit=2000,
    frame_rate=8,
    program_size=80,
    reflex_steps={"lisp": 8, "basic": 16},
    reset=reset,
    step=step,
    sense=sense,
    draw=draw,
)
