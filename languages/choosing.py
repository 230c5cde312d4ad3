"""`choose`: imagining each move, and picking one.

The rollout loop plays imagined frames as it plays real ones. It calls `weigh` when a choice begins and
whenever an imagined move ends, and that points the machine at the next move to imagine, or to make.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from gpagents.games.compiling import as_int, compiled, out_of_line
from gpagents.games.imagining import is_imagining, restore, save
from gpagents.games.records import Int8, Int32, Record
from gpagents.games.state import NEVER, Outcome, World, scramble
from gpagents.languages.limits import (
    MAX_DEPTH,
    MAX_IMAGINED_FRAMES,
    MAX_MOVE_FRAMES,
    MAX_MOVES,
    MAX_PLACES,
    MAX_VARIABLES,
    RISK_IN_VISITS,
)

NO_FOLLOWER = -1
RANK_OF_A_WIN = -1
_SLOTS = 4096
_LAST_ATTEMPT, _EVERY_CHANGE = 2, 3


class Fate(IntEnum):
    """What imagining a move has shown."""

    UNTRIED = 0
    WINS = 1
    SAFE = 2
    RISKY = 3
    """It is safe only if no press lands late."""
    TRODDEN = 4
    """It ends at a place that was visited no less than an earlier move's, so nothing after it was tried."""
    LOSES = 5
    TOO_LONG = 6
    DEAD_END = 7
    """Every move after it loses."""


class Registers(Record):
    """All of a running program that an imagined move may change."""

    position: int
    """The instruction that runs next."""
    waiting: int
    """Frames still to idle."""
    held: int
    lights: int
    steps: int
    """What is left of this frame's steps."""
    action: int
    argument: int
    call_cell: int
    """The cell of the call that is under way, or 0. The loops inside it use the cells that follow."""
    variables: Annotated[list[float], MAX_VARIABLES]
    cells: Annotated[list[Int32], MAX_DEPTH + 1]
    """For a call, its instruction. For a `repeat`, the passes that are left."""
    began: Annotated[list[int], MAX_DEPTH + 1]
    """For each cell, the step at which its pass began."""


class Visits(Record):
    """How often each place was visited, as a hash table."""

    last_place: int
    known: int
    places: Annotated[list[int], _SLOTS]
    counts: Annotated[list[Int32], _SLOTS]


class Choice(Record):
    """The choice that is being made, or else the last one."""

    is_due: bool
    """Whether the machine has stopped at a `choose`, or at the end of an imagined move."""
    steps: int
    """What was left of the frame's steps when it stopped."""
    instruction: int
    frame: int
    frames_left: int
    """Of those that may be imagined in `frame`."""
    move: int
    follower: int
    """The move that is being imagined after `move`, or NO_FOLLOWER."""
    attempt: int
    """0 with every press on time. With `late_frames`, 1 has the move's first, third... change of the held
    controls late, and 2 its second, fourth... In both, every change in a follower is late.
    """
    rank: int
    """Of `move`: the visits to the place where it ends. The lowest is taken."""
    best: int
    best_rank: int
    fates: Annotated[list[Int8], MAX_MOVES]
    ranks: Annotated[list[Int32], MAX_MOVES]
    outcomes: Annotated[list[Int8], MAX_MOVES]
    """How the last episode that was imagined for each move stood at its end."""
    saved: Annotated[list[Registers], 2]
    """Before `move`, and after it."""


@compiled
def forget_visits(visits: Visits) -> None:
    if visits.known:
        for slot in range(_SLOTS):
            visits.counts[slot] = 0
    visits.known = 0


@compiled
def _slot_of(visits: Visits, place: int) -> int:
    slot = scramble(place) & _SLOTS - 1
    while visits.counts[slot] and visits.places[slot] != place:
        slot = slot + 1 & _SLOTS - 1
    return slot


@out_of_line
def visit(visits: Visits, place: int) -> None:
    if visits.known == MAX_PLACES:
        forget_visits(visits)
    slot = _slot_of(visits, place)
    visits.known += visits.counts[slot] == 0
    visits.last_place, visits.places[slot] = place, place
    visits.counts[slot] += 1


@compiled
def _copy(source: Registers, target: Registers) -> None:
    target.position, target.waiting, target.held = source.position, source.waiting, source.held
    target.lights, target.steps, target.call_cell = source.lights, source.steps, source.call_cell
    target.action, target.argument = source.action, source.argument
    for variable in range(MAX_VARIABLES):
        target.variables[variable] = source.variables[variable]
    for cell in range(MAX_DEPTH + 1):
        target.cells[cell], target.began[cell] = source.cells[cell], source.began[cell]


