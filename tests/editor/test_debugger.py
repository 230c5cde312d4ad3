import random
import subprocess
import sys

import numpy as np
import pytest

from gpagents.agents import brain_of, parse_agent
from gpagents.editor import Debugger
from gpagents.editor.debugging import timeline
from gpagents.engine.episode import Episode
from gpagents.games import get_game
from gpagents.games.state import NEVER, Controls, Outcome
from gpagents.loading import load_level
from gpagents.networks.interface import Interface
from gpagents.networks.network import Link, Network

WANDERER = """; game: pathfinder
(if freshest_ahead
    move_forward
    (if (or wall_left light0)
        (prog3 turn_right (light_off light0) (wait 2))
        (prog2 turn_left (light_on light0))))
"""
HOPPER = """steps_per_frame 3
decide_every 2
start_right
top: check wall_ahead or gap_ahead or enemy_ahead
goto jump
goto top
jump: start_jumping
wait 9
stop_jumping
goto top
"""
CASES = {
    "lisp": (WANDERER, ".lisp", "pathfinder/hedge-maze"),
    "basic": (HOPPER, ".bas", "platformer2d/meadow"),
}


def debugger_of(text, suffix, address, seed=0, **settings):
    level = load_level(address, settings=settings)
    return Debugger(parse_agent(text, suffix, get_game(level.game)), level, seed)


def state_of(episode):
    bookmark = episode.save()
    return bookmark.game.state.tobytes(), bookmark.game.marks.tobytes(), bookmark.memory.tobytes()


def headless_states(debugger):
    episode = Episode(debugger.level, brain_of([debugger.agent]), debugger.seed)
    states = [state_of(episode)]
    while not episode.over:
        episode.advance()
        states.append(state_of(episode))
    return states


@pytest.fixture(params=CASES)
def debugger(request):
    return debugger_of(*CASES[request.param], time_limit=700)


def test_stepping_by_instructions_equals_the_headless_run(debugger):
    states = headless_states(debugger)
    assert len(states) > 100
    for frame, state in enumerate(states):
        while debugger.frame < frame:
            debugger.step_instruction()
        assert state_of(debugger.episode) == state


def test_any_mix_of_moves_equals_the_headless_run(debugger, monkeypatch):
    monkeypatch.setattr(timeline, "_FIRST_SPACING", 4)
    monkeypatch.setattr(timeline, "_MOST_CHECKPOINTS", 6)
    debugger.restart()
    states, dice = headless_states(debugger), random.Random(1)
    debugger.toggle_breakpoint(6)
    moves = [
        debugger.step_instruction,
        debugger.step_back,
        lambda: debugger.seek(dice.randrange(len(states))),
        lambda: debugger.run(dice.randrange(1, 90)),
        lambda: debugger.timeline.look_ahead(dice.randrange(40)),
    ]
    runs = {}
    for _ in range(300):
        for move in dice.choices(moves, k=3):
            move()
        debugger.step_frame()
        assert state_of(debugger.episode) == states[debugger.frame]
        counts = [debugger.runs(line) for line in range(1, 11)]
        assert runs.setdefault(debugger.frame, counts) == counts


def test_a_network_rewinds_to_the_headless_run():
    level = load_level("swimmy/standard")
    interface = Interface(get_game("swimmy").vocabulary, (0, 1, 2))
    debugger = Debugger(Network(interface, (Link(0, 4, 0.4), Link(4, 4, -0.5))), level, seed=3)
    states = headless_states(debugger)
    for frame in (len(states) - 1, 5, 20, 0):
        debugger.seek(frame)
        assert state_of(debugger.episode) == states[frame]
    debugger.step_instruction()
    assert (debugger.frame, debugger.span) == (1, None)


def test_a_gymnasium_run_counts_each_line_once_and_breaks():
    pytest.importorskip("gymnasium")
    debugger = debugger_of("(if (> pole_velocity 0)\n push_right\n push_left)", ".lisp", "gym:CartPole-v1")
    debugger.toggle_breakpoint(3)
    for hit in range(3):
        assert debugger.run()
        assert (debugger.runs(1), debugger.runs(3)) == (debugger.frame + 1, hit)


