import json
from pathlib import Path

import pytest

from gpagents.cli import main
from gpagents.commands.catalogue import list_games, list_levels
from gpagents.commands.generate import MAX_SEED, generate
from gpagents.errors import InputError
from gpagents.games import game_names, get_game
from gpagents.levels.format import format_level
from gpagents.loading import load_level, load_levels

SAMPLES = Path(__file__).parent / "levels" / "samples"


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return err if status else json.loads(out) if "--json" in arguments else out

    return run


def test_convert_reports_and_saves(cli):
    facts = cli("convert", SAMPLES / "mario.txt", "--out", "a.level", "--set", "run_speed=9", "--json")
    assert (facts["game"], facts["start"], facts["goal"]) == ("platformer2d", [1, 4], [13, 4])
    assert [facts["counts"][role] for role in ("solid", "hazard", "enemy", "coin")] == [29, 0, 4, 1]
    assert load_level("a.level") == load_level(SAMPLES / "mario.txt", settings={"run_speed": 9})
    assert "; Hidden blocks are air (1)." in Path("a.level").read_text()


def test_convert_replaces_nothing_unasked(cli):
    assert "Hidden blocks are air" in cli("convert", SAMPLES / "mario.txt")
    Path("mario.level").write_text("mine")
    assert "already exists" in cli("convert", SAMPLES / "mario.txt", status=2)
    assert Path("mario.level").read_text() == "mine"
    cli("convert", SAMPLES / "mario.txt", "--force")
    assert load_level("mario.level").start


def test_convert_several_into_a_folder(cli):
    assert "can't hold 2 levels" in cli("convert", SAMPLES / "room.scen", "--out", "a.level", status=2)
    cli("convert", SAMPLES / "room.scen", "--out", "rooms")
    assert load_levels("rooms") == load_levels(SAMPLES / "room.scen")


def test_convert_saves_only_what_can_be_played(cli):
    assert "--start 0,0 --goal 4,2" in cli("convert", SAMPLES / "room.map", status=2)
    assert "no setting `colour`" in cli("convert", SAMPLES / "trail.txt", "--set", "colour=red", status=2)
    assert not list(Path().iterdir())
    facts = cli("convert", SAMPLES / "scene.vox", "--start", "0,0,1", "--goal", "3,3,1", "--json")
    assert facts["goal"] == [3, 3, 1]


def test_generate_saves_batches_side_by_side(cli):
    assert cli("generate", "ant", "--count", 2, "--json")["levels"] == [
        str(Path("ant-0", f"ant-0-{number}.level")) for number in (1, 2)
    ]
    assert "already exists" in cli("generate", "ant", "--count", 3, status=2)
    cli("generate", "ant", "--seed", 1, "--out", "ant-0")
    assert load_levels("ant-0") == generate("ant", 2) + generate("ant", seed=1)


def test_generate_uses_mechanics_on_request(cli):
    cli("generate", "platformer2d", "--with", "spring,dash", "--with", "key", "--set", "air_jumps=2")
    wanted = generate("platformer2d", mechanics=["dash", "key", "spring"], settings={"air_jumps": 2})
    assert load_levels("platformer2d-0") == wanted != generate("platformer2d")
    assert "the generator of ant has no mechanic `key`" in cli("generate", "ant", "--with", "key", status=2)


@pytest.mark.parametrize("game", [name for name in game_names() if get_game(name).generate])
def test_batches_of_different_seeds_share_no_level(game):
    levels = [level for seed in (0, 1, MAX_SEED) for level in generate(game, 2, seed=seed)]
    assert len({format_level(level) for level in levels}) == len(levels)
    assert generate(game, seed=1) == levels[2:3]
    for level in levels:
        get_game(game).check(level)
        get_game(game).settings_of(level)


@pytest.mark.parametrize("bad", [{"count": 0}, {"seed": -1}, {"difficulty": 2}, {"difficulty": float("nan")}])
def test_generate_refuses(bad):
    with pytest.raises(InputError, match=f"--{next(iter(bad))}: can't be"):
        generate("ant", **bad)


def test_games(cli):
    assert [game["name"] for game in cli("games", "--json")["games"]] == list(game_names())
    ant = cli("games", "ant", "--json")
    assert ([word["name"] for word in ant["sensors"]], ant["lights"]) == (["food_ahead"], 0)
    text = cli("games", "platformer2d")
    assert all(word in text for word in ("start_right", "collide_right", "ladder", "run_speed"))
    assert "Did you mean `ant`?" in cli("games", "antt", status=2)


def test_levels(cli):
    labels = [level.label for level in load_levels("pathfinder/")]
    assert [level["level"] for level in cli("levels", "pathfinder", "--json")["levels"]] == labels
    assert [line.split()[0] for line in cli("levels").splitlines()[1:]] == [
        each.level for each in list_levels()
    ]
    assert "isn't a game" in cli("levels", "chess", status=2)


def test_the_reference_names_everything_declared():
    page = (Path(__file__).parents[1] / "docs/games/reference.md").read_text(encoding="utf-8")
    for game in list_games():
        assert all(f"`{each.name}`" in page for each in (*game.sensors, *game.settings, *game.terms))
    assert "| `\\|` | lift_track |" in page
