"""A game of turns seen from above, with two locks, a teleport and tiles unlike the built-in games'."""

from gpagents.kit import BaseState, Outcome, Tile, Word, Words, define_game

WALL, PIT, PAD, RED_KEY, RED_DOOR, BLUE_KEY, BLUE_DOOR = b"X_@rRbB"


class Action(Words):
    NORTH = Word("Up a row.")
    EAST = Word("Right a column.")
    SOUTH = Word("Down a row.")
    WEST = Word("Left a column.")


class Sensor(Words):
    HAS_RED = Word("The player has the red key.")


class State(BaseState):
    x: int
    y: int
    turns: int
    red: bool
    blue: bool


def reset(w):
    w.s.x, w.s.y = w.rules.start_x, w.rules.start_y


def step(w, controls):
    s = w.s
    if controls.action < 0:
        return
    s.turns += 1
    x, y = s.x + (0, 1, 0, -1)[controls.action], s.y + (-1, 0, 1, 0)[controls.action]
    tile = w.grid[y, x] if 0 <= y < w.grid.shape[0] and 0 <= x < w.grid.shape[1] else WALL
    if tile == WALL or (tile == RED_DOOR and not s.red) or (tile == BLUE_DOOR and not s.blue):
        return
    s.x, s.y = x, y
    s.red |= tile == RED_KEY
    s.blue |= tile == BLUE_KEY
    for row in range(w.grid.shape[0] if tile == PAD else 0):
        for column in range(w.grid.shape[1]):
            if w.grid[row, column] == PAD and (column != x or row != y):
                s.x, s.y = column, row
    if tile == PIT:
        s.outcome = Outcome.FELL
    elif s.x == w.rules.goal_x and s.y == w.rules.goal_y:
        s.outcome = Outcome.WON


def sense(w, sensor):
    return w.s.red


GAME = define_game(
    "vault",
    "Open both doors.",
    state=State,
    sensors=Sensor,
    actions=Action,
    legend=[
        Tile(".", "floor", "empty", (40, 40, 40), "Open."),
        Tile("X", "wall", "solid", (150, 150, 150), "Blocks."),
        Tile("_", "pit", "hazard", (0, 0, 0), "Kills."),
        Tile("@", "pad", "teleport", (160, 90, 230), "Leads to the other."),
        Tile("r", "red_key", "key", (250, 90, 90), "Opens red doors."),
        Tile("R", "red_door", "door", (150, 40, 40), "Locked."),
        Tile("b", "blue_key", "key", (90, 140, 250), "Opens blue doors."),
        Tile("B", "blue_door", "door", (40, 60, 150), "Locked."),
    ],
    marks=["start", "goal"],
    reset=reset,
    step=step,
    sense=sense,
)
