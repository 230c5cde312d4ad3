import math

from gpagents.kit import BaseState, Outcome, Setting, Word, Words, define_game, is_held, random_below

PACE = 1


class Control(Words):
    LEFT = Word("Walk left.", key="left")
    RIGHT = Word("Walk right.", key="right")


class Sensor(Words):
    BALL_LEFT = Word("The ball is further left.")
    OFFSET = Word("From the player to the ball.", -9, 9)


class State(BaseState):
    ball: int


def stride(held):
    return PACE * (is_held(held, Control.RIGHT) - is_held(held, Control.LEFT))


def reset(w):
    w.s.ball = random_below(w.s, 19) - 9


def step(w, controls):
    w.s.x += stride(controls.held)
    w.s.progress = 1 - math.fabs(w.s.ball - w.s.x) / w.rules.span
    if w.s.x == w.s.ball:
        w.s.outcome = Outcome.WON


def sense(w, sensor):
    if sensor == Sensor.BALL_LEFT:
        return w.s.ball < w.s.x
    return w.s.ball - w.s.x


GAME = define_game(
    "catch",
    "Walk to the ball.",
    state=State,
    sensors=Sensor,
    controls=Control,
    settings=[Setting("span", 20, "Cells across.", 1)],
    levels={"near": {}, "far": {"span": 50}},
    time_limit=30,
    reset=reset,
    step=step,
    sense=sense,
)
