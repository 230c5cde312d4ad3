import pytest

from gpagents.engine.arena import Arena, Case
from gpagents.engine.episode import Episode
from gpagents.games.platformer2d import GAME
from gpagents.games.state import Outcome
from gpagents.languages.machine import pack
from gpagents.languages.parser import parse
from gpagents.loading import load_levels


@pytest.mark.parametrize("way", ["right", "left"])
@pytest.mark.parametrize(
    ("rows", "readings"),
    [
        ("....# S...# #####", {"wall_distance": 3.125, "wall_height": 2, "gap_distance": 8, "wall_ahead": 0}),
        ("S#. ###", {"wall_distance": 0.125, "wall_ahead": 1, "clear_to_run": 0, "jump_climbs": 1}),
        ("....... ......- S...... ###....", {"gap_distance": 2.5, "landing_distance": 5.5, "gap_dy": 2}),
        ("S..^. #####", {"hazard_distance": 2.125, "gap_distance": 2.5}),
        ("S..y. #####", {"enemy_distance": 3, "enemy_dy": 0, "spiky_ahead": 1, "enemy_ahead": 0}),
        ("Se. ###", {"enemy_ahead": 1, "enemy_behind": 0}),
        ("eS. ###", {"enemy_ahead": 0, "enemy_behind": 1, "enemy_distance": 8}),
        (".e. .-. S.. ###", {"enemy_above": 1, "enemy_dy": 2, "enemy_below": 0}),
        ("#.. ... S.. ###", {"ceiling_above": 1, "ground_distance": 0}),
        ("S...... #...=~~", {"platform_distance": 3.17, "on_platform": 0}),
    ],
)
def test_readings_are_the_same_either_way(play, rows, readings, way):
    if way == "left":
        rows = " ".join(row[::-1] for row in rows.split())
    game = play(rows, acceleration=5).hold(way, 1)
    assert {name: game[name] for name in readings} == pytest.approx(readings, abs=0.11)


@pytest.mark.parametrize(("gap", "crossable"), [(5, 1), (14, 0)])
def test_a_forecast_tells_a_gap_to_jump_from_one_to_stop_at(play, gap, crossable):
    game = play(f"S.....{'.' * gap}...... ######{'.' * gap}######")
    game.until("right", lambda game: not game["safe_to_run"])
    assert (game["jump_crosses"], game["safe_to_stop"]) == (crossable, 1)
    assert game.hold("right jumping" * crossable, 50)["on_ground"]


def test_a_forecast_brakes_over_a_narrow_ledge(play):
    game = play(f"{'.' * 16} S{'.' * 15} ####...-{'.' * 8}").hold("right", 20).hold("right jumping", 12)
    game.until("right jumping", lambda game: game["safe_to_stop"] and not game["safe_to_carry_on"])
    assert game.hold("", 60)["on_ground"]
    assert 6.6 < game.x < 8.4


@pytest.mark.parametrize(("enemy", "safe"), [("e", 1), ("y", 0)])
def test_a_forecast_knows_what_can_be_stomped(play, enemy, safe):
    assert play(f"S . . {enemy} #").hold("", 2)["safe_to_stop"] == safe


@pytest.mark.parametrize(("compass", "readings"), [("yes", [0, 1, 1, 0]), ("no", [0, 0, 0, 0])])
def test_the_compass_works_only_when_switched_on(play, compass, readings):
    game = play("...G .... S... ####", compass=compass)
    assert [game[f"compass_{way}"] for way in ("left", "right", "up", "down")] == readings


@pytest.mark.parametrize(("rows", "way", "safe"), [("Se... #####", "right", 0), ("...eS #####", "left", 1)])
def test_a_forecast_knows_whether_a_slow_start_would_meet_an_enemy(play, rows, way, safe):
    game = play(rows, acceleration=5).hold(way, 1)
    assert game["safe_to_run"] == safe == (not game.hold(way, 16).over)


def test_a_forecast_tells_which_move_ends_on_a_higher_floor(play):
    game = play("-..... ...... S..... ######").hold("jumping", 15)
    assert (game["stop_climbs"], game["carry_on_climbs"], game["safe_to_carry_on"]) == (1, 0, 1)


def test_a_forecast_stays_inside_the_level_for_a_player_who_cannot_brake(play):
    assert play("S...... #######", air_acceleration=0).hold("right", 10)["safe_to_run"]


@pytest.mark.parametrize("plan", ["right", ""])
def test_a_forecast_knows_where_a_platform_will_be(play, plan):
    truths = set()
    for delay in range(0, 240, 10):
        game = play(f"S{'.' * 11} #{'.' * 11} .~~~~~~~~===").hold("", delay)
        game.until("right", lambda game: not game["on_ground"])
        foreseen = game["safe_to_run" if plan else "safe_to_stop"]
        game.until(plan, lambda game: game["on_ground"] and (plan or game.world.s.run == 0))
        assert foreseen == (not game.over)
        truths.add(foreseen)
    assert truths == {0, 1}


def test_a_forecast_is_made_once_a_frame_and_counted(level):
    def imagined(source):
        with Arena([level("S....... ########", time_limit=5)], 1) as arena:
            brain = pack([parse(source, "lisp", GAME.vocabulary).tokens])
            return arena.play(brain, 1, [Case(0)])["imagined"].item()

    assert imagined("(if (and safe_to_run clear_to_run) stop_left stop_right)") == 5 * 13


def test_a_move_that_is_imagined_can_read_forecasts(level):
    careful = "(while safe_to_run start_right) stop_right (wait 30)"
    source = f"(choose (progn start_right (wait 90)) (progn {careful}))"
    game = Episode(
        level("S............ ######......."), pack([parse(source, "lisp", GAME.vocabulary).tokens])
    )
    game.advance(60)
    assert game.brain.memory.choice.best == 1
    assert not game.over and game.world.s.x > 3 * GAME.scale


def wins(source, levels):
    brain = pack([parse(source, "lisp", GAME.vocabulary).tokens])
    with Arena(levels, 1) as arena:
        return (arena.play(brain, 1, [Case(i) for i in range(len(levels))])["outcome"] == Outcome.WON).mean()


REFLEX = """
(prog2
  (if (and safe_to_stop (not safe_to_carry_on)) stop_right start_right)
  (if (or safe_to_jump (not (or falling clear_to_run))) start_jumping stop_jumping))
"""


def test_meadow_falls_to_a_reflex_but_not_to_blind_hopping():
    meadow = load_levels("platformer2d/meadow")
    assert wins(REFLEX, meadow) == 1
    for hold in (5, 10, 15, 20, 30, 45):
        assert wins(f"(progn start_right start_jumping (wait {hold}) stop_jumping)", meadow) == 0


def test_a_reflex_wins_most_imported_levels(data):
    assert wins(REFLEX, load_levels(data / "mario" / "train")[::4]) > 0.5
