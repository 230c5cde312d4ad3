from dataclasses import replace
from random import Random

import numpy as np
import pytest

import gpagents
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.platformer2d import GAME
from gpagents.games.platformer2d.cells import body_box, cell_in, tile_now
from gpagents.games.platformer2d.mechanics.moving_blocks import is_in_block
from gpagents.games.platformer2d.world import SOLID, WorldWithMechanics
from gpagents.games.state import Outcome
from gpagents.levels.builtin import builtin_levels

WALL = "....G" + " ...##" * 6 + " .S.## #####"
SHAFT = "#.G## " + "#..## " * 8 + "#.S## #####"
# A level, its settings, presses that win, and what takes the mechanic away: settings, or another tile.
LESSONS = {
    "tall body": (
        "..G.. ..... ..... ..S.. #####",
        {"jump_height": 0, "body_height": 4},
        ":1",
        {"body_height": 3},
    ),
    "wide body": (
        "..S........G #####...####",
        {"jump_height": 0, "body_width": 4},
        "right:70",
        {"body_width": 1},
    ),
    "air jump": (WALL, {"air_jumps": 1}, "right jumping:20, right:1, right jumping:50", {"air_jumps": 0}),
    "wall jump": (
        SHAFT,
        {"wall_jump": "yes", "wall_push": 4},
        "right jumping:20" + ", right:1, right jumping:20" * 4,
        {"wall_jump": "no"},
    ),
    "dash": (
        "S........G ##......##",
        {"jump_height": 0, "dash_distance": 8},
        "dashing:20, right:20",
        {"dash_distance": 0},
    ),
    "drop": (".S. --- .G. ###", {"drop_through": "yes"}, "down:20", {"drop_through": "no"}),
    "open ceiling": ("S#G ###", {}, "right jumping:60", {"ceiling": "closed"}),
    "spring": (WALL.replace(".S.", ".Ss"), {}, "right:90", "s."),
    "strong spring": (
        WALL.replace(".S.", ".Sz"),
        {"spring_height": 1, "strong_spring_height": 8},
        "right:90",
        "zs",
    ),
    "key": ("##### kS.KG #####", {}, "left:15, right:40", "kl"),
    "teleport": ("###### S.1#1G ######", {}, "right:40", "1."),
    "teleport by up": ("#### S1#@ ###1 1##G ####", {"teleport_by": "up"}, "right:8, up:30", "1."),
    "breakable": (".G. #B# ... .S. ###", {}, "jumping:40, :1, jumping:30", "B#"),
    "breakable by touch": ("##### S.BBG #####", {"break_by": "touch"}, "right:70", {"break_by": "head"}),
    "crumbling": (".S. #c# .G. ###", {}, ":50", "c#"),
    "saw": ("##|## ##|## S.x.G #####", {"saw_speed": 6}, ":5, right:40", "|#"),
    "hazard on a track": (
        "S.......G %%~~!~~~~ %%.......",
        {"jump_height": 0, "platform_speed": 6},
        ":70, right:20",
        "!^",
    ),
    "moving block": (
        "S.......G %%~~~~~~~ %%.......",
        {"jump_height": 0, "platform_speed": 6},
        ":70, right:20",
        "~.",
    ),
    "coins": ("##### oS.o. #####", {"finish": "coins"}, "left:15, right:40", {"finish": "tile"}),
}


def perform(game, presses):
    for press in presses.split(","):
        names, frames = press.split(":")
        game.hold(names, int(frames))
    return game


@pytest.mark.parametrize(("rows", "settings", "presses", "without"), LESSONS.values(), ids=LESSONS)
def test_a_level_is_won_with_its_mechanic_and_not_without(play, level, rows, settings, presses, without):
    assert perform(play(rows, **settings), presses).outcome == Outcome.WON
    if isinstance(without, str):
        rows = rows.replace(*without)
    else:
        settings = settings | without
    assert perform(play(rows, **settings), presses).outcome != Outcome.WON
    assert not gpagents.evolve(level(rows, **settings), frames=60_000, slip=0, jobs=1).solved


def test_a_dash_is_level_and_comes_once_between_landings(play):
    game = play(
        ".S" + "." * 14 + " " + ("." * 16 + " ") * 9 + "#" * 16, dash_distance=5, air_acceleration=2000
    )
    game.hold("dashing", 13)
    assert (game.x, game.feet, game["can_dash"], game["in_dash"]) == (6.5, 1, 0, 0)
    assert perform(game, ":2, dashing:5").x == 6.5
    assert game.until("", lambda game: game["on_ground"])["can_dash"]


def test_a_wall_slows_only_a_player_who_presses_on_it_and_the_sides_give_no_grip(play):
    rows = "S#" + " .#" * 20 + " ##"
    sliding, falling, at_side = (play(rows, wall_jump="yes").hold(way, 30) for way in ("right", "", "left"))
    assert (sliding["vertical_speed"], sliding["on_wall"]) == (pytest.approx(-4, abs=0.01), 1)
    assert falling.feet == at_side.feet > 5 and not at_side["on_wall"]


@pytest.mark.parametrize(("height", "gravity"), [(8, 66), (60, 400)])
def test_a_spring_throws_as_high_as_it_says_and_an_endless_bounce_is_stuck(play, height, gravity):
    game = play("S s #", spring_height=height, gravity=gravity)
    feet, is_overdue = [], False
    for _ in range(400):
        feet.append(game.hold("", 1).feet)
        is_overdue |= game.world.s.deadline < game.world.s.frame
    assert 1 - min(feet) == pytest.approx(height, abs=1) and is_overdue


