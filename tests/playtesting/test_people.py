"""Traps, windows, difficulty and par."""

from dataclasses import replace
from itertools import islice, pairwise

import pytest

import gpagents
from benchmarks.common.exhaustive import random_levels, window_by_brute_force, winning_and_lost_cells
from benchmarks.common.series import SERIES, course, gap, surveyed
from gpagents.engine.clock import Deadline
from gpagents.games import get_game
from gpagents.levels.model import Point
from gpagents.playtesting.survey import survey


def drawn(folder, text, game="platformer2d"):
    path = folder / "drawn.level"
    path.write_text(f"game = {game}\n{text}")
    return gpagents.load_level(path)


def cells(trap):
    return sorted(cell[:2] for cell in trap.cells)


PIT = "[grid]\n" + "..............\n" * 5 + ".S...........G\n" + "######..######\n" * 6 + "##############\n"
ZIGZAG = """[grid]
##############
#S...........#
###########..#
#............#
#..###########
#...........G#
##############
"""
# The bridge leads only to a dead end, and the gap is too wide to jump back over.
BRIDGE = f"""ceiling = closed
[grid]
{"G..S".ljust(24, ".")}
#####{"c" * 14}#####
"""
# The ledges are the long way round a gap that a jump only just clears.
SHORT_CUT = """[grid]
..............................
..............................
..............................
..............................
......------------------......
..............................
..............................
..S..........................G
##########.........###########
"""


def test_a_pit_is_a_trap_with_a_program_that_walks_in(tmp_path):
    level = drawn(tmp_path, PIT)
    (trap,) = surveyed(level).traps
    assert (cells(trap), trap.shown, trap.after_a_change) == ([(6, 11), (7, 11)], True, False)
    (episode,) = gpagents.run(trap.agent, level).results
    assert episode.outcome == "timeout" and Point(*map(int, episode.position)) in trap.cells


def test_a_crumbled_bridge_is_a_trap_that_is_only_not_disproved(tmp_path):
    traps = surveyed(drawn(tmp_path, BRIDGE)).traps
    assert any((22, 0) in cells(trap) for trap in traps)
    assert not any(trap.shown or cell.x < 5 for trap in traps for cell in trap.cells)


def test_water_that_cannot_be_entered_again_is_a_trap_in_a_game_of_turns(tmp_path):
    found = surveyed(drawn(tmp_path, "hunger = no\nwading = no\nstart = 3,0\n[grid]\n..~~~G\n", "pathfinder"))
    assert [cells(trap) for trap in found.traps] == [[(0, 0), (1, 0)]] and found.tightest is None


@pytest.mark.parametrize(("game", "count"), [("pathfinder", 4), ("platformer2d", 2)])
def test_traps_agree_with_exhaustive_search(game, count):
    truths = ((level, *winning_and_lost_cells(level)) for level in random_levels(game, 1))
    for level, winning, lost in islice((truth for truth in truths if truth[1] and truth[2]), count):
        listed = {cell for trap in surveyed(level).traps for cell in trap.cells}
        assert listed & lost and not listed & winning, gpagents.format_level(level)


@pytest.mark.parametrize("width", [2, 9])
def test_a_window_agrees_with_brute_force(width):
    tightest = surveyed(gap(width)).tightest
    assert abs(tightest.frames - window_by_brute_force(gap(width), 60)) <= 1
    assert tightest.at.x <= 10 < 10 + width - 1 <= tightest.to.x


def test_a_tight_jump_that_can_be_avoided_is_not_the_tightest(tmp_path):
    found = surveyed(drawn(tmp_path, SHORT_CUT))
    assert found.tightest is None or found.tightest.frames > 20


def test_a_harmless_walk_has_no_window_and_is_easier_than_any_gap(tmp_path):
    found = surveyed(drawn(tmp_path, ZIGZAG))
    assert (found.windows, found.deaths) == ([], {}) and found.difficulty < surveyed(gap(2)).difficulty


@pytest.mark.parametrize("name", SERIES)
def test_difficulty_rises_along_a_series(name):
    found = [surveyed(level).difficulty for level in SERIES[name][:5:2]]
    assert all(0 < easier < harder < 1 for easier, harder in pairwise(found))


def test_steering_onto_a_spring_is_not_taken_for_jumping():
    assert surveyed(course("#" * 20 + "." * 6 + "#" * 10, "...s")).tightest.frames in (18, 19)


def test_the_figures_do_not_depend_on_the_proof():
    level = gap(4)
    world, proofs = get_game(level.game).build(level), ("wait 40", "wait 50")
    agents = (
        gpagents.parse_agent(f"start_right\n{wait}\nstart_jumping\nend", ".bas", "platformer2d")
        for wait in proofs
    )
    one, other = (survey(level, world, agent, 0, Deadline()) for agent in agents)
    assert one.difficulty == other.difficulty < 1 and one.windows == other.windows


def test_deaths_have_their_cause_and_cell():
    deaths = surveyed(course("#" * 10 + "....." + "#" * 20, "." * 26 + "^")).deaths
    assert all(10 <= cell.x < 15 for cell in deaths["fell"])
    assert all(25 <= cell.x <= 27 for cell in deaths["killed"])


def test_par_is_a_real_win_at_top_speed_and_the_survey_repeats():
    level = gap(5)
    found = surveyed(level)
    (episode,) = gpagents.run(found.par, level).results
    # 21.1 tiles at 11 a second, and four frames lost in speeding up.
    assert episode.won and episode.frames == found.par_frames <= 120
    assert surveyed(replace(level)) == found
