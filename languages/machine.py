"""The one interpreter. All its state is a record, so it can stop after any instruction."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, by_reference, compiled, frame_kernel, out_of_line, rarely
from gpagents.games.imagining import is_imagining
from gpagents.games.records import record, records
from gpagents.games.state import NEVER, NO_ACTION, NOT_YET, Controls, Outcome, World, sense, set_axis
from gpagents.languages.bytecode import (
    FIRST_OPERAND,
    INSTRUCTION,
    MOVE_END,
    PASS_END,
    Instruction,
    fault_in,
    link,
)
from gpagents.languages.choosing import Choice, Registers, Visits, forget_visits, visit, weigh
from gpagents.languages.limits import LARGEST_NUMBER, MAX_DEPTH, MAX_NESTING, MAX_VARIABLES
from gpagents.languages.operators import CHOICES, Field, Op, Type, mask_of
from gpagents.languages.tokens import Bundle, bundle

_SENSING = mask_of(lambda operator: operator.word == Field.SENSOR)
_SENSING_MORE = 1 << Op.COMPARE | 1 << Op.READING
"""These do more than test one reading."""
_NUMBERS = mask_of(lambda operator: operator.type == Type.NUMBER)


class Machine(Registers):
    numbers: Annotated[list[float], MAX_NESTING + 2]
    """While an expression is worked out, the value so far at each depth."""
    choice: Choice
    visits: Visits
    chooses: bool
    """Whether the program has a `choose`, and so must count its visits."""


@by_reference
class Programs(NamedTuple):
    """Many linked programs, and a machine to run one of them at a time."""

    memory: Machine
    code: list[Instruction]
    entries: NDArray[np.int64]
    starts: NDArray[np.int64]
    steps_per_frame: int
    decide_every: int


def pack(
    programs: Bundle | Sequence[Sequence[int]],
    steps_per_frame: int = 1,
    decide_every: int = 1,
    is_hasty: bool = False,
) -> Programs:
    """Link the tokens of many programs for the rollout loop.

    A hasty `choose` stops at the first safe move to a new place. It then misses a later move that wins, but
    otherwise chooses the same in a fraction of the frames. Breeding uses that; trials don't.
    """
    tokens, starts = programs if isinstance(programs, Bundle) else bundle(programs)
    entries = np.empty(len(starts) - 1, np.int64)
    code: Any = link(tokens, starts, entries)
    if (worst := int(entries.min(initial=0))) < 0:
        fault, at = fault_in(worst)
        raise ValueError(f"token {at} of a program has the fault {fault.name.lower()}")
    if is_hasty:
        code["low"][np.isin(code["op"], list(CHOICES))] = 0
    return Programs(record(Machine), code.view(INSTRUCTION), entries, starts, steps_per_frame, decide_every)


def are_programs(programs: Bundle) -> NDArray[np.bool_]:
    """For runs of sound tokens with operands of the right types: whether their loops and routines fit."""
    entries = np.empty(len(programs.starts) - 1, np.int64)
    link(*programs, entries)
    return entries >= 0


def idler() -> Programs:
    """The program `end`, which needs no linker, and so no wait for that to compile."""
    code = records(Instruction, 1)
    code[0].op = Op.END
    return Programs(record(Machine), code, np.zeros(1, np.int64), np.arange(2, dtype=np.int64), 1, 1)


@compiled
def begin(brain: Programs, agent: int, held: int) -> None:
    machine = brain.memory
    machine.position, machine.held = brain.entries[agent], held
    machine.waiting = machine.lights = machine.call_cell = 0
    machine.began[0] = -1
    for variable in range(MAX_VARIABLES):
        machine.variables[variable] = 0
    for cell in range(MAX_DEPTH + 1):
        machine.cells[cell] = 0
    machine.steps, machine.action, machine.argument = brain.steps_per_frame, NO_ACTION, 0
    machine.chooses, machine.choice.is_due = brain.code[brain.starts[agent]].chooses, False
    machine.choice.frame, machine.visits.last_place = -1, NEVER
    forget_visits(machine.visits)


@compiled
def _take_in(machine: Machine, instruction: Instruction, number: float) -> None:
    """Merge an operand into the value of the operator above it."""
    merge, so_far = instruction.merge, machine.numbers[np.uint64(instruction.slot)]
    if merge == Op.ADD:
        number = so_far + number
    elif merge == Op.SUBTRACT:
        number = so_far - number
    elif merge == Op.MULTIPLY:
        number = so_far * number
    elif merge == Op.DIVIDE:
        number = so_far / number if number != 0 else 0.0
    elif merge != FIRST_OPERAND:
        number = min(so_far, number) if merge == Op.MIN else max(so_far, number)
    machine.numbers[np.uint64(instruction.slot)] = _finite(number)


@compiled
def _finite(number: float) -> float:
    return min(max(number, -LARGEST_NUMBER), LARGEST_NUMBER) if number == number else 0.0


@compiled
def _flow(brain: Programs, w: World, instruction: Instruction) -> bool:
    """Begin or end a pass of a loop, or a call. Returns whether `yes` is the way on."""
    machine, op = brain.memory, instruction.op
    # A number that differs for each step of each frame.
    now = w.s.frame * 128 + 64 - machine.steps
    # A `goto` into a loop finds the passes that an unfinished loop left in its cell, or else none.
    cell = (machine.call_cell + instruction.slot) & MAX_DEPTH
    if op == PASS_END or op == Op.NEXT or op == Op.DEFINE:
        if op != Op.NEXT and machine.began[cell] == now:
            machine.steps = 0
            return False
        machine.began[cell] = now
        if op == Op.NEXT or (op == PASS_END and instruction.value):
            machine.cells[cell] = max(0, machine.cells[cell] - 1)
            return bool(machine.cells[cell] > 0)
    elif op != Op.RETURN:
        is_call, cell = op == Op.CALL or op == Op.GOSUB or op == Op.MOVE, (cell + 1) & MAX_DEPTH
        machine.began[cell], machine.cells[cell] = now, machine.position if is_call else instruction.word
        machine.call_cell = cell if is_call else machine.call_cell
    return True


@compiled
def _test(machine: Machine, w: World, instruction: Instruction) -> bool:
    """Run an instruction that senses. A comparison loops, so that the game's sensors are compiled once."""
    sensor, first = as_int(instruction.word), 0.0
    while True:
        reading = float(sense(w, sensor))
        if not rarely(_SENSING_MORE >> int(instruction.op) & 1 != 0):
            break
        if instruction.op == Op.READING:
            _take_in(machine, instruction, _finite(reading))
            return True
        first = reading if sensor == instruction.word else first
        if sensor == instruction.value:
            reading = first - reading
            break
        sensor = as_int(instruction.value)
    return instruction.low <= reading <= instruction.high


