from gpagents.kit import BaseState, Outcome, Tile, Word, Words, define_game, is_held

PARTS, FLIGHT = 10, 24


class Control(Words):
    RUNNING = Word("Run to the right.")
    LEAPING = Word("Leave the ground for a while.")


class Sensor(Words):
    LANDED = Word("The runner is on the ground.")


class State(BaseState):
    flight: int


def reset(w):
    w.s.x, w.s.y = (w.rules.start_x + 0.5) * PARTS, (w.rules.start_y + 0.5) * PARTS


def sense(w, sensor):
    return w.s.flight == 0


def step(w, controls):
    s = w.s
    if s.flight == 0 and is_held(controls.held & ~s.held, Control.LEAPING):
        s.flight = FLIGHT
    s.flight = max(0, s.flight - 1)
    s.x += is_held(controls.held, Control.RUNNING)
    s.progress = s.x / PARTS / w.rules.goal_x
    if s.flight == 0 and w.grid[w.rules.start_y, int(s.x / PARTS)] == ord("^"):
        s.outcome = Outcome.KILLED
    elif s.progress >= 1:
        s.outcome = Outcome.WON


GAME = define_game(
    "hurdles",
    "Run to the goal, and leap the hurdles.",
    state=State,
    sensors=Sensor,
    controls=Control,
    legend=(
        Tile(".", "track", "empty", (40, 40, 40), "Open."),
        Tile("^", "hurdle", "hazard", (200, 60, 60), "Trips a runner on the ground."),
        Tile("o", "coin", "coin", (250, 210, 60), "Lies on the track."),
    ),
    marks=("start", "goal"),
    has_goal=True,
    scale=PARTS,
    landmarks=("landed",),
    reset=reset,
    step=step,
    sense=sense,
)
