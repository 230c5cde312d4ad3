"""The debugger on `choose` and under slips."""

import numpy as np
import pytest

import gpagents
from gpagents.editor import Debugger, LevelEditor, blank_level
from gpagents.games import get_game
from gpagents.games.state import Controls, Outcome

LISP = """steps_per_frame 16
(define leap (progn start_jumping (wait 30) stop_jumping (wait_until on_ground)))
(progn
  start_right
  (choose
    (progn (wait 7) (wait_until on_ground))
    leap
    (progn stop_right (wait 8)))
  (set moves (+ moves 1)))
"""
BASIC = """steps_per_frame 16
top: start_right
choose walk, leap, rest
goto top
walk: wait 7
wait_until on_ground
return
leap: start_jumping
wait 30
stop_jumping
wait_until on_ground
return
rest: stop_right
wait 8
return
"""


@pytest.fixture(scope="module")
def level():
    """A flat room with one pit."""
    editor = LevelEditor(blank_level(get_game("platformer2d")))
    start = editor.level.start
    editor.box((start.x + 6, start.y + 1), (start.x + 8, len(editor.level.grids[0]) - 1), ".")
    return editor.level


def debugger_of(text, level, **options):
    suffix = ".lisp" if "(" in text else ".bas"
    return Debugger(gpagents.parse_agent(text, suffix, get_game("platformer2d")), level, **options)


def seen(debugger):
    return [(str(move), move.path.tolist(), len(move.failures)) for move in debugger.imagined]


@pytest.mark.parametrize("text", [LISP, BASIC])
def test_the_paths_are_the_same_however_a_frame_is_reached_and_leave_no_trace(level, text):
    stepped, sought = debugger_of(text, level), debugger_of(text, level)
    by_frame = {0: seen(stepped)}
    while not stepped.episode.over:
        stepped.step_instruction()
        by_frame.setdefault(stepped.frame, seen(stepped))
    (result,) = gpagents.run(stepped.agent, level).results
    assert (result.outcome, result.frames, by_frame[0]) == ("won", stepped.frame, [])
    sought.run()
    assert np.array_equal(sought.timeline.tally, stepped.timeline.tally)
    for frame in [*range(stepped.frame, -1, -7), *range(0, stepped.frame, 11)]:
        sought.seek(frame)
        assert seen(sought) == by_frame[frame]
    notes = {note for moves in by_frame.values() for note, _, _ in moves}
    assert {"1: chosen", "1: fell", "2: chosen", "3: not tried"} <= notes


def test_the_chosen_path_is_the_one_that_is_then_played(level):
    debugger = debugger_of(LISP, level)
    debugger.toggle_breakpoint(7)
    debugger.run()
    (chosen,) = (move for move in debugger.imagined if move.is_chosen)
    assert (chosen.number, chosen.line, len(chosen.path) > 30) == (2, 7, True)
    for x, y, _ in chosen.path:
        assert (debugger.episode.world.s.x, debugger.episode.world.s.y) == (x, y)
        debugger.step_frame()


@pytest.mark.parametrize(
    ("move", "note", "has_failures"),
    [
        ("(wait 700)", "1: too long", False),
        ("(progn start_right (wait_until on_ground) (wait_until (not on_ground)))", "1: dead end", True),
        ("(progn start_right (wait 300))", "1: fell", False),
        ("(wait 2)", "1: chosen", False),
    ],
)
def test_each_move_says_why_it_was_dropped(level, move, note, has_failures):
    debugger = debugger_of(f"(progn (wait 20) (choose {move} (wait 100)))", level)
    debugger.seek(21)
    first = debugger.imagined[0]
    assert (str(first), bool(first.failures)) == (note, has_failures)


def test_a_move_that_fails_when_late_shows_its_late_path(level):
    text = "late_frames 30\n(choose (progn start_right (wait 10) stop_right (wait 90)) (wait 700))"
    debugger = debugger_of(text, level)
    debugger.seek(1)
    stop, idle = debugger.imagined
    assert (str(stop), str(idle)) == ("1: chosen anyway, fails when late", "2: too long")
    assert stop.failures[0][-1, 1] > stop.path[-1, 1]


def test_imagined_lines_neither_count_nor_stop_at_breakpoints(level):
    debugger = debugger_of(BASIC, level)
    debugger.toggle_breakpoint(13)
    assert not debugger.run(10)
    assert debugger.imagined[2].line == 13
    assert (debugger.runs(3), debugger.runs(5), debugger.runs(8), debugger.runs(13)) == (2, 2, 0, 0)


def test_a_basic_move_is_a_call(level):
    debugger = debugger_of(BASIC, level)
    debugger.toggle_breakpoint(9)
    debugger.run()
    assert [(entry.name, entry.line) for entry in debugger.stack] == [("choose leap", 3)]
    frame = debugger.frame
    debugger.step_out()
    assert (debugger.span.line, debugger.stack, debugger.frame > frame + 30) == (3, [], True)


@pytest.mark.parametrize(("text", "line", "after"), [(LISP, 5, 9), (BASIC, 3, 4)])
def test_stepping_over_a_choose_finishes_its_move(level, text, line, after):
    debugger = debugger_of(text, level)
    debugger.step_instruction()
    assert (debugger.span.line, debugger.imagined) == (line, [])
    debugger.step_over()
    assert (debugger.span.line, debugger.frame) == (after, len(debugger.imagined[0].path) - 1)


def test_frames_played_by_hand_change_the_choices_after_them(level):
    debugger = debugger_of(LISP, level)
    debugger.seek(9)
    before = seen(debugger)
    debugger.seek(2)
    for _ in range(10):
        debugger.press(Controls())
    debugger.seek(19)
    assert debugger.runs(5) == 2
    assert debugger.imagined[0].path[0].tolist() != before[0][1][0]


def test_slips_are_those_of_run_also_after_seeking(level):
    endings = set()
    for seed in range(4):
        debugger = debugger_of(LISP, level, seed=seed, slip=0.5)
        debugger.run(40)
        debugger.seek(3)
        debugger.run()
        (result,) = gpagents.run(debugger.agent, level, seed=seed, slip=0.5).results
        assert (result.frames, Outcome[result.outcome.upper()]) == debugger.timeline.ending
        endings.add(result.frames)
    assert len(endings) > 1