@compiled
def _go_on(machine: Machine, instruction: Instruction, holds: bool) -> None:
    machine.position = instruction.yes if holds else instruction.no
    machine.steps -= instruction.yes_steps if holds else instruction.no_steps


@compiled
def _calculate(machine: Machine, instruction: Instruction) -> None:
    op, number = instruction.op, machine.numbers[np.uint64(instruction.slot + 1)]
    if op == Op.CONSTANT or op == Op.VARIABLE:
        number = instruction.low if op == Op.CONSTANT else machine.variables[np.uint64(instruction.word)]
    elif op == Op.ABS or (op == Op.SUBTRACT and instruction.value == 1):
        number = abs(number) if op == Op.ABS else -number
    _take_in(machine, instruction, number)


@out_of_line
def _execute_uncommon(brain: Programs, w: World, instruction: Instruction) -> None:
    """Apart from `execute`, so that programs without numbers, loops or calls don't pay for them."""
    machine, op, holds = brain.memory, int(instruction.op), True
    if _NUMBERS >> op & 1:
        _calculate(machine, instruction)
    elif op == Op.RELATION:
        holds = (instruction.low <= machine.numbers[0]) & (machine.numbers[0] <= instruction.high)
    elif op == Op.SET:
        machine.variables[instruction.word] = machine.numbers[0]
    elif op == Op.SET_AXIS:
        set_axis(w, as_int(instruction.word), machine.numbers[0])
    elif op == Op.ACT_BY:
        limits = w.rules.argument_limits
        low, high = limits[2 * instruction.word], limits[2 * instruction.word + 1]
        machine.argument = math.floor(min(max(machine.numbers[0], low), high) + 0.5)
        machine.action, machine.steps = instruction.word, 0
    elif op == Op.CHOOSE or op == Op.CHOOSE_LINE or op == MOVE_END:
        # A `choose` within an imagined move makes its first move, and imagines nothing.
        is_real, ends_move = not is_imagining(w), op == MOVE_END
        if (is_real and not ends_move) or (
            ends_move and not is_real and instruction.source == machine.choice.instruction
        ):
            machine.choice.is_due, machine.choice.steps, machine.steps = True, machine.steps, 0
        else:
            machine.position = instruction.yes if ends_move else brain.code[instruction.yes].yes
        return
    elif op != Op.WEND:
        holds = _flow(brain, w, instruction)
        if machine.steps == 0:
            # The pass took no step, so it ends in the next frame.
            return
        if (op == Op.DEFINE or op == Op.RETURN) and machine.call_cell:
            call = brain.code[machine.cells[machine.call_cell]]
            machine.cells[machine.call_cell] = 0
            machine.call_cell, machine.position = max(0, machine.call_cell - call.slot - 1), call.no
            machine.steps -= op == Op.RETURN
            return
    _go_on(machine, instruction, holds)