@compiled
def _judge(choice: Choice, visits: Visits, w: World, moves: int) -> int:
    """The fate of the move, given how what was last imagined has ended. UNTRIED asks for another follower."""
    outcome = choice.outcomes[choice.move] = w.s.outcome
    has_lost = outcome != Outcome.PLAYING and outcome != Outcome.WON
    if choice.follower != NO_FOLLOWER:
        if not has_lost:
            return Fate.SAFE.value
        return Fate.DEAD_END.value if choice.follower + 1 == moves else Fate.UNTRIED.value
    if has_lost:
        return Fate.TOO_LONG.value if outcome == Outcome.STUCK else Fate.LOSES.value
    if choice.attempt == 0:
        visited = as_int(visits.counts[_slot_of(visits, w.s.place)])
        choice.rank = RANK_OF_A_WIN if outcome == Outcome.WON else visited
    if outcome == Outcome.WON:
        return Fate.SAFE.value
    return Fate.TRODDEN.value if choice.rank >= choice.best_rank else Fate.UNTRIED.value


@compiled
def _settle(choice: Choice, fate: int, late_frames: int) -> None:
    """Note a move's fate and go on to the next, unless it must yet be imagined with late presses."""
    choice.follower = NO_FOLLOWER
    if fate == Fate.SAFE and late_frames and choice.attempt < _LAST_ATTEMPT:
        choice.attempt += 1
        return
    if fate != Fate.SAFE and choice.attempt:
        fate, choice.rank = Fate.RISKY.value, choice.rank + RISK_IN_VISITS
    if (fate == Fate.SAFE or fate == Fate.RISKY) and choice.rank < choice.best_rank:
        choice.best, choice.best_rank = choice.move, choice.rank
    wins = fate == Fate.SAFE and choice.rank == RANK_OF_A_WIN
    choice.fates[choice.move], choice.ranks[choice.move] = Fate.WINS.value if wins else fate, choice.rank
    choice.move, choice.attempt, choice.rank = choice.move + 1, 0, 0


@compiled
def _open(choice: Choice, instruction: int, w: World) -> None:
    if choice.frame != w.s.frame:
        choice.frame, choice.frames_left = w.s.frame, MAX_IMAGINED_FRAMES
    w.marks.past.most_frames = w.marks.past.frames + choice.frames_left
    choice.instruction, choice.move, choice.follower, choice.attempt = instruction, 0, NO_FOLLOWER, 0
    choice.rank, choice.best, choice.best_rank = 0, 0, NEVER
    for move in range(MAX_MOVES):
        choice.fates[move] = Fate.UNTRIED.value


@out_of_line
def weigh(machine: Any, code: Any, w: World) -> None:
    """Take a choice one step on. `machine` is a `machine.Machine`, and `code` its instructions."""
    choice, past = machine.choice, w.marks.past
    machine.steps, choice.is_due = choice.steps, False
    if not is_imagining(w):
        _open(choice, machine.position, w)
        visit(machine.visits, w.s.place)
    choose = code[np.uint64(choice.instruction)]
    moves, depth = as_int(choose.value), past.depth
    if depth:
        fate = _judge(choice, machine.visits, w, moves)
        if fate == Fate.UNTRIED:
            choice.follower += 1
        else:
            _settle(choice, fate, as_int(choose.word))
    level = int(choice.follower != NO_FOLLOWER)
    while past.depth > level:
        restore(w)
    if depth == level:
        _copy(machine, choice.saved[level])
    else:
        _copy(choice.saved[level], machine)
    choice.frames_left = past.most_frames - past.frames
    move = choice.follower if level else choice.move
    if not level and (move == moves or choice.best_rank <= choose.low or choice.frames_left <= 0):
        move = choice.best
    else:
        save(w)
        past.last_frame, past.late_frames = w.s.frame + MAX_MOVE_FRAMES, choose.word
        past.attempt, past.late_changes = (
            choice.attempt,
            _EVERY_CHANGE if level and choice.attempt else choice.attempt,
        )
        past.slipped, past.move, past.follower = 0, choice.move, choice.follower
    machine.position = code[np.uint64(choose.yes + move)].yes
