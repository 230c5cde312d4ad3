"""Plays many moves from one state of any game, under the true rules and with the episode's own dice.

A move waits, holds the controls of a *lane* for its *lead* in frames, and then goes through the phases of a
*manoeuvre*, such as a jump. Moves that differ only in lead or manoeuvre share the frames of their lane.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled, frame_kernel, out_of_line, resolve_by_class
from gpagents.games.contract import Game
from gpagents.games.custom.game import CustomGame
from gpagents.games.imagining import restore, save
from gpagents.games.marks import get_mark, set_mark, wipe_marks
from gpagents.games.records import Record
from gpagents.games.state import NO_ACTION, Controls, Outcome, World, play_frame, scramble, sense

REACTION_FRAMES = 15
"""An arrival is safe if a player who does nothing new lives through this long."""
ALWAYS_STANDS, STANDS_IF_LEVEL = -2, -1
"""In place of a sensor that says whether a user's player stands."""
_FLIGHT_FRAMES, _FEWEST_FLIGHTS, _MOST_FLIGHTS = 60, 3, 60
"""A move flies on in stretches until it lands. After the fewest, each must end lower than the last."""


class Kind(IntEnum):
    """All but the last end early at a landing."""

    WALK = 0
    """It holds one set of controls."""
    RELEASE = 1
    """It stops or turns round."""
    PRESS = 2
    """It jumps, or presses something else at a chosen moment."""
    RANDOM = 3
    """Like `PRESS`, but it ends in the air if the game counts a moment of its flight as a place."""
    EXACT = 4
    """It plays its phases and no more."""


class Phase(NamedTuple):
    held: int
    frames: int
    action: int = NO_ACTION
    argument: int = 0
    """The action is done in the phase's first frame."""


class Move(NamedTuple):
    kind: int
    first_phase: int
    phases: int
    lane: int = 0
    lead: int = 0
    wait: int = 0
    clock: int = 0
    """Frames by which the game's clock is put on first, to see what a player who came later would meet."""


class Arrival(Record):
    outcome: int
    frame: int
    took_off: int
    """The first frame of the move in which the player didn't stand, or 0."""
    last_moved: int
    held: int
    stands: bool
    is_safe: bool
    is_rising: bool
    has_flown_up: bool
    found_place_in_air: bool
    place: int
    x: float
    y: float
    z: float
    progress: float
    reserve: float
    refills: int
    """A hash of the positions at which the reserve has risen, in any order. It tells which food is left."""
    coins: int
    """A bit for each of the watched coins that has been taken."""


class Terms(Record):
    """What holds for all the moves of a call."""

    in_turn: bool
    """Whether each move goes on from the one before, and the game is left at the end of the last."""
    stands: bool
    refills: int
    """These two are as before the first move."""
    footing: int
    steering: int
    """The controls that steer, as bits."""
    down_y: int
    down_z: int
    frames: int
    """Counts those played."""
    move: int
    """The one under way."""


_STANDS: dict[type, Callable[..., bool]] = {}


def _stands(w: World, footing: int, y_before: float) -> bool:
    return _STANDS[type(w)](w, footing, y_before)


resolve_by_class(_stands, _STANDS)


def _always_stands(w: World, footing: int, y_before: float) -> bool:
    return True


def _users_player_stands(w: World, footing: int, y_before: float) -> bool:
    if footing < 0:
        return footing == ALWAYS_STANDS or w.s.y == y_before
    return bool(sense(w, footing) != 0)


def register_footing(game: Game) -> int:
    """Tell the loop how to see that this game's player stands. Returns the value for `Terms.footing`."""
    declared = game.stands

    def as_declared(w: World, footing: int, y_before: float) -> bool:
        return declared(w)  # type: ignore[misc]

    test = (
        as_declared if declared else _users_player_stands if isinstance(game, CustomGame) else _always_stands
    )
    for world in (game.world, *game.other_worlds):
        _STANDS.setdefault(world, test)
    if not game.down:
        return ALWAYS_STANDS
    return next((game.vocabulary.sensor_ids[name] for name in game.hints.landmarks), STANDS_IF_LEVEL)


@compiled
def _depth(w: World, terms: Terms) -> float:
    return float(w.s.y * terms.down_y + w.s.z * terms.down_z)


@out_of_line
def _hold(w: World, terms: Terms, end: Arrival, controls: Controls, frames: int, until_landing: int) -> bool:
    """Returns whether the move is over."""
    s, action = w.s, controls.action
    for _ in range(frames):
        if s.outcome != Outcome.PLAYING:
            break
        x, y, z, place, depth, stood = s.x, s.y, s.z, s.place, _depth(w, terms), end.stands
        reserve = s.reserve
        play_frame(w, Controls(controls.held, action, controls.argument))
        action, terms.frames = as_int(NO_ACTION), terms.frames + 1
        end.stands, end.is_rising = _stands(w, terms.footing, y), _depth(w, terms) < depth
        if s.x != x or s.y != y or s.z != z:
            end.last_moved = s.frame
        if s.reserve > reserve:
            end.refills += scramble(int(s.x) + (int(s.y) << 12) + (int(s.z) << 24) + 1)
        if not end.stands:
            end.took_off = end.took_off or s.frame
            end.has_flown_up |= end.is_rising
            end.found_place_in_air |= s.place != place
        elif until_landing and not stood:
            return True
    return s.outcome != Outcome.PLAYING


