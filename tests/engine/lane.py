"""A walk along one row, with footprints and dice, in which the engine's rules are easy to see."""

from gpagents.kit import (
    BaseState,
    Outcome,
    Tile,
    Word,
    Words,
    define_game,
    is_held,
    mark,
    mark_at,
    random_below,
)

SPIKE, PRIZE, BUG = b"^*x"


class Control(Words):
    RIGHT = Word("Move a cell in each frame.")


class Action(Words):
    STEP = Word("One cell on.")
    HOP = Word("Two cells on.")
    BACK = Word("One cell back.")
    HEADS = Word("Stake the episode on this frame's toss.")
    TAILS = Word("Stake it on the other side.")


class Sensor(Words):
    LUCKY = Word("The last toss was heads.")


class State(BaseState):
    x: int
    heads: bool


def reset(w):
    w.s.x = w.rules.start_x
    w.s.place = w.s.x << 40


def step(w, controls):
    s, action = w.s, controls.action
    s.x += is_held(controls.held, Control.RIGHT) + (action == Action.STEP) + 2 * (action == Action.HOP)
    s.x = min(max(s.x - (action == Action.BACK), 0), w.grid.shape[1] - 1)
    s.place, s.heads = s.x << 40, random_below(s, 2) == 0
    mark(w, s.x, 0, mark_at(w, s.x, 0) + 1)
    tile = w.grid[0, s.x]
    if tile == BUG:
        s.score = w.grid[1, s.x]
    if action == Action.HEADS or action == Action.TAILS:
        s.outcome = Outcome.WON if s.heads == (action == Action.HEADS) else Outcome.LOST
    elif tile == SPIKE or tile == PRIZE:
        s.outcome = Outcome.WON if tile == PRIZE else Outcome.KILLED


def sense(w, sensor):
    return w.s.heads


GAME = define_game(
    "lane",
    "Reach the prize.",
    state=State,
    sensors=Sensor,
    controls=Control,
    actions=Action,
    legend=(
        Tile(".", "floor", "empty", (40, 40, 40), "Open."),
        Tile("^", "spike", "hazard", (200, 40, 40), "Kills."),
        Tile("*", "prize", "coin", (250, 210, 60), "Wins."),
        Tile("x", "bug", "empty", (40, 200, 40), "Makes the rules read outside the grid."),
    ),
    marks=("start",),
    time_limit=2000,
    reset=reset,
    step=step,
    sense=sense,
)