@compiled
def execute(brain: Programs, w: World) -> None:
    """Run one instruction."""
    machine = brain.memory
    instruction = brain.code[np.uint64(machine.position)]
    # As a Python int, it can shift a mask when a fault in a user's game is traced without the compiler.
    op, holds = int(instruction.op), True
    if _SENSING >> op & 1:
        holds = _test(machine, w, instruction)
    elif op <= Op.STOP:
        # One way for both, so that there is no branch to guess.
        machine.held = machine.held & ~(1 << instruction.word) | (op == Op.START) << instruction.word
    elif op == Op.ACT:
        machine.action, machine.argument, machine.steps = instruction.word, instruction.value, 0
    elif op == Op.WAIT:
        machine.waiting, machine.steps = instruction.value - 1, 0
    elif op == Op.WAIT_UNTIL:
        machine.steps = 0
    elif op == Op.LIGHT:
        holds = machine.lights >> instruction.word & 1 != 0
    elif op == Op.LIGHT_ON:
        machine.lights |= 1 << instruction.word
    elif op == Op.LIGHT_OFF:
        machine.lights &= ~(1 << instruction.word)
    elif op == Op.END:
        machine.steps = 0
        return
    elif rarely(op != Op.GOTO):
        _execute_uncommon(brain, w, instruction)
        return
    _go_on(machine, instruction, holds)


@compiled
def note_place(machine: Machine, w: World) -> None:
    """Count a real arrival at a place, or stop an imagined move whose episode has ended."""
    if not is_imagining(w):
        if w.s.place != machine.visits.last_place:
            visit(machine.visits, w.s.place)
    elif w.s.outcome != Outcome.PLAYING:
        machine.choice.is_due, machine.steps = True, 0


@compiled
def decide(brain: Programs, w: World) -> Controls:
    """Run to the end of the frame, from wherever in it the machine stands."""
    machine = brain.memory
    if rarely(machine.chooses):
        note_place(machine, w)
    if machine.waiting > 0 and machine.steps > 0:
        machine.waiting -= 1
        return Controls(machine.held, NO_ACTION, 0)
    while machine.steps > 0:
        execute(brain, w)
    if rarely(machine.choice.is_due):
        weigh(machine, brain.code, w)
        return Controls(machine.held, NOT_YET, 0)
    controls = Controls(machine.held, machine.action, machine.argument)
    machine.steps, machine.action, machine.argument = brain.steps_per_frame, NO_ACTION, 0
    return controls


@compiled
def position(brain: Programs, agent: int) -> int:
    """The index, among the agent's own tokens, of the one that runs next."""
    return int(brain.code[brain.memory.position].source - brain.starts[agent])


@frame_kernel
def execute_one(w: World, brain: Programs) -> bool:
    """Run one instruction, or none and return False if the frame is ready to be played.

    At a `choose` this only begins the imagining, which the rollout loop must finish.
    """
    if brain.memory.waiting > 0 or brain.memory.steps <= 0 or w.s.frame % brain.decide_every != 0:
        return False
    if brain.memory.chooses:
        note_place(brain.memory, w)
    execute(brain, w)
    if brain.memory.choice.is_due:
        weigh(brain.memory, brain.code, w)
    return True
