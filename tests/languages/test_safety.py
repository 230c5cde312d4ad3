"""No program hangs, gives a game a number outside its range, or depends on what ran before it."""

import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from gpagents.games.compiling import frame_kernel
from gpagents.games.records import record
from gpagents.games.state import NO_ACTION, BaseRules, BaseState
from gpagents.languages.machine import begin, execute, pack
from gpagents.languages.parser import parse
from gpagents.testing import random_program
from tests.languages.runtimes import Scripted

FRAMES = 200
READINGS = [0, 1, 1, -0.5, 40, 1e308, -1e308, 5e-324, math.inf, -math.inf, math.nan]
FAN_OUT = "".join(f"(define r{n} r{n + 1} r{n + 1} r{n + 1})" for n in range(60))
GOSUBS = "".join(f"r{n}: gosub r{n + 1}|gosub r{n + 1}|return|" for n in range(60))
CORNERS = [
    "(repeat 100000 " * 63 + "(wait_until (= 1 1))" + ")" * 63,
    "(repeat 100000 " * 30 + "(while (= 0 1) walk)" + ")" * 30,
    "(while (= 1 1) (while (= 0 1) walk) (wait_until (= 1 1)))",
    "(if wall (while (= 0 1) walk) (wait_until (= 1 1)))",
    f"{FAN_OUT} (define r60 (wait_until (= 1 1))) r0",
    f"{FAN_OUT} (define r60 (if wall (set x 1) (while (= 0 1) walk))) r0",
    "(progn (set x (* (+ x 9) x x x)) (set throttle (- (* x x) (* x x))) (rotate_x (/ x fuel slope)))",
    f"gosub r0|end|{GOSUBS}r60: return",
    "repeat 100000|" * 63 + "next|" * 63,
    "goto in|repeat 9|while 1 = 1|in: check wall|wend|next",
    "wait_until 1 = 1",
    "while 1 = 1|wend",
    "return",
]


@frame_kernel
def _play(w, brain, agent, most, frames):
    """For each frame: how many instructions ran, up to `most`, the action, its argument and the axis."""
    machine = brain.memory
    begin(brain, agent, 0)
    for frame in range(len(frames)):
        w.s.frame, count = frame, 0
        machine.steps, machine.action, machine.argument = brain.steps_per_frame, NO_ACTION, 0
        while machine.steps > 0 and count < most:
            execute(brain, w)
            count += 1
        frames[frame, 0], frames[frame, 1] = count, machine.action
        frames[frame, 2], frames[frame, 3] = machine.argument, w.s.axis_values[0]


def play(brain, agent, readings):
    rules, frames = record(BaseRules), np.zeros((FRAMES, 4))
    rules.axis_limits[:2], rules.argument_limits[2:4] = (-1, 1), (-180, 180)
    _play(Scripted(record(BaseState), rules, readings), brain, agent, 10**6, frames)
    return frames


def read(text, toy):
    return parse(text.replace("|", "\n"), "lisp" if text.startswith("(") else "basic", toy)


@pytest.fixture(scope="module")
def readings(toy):
    return np.random.default_rng(15).choice(READINGS, (FRAMES, len(toy.sensors)))


@pytest.fixture(scope="module")
def programs(toy):
    random = Random(15)
    drawn = [random_program(toy, language, random) for language in ("lisp", "basic") * 200]
    return drawn + [replace(read(text, toy), steps_per_frame=steps) for text in CORNERS for steps in (1, 64)]


def test_a_frame_is_short_and_its_numbers_are_in_range(programs, readings):
    for program in programs:
        brain = pack([program.tokens], program.steps_per_frame)
        counts, _, arguments, axes = play(brain, 0, readings).T
        # Between two steps an instruction runs at most twice: as a pass or a call ends, and in the next.
        assert counts.max() <= 2 * len(brain.code) * (program.steps_per_frame + 1), str(program)
        assert (abs(arguments) <= 180).all(), str(program)
        assert (abs(axes) <= 1).all(), str(program)
        assert np.isfinite(brain.memory.variables).all(), str(program)


def test_a_program_plays_alike_alone_and_after_others(programs, readings, toy):
    intruders = ["goto in|repeat 9|in: walk|next", "gosub a|goto in|repeat 9|in: walk|next|end|a: return"]
    tokens = [program.tokens for program in programs] + [read(text, toy).tokens for text in intruders]
    together = pack(tokens, 2)
    for agent, own in enumerate(tokens):
        assert np.array_equal(play(together, agent, readings), play(pack([own], 2), 0, readings))
