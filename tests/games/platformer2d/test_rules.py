import random

import pytest

from gpagents.games.platformer2d.cells import across
from gpagents.games.platformer2d.legend import SETTINGS
from gpagents.games.platformer2d.world import SOLID
from gpagents.games.state import Outcome

FLAT = ".S...... ########"


def rise_of(game, held_frames):
    return game.feet - min(game.hold("jumping" * (frame < held_frames), 1).feet for frame in range(120))


def test_a_full_jump_fits_imported_levels(play):
    assert 4.1 <= rise_of(play(FLAT), 120) <= 4.6


def test_a_jump_is_higher_the_longer_it_is_held(play):
    heights = [rise_of(play(FLAT), frames) for frames in (1, 4, 8, 16)]
    assert heights == sorted(set(heights))
    assert heights[0] < 1


@pytest.mark.parametrize(("height", "gravity"), [(2, 30), (6.5, 150), (10, 66)])
def test_a_jump_is_as_high_as_its_setting(play, height, gravity):
    assert rise_of(play(FLAT, jump_height=height, gravity=gravity), 120) == pytest.approx(height, abs=0.02)


@pytest.mark.parametrize(("gap", "can_cross"), [(9, True), (10, False)])
def test_the_widest_gap_is_nine_tiles(play, gap, can_cross):
    game = play(f"S....{'.' * gap}.G #####{'.' * gap}##")
    outcomes = set()
    for run_up in range(20, 45):
        game.restart()
        outcomes.add(game.hold("right", run_up).hold("right jumping", 90).outcome)
    assert (Outcome.WON in outcomes) == can_cross


def test_each_jump_needs_a_new_press(play):
    game = play(FLAT).hold("jumping", 50)
    assert all(game.hold("jumping", 1)["on_ground"] for _ in range(30))
    assert game.hold("", 1).hold("jumping", 1)["rising"]


def test_a_press_just_before_landing_counts(play):
    game = play(FLAT).hold("jumping", 25).until("", lambda game: game.feet > 0.5)
    assert game.hold("jumping", 8)["rising"]


def test_mashing_jump_against_a_wall_climbs_nothing(play):
    game = play(" ".join([".#"] * 8 + ["S#", "##"])).hold("right jumping", 25)
    heights = [9 - game.hold("right" + " jumping" * (frame % 2), 1).feet for frame in range(200)]
    assert max(heights) < 4.6


def test_walls_and_the_edges_of_the_level_stop_the_player(play):
    game = play("S..#. #####").hold("right", 60)
    assert (game.x, game["collide_right"], game["collide_left"]) == (2.625, 1, 0)
    assert game.hold("left", 60).x == 0.375


def test_the_player_fits_a_corridor_one_tile_high(play):
    assert play(".####. S....G ######").hold("right", 60).outcome == Outcome.WON


@pytest.mark.parametrize(("tile", "feet"), [("-", 1), ("#", 3)])
def test_jumps_pass_through_ledges_but_not_ceilings(play, tile, feet):
    assert play(f". {tile} S #").hold("jumping", 80).feet == feet


def test_a_ladder_leads_up_onto_its_top_and_down_again(play):
    game = play(".. #H .H .H .H .H .H SH ##").until("right", lambda game: game["at_ladder"])
    assert game.hold("up", 30).feet == game.hold("", 30).feet < 7
    assert (game.hold("up", 90).feet, game["on_ground"]) == (1, 1)
    assert game.hold("down", 90).feet == 8


@pytest.mark.parametrize(
    ("floor", "outcome"), [("######", Outcome.WON), ("#....#", Outcome.FELL), ("#^^^^#", Outcome.KILLED)]
)
def test_endings(play, floor, outcome):
    assert play(f"S....G {floor}").hold("right", 90).outcome == outcome


@pytest.mark.parametrize(("finish", "outcome"), [("tile", Outcome.PLAYING), ("column", Outcome.WON)])
def test_a_column_finish_is_won_at_any_height(play, finish, outcome):
    assert play("..G.. ..... S.... #####", finish=finish).hold("right", 60).outcome == outcome


def test_a_coin_counts_once_and_comes_back_with_a_restart(play):
    game = play("S.oo. #####")
    assert game.hold("right", 60).hold("left", 60).world.s.score == 2
    game.restart()
    assert game.hold("right", 60).world.s.tally[0] == 2


def test_search_gives_up_on_standing_still_but_waits_for_a_platform(play):
    assert play(FLAT).hold("", 300).world.s.deadline < 100
    assert play(f"S{'.' * 23} #{'~' * 20}===").hold("", 300).world.s.deadline > 800


def test_search_gives_up_on_pacing_to_and_fro(play):
    game = play(FLAT)
    for _ in range(10):
        game.hold("right", 30).hold("left", 30)
    assert game.world.s.deadline < 400


@pytest.mark.parametrize("seed", range(40))
def test_no_extreme_of_the_settings_gets_the_player_into_a_wall_or_out_of_bounds(play, seed):
    dice = random.Random(seed)
    numbers = [one for one in SETTINGS if type(one.default) in (int, float) and one.name != "time_limit"]
    settings = {one.name: dice.choice((one.low, one.high, one.default)) for one in numbers}
    cells = dice.choices(".#-Ho=~|ewTC", (40, 8, 3, 3, 1, 3, 5, 5, 0.5, 0.5, 0.3, 0.3), k=12 * 9)
    row, column = dice.randrange(9), dice.randrange(9)
    for above in range(max(row - 3, 0), row + 1):
        cells[12 * above + column : 12 * above + column + 4] = "...."
    cells[12 * row + column] = "S"
    game = play(" ".join("".join(cells[at : at + 12]) for at in range(0, len(cells), 12)), seed, **settings)
    s, half = game.world.s, game.world.rules.half_height
    for frame in range(500):
        if frame % 9 == 0:
            held = dice.randrange(32)
        game.press(held)
        game.sensors()
        assert not (across(game.world, s.y - half) | across(game.world, s.y + half - 1)) & SOLID
        if game.over:
            game.restart()
