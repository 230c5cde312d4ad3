from gpagents.kit import BaseState, Outcome, Setting, Tile, Word, Words, define_game, mark, mark_at

WALL, COIN = ord("#"), ord("o")


class Action(Words):
    WALK = Word("Step forward.")
    TURN = Word("Turn round.")


class Sensor(Words):
    BLOCKED = Word("A wall or the edge is ahead.")


class State(BaseState):
    x: int
    y: int
    way: int


def reset(w):
    w.s.x, w.s.y, w.s.way = w.rules.start_x, w.rules.start_y, 1 - 2 * w.rules.facing


def sense(w, sensor):
    x = w.s.x + w.s.way
    return not 0 <= x < w.grid.shape[1] or w.grid[w.s.y, x] == WALL


def step(w, controls):
    s = w.s
    if controls.action == Action.TURN:
        s.way = -s.way
    elif controls.action == Action.WALK and not sense(w, 0):
        s.x += s.way
    if w.grid[s.y, s.x] == COIN and not mark_at(w, s.x, s.y):
        mark(w, s.x, s.y, 1)
        s.score += 1
    if s.score == 2:
        s.outcome = Outcome.WON


GAME = define_game(
    "coins",
    "Take two coins.",
    state=State,
    sensors=Sensor,
    actions=Action,
    settings=[Setting("facing", "east", "At the start.", choices=("east", "west"))],
    legend=(
        Tile(".", "floor", "empty", (40, 40, 40), "Open."),
        Tile("#", "wall", "solid", (120, 120, 120), "Blocks."),
        Tile("o", "coin", "coin", (250, 210, 60), "Scores."),
    ),
    marks=("start",),
    reset=reset,
    step=step,
    sense=sense,
)
