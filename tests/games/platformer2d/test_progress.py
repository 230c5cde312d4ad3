from itertools import pairwise

import pytest

from gpagents.games.platformer2d import GAME, estimating


def gap(width):
    return f"S{'.' * width}G #{'.' * width}#"


def cliff(height, foot="S.", face=".#"):
    return " ".join(["..G", *[f".{face}"] * (height - 1), f"{foot}#", "###"])


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        (gap(9), True),
        (gap(10), False),
        (f"S{'.' * 20}G #=={'~' * 18}#", True),
        (f"S{'.' * 20}G #%%{'~' * 18}#", True),
        (f"S{'.' * 20}G #{'c' * 20}#", True),
        (cliff(4), True),
        (cliff(5), False),
        (cliff(6, "SH", "H#"), True),
        (cliff(8, "Ss"), True),
        (cliff(10, "Ss"), False),
        ("S.. #c# ..G ###", True),
        ("..G #c# S.. ###", False),
        ("..G #B# S.. ###", True),
        ("######## S.1##1.G ########", True),
        ("##@#### S.1#1.G #######", False),
        ("##### kSK.G #####", True),
        ("##### lSK.G #####", False),
    ],
)
def test_the_estimate_knows_what_a_player_can_cross(level, has_a_way, rows, found):
    assert has_a_way(level(rows)) == found


@pytest.mark.parametrize(
    ("rows", "enough", "too_little"),
    [
        (cliff(8), {"air_jumps": 1}, {}),
        (cliff(13), {"air_jumps": 2}, {"air_jumps": 1}),
        (cliff(7), {"air_jumps": 1}, {"air_jumps": 1, "air_jump_height": 2}),
        (gap(16), {"air_jumps": 1}, {"dash_distance": 3}),
        (gap(23), {"air_jumps": 1, "dash_distance": 6}, {"air_jumps": 1}),
        (gap(14), {"dash_distance": 5}, {}),
        (cliff(20), {"wall_jump": "yes"}, {"air_jumps": 2}),
        ("S.. #-# ..G ###", {"drop_through": "yes"}, {}),
        ("##### S.B.G #####", {"break_by": "touch"}, {}),
        ("S#G ###", {}, {"ceiling": "closed"}),
        ("##### ..#.. ..... S...G #####", {"body_height": 2}, {"body_height": 2.1}),
        ("..S.. #..## G.... #####", {"body_width": 2}, {"body_width": 2.1}),
    ],
)
def test_the_estimate_knows_what_the_settings_allow(level, has_a_way, rows, enough, too_little):
    assert has_a_way(level(rows, **enough))
    assert not has_a_way(level(rows, **too_little))


def test_progress_follows_the_way_round_rather_than_the_straight_line(play):
    game = play("G....... #######H .......H S......H ########")
    assert game.hold("right", 60).world.s.progress > 0.3
    assert game.hold("up", 60).hold("left", 25).world.s.progress > 0.7


def test_progress_waits_for_a_safe_landing(play):
    assert play(gap(9)).hold("right jumping", 200).world.s.progress == 0


def test_a_jump_in_the_open_air_leaves_progress_as_it_was(play):
    game = play(gap(15), air_jumps=1).hold("right jumping", 20).hold("right", 1).hold("right jumping", 5)
    assert (game.world.s.air_jumps_used, game.world.s.progress) == (1, 0)


@pytest.mark.parametrize("end", ["." * 14, "#"])
def test_progress_still_rises_where_no_way_is_found(play, end):
    game = play(f"....{end}# S...{end}G ####{end}#")
    assert game.hold("right", 15).world.s.progress > 0


def progress_along(game, *legs):
    """Progress in each frame of walking to each of some columns in turn."""
    values = [0]
    for column in legs:
        way = "right" if column > game.x else "left"
        while int(game.x) != column and not game.over:
            values.append(game.hold(way, 1).world.s.progress)
    return values


@pytest.mark.parametrize(
    ("rows", "settings", "legs"),
    [
        ("l....K.....S..k..L..G", {}, (14, 0, 20)),
        ("o.....o...S....o.o..G", {"finish": "coins"}, (0, 17)),
    ],
)
def test_progress_rises_all_along_an_errand(play, rows, settings, legs):
    game = play(f"{rows} {'#' * len(rows)}", ceiling="closed", acceleration=2000, **settings)
    values = progress_along(game, *legs)
    assert game.over
    assert max(before - after for before, after in pairwise(values)) < 0.05
    assert 0.8 < max(values) < 1


def test_the_way_to_a_teleport_is_progress(play):
    game = play("1......S..#1...G ################", ceiling="closed")
    assert (
        0 < game.hold("left", 20).world.s.progress < game.until("left", lambda _: game.x > 9).world.s.progress
    )


def test_a_tall_player_is_led_round_a_crawlway(play):
    rows = "........... ........... H.#######.. H.....#.... H...S.....G ###########"
    assert play(rows).hold("left", 20).world.s.progress < 0
    assert play(rows, body_height=1.8).hold("left", 20).world.s.progress > 0


def test_the_tour_leaves_a_coin_with_no_way_back_until_last(level):
    w = GAME.build(level(f"o.......S.G {'#########.# ' * 6}#########o# ###########", finish="coins"))
    assert [(cell - w.rules.origin) % w.rules.width for cell in w.tour["cell"]] == [0, 9]


def test_a_level_too_large_for_its_tables_still_has_progress(play, monkeypatch):
    monkeypatch.setattr(estimating, "MOST_WORK", 10)
    for finish in ("coins", "tile"):
        game = play("S.k..o.K...o.G ##############", finish=finish, air_jumps=1, ceiling="closed")
        assert 0.4 < game.hold("right", 50).world.s.progress < 1
