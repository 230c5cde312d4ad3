"""The interpreter with a count of how often each instruction ran, for the debugger."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled
from gpagents.games.imagining import is_imagining
from gpagents.games.state import Controls, World
from gpagents.languages import machine
from gpagents.languages.bytecode import Instruction
from gpagents.languages.machine import Machine, Programs

RUNS, LAST_FRAME = range(2)


class Counted(NamedTuple):
    """Has every field of `Programs`, so the one interpreter runs it, and search pays nothing for counts."""

    memory: Machine
    code: list[Instruction]
    entries: NDArray[np.int64]
    starts: NDArray[np.int64]
    steps_per_frame: int
    decide_every: int
    tally: NDArray[np.int64]
    """`[RUNS]` and `[LAST_FRAME]` of each instruction. Frames count from 1, so 0 means never.

    The tokens' own instructions come first, at the tokens' indices. The ends of passes follow them.
    """


def counted(programs: Programs) -> Counted:
    return Counted(*programs, tally=np.zeros((2, len(programs.code)), np.int64))


def uncounted(brain: Counted) -> Programs:
    """The same programs and machine, whose runs don't count."""
    return Programs(*brain[:-1])


def token_runs(brain: Counted, agent: int = 0) -> NDArray[np.int64]:
    """How often each token of a program ran. That of a Lisp-like loop runs once, however many its passes.

    Tokens that only lead on never run: `if`, `progn`, `check`, `not`, `and`, `or` and a line's `while`.
    """
    return brain.tally[RUNS, brain.starts[agent] : brain.starts[agent + 1]]


@compiled
def note(brain: Counted, w: World, position: int) -> None:
    brain.tally[RUNS, position] += 1
    brain.tally[LAST_FRAME, position] = w.s.frame + 1


@compiled
def decide(brain: Counted, w: World) -> Controls:
    if brain.memory.chooses:
        machine.note_place(brain.memory, w)
    while brain.memory.waiting <= 0 and brain.memory.steps > 0 and not is_imagining(w):
        note(brain, w, brain.memory.position)
        machine.execute(brain, w)  # type: ignore[arg-type]
    return machine.decide(brain, w)  # type: ignore[arg-type]


def execute_one(w: World, brain: Counted) -> bool:
    """Run one instruction, or none and return False if the frame is ready to be played."""
    position = int(brain.memory.position)
    ran = machine.execute_one(w, uncounted(brain))
    if ran:
        note(brain, w, position)
    return ran
