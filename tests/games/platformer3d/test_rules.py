import pytest

from gpagents.games.platformer3d.rules import FACING, STOMPS
from gpagents.games.state import Outcome

FLOOR = " ".join(["#######"] * 7)
FIELD = "G...... ....... ....... ...S... ....... ....... ......."


@pytest.mark.parametrize(
    ("turn", "held", "x", "y"),
    [
        (0, "up", 4.5, 3.5),
        (0, "down", 2.5, 3.5),
        (0, "right", 3.5, 4.5),
        (0, "left", 3.5, 2.5),
        (0, "up down", 3.5, 3.5),
        (0, "up right", 4.21, 4.21),
        (90, "up", 3.5, 4.5),
        (-90, "up", 3.5, 2.5),
        (30, "up", 4.37, 4.0),
    ],
)
def test_walks_one_cube_in_ten_frames_whichever_way(play, turn, held, x, y):
    assert play(FLOOR, FIELD).turn(turn).hold(held, 10).at == (x, y, 1)


def test_stops_flush_against_a_wall_and_slides_along_it(play):
    game = play("### ### ###", "S#G .#. .#.").hold("up", 20)
    assert game.at == (0.7, 0.5, 1)
    assert game.turn(30).hold("up", 20).at == (0.7, 1.5, 1)


def test_slips_through_a_hole_whose_corner_it_clips(play):
    game = play("#### #### ####", "S#.. ...G .#..").hold("right", 6).hold("up", 40)
    assert game.outcome == Outcome.WON


@pytest.mark.parametrize(("wall", "outcome"), [("....", Outcome.WON), (".#..", Outcome.PLAYING)])
def test_a_jump_clears_one_cube_but_not_two(play, wall, outcome):
    assert play("####", "S#.G", wall).hold("up jumping", 90).outcome == outcome


def test_a_ceiling_stops_a_jump(play):
    game = play("###", "S.G", "...", "###")
    assert max(game.hold("jumping", 1).at[2] for _ in range(30)) == 2.1


@pytest.mark.parametrize(("gap", "outcome"), [(3, Outcome.WON), (5, Outcome.FELL)])
def test_the_widest_gap(play, gap, outcome):
    game = play(f"#{'.' * gap}###", f"S{'.' * gap}..G")
    assert game.hold("up", 8).hold("up jumping", 120).outcome == outcome


def test_lava_kills_unless_jumped(play):
    assert play("######", "#^####", "S....G").hold("up", 60).outcome == Outcome.KILLED
    assert play("######", "S.^..G").hold("up jumping", 60).outcome == Outcome.WON


def test_coins_count_once_and_come_back_in_the_next_episode(play):
    game = play("######", "So.o.G").hold("up", 32).hold("down", 30)
    assert game.world.s.score == 2
    game.restart()
    marks = game.game.coin_marks(game.level, game.hold("up", 10).world)
    assert {cell.x: game.world.marks.values[index] for cell, (index, _) in marks.items()} == {1: 1, 3: 0}
    assert game.world.s.score == 1


def test_an_enemy_kills_from_the_side_and_dies_from_above(play):
    layers = ("#######", "S..e..G")
    assert play(*layers, enemy_speed=0).hold("up", 60).outcome == Outcome.KILLED
    game = play(*layers, enemy_speed=0).hold("up jumping", 90)
    assert (game.outcome, game.world.s.tally[STOMPS]) == (Outcome.WON, 1)


def test_a_patrol_stops_short_of_the_start(play):
    assert play("######", "S..e.G", vary_enemies="yes").hold("", 400).outcome == Outcome.PLAYING


def test_enemies_follow_the_seed_only_when_asked(play):
    def deaths(vary):
        games = (play("#" * 12, "S......e...G", seed=seed, vary_enemies=vary) for seed in range(6))
        return {game.hold("up", 120).frame for game in games}

    assert len(deaths("no")) == 1
    assert len(deaths("yes")) > 2


@pytest.mark.parametrize(("held", "facing"), [("up", 1), ("left", 7 / 8), ("down", 7 / 9)])
def test_the_facing_term(play, held, facing):
    game = play(FLOOR, FIELD).hold(held, 10)
    assert game.world.s.tally[FACING] == pytest.approx(facing, abs=0.001)
    assert game.hold("up", 10).world.s.tally[FACING] == pytest.approx(facing, abs=0.001)


def test_the_fastest_settings_stay_inside_the_world(play):
    fastest = {"speed": 20, "gravity": 5, "jump_height": 10, "hop_height": 10, "fall_speed": 50}
    for heading in range(0, 360, 45):
        game = play("#.#", "S..", "..G", heading=heading, **fastest)
        while not game.over:
            game.hold("down jumping", 1).sensors()
        assert game.outcome in (Outcome.FELL, Outcome.WON)
