import numpy as np
import pytest

from gpagents.errors import InputError
from gpagents.evolution.settings import search_settings
from gpagents.games.platformer2d import GAME
from gpagents.games.platformer2d.distances import UNREACHABLE, walking_distances
from gpagents.games.platformer2d.world import cell_at
from gpagents.levels.model import Level, Point
from gpagents.loading import load_levels
from gpagents.methods import open_search


def has_a_way(level):
    w = GAME.build(level)
    distance = walking_distances(w.tiles.reshape(-1, w.rules.width), w.movers, w.rules)
    return distance[cell_at(w.rules, w.rules.start_x, w.rules.start_y)] != UNREACHABLE


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        (f"S{'.' * 9}G #{'.' * 9}#", True),
        (f"S{'.' * 10}G #{'.' * 10}#", False),
        (f"S{'.' * 20}G #=={'~' * 18}#", True),
        (".G .# .# .# S# ##", True),
        (".G .# .# .# .# S# ##", False),
        ("..G .H# .H# .H# .H# SH# ###", True),
    ],
)
def test_the_estimate_knows_what_a_player_can_cross(level, rows, found):
    assert has_a_way(level(rows)) == found


def test_progress_follows_the_way_round_rather_than_the_straight_line(play):
    game = play("G....... #######H .......H S......H ########")
    assert game.hold("right", 60).world.s.progress > 0.3
    assert game.hold("up", 60).hold("left", 25).world.s.progress > 0.7


def test_progress_waits_for_a_safe_landing(play):
    assert play(f"S{'.' * 9}G #{'.' * 9}#").hold("right jumping", 200).world.s.progress == 0


@pytest.mark.parametrize("end", ["." * 14, "#"])
def test_progress_still_rises_where_no_way_is_found(play, end):
    game = play(f"....{end}# S...{end}G ####{end}#")
    assert game.hold("right", 15).world.s.progress > 0


@pytest.mark.parametrize(
    ("rows", "settings", "reason"),
    [
        ("..### S.#G# #####", {}, "walled off"),
        ("..#.# S.#G# #####", {}, None),
        ("..### S.#G# #####", {"finish": "column"}, None),
        ("..### S.^G# #####", {}, None),
        (f"S{'.' * 30}G {'#' * 32}", {"time_limit": 60}, "too far"),
    ],
)
def test_why_impossible(level, rows, settings, reason):
    made = level(rows, **settings)
    found = GAME.why_impossible(made, GAME.build(made))
    assert reason in found if reason else found is None


def test_coin_marks_tell_which_coins_were_taken(play):
    game = play("...o. S.o.. #####").hold("right", 60)
    marks = GAME.coin_marks(game.level, game.world)
    taken = {coin[:2]: bool(game.world.marks.values[mark] & bits) for coin, (mark, bits) in marks.items()}
    assert taken == {(3, 0): False, (2, 1): True}


def test_a_huge_level_is_refused():
    grid = np.full((3000, 3000), ord("."), np.uint8)
    with pytest.raises(InputError, match="too large"):
        GAME.build(Level("platformer2d", "huge", (grid,), Point(0, 0), Point(5, 5)))


def test_every_built_in_level_has_a_way():
    assert [level.name for level in load_levels("platformer2d/") if not has_a_way(level)] == []


@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_generated_levels_differ_by_seed_and_can_be_won(difficulty):
    levels = [GAME.generate(seed, difficulty) for seed in range(12)]
    assert len({level.grids[0].tobytes() for level in levels}) == 12
    assert all(map(has_a_way, levels))
    with open_search(levels[:1], search_settings({"agent": "basic", "evaluations": 40_000}), 1) as search:
        assert search.run().solved == 1


@pytest.mark.parametrize(
    ("height", "rows", "message"), [(400, 400, "tiles of enemies"), (2000, 200, "too much ground")]
)
def test_more_enemies_than_memory_allows_are_refused(height, rows, message):
    grid = np.full((height, 400), ord("."), np.uint8)
    grid[:rows] = ord("e")
    with pytest.raises(InputError, match=message):
        GAME.build(Level(GAME.name, "horde", (grid,), Point(0, 0), Point(1, 0)))
