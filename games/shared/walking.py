"""Walking a grid a cell at a time, as the pathfinder and the ant do."""

from enum import IntEnum

from gpagents.games.compiling import compiled
from gpagents.games.state import NO_ACTION, BaseRules, BaseState, Outcome
from gpagents.games.vocabulary import Word, Words

FRAMES_A_MOVE = 16
"""The default time limit leaves this much room for a BASIC-like program's checks and jumps."""


class Action(Words):
    MOVE_FORWARD = Word("Step onto the cell ahead.", key="up,w")
    TURN_LEFT = Word("Turn a quarter anticlockwise.", key="left,a")
    TURN_RIGHT = Word("Turn a quarter clockwise.", key="right,d")


class Heading(IntEnum):
    """Clockwise as drawn."""

    EAST = 0
    SOUTH = 1
    WEST = 2
    NORTH = 3


class WalkRules(BaseRules):
    max_moves: int


class Walker(BaseState):
    x: int
    y: int
    z: int
    heading: int
    moves: int


@compiled
def step_x(heading: int) -> int:
    return (heading == Heading.EAST) - (heading == Heading.WEST)


@compiled
def step_y(heading: int) -> int:
    return (heading == Heading.SOUTH) - (heading == Heading.NORTH)


@compiled
def turn(s: Walker, action: int) -> None:
    s.heading = (s.heading + (action == Action.TURN_RIGHT) - (action == Action.TURN_LEFT)) & 3


@compiled
def spend_move(s: Walker, rules: WalkRules, action: int) -> None:
    """A move or a turn costs one of the level's moves; a frame without either is free."""
    s.moves += action != NO_ACTION
    if s.moves >= rules.max_moves and s.outcome == Outcome.PLAYING:
        s.outcome = Outcome.TIMEOUT