def test_running_stops_before_each_run_of_a_line_with_a_breakpoint(debugger):
    line = 6 if debugger.program.language == "lisp" else 7
    debugger.seek(NEVER)
    total = debugger.runs(line)
    debugger.seek(0)
    debugger.toggle_breakpoint(line)
    for hit in range(total):
        assert debugger.run()
        assert (debugger.span.line, debugger.runs(line)) == (line, hit)
    assert total > 2
    assert not debugger.run()
    assert debugger.episode.over


def test_a_breakpoint_is_hit_each_time_within_one_frame():
    debugger = debugger_of(
        "steps_per_frame 4\nagain: light_on light0\ngoto again", ".bas", "pathfinder/zigzag"
    )
    debugger.toggle_breakpoint(2)
    assert [debugger.run(1) and debugger.frame for _ in range(2)] == [0, 0]
    assert debugger.runs(2) == 1


def test_a_breakpoint_moves_down_to_code_and_toggles():
    debugger = debugger_of(*CASES["lisp"])
    debugger.toggle_breakpoint(1)
    debugger.toggle_breakpoint(99)
    assert debugger.breakpoints == {2}
    debugger.toggle_breakpoint(2)
    assert not debugger.breakpoints


def test_a_wait_is_highlighted_while_it_runs_out():
    debugger = debugger_of("wait 3\nturn_left", ".bas", "pathfinder/zigzag")
    seen = []
    for _ in range(4):
        seen.append((debugger.span.line, debugger.machine.waiting))
        debugger.step_instruction()
    assert seen == [(1, 0), (1, 2), (1, 1), (2, 0)]


def test_step_back_first_returns_to_the_start_of_the_frame():
    debugger = debugger_of(*CASES["lisp"])
    debugger.seek(2)
    debugger.step_instruction()
    frames = []
    for _ in range(4):
        debugger.step_back()
        frames.append(debugger.frame)
    assert frames == [2, 1, 0, 0]


def test_before_end_stands_half_a_second_before_the_death():
    debugger = debugger_of("start_right\nwait 40\nstart_jumping\nend", ".bas", "platformer2d/stepping_stones")
    debugger.before_end()
    ending = debugger.timeline.ending
    assert ending.outcome != Outcome.WON
    assert (debugger.frame, debugger.episode.over) == (ending.frame - 30, False)


def test_frames_played_by_hand_replay_until_the_past_is_changed():
    debugger = debugger_of(*CASES["basic"], time_limit=700)
    untouched = headless_states(debugger)
    debugger.timeline.look_ahead(NEVER)
    debugger.seek(120)
    for _ in range(20):
        debugger.press(Controls(held=1))
    debugger.seek(170)
    changed = state_of(debugger.episode)
    assert changed != untouched[170]
    debugger.seek(0)
    debugger.run(170)
    assert state_of(debugger.episode) == changed
    debugger.seek(10)
    debugger.press(Controls())
    assert debugger.timeline.pressed_frames == [10]
    debugger.restart()
    debugger.seek(170)
    assert state_of(debugger.episode) == untouched[170]


def test_looking_ahead_finds_the_end_and_disturbs_nothing(debugger):
    debugger.seek(4)
    debugger.step_instruction()
    before, tally = state_of(debugger.episode), debugger.timeline.tally.copy()
    debugger.timeline.look_ahead(NEVER)
    assert debugger.timeline.ending.frame == len(headless_states(debugger)) - 1
    assert state_of(debugger.episode) == before
    assert np.array_equal(debugger.timeline.tally, tally)


def test_the_logic_loads_no_graphics():
    code = (
        "import sys; from gpagents.editor import Debugger, LevelEditor, SourceEditor, program_of_run;"
        "sys.exit(bool({'pygame', 'pyglet'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
