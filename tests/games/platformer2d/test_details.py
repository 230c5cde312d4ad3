import pytest

from gpagents.games.platformer2d import GAME
from gpagents.loading import load_levels


@pytest.mark.parametrize("way", ["right", "left"])
@pytest.mark.parametrize(
    ("rows", "readings"),
    [
        (f"S{'.' * 7} {'#' * 8}", {"on_flat": 1, "floor_ends": 0, "brink_ahead": 0, "vertical_speed": 0}),
        ("....-... ........ S....... ########", {"on_flat": 0}),
        ("......-. ........ S....... ########", {"on_flat": 1}),
        (".# .# .# .# .# S# ##", {"on_flat": 0, "floor_ends": 0}),
        ("S..... #..... ######", {"floor_ends": 1, "brink_ahead": 0}),
        ("S#.. ##..", {"floor_ends": 0, "brink_ahead": 1}),
        ("S.^. ####", {"brink_ahead": 1, "over_gap": 0}),
        ("S... #...", {"floor_ends": 1, "brink_ahead": 0}),
        ("..e.. ..-.. ..... S.... #####", {"enemy_high": 1, "enemy_near": 0, "enemy_low": 0}),
        ("Se... #####", {"enemy_high": 1, "enemy_near": 1, "spiky_low": 0}),
        ("S.... #.e.. #####", {"enemy_high": 0, "enemy_low": 1, "spiky_low": 0}),
        ("S.... #.... #..y. #####", {"spiky_low": 1, "spiky_below": 0, "enemy_low": 0}),
        ("S.. -.. .y. ###", {"spiky_below": 1}),
        ("S.. -.. .e. ###", {"spiky_below": 0}),
    ],
)
def test_details_are_the_same_either_way(play, rows, readings, way):
    if way == "left":
        rows = " ".join(row[::-1] for row in rows.split())
    game = play(rows, acceleration=5).hold(way, 1)
    assert {name: game[name] for name in readings} == pytest.approx(readings, abs=0.11)


def test_a_jump_is_over_a_gap_and_then_over_a_floor_that_ends(play):
    game = play(f"S{'.' * 19} ##..###...##########")
    game.until("right jumping", lambda game: game["over_gap"])
    assert game["vertical_speed"] > 0
    assert not game["floor_ends"]
    assert not game["on_flat"]
    assert game.until("right jumping", lambda game: game["floor_ends"]).x == pytest.approx(5.6, abs=0.11)


def test_only_enemy_high_overlooks_a_hidden_plant(play):
    game = play("S.... ##T.. #####")
    readings = {(game.hold("", 10)["spiky_low"], game["enemy_high"]) for _ in range(18)}
    assert readings == {(1, 0), (1, 1)}


def test_details_are_no_assists_and_come_only_when_named():
    levels, words = load_levels("platformer2d/meadow"), GAME.vocabulary
    details = set(words.pick_sensors(["detail"]))
    assert details.isdisjoint(GAME.default_sensors(levels[0]) + words.pick_sensors(["assists"]))
    assert details < set(GAME.search_sensors(levels, GAME.hints.reflex_sensors, forecasts=False))