def test_an_arrival_stays_until_it_has_stepped_clear(play):
    game = play("S1#1... #######").until("right", lambda game: game.x > 3)
    assert game.hold("", 30).x > 3 and game["at_teleport"]
    game.hold("right", 20).until("left", lambda game: game.x < 3)
    assert game.x == 1.5


def test_a_block_grows_back_but_not_around_the_player(play):
    game = play(".S. #c# ### ###", crumble_seconds=0.1, regrow_seconds=1).hold("", 200)
    assert game.feet == 2
    assert perform(game, "jumping:90").until("", lambda game: game["on_ground"]).feet in (1, 2)
    game = play(".S. #c# #.# ###", crumble_seconds=0.1, regrow_seconds=1)
    assert not game.hold("", 40)["ceiling_above"] and game.hold("", 40)["ceiling_above"]


def test_a_block_pushes_and_then_crushes(play):
    game = play("%~~~~# %.S..# ######").hold("", 50)
    assert game.x > 3.8 and game["collide_left"] and not game.over
    assert game.hold("", 30).outcome == Outcome.KILLED


def test_keys_make_a_place_new_and_sensors_see_through_an_open_door(play):
    game = play("k.S.K....^# ###########").hold("", 1)
    place = game.world.s.place
    assert (game["wall_distance"], game["hazard_distance"], game["key_dx"]) == (1.125, 8, -2)
    game.until("left", lambda game: game["has_gold_key"]).until("right", lambda game: game.x > 2.5)
    assert game["wall_distance"] > 6 > game["hazard_distance"] - 1 and game["key_dx"] == 8
    assert game.world.s.place != place == game.world.s.cell


def test_a_tall_body_senses_a_low_roof_as_a_wall(play):
    game = play("...... ...##. ...... .S.... ######", body_height=2.5).hold("right", 30)
    assert (game["wall_ahead"], game["collide_right"], game["wall_height"], game["ground_distance"]) == (
        1,
        1,
        3,
        0,
    )


def test_coins_need_no_goal(level):
    game = Episode(replace(level("Soo ###", finish="coins"), goal=None))
    for _ in range(30):
        game.press(2)
    assert game.outcome == Outcome.WON


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [
        ("S.1 ###", {}, "teleport 1 has no partner"),
        ("S.2.2.2 #######", {}, "teleport 2 has 3 ends"),
        ("..@.@ S.2.2 #####", {}, "second `@`"),
        ("....# S.1.1 #####", {"body_height": 2}, "doesn't fit at teleport 1"),
        ("#.. S.. ###", {"body_height": 2}, "doesn't fit at the start"),
        ("S.. ###", {"finish": "coins"}, "has no coins"),
        ("S.%. ..%% ####", {}, "isn't a rectangle"),
    ],
)
def test_a_bad_level_is_refused(level, rows, settings, cause):
    with pytest.raises(InputError, match=cause):
        GAME.build(level(rows, **settings))


def test_idle_mechanics_change_no_frame_and_no_reading():
    random = Random(0)
    for made in builtin_levels("platformer2d"):
        if isinstance(GAME.build(made), WorldWithMechanics):
            continue
        full = WorldWithMechanics(*GAME.build(made))
        full.rules.tables_hold = False
        games = Episode(made), Episode(made, world=full)
        for _ in range(40):
            held = random.choice([2, 2, 6, 6, 1, 5, 8, 16])
            for game in games:
                for _ in range(7):
                    game.press(held)
            assert np.array_equal(*(game.sensors() for game in games)), made.label
            assert len({(game.world.s.place, game.world.s.deadline, game.outcome) for game in games}) == 1


def jumble(level, seed):
    """A level of every tile, with each setting at its default or at one of its ends."""
    random = Random(seed)
    while True:
        cells = [
            random.choices("." * 110 + "###--HH^ooeYTC==~~~~~||||xssBBBccckKlLmM", k=24) for _ in range(16)
        ]
        for char in "%%%%1122":
            x, y = random.randrange(0, 24, 2), random.randrange(0, 15, 2)
            cells[y][x] = char
            if char == "%":
                cells[y][x + 1], cells[y + 1][x] = random.choice([("~", "."), (".", "|")])
        cells[random.randrange(1, 16, 2)][random.randrange(1, 12, 2)], cells[1][23] = "S", "G"
        settings = {
            one.name: random.choice(
                one.choices or [one.default, *map(type(one.default), (one.low, one.high))]
            )
            for one in GAME.settings
            if one.name != "time_limit"
        }
        made = level(" ".join(map("".join, cells)), **settings)
        try:
            GAME.build(made)
        except InputError:
            continue
        return made


@pytest.mark.parametrize("seed", range(12))
def test_random_play_never_ends_a_frame_inside_a_solid(level, seed):
    game, random, held = Episode(jumble(level, seed)), Random(seed), 0
    for frame in range(500):
        if game.over:
            game.restart(frame)
        held = random.randrange(64) if random.random() < 0.15 else held
        game.press(held)
        w = game.world
        box = body_box(w.rules, w.s.x, w.s.y)
        assert not any(tile_now(w, cell_in(w.rules, box, index)) & SOLID for index in range(box.cells))
        assert game.outcome == Outcome.KILLED or not is_in_block(w, w.s.x, w.s.y)
        assert frame % 20 or np.isfinite(game.sensors()).all()


def test_the_contract_holds_with_every_mechanic(level):
    lessons = [level(rows, **settings) for rows, settings, *_ in LESSONS.values()]
    checks = ["imagining", "determinism", "snapshots", "sensors"]
    gpagents.check_game(GAME, [*lessons, jumble(level, 0), jumble(level, 1)], checks)
