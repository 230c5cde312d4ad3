import dataclasses

import pytest

from gpagents.errors import InputError
from gpagents.games.castle import GAME
from gpagents.games.castle.distances import walk_length
from gpagents.games.state import Outcome
from gpagents.levels.model import Point


@pytest.mark.parametrize(
    ("rows", "length"),
    [
        (["S...X"], 3),
        (["S...V"], 4),
        (["y.S.YV"], 7),
        (["zY.SyZV"], 11),
        (["B.S.YV"], 7),
        (["S.P..", "###V."], 4),
        (["SPV", ".#.", "..."], 6),
    ],
)
def test_the_walk_fetches_keys_and_takes_push_walls_only_if_it_must(level, rows, length):
    assert walk_length(GAME.build(level(*rows))) == length


def test_progress_rises_on_the_way_to_the_key_and_back(play):
    player, seen = play("y..S.YV", facing="west"), []
    for buttons, frames in [("forward", 13)] * 3 + [("back", 13)] * 4:
        seen.append(player.hold(buttons, frames).s.progress)
    assert seen == pytest.approx([n / 10 for n in range(1, 8)])


def test_wounding_the_key_bearer_is_progress_and_a_new_place(play):
    player = play("S.B.YV", boss_health=300, enemy_damage=0, ammo=99).hold("", 4)
    place = player.s.place
    assert player.hold("fire", 130).s.progress > 0.1 and player.s.place != place
    assert player.hold("fire", 900).hold("forward use", 200).outcome == Outcome.WON


def test_a_boss_whose_key_is_not_needed_is_no_part_of_the_way(level):
    assert GAME.build(level("B#S.V")).rules.journey == 2


def test_progress_extends_the_time_and_circling_does_not(play):
    hall = ("S" + "." * 30 + "V",)
    assert play(*hall, start_time=100).hold("turn_left", 900).frame == 100
    assert play(*hall, start_time=100).hold("forward", 900).outcome == Outcome.WON
    pacer = play(*hall, start_time=100)
    while not pacer.over:
        pacer.hold("forward", 13).hold("back", 13)
    assert (pacer.outcome, pacer.frame) == (Outcome.TIMEOUT, 100 + 120 + 90)


def test_a_time_limit_is_exact(play):
    assert play("S" + "." * 30 + "V", time_limit=150).hold("forward", 900).frame == 150
    assert play("S.V", time_limit=5000, start_time=10).hold("", 5001).frame == 5000


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("S..", "no exit"),
        ("S#V", "walled off"),
        ("SOV", "walled off"),
        ("SYyV", "gold key"),
        ("SYBV", "gold key"),
        ("SyYZV", "silver key"),
        ("SyYV", None),
        ("SBYV", None),
        ("SP..V", None),
    ],
)
def test_why_impossible(level, row, reason):
    found = GAME.why_impossible(level(row), GAME.build(level(row)))
    assert reason in found if reason else found is None


def test_a_goal_mark_is_a_victory_tile(level):
    assert walk_length(GAME.build(dataclasses.replace(level("S...."), goal=Point(3, 0)))) == 3


@pytest.mark.parametrize(
    ("rows", "orders", "cause"),
    [
        (["S" + "." * 64], (), "is 65 x 1"),
        (["S."], ["..."], "second grid is larger"),
        (["S#"], [".g"], "the enemy at 1,0 is in a wall"),
        (["S."], ["D."], "the start at 0,0 is in a wall"),
        (["S" + "." * 63, *["g" * 64] * 3], (), "has 192 enemies"),
        (["S" + "." * 63, *["D" * 64] * 9], (), "has 576 doors"),
    ],
)
def test_levels_beyond_the_rules_are_refused(level, rows, orders, cause):
    with pytest.raises(InputError, match=cause):
        GAME.build(level(*rows, orders=orders))


@pytest.mark.parametrize("difficulty", [0, 0.3, 0.7, 1])
def test_generated_levels_have_a_way_out(difficulty):
    for seed in range(15):
        level = GAME.generate(seed, difficulty)
        assert walk_length(GAME.build(level)) > 0
        assert (ord("Y") in level.grids[0]) or difficulty < 0.4