@compiled
def _keep(w: World, terms: Terms, end: Arrival, held: int, frames: int, until_landing: bool) -> bool:
    controls = Controls(as_int(held), as_int(NO_ACTION), as_int(0))
    return _hold(w, terms, end, controls, as_int(frames), as_int(int(until_landing)))


@compiled
def _land(w: World, terms: Terms, end: Arrival) -> None:
    lowest = _depth(w, terms)
    for flight in range(1, _MOST_FLIGHTS):
        if end.stands or _keep(w, terms, end, w.s.held, _FLIGHT_FRAMES, True):
            return
        if flight >= _FEWEST_FLIGHTS and _depth(w, terms) <= lowest:
            return
        lowest = max(lowest, _depth(w, terms))


@compiled
def _manoeuvre(w: World, terms: Terms, end: Arrival, move: Move, phases: list[Phase]) -> None:
    until_landing = as_int(int(move.kind != Kind.EXACT))
    for index in range(move.first_phase, move.first_phase + move.phases):
        phase = phases[index]
        if _hold(
            w, terms, end, Controls(phase.held, phase.action, phase.argument), phase.frames, until_landing
        ):
            return
    if until_landing and not (move.kind == Kind.RANDOM and end.found_place_in_air):
        _land(w, terms, end)


@compiled
def _is_safe(w: World, terms: Terms, stands: bool, scratch: Arrival) -> bool:
    """Whether the player lives on if it lets go, or else if it keeps going."""
    going, is_safe = w.s.held & terms.steering, False
    for attempt in range(1 + int(going != 0)):
        if not is_safe:
            save(w)
            scratch.stands = stands
            _keep(w, terms, scratch, going * attempt, REACTION_FRAMES, False)
            _land(w, terms, scratch)
            is_safe = w.s.outcome == Outcome.PLAYING or w.s.outcome == Outcome.WON
            restore(w)
    return is_safe


@compiled
def _note(w: World, end: Arrival, coins: NDArray[np.int32]) -> None:
    s = w.s
    end.outcome, end.frame, end.held, end.place, end.coins = s.outcome, s.frame, s.held, s.place, 0
    end.x, end.y, end.z, end.progress, end.reserve = s.x, s.y, s.z, s.progress, s.reserve
    for coin in range(len(coins)):
        end.coins |= int(get_mark(w.marks, as_int(coins[coin, 0])) & coins[coin, 1] != 0) << coin


@compiled
def _shares_lane(move: Move, before: Move) -> bool:
    is_alike = move.lane == before.lane and move.wait == before.wait and move.clock == before.clock
    return is_alike and move.lead >= before.lead


@frame_kernel
def play_moves(
    w: World,
    saved_state: NDArray[np.int64],
    saved_marks: NDArray[np.int32],
    terms: Terms,
    phases: Any,
    moves: Any,
    arrivals: Any,
    coins: NDArray[np.int32],
) -> None:
    """Start from a snapshot, or where the game stands if that is empty. The last two arrivals are scratch.

    `coins` has a row for each coin to watch: its mark, and the bits that say it was taken.
    """
    if len(saved_state):
        wipe_marks(w.marks)
        for word in range(len(saved_state)):
            w.marks.state[word] = saved_state[word]
        for mark in range(len(saved_marks)):
            set_mark(w.marks, saved_marks[mark, 0], saved_marks[mark, 1])
    lane, scratch, led = arrivals[len(moves)], arrivals[len(moves) + 1], 0
    for index in range(len(moves)):
        move, end, terms.move = moves[index], arrivals[index], index
        if terms.in_turn or index == 0 or not _shares_lane(move, moves[index - 1]):
            if not terms.in_turn:
                if index:
                    restore(w)
                save(w)
                # These moves must replay, so they meet the episode's real dice.
                w.s.imagined_from = 0
            lane.stands = arrivals[index - 1].stands if terms.in_turn and index else terms.stands
            lane.refills = terms.refills
            w.s.frame, led = max(w.s.frame + move.clock, 0), 0
            _keep(w, terms, lane, 0, move.wait, False)
            lane.took_off, lane.last_moved = 0, w.s.frame
        _keep(w, terms, lane, move.lane, move.lead - led, False)
        end.stands, end.took_off, end.last_moved, led = lane.stands, lane.took_off, lane.last_moved, move.lead
        end.refills = lane.refills
        if not terms.in_turn:
            save(w)
        _manoeuvre(w, terms, end, move, phases)
        _note(w, end, coins)
        if not terms.in_turn:
            end.is_safe = end.outcome == Outcome.WON or (
                end.outcome == Outcome.PLAYING and end.stands and _is_safe(w, terms, end.stands, scratch)
            )
            restore(w)
    if len(moves) and not terms.in_turn:
        restore(w)
