from gpagents.kit import BaseState, Word, Words, axis_value, define_game, random_between


class Axis(Words):
    THROTTLE = Word("Speed up or slow down.", -0.5, 0.5)
    GEAR = Word("Multiplies the throttle.", 1, 2)


class Sensor(Words):
    TOO_SLOW_BY = Word("The wanted speed less the car's.", -4, 4, 0.1)


class State(BaseState):
    speed: float
    wanted: float


def reset(w):
    w.s.wanted = random_between(w.s, 2, 4)


def step(w, controls):
    w.s.speed += axis_value(w, Axis.THROTTLE) * axis_value(w, Axis.GEAR)
    w.s.x += w.s.speed
    w.s.score -= abs(w.s.wanted - w.s.speed)


def sense(w, sensor):
    return w.s.wanted - w.s.speed


GAME = define_game(
    "cruise",
    "Hold a speed.",
    state=State,
    sensors=Sensor,
    axes=Axis,
    winning_mean=-15,
    time_limit=40,
    reset=reset,
    step=step,
    sense=sense,
)
