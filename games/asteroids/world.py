"""An asteroids level as records: its settings in whole units, the ship, the rocks and the shots."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.compiling import by_reference
from gpagents.games.marks import Marks, new_marks
from gpagents.games.records import Record, record
from gpagents.games.settings import TIME_LIMIT, Setting, Settings, time_limit
from gpagents.games.state import BaseRules, BaseState
from gpagents.levels.model import Level

PIXEL = 256
"""Units of length in a pixel."""
MAX_SPLITS = 4
MAX_ROCKS = 128
MAX_SHOTS = 16
DRAG_BITS = 16
_FRAMES_TO_SPARE, _FRAMES_A_HIT = 1200, 60
_LONGEST_LEAP = 3
"""In radii of the smallest rock. Up to this, most shots that are aimed well end a frame inside it."""
_POINTS = (20, 50, 100, 150, 200)

SETTINGS = (
    Setting("rocks", 6, "Rocks at the start.", 1, MAX_ROCKS),
    Setting("splits", 2, "How often a rock splits in two before a hit destroys it.", 0, MAX_SPLITS),
    Setting("rock_speed", 1.5, "A whole rock's top speed, in pixels a frame; the least is a third.", 0, 8),
    Setting("split_speedup", 1.3, "How many times faster the pieces fly after each split.", 0, 2),
    Setting("rock_radius", 40, "Of a whole rock, in pixels. Each split halves it, down to 5.", 5, 80),
    Setting("width", 800, "Of the field, in pixels.", 300, 4000),
    Setting("height", 600, "Of the field, in pixels.", 300, 4000),
    Setting("ship_radius", 10, "In pixels.", 1, 50),
    Setting("turn_speed", 5, "Degrees a frame.", 1, 90),
    Setting("thrust", 0.12, "Speed gained in a frame of thrust, in pixels a frame.", 0, 2),
    Setting("drag", 0.01, "The share of its speed that the ship loses each frame.", 0, 1),
    Setting("top_speed", 6.0, "Of the ship, in pixels a frame.", 0, 16),
    Setting("shots", 4, "The most shots in flight at once.", 1, MAX_SHOTS),
    Setting("shot_speed", 8.0, "In pixels a frame, on top of the ship's own motion.", 1, 16),
    Setting("shot_life", 45, "Frames that a shot flies.", 1, 600),
    Setting("reload", 10, "Frames from one shot to the next.", 1, 600),
    Setting("warning", 90, "How many frames ahead the `danger` sensors look.", 1, 600),
    Setting("whisker_length", 200, "In pixels.", 10, 2000),
    Setting("exponential", False, "Whether a whisker's nearness x is read as (a^x - 1) / (a - 1)."),
    Setting("exponential_base", 40.0, "The a of the exponential response.", 1.01, 10_000),
    Setting("whiskers", True, "Whether search gives programs the `whiskers` sensors."),
    Setting("nearest_rocks", False, "Whether search gives programs the `nearest_rocks` sensors."),
    TIME_LIMIT,
)


class Rules(BaseRules):
    rocks: int
    splits: int
    radius: Annotated[list[int], MAX_SPLITS + 1]
    rock_speed: Annotated[list[int], MAX_SPLITS + 1]
    points: Annotated[list[int], MAX_SPLITS + 1]
    """These three by how often a rock has split."""
    fastest_rock: int
    swept: bool
    """Whether things are so fast and small that a hit must be looked for all along a frame's move."""
    all_hits: int
    all_points: int
    """What clearing the field takes, and earns."""
    width: int
    height: int
    ship_radius: int
    turn_speed: int
    thrust: int
    drag: int
    top_speed: int
    shots: int
    shot_speed: int
    shot_life: int
    reload: int
    warning: int
    whisker_length: int


class Body(Record):
    """Its position is the shortest way to it from the ship, so that sensing never has to wrap."""

    dx: int
    dy: int
    vx: int
    vy: int


class Rock(Body):
    distance: int
    """Squared."""
    generation: int
    """How often it has split."""
    outline: int
    """Tells rocks apart, for drawing."""


class Shot(Body):
    last_frame: int


class State(BaseState):
    x: int
    y: int
    vx: int
    vy: int
    heading: int
    """Degrees clockwise from east."""
    loaded_at: int
    hits: int
    rock_count: int
    shot_count: int
    rocks: Annotated[list[Rock], MAX_ROCKS]
    """Nearest first."""
    shots: Annotated[list[Shot], MAX_SHOTS]


@by_reference
class World(NamedTuple):
    s: State
    rules: Rules
    marks: Marks
    response: NDArray[np.float64]
    """A whisker's reading, by the whole pixels to what it touches."""


def _whisker_response(settings: Settings) -> NDArray[np.float64]:
    nearness, base = np.linspace(1, 0, settings["whisker_length"] + 1), settings["exponential_base"]
    # Rounding hides the last bits of the power, in which maths libraries differ.
    return np.round((base**nearness - 1) / (base - 1) if settings["exponential"] else nearness, 6)


def prepare(level: Level, settings: Settings) -> World:
    rocks, splits = settings["rocks"], settings["splits"]
    if rocks << splits > MAX_ROCKS:
        raise InputError(
            level.setting_place("rocks" if "rocks" in level.settings else "splits"),
            f"{rocks} rocks with {splits} splits make {rocks << splits} pieces; the limit is {MAX_ROCKS}",
            f"Use at most {MAX_ROCKS >> splits} rocks, or fewer splits.",
        )
    generations = range(MAX_SPLITS + 1)
    all_hits = rocks * ((2 << splits) - 1)
    lengths = ("width", "height", "ship_radius", "thrust", "top_speed", "shot_speed", "whisker_length")
    counts = ("rocks", "splits", "turn_speed", "shots", "shot_life", "reload", "warning")
    rules = record(
        Rules,
        time_limit=time_limit(settings, _FRAMES_TO_SPARE + _FRAMES_A_HIT * all_hits),
        varies=True,
        radius=[max(5 * PIXEL, settings["rock_radius"] * PIXEL >> n) for n in generations],
        rock_speed=[
            round(settings["rock_speed"] * PIXEL * settings["split_speedup"] ** n) for n in generations
        ],
        points=_POINTS,
        all_hits=all_hits,
        all_points=rocks * sum(_POINTS[n] << n for n in range(splits + 1)),
        drag=round(settings["drag"] * (1 << DRAG_BITS)),
        **{name: round(settings[name] * PIXEL) for name in lengths},
        **{name: settings[name] for name in counts},
    )
    rules.fastest_rock = max(rules.rock_speed[: splits + 1])
    smallest = rules.radius[splits]
    rules.swept = rules.shot_speed + rules.fastest_rock > _LONGEST_LEAP * smallest
    return World(record(State), rules, new_marks(), _whisker_response(settings))
