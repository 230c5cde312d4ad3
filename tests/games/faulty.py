"""A game that breaks the promise that its setting `fault` names."""

from enum import IntEnum

from gpagents.kit import BaseState, Setting, Tile, Word, Words, define_game


class Fault(IntEnum):
    NONE = 0
    SENSING_MOVES = 1
    SENSOR_READS_TWO = 2
    TRUSTS_THE_WIDTH = 3
    OVERSHOOTS = 4
    WRITES_A_MARK = 5


class Action(Words):
    WALK = Word("Step forward.")


class Sensor(Words):
    FAR = Word("The walker has left the start.")


def reset(w):
    pass


def step(w, controls):
    w.s.x = (w.s.x + 1) % 3
    if w.rules.fault == Fault.TRUSTS_THE_WIDTH:
        w.s.score = w.grid[0, 2]
    if w.rules.fault == Fault.WRITES_A_MARK:
        w.marks.values[0] += 1
    w.s.progress = 2.0 if w.rules.fault == Fault.OVERSHOOTS else 0.5


def sense(w, sensor):
    if w.rules.fault == Fault.SENSING_MOVES:
        w.s.x += 1
    return 2.0 if w.rules.fault == Fault.SENSOR_READS_TWO else 1.0 * (w.s.x > 0)


GAME = define_game(
    "faulty",
    "Walk in circles.",
    state=BaseState,
    sensors=Sensor,
    actions=Action,
    settings=[Setting("fault", 0, "Which promise to break.", high=1000)],
    legend=(Tile(".", "floor", "empty", (40, 40, 40), "Open."),),
    reset=reset,
    step=step,
    sense=sense,
)
