"""The debugger on variables, loops and routines."""

from random import Random

import pytest

from gpagents.agents import brain_of, parse_agent
from gpagents.editor import Debugger
from gpagents.engine.episode import Episode
from gpagents.games import get_game
from gpagents.languages.counting import token_runs
from gpagents.loading import load_level
from gpagents.testing.random_programs import random_program

LISP = """(define spin
  (repeat 3
    turn_left
    (set turns (+ turns 1))))
(progn
  (repeat 2
    spin)
  (while (< turns 8)
    (set turns (+ turns 1)))
  (wait 4)
  turn_right)
"""
BASIC = """repeat 2
gosub spin
next
while turns < 8
let turns = turns + 1
wend
wait 4
end
spin: repeat 3
turn_left
let turns = turns + 1
next
return
"""


@pytest.fixture(scope="module")
def level():
    return load_level("pathfinder/hedge-maze", settings={"time_limit": 60})


def debugger_of(text, level):
    suffix = ".lisp" if text.startswith("(") else ".bas"
    return Debugger(parse_agent(text, suffix, get_game("pathfinder")), level)


@pytest.mark.parametrize(
    ("text", "line", "call", "lines"), [(LISP, 4, "spin", [6, 7, 2]), (BASIC, 11, "gosub spin", [1, 2, 9])]
)
def test_a_breakpoint_in_a_routine_shows_variables_calls_and_passes(text, line, call, lines, level):
    debugger = debugger_of(text, level)
    debugger.toggle_breakpoint(line)
    for turns in range(6):
        assert debugger.run()
        assert debugger.variables == {"turns": turns}
        assert [*map(str, debugger.stack)] == [
            f"repeat 2 ({1 - turns // 3} left)",
            call,
            f"repeat 3 ({2 - turns % 3} left)",
        ]
        assert [entry.line for entry in debugger.stack] == lines
    debugger.step_back()
    assert (debugger.variables, debugger.runs(line)) == ({"turns": 5}, 5)


@pytest.mark.parametrize(
    ("text", "stops"), [(LISP, [(8, 6), (10, 8), (11, 8)]), (BASIC, [(4, 6), (7, 8), (8, 8)])]
)
def test_stepping_over_loops_and_a_wait(text, stops, level):
    debugger = debugger_of(text, level)
    for stop in stops:
        debugger.step_over()
        assert (debugger.span.line, debugger.variables["turns"], debugger.machine.waiting) == (*stop, 0)


@pytest.mark.parametrize(("text", "after", "inner"), [(LISP, (7, 9), 3), (BASIC, (3, 1), 10)])
def test_stepping_over_a_call_ends_after_it_or_at_a_breakpoint(text, after, inner, level):
    debugger = debugger_of(text, level)
    debugger.step_instruction()
    debugger.step_over()
    assert (debugger.span[:2], debugger.variables["turns"], len(debugger.stack)) == (after, 3, 1)
    debugger.step_over()
    debugger.toggle_breakpoint(inner)
    debugger.step_over()
    assert (debugger.span.line, debugger.variables["turns"], len(debugger.stack)) == (inner, 3, 3)


@pytest.mark.parametrize(
    ("text", "steps", "frame"),
    [
        ("(repeat 4 turn_left)", 0, 4),
        ("(while (>= stamina 0) turn_left)", 0, 60),
        ("gosub a\nend\na: repeat 9\nreturn\nnext", 1, 3),
        ("gosub a\na: repeat 2\nturn_left\nnext\nreturn", 0, 7),
    ],
)
def test_stepping_over_a_loop_that_is_left_in_an_unusual_way(text, steps, frame, level):
    debugger = debugger_of(text, level)
    for _ in range(steps):
        debugger.step_instruction()
    debugger.step_over()
    assert debugger.frame == frame


def test_a_loop_counts_once_and_its_steps_once_a_pass(level):
    debugger = debugger_of("(prog2 (repeat 3 turn_left) (wait 50))", level)
    debugger.seek(10)
    assert token_runs(debugger.episode.brain).tolist() == [0, 1, 3, 1]


@pytest.mark.parametrize("language", ["lisp", "basic"])
def test_any_steps_through_a_random_program_equal_the_headless_run(language, level):
    dice = Random(15)
    for _ in range(25):
        program = random_program(get_game("pathfinder").vocabulary, language, dice)
        debugger = Debugger(program, level)
        for step in dice.choices([debugger.step_over, debugger.step_instruction, debugger.step_back], k=20):
            step()
            assert debugger.span.line in range(1, str(program).count("\n") + 1)
            assert all(entry.line in debugger.listing.entries for entry in debugger.stack)
        debugger.step_frame()
        episode = Episode(level, brain_of([program]), world=debugger.episode.world)
        seen = debugger.episode.save()
        episode.advance(debugger.frame)
        assert episode.save().memory.tobytes() == seen.memory.tobytes()
        assert episode.save().game.state.tobytes() == seen.game.state.tobytes()
