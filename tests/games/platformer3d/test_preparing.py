from dataclasses import replace

import pytest

from gpagents.errors import InputError
from gpagents.games.platformer3d import GAME
from gpagents.games.state import Outcome
from gpagents.levels.model import Point


def start_of(level):
    w = GAME.build(level)
    return tuple(w.spots[w.rules.start][axis] for axis in "xyz")


@pytest.mark.parametrize("z", [1, 2, 4, 5])
def test_a_start_on_the_top_cube_or_in_the_air_stands_on_the_ground(level, z):
    made = level("###", "###", "S.G", "...", "...")
    assert start_of(replace(made, start=Point(1, 0, z))) == (1, 0, 2)


def test_marks_may_stand_on_the_top_layer(level):
    made = level("###", "S.G")
    assert start_of(replace(made, grids=made.grids[:1], start=Point(0, 0, 0))) == (0, 0, 1)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (Point(0, 0, 0), "--start 0,0,2"),
        (Point(1, 0, 2), "no ground below"),
        (Point(2, 0, 2), "over lava"),
        (Point(9, 0, 2), "outside the level"),
        (Point(-1, 0, 1), "outside the level"),
        (Point(0, 0, 9), "outside the level"),
    ],
)
def test_a_hopeless_start_is_refused_with_the_cause(level, start, message):
    with pytest.raises(InputError, match=message):
        GAME.build(replace(level("#.##", "#.^#", "S..G"), start=start))


def test_layers_may_differ_in_size(play):
    assert play("#### ####", "S..G", "#").hold("up", 40).outcome == Outcome.WON


@pytest.mark.parametrize(
    ("layers", "has_route"),
    [
        (("#...#", "S...G"), True),
        (("#.....#", "S.....G"), False),
        (("#^^#", "S..G"), True),
        (("###", "S##", "..G"), True),
        (("###", "S##", ".##", "..G"), False),
        (("###", "#.G", "#..", "#..", "S.."), True),
        (("###", "S#.", "#.G"), False),
        (("#.. ... ..#", "S.. ... ..G"), True),
        (("###", "S..", "...", "..G"), True),
    ],
)
def test_routes_know_jumps_drops_and_ceilings(level, layers, has_route):
    assert GAME.build(level(*layers)).rules.has_route == has_route


def test_progress_follows_the_path_and_not_the_straight_line(play):
    game = play("#### #### ####", "S... ###. G...", ".... ###. ....", ".... ###. ....")
    assert game.world.s.progress == 0
    assert game.hold("up", 30).world.s.progress == pytest.approx(3 / 9)


def test_a_pit_with_no_way_out_is_worse_than_the_start(play):
    game = play("####", "#.##", "#.##", "S..G").hold("up", 10).hold("", 40)
    assert game.at[2] == 1
    assert game.world.s.progress < 0


def test_without_a_route_progress_is_nearness(play):
    assert play("####....#..#", "S..........G", jump_height=0).hold("up", 30).world.s.progress > 0.2
