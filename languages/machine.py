"""The one interpreter. All its state is a record, so it can stop after any instruction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled, frame_kernel
from gpagents.games.records import Record, record, records
from gpagents.games.state import NO_ACTION, Controls, World, sense
from gpagents.languages.bytecode import Instruction, link
from gpagents.languages.operators import Op
from gpagents.languages.tokens import Bundle, bundle, is_condition


class Machine(Record):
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


class Programs(NamedTuple):
    """Many linked programs, and a machine to run one of them at a time."""

    memory: Machine
    code: list[Instruction]
    entries: NDArray[np.int64]
    starts: NDArray[np.int64]
    steps_per_frame: int
    decide_every: int


def pack(
    programs: Bundle | Sequence[Sequence[int]], steps_per_frame: int = 1, decide_every: int = 1
) -> Programs:
    """Link the tokens of many programs for the rollout loop."""
    tokens, starts = programs if isinstance(programs, Bundle) else bundle(programs)
    code, entries = records(Instruction, len(tokens)), np.empty(len(starts) - 1, np.int64)
    link(tokens, starts, code, entries)
    return Programs(record(Machine), code, entries, starts, steps_per_frame, decide_every)


def idler() -> Programs:
    """The program `end`, which needs no linker, and so no wait for that to compile."""
    code = records(Instruction, 1)
    code[0].op = Op.END
    return Programs(record(Machine), code, np.zeros(1, np.int64), np.arange(2, dtype=np.int64), 1, 1)


@compiled
def begin(brain: Programs, agent: int, held: int) -> None:
    machine = brain.memory
    machine.position, machine.held = brain.entries[agent], held
    machine.waiting = machine.lights = 0
    machine.steps, machine.action, machine.argument = brain.steps_per_frame, NO_ACTION, 0


@compiled
def execute(brain: Programs, w: World) -> None:
    """Run one instruction."""
    machine = brain.memory
    instruction = brain.code[np.uint64(machine.position)]
    op, holds = instruction.op, True
    if is_condition(as_int(op)):
        if op == Op.LIGHT:
            holds = machine.lights >> instruction.word & 1 != 0
        else:
            # A loop, so that the game's sensors are compiled once: a comparison reads `word` less `value`.
            reading = 0.0
            for turn in range(0 if op == Op.COMPARE else 1, 2):
                reading = sense(w, as_int(instruction.word if turn else instruction.value)) - reading
            holds = (instruction.low <= reading) & (reading <= instruction.high)
    elif op == Op.ACT:
        machine.action, machine.argument, machine.steps = instruction.word, instruction.value, 0
    elif op == Op.START:
        machine.held |= 1 << instruction.word
    elif op == Op.STOP:
        machine.held &= ~(1 << instruction.word)
    elif op == Op.WAIT:
        machine.waiting, machine.steps = instruction.value - 1, 0
    elif op == Op.LIGHT_ON:
        machine.lights |= 1 << instruction.word
    elif op == Op.LIGHT_OFF:
        machine.lights &= ~(1 << instruction.word)
    elif op == Op.END:
        machine.steps = 0
        return
    machine.position = instruction.yes if holds else instruction.no
    machine.steps -= instruction.yes_steps if holds else instruction.no_steps


@compiled
def decide(brain: Programs, w: World) -> Controls:
    """Run to the end of the frame, from wherever in it the machine stands."""
    machine = brain.memory
    if machine.waiting > 0 and machine.steps > 0:
        machine.waiting -= 1
        return Controls(machine.held, NO_ACTION, 0)
    while machine.steps > 0:
        execute(brain, w)
    controls = Controls(machine.held, machine.action, machine.argument)
    machine.steps, machine.action, machine.argument = brain.steps_per_frame, NO_ACTION, 0
    return controls


@compiled
def position(brain: Programs, agent: int) -> int:
    """The index, among the agent's own tokens, of the one that runs next."""
    return int(brain.memory.position - brain.starts[agent])


@frame_kernel
def execute_one(w: World, brain: Programs) -> bool:
    """Run one instruction, or none and return False if the frame is ready to be played."""
    if brain.memory.waiting > 0 or brain.memory.steps <= 0 or w.s.frame % brain.decide_every != 0:
        return False
    execute(brain, w)
    return True
