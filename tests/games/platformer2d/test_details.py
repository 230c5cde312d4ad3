import pytest

from gpagents.games.platformer2d import GAME
from gpagents.loading import load_levels


@pytest.mark.parametrize("way", ["right", "left"])
@pytest.mark.parametrize(
    ("rows", "readings"),
    [
        ("..#..... S.#..... ######.#", {"floor_dy_2": 2, "floor_dy_6": -8, "brink_distance": 8}),
        ("S....... ##...... ####..##", {"floor_dy_2": -1, "floor_dy_6": -1, "brink_distance": 3.5}),
        ("S.^ ###", {"floor_dy_2": -8, "floor_dy_6": 4, "over_gap": 0, "vertical_speed": 0}),
        (".e... .-... S...e #####", {"level_enemy_distance": 4, "enemy_distance": 1}),
        ("S.. -.. .y. ###", {"spiky_below": 1, "level_enemy_distance": 8}),
        ("S.. -.. .e. ###", {"spiky_below": 0}),
    ],
)
def test_details_are_the_same_either_way(play, rows, readings, way):
    if way == "left":
        rows = " ".join(row[::-1] for row in rows.split())
    game = play(rows, acceleration=5).hold(way, 1)
    assert {name: game[name] for name in readings} == pytest.approx(readings, abs=0.11)


def test_a_jump_over_a_gap_sees_the_next_one(play):
    game = play(f"S{'.' * 19} ##..###...##########")
    game.until("right jumping", lambda game: game["over_gap"])
    assert game["vertical_speed"] > 0
    assert not game["past_gap"]
    assert game["brink_distance"] == pytest.approx(game["gap_distance"] + 5, abs=0.2)
    game.until("right jumping", lambda game: not game["over_gap"])
    assert game["past_gap"]
    assert not game.hold("", 60)["past_gap"]


def test_details_are_no_assists_and_come_only_when_named():
    levels, words = load_levels("platformer2d/meadow"), GAME.vocabulary
    details = set(words.pick_sensors(["detail"]))
    assert details.isdisjoint(GAME.default_sensors(levels[0]) + words.pick_sensors(["assists"]))
    assert details < set(GAME.search_sensors(levels, GAME.hints.reflex_sensors, forecasts=False))
