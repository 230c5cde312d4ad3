"""What every game's compiled code has in common, and the three calls through which agents reach it."""

from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, Any, NamedTuple, Protocol

from gpagents.games.compiling import as_int, compiled, rarely, resolve_by_class
from gpagents.games.marks import Marks
from gpagents.games.records import Record

NO_ACTION = -1
NOT_YET = -2
"""In place of an action: the agent has moved on in its imagining, and must be asked again."""
NEVER = 2**62
MAX_TERMS = 8
MAX_AXES = 24
MAX_COMPUTED_ACTIONS = 32
"""Only a game's first so many actions can take an expression as their argument."""
DICE_STEP = 0x3779B97F
"""The step of the counter that `scramble` hashes into random numbers."""


class Outcome(IntEnum):
    PLAYING = 0
    WON = 1
    FELL = 2
    KILLED = 3
    STARVED = 4
    STUCK = 5
    TIMEOUT = 6
    LOST = 7


class Controls(NamedTuple):
    """What a player does in one frame."""

    held: int = 0
    """A bit for each control."""
    action: int = NO_ACTION
    argument: int = 0


class BaseRules(Record):
    """A level's settings in the units that the rules use. Games add their own fields."""

    time_limit: int
    """In frames."""
    varies: bool
    """Whether the episode's seed matters. If not, every episode gets the seed 0."""
    axis_limits: Annotated[list[float], 2 * MAX_AXES]
    argument_limits: Annotated[list[float], 2 * MAX_COMPUTED_ACTIONS]
    """The low and the high end of each range in turn, which `Game.build` takes from the vocabulary."""
    first_position_sensor: int
    position_scale: float
    """`Game.build` sets these too. The scale stays 0 in a game without position sensors."""


class BaseState(Record):
    """All that changes in an episode, apart from marks. Games add their own fields.

    The engine zeroes it before `reset`, and keeps those up to `imagined_dice`; the game keeps the rest.
    """

    frame: int
    """Frames begun so far, so 1 during the first `step`."""
    held: int
    """The controls held in the frame before."""
    held_meant: int
    """Those that the agent asked for, which differ if its hand slipped."""
    random: int
    imagined_from: int
    """0 in the real game. In an imagined one, the first frame that isn't real."""
    imagined_dice: int
    sensor_notes: int
    """A cache for `sense`, and the only field that it may change. It is zeroed in each frame."""
    outcome: int
    score: float
    x: float
    y: float
    z: float
    """The player's position, in `Game.scale` units to a cell."""
    place: int
    """Identifies the last safe spot, together with any state that matters there, such as keys held."""
    progress: float
    """At `place`: 1 is a win and 0 is the start. For fitness alone; no sensor may reveal it."""
    reserve: float
    """Stamina, health or the like: of two arrivals at a place, search prefers the one with more."""
    deadline: int
    """After this frame, search ends the episode as stuck. Games postpone it when the player progresses."""
    tally: Annotated[list[float], MAX_TERMS]
    """The running value of each of the game's fitness terms."""
    axis_values: Annotated[list[float], MAX_AXES]
    """Agents set these through `set_axis`, and the game reads them."""


class World(Protocol):
    """A NamedTuple of these three and the level's read-only arrays. Each game has its own class."""

    @property
    def s(self) -> BaseState: ...
    @property
    def rules(self) -> BaseRules: ...
    @property
    def marks(self) -> Marks: ...


@compiled
def is_held(held: int, control: int) -> bool:
    return held >> as_int(control) & 1 != 0


@compiled
def held_way(held: int, more: int, less: int) -> int:
    """1, -1 or 0, for two controls that cancel each other."""
    return (held >> as_int(more) & 1) - (held >> as_int(less) & 1)


@compiled
def set_axis(w: World, axis: int, value: float) -> None:
    limits = w.rules.axis_limits
    w.s.axis_values[axis] = min(max(value, limits[2 * axis]), limits[2 * axis + 1])


@compiled
def scramble(number: int) -> int:
    """A hash to 31 bits. Its products stay below 2**63, so plain Python and compiled code agree."""
    number = (number ^ number >> 31) & 0x7FFFFFFF
    number = (number ^ number >> 16) * 0x45D9F3B & 0x7FFFFFFF
    number = (number ^ number >> 15) * 0x2C1B3C6D & 0x7FFFFFFF
    return number ^ number >> 16


@compiled
def random_below(s: BaseState, bound: int) -> int:
    """The episode's next random whole number, from 0 to `bound` - 1."""
    if s.imagined_from:
        s.imagined_dice += DICE_STEP
    else:
        s.random += DICE_STEP
    return scramble(s.imagined_dice if s.imagined_from else s.random) * bound >> 31


RESETS: dict[type, Callable[[Any], None]] = {}
STEPS: dict[type, Callable[[Any, Controls], None]] = {}
SENSES: dict[type, Callable[[Any, int], float]] = {}


def reset(w: World) -> None:
    RESETS[type(w)](w)


def step(w: World, controls: Controls) -> None:
    STEPS[type(w)](w, controls)


def _games_sense(w: World, sensor: int) -> float:
    return SENSES[type(w)](w, sensor)


@compiled
def sense(w: World, sensor: int) -> float:
    axis = sensor - w.rules.first_position_sensor
    if rarely(axis >= 0) and w.rules.position_scale:
        return (w.s.x if axis == 0 else w.s.y if axis == 1 else w.s.z) / w.rules.position_scale
    return _games_sense(w, sensor)


resolve_by_class(reset, RESETS)
resolve_by_class(step, STEPS)
resolve_by_class(_games_sense, SENSES)


@compiled
def play_frame(w: World, controls: Controls) -> None:
    """`step`, with the fields that the engine keeps around it."""
    w.s.frame, w.s.sensor_notes = w.s.frame + 1, 0
    step(w, controls)
    w.s.held = controls.held
