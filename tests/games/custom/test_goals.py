"""A user's game with a grid and a goal. Only the cave is played by the engine, since each game compiles."""

import json
import sys
from pathlib import Path
from threading import Event

import numpy as np
import pytest

import gpagents
from gpagents.editor import blank_level
from gpagents.errors import InputError
from gpagents.evolution.settings import SearchSettings
from gpagents.games import choose_game
from gpagents.games.custom import game as adopting
from gpagents.games.custom import loading
from gpagents.games.marks import marks_to_play
from gpagents.games.state import Controls, Outcome
from gpagents.levels.model import Point
from gpagents.methods import open_search
from gpagents.testing import ContractError, check_game, goals
from gpagents.training.rerouting import another_route

EXAMPLES = Path(__file__).parents[3] / "examples"
CAVE, CAVE_LEVEL, VAULT = EXAMPLES / "cave.py", EXAMPLES / "cave.level", Path(__file__).with_name("vault.py")


@pytest.fixture(autouse=True)
def no_games_known(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield
    adopting.KNOWN.clear()
    loading.SOURCES.clear()


@pytest.fixture
def uncompiled(monkeypatch):
    monkeypatch.setattr(adopting, "rules", lambda world, run: 0)


def edited(file, *changes):
    text = file.read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    Path("game.py").write_text(text)
    return choose_game("game.py")


def level_of(game, *rows):
    return gpagents.parse_level("\n".join([f"game = {game.name}", "[grid]", *rows]))


def walk(game, rows, moves):
    """The state at the start and after each move, played as plain Python."""
    world = game.build(level_of(game, *rows))
    world = world._replace(marks=marks_to_play(world.s, len(world.marks.values)))
    game.reset(world)
    states = [world.s.copy()]
    for move in moves:
        world.s.frame += 1
        game.step(world, Controls(0, "NESW".find(move)))
        states.append(world.s.copy())
    return np.array(states, world.s.dtype)


def test_a_game_shows_its_scale_gravity_and_landmarks_without_declaring_them():
    cave, vault = choose_game(CAVE), choose_game(VAULT)
    assert (cave.has_goal, cave.scale, cave.down, cave.hints.landmarks) == (True, 16, "+y", ("landed",))
    assert (vault.has_goal, vault.scale, vault.down, vault.hints.landmarks) == (True, 1, "", ())
    feet = edited(CAVE, "(w.rules.start_y + 0.5)", "(w.rules.start_y + 0.75)")
    assert feet.to_middle == (0, -0.25, 0)


def test_what_the_author_declares_stays():
    assert not edited(VAULT, "reset=reset", "has_goal=False, reset=reset").has_goal
    assert edited(CAVE, "reset=reset", "landmarks=(), reset=reset").hints.landmarks == ()


def test_rules_that_never_end_in_an_empty_room_still_load():
    seeking = "def reset(w):\n    while w.grid[0, 0] != PAD:\n        pass\n"
    assert edited(VAULT, "def reset(w):\n", seeking).name == "vault"


@pytest.mark.parametrize(
    ("rows", "moves"),
    [
        (["r.S.Rb.", "XXBXXXX", "XXG...."], "WWEEEEEWWWSS"),
        (["@S.X.G@"], "WW"),
        (["S_G", "..."], "SEEN"),
    ],
)
def test_progress_rises_with_each_step_of_the_shortest_way(uncompiled, rows, moves):
    states = walk(choose_game(VAULT), rows, moves)
    assert states[-1]["outcome"] == Outcome.WON
    assert states[0]["progress"] == 0 and (np.diff(states["progress"][:-1]) > 0).all()


def test_a_walled_in_start_still_has_progress(uncompiled):
    assert walk(choose_game(VAULT), ["S.X.G"], "E")[-1]["progress"] > 0


def test_a_player_that_falls_is_led_up_the_stairs_and_not_through_the_air(uncompiled):
    cave = choose_game(CAVE)
    rows = [".G......", "..######", *["........", "......#."] * 4, ".S......", "########"]
    progress = cave.build(level_of(cave, *rows)).progress_map[0].reshape(len(rows), -1)
    assert progress[10, 3] > progress[10, 1] == 0


def test_a_place_is_a_cell_with_the_keys_held_but_not_the_turns_taken(uncompiled):
    places = walk(choose_game(VAULT), ["bS..G"], "EWWE")["place"]
    assert places[0] == places[2] and len(set(places)) == 4


def test_only_new_places_put_the_deadline_off_for_long(uncompiled):
    deadlines = walk(choose_game(VAULT), ["S...G"], "EW" * 300 + "EE")["deadline"]
    assert deadlines[0] == 180 and deadlines[600] == 1 + 3 * 180 and deadlines[602] == 602 + 180


def test_rules_keep_their_own_progress_and_may_build_on_the_kits(uncompiled):
    own = "    s.progress, s.place = path_progress(w) / 2, 7\n    if tile == PIT:"
    game = edited(VAULT, "define_game\n", "define_game, path_progress\n", "    if tile == PIT:", own)
    assert walk(game, ["S...G"], "EE")[["progress", "place"]][-1].tolist() == (0.25, 7)
    with pytest.raises(InputError, match="can't tell where the player and the goal are"):
        edited(Path("game.py"), '"start", "goal"', '"start"')


def test_playtest_proves_a_level_and_finds_the_coin_that_is_walled_in():
    (result,) = gpagents.playtest(CAVE_LEVEL, game=str(CAVE), jobs=1, seconds=40).results
    assert result.finding.verdict == "beatable" and result.finding.survey.coins == 2
    assert result.finding.survey.coins_missed == [Point(20, 1)]
    assert gpagents.run(result.agent, CAVE_LEVEL).results[0].won


def test_a_shaky_champion_is_offered_a_steadier_route():
    level = gpagents.load_level(CAVE_LEVEL, game=str(CAVE))
    settings = SearchSettings(agent="basic", frames=10**7)
    with open_search([level], settings, 1) as first, open_search([level], settings, 1, slip=0.25) as search:
        search.champion = search.judge.try_agent(first.run().agent)
        route = another_route(search, Event())
        assert (
            route.wins_all_levels
            and route.steadiness > search.champion.steadiness
            and "wait_until" in str(route.agent)
        )


def test_a_new_level_is_walled_with_the_games_own_tile():
    assert blank_level(choose_game(VAULT)).grids[0][-1].tobytes() == b"X" * 24


def test_a_level_of_unknown_rules_is_never_called_impossible():
    sealed = level_of(choose_game(CAVE), "S.#.G")
    assert gpagents.playtest(sealed, jobs=1, seconds=0.1).results[0].finding.verdict == "unproven"


def tiled_map(*layers, objects=()):
    tiles = [
        {"type": "tilelayer", "name": name, "width": 6, "height": 1, "data": list(map(int, row))}
        for name, row in layers
    ]
    things = [
        {"id": at + 1, "name": name, "x": 16 * at, "y": 0, "width": 16, "height": 16} for at, name in objects
    ]
    whole = {"type": "map", "orientation": "orthogonal", "width": 6, "height": 1, "tilewidth": 16}
    whole |= {"tileheight": 16, "tilesets": [{"firstgid": 1, "name": "art", "tilecount": 1}]}
    whole["layers"] = [*tiles, {"type": "objectgroup", "name": "Things", "objects": things}]
    Path("map.tmj").write_text(json.dumps(whole))
    return "map.tmj"


def test_a_map_is_painted_in_the_tiles_of_the_legend():
    layers = ("Ground", "111111"), ("Walls", "000001"), ("Lava", "000010"), ("Ladders", "100000")
    file = tiled_map(*layers, objects=[(0, "start"), (1, "Key"), (2, "BlueDoor"), (3, "goal")])
    level = gpagents.load_level(file, game=str(VAULT))
    assert (level.game, level.grids[0].tobytes(), level.goal) == ("vault", b".rB._X", Point(3, 0))
    assert [caveat.name for caveat in level.origin.caveats] == ["Ladders"]
    level = gpagents.load_level(file, game=str(CAVE), roles={"Ground": "ignore", "Ladders": "coin"})
    assert level.grids[0].tobytes() == b"okD.^#"


def test_check_needs_no_level():
    check_game(CAVE, checks=["slips", "imagining", "places", "playtest"])


def test_check_names_a_place_that_two_cells_share(uncompiled):
    game = edited(VAULT, "    s.x, s.y = x, y\n", "    s.x, s.y = x, y\n    s.place = x\n")
    states = walk(game, ["S.G", *["..."] * 5], "EWSSSSSE")

    class Replay:
        level, over, world = level_of(game, "SG"), False, game.build(level_of(game, "SG"))

    def frames():
        for state in states:
            Replay.world.s.x, Replay.world.s.y, Replay.world.s.place = state[["x", "y", "place"]].tolist()
            yield

    Replay.game = game
    with pytest.raises(ContractError, match="is 1 at both 1,0 and 1,5"):
        goals._check_places(Replay, frames(), {})


def test_check_asks_for_a_position_that_follows_the_start(uncompiled):
    with pytest.raises(ContractError, match="at the level's start"):
        check_game(edited(VAULT, "w.rules.start_x, w.rules.start_y", "1, 1"), checks=["places"])


def test_check_shows_the_level_that_it_made_up_and_failed_on():
    with pytest.raises(InputError, match="out of bounds") as failure:
        gpagents.check(Path(__file__).parents[2] / "engine" / "lane.py")
    text = str(failure.value).partition("Save this as a .level file to try it:")[2]
    assert b"x" in gpagents.parse_level(text).grids[0].tobytes()
