"""`gpagents.toml` and `init`."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

import gpagents
from gpagents import InputError, Point, load_level, load_levels
from gpagents.cli import main
from gpagents.levels.files import identity_of, noting_reads

SIDE = 'game = "platformer2d"\n'
OWN = "game = platformer2d\njump_height = 2\n[grid]\nS..G\n####\n"


def tiled(path, *objects, game=""):
    """A floor of 8 tiles with objects on it, each a name and a column."""
    things = [
        {"id": number, "name": name, "x": 16 * x + 2, "y": 18, "width": 12, "height": 14}
        for number, (name, x) in enumerate(objects, 1)
    ]
    floor = {"type": "tilelayer", "name": "Walls", "width": 8, "height": 3, "data": [0] * 16 + [1] * 8}
    document = {"width": 8, "height": 3, "tilewidth": 16, "tileheight": 16, "orientation": "orthogonal"}
    document["layers"] = [floor, {"type": "objectgroup", "name": "Things", "objects": things}]
    document["tilesets"] = []
    document["properties"] = [{"name": "game", "type": "string", "value": game}] if game else []
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    Path(path).write_text(json.dumps(document))


def project(text):
    Path("maps/gpagents.toml").write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.fixture(autouse=True)
def maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiled("maps/a.tmj", ("start", 0), ("goo", 3), ("goal", 7))
    tiled("maps/b.tmj", ("start", 0))


FULL = """game = "platformer2d"
[roles]
goo = "hazard"
[settings]
jump_height = 3
compass = true
[levels."b.tmj"]
goal = [6, 1]
settings.jump_height = 5
"""


@pytest.mark.parametrize(
    "text",
    [
        FULL,
        FULL.replace("\n", "\r\n").encode("utf-8-sig"),
        FULL.encode("utf-16"),
        FULL.upper().replace("TRUE", '"Yes"').replace("_", "-"),
        FULL.replace("[6, 1]", '"6, 1"').replace('"b.tmj"', "'.\\b.tmj'"),
        FULL.replace("[6, 1]", "[6.0, 1.0]").replace("= 3", "= 3.0"),
    ],
    ids=["clean", "Notepad", "UTF-16", "capitals", "as typed after a flag", "decimals"],
)
def test_the_file_gives_game_roles_settings_and_marks(text, rows, caplog):
    project(text)
    a, b = load_levels("maps")
    assert (a.game, rows(a)[1][3], a.goal, b.goal) == ("platformer2d", "^", Point(7, 1), Point(6, 1))
    assert (a.settings["jump_height"], b.settings["jump_height"]) == ("3", "5")
    assert [line for line in caplog.messages if "gpagents.toml" in line.partition("\n")[0]] == [
        f"Using {Path('maps/gpagents.toml')}"
    ]


def test_flags_override_it(rows):
    project(FULL)
    level = load_level("maps/b.tmj", goal=(5, 1), settings={"jump_height": 1})
    assert (level.goal, level.settings["jump_height"]) == (Point(5, 1), "1")
    assert rows(load_level("maps/a.tmj", roles={"Goo": "solid"}))[1][3] == "#"
    assert "jump_height" not in load_level("maps/a.tmj", game="pathfinder").settings


def test_the_nearest_file_above_counts_from_any_working_folder(monkeypatch):
    tiled("maps/deep/er/c.tmj", ("start", 0))
    Path("gpagents.toml").write_text("not even TOML")
    project(f'{SIDE}[levels."deep/er/c.tmj"]\ngoal = [4, 1]')
    monkeypatch.chdir("maps/deep")
    assert load_level("er/c.tmj").goal == Point(4, 1)


def test_it_is_an_input_and_is_named_once_a_command(caplog):
    project(FULL)
    with noting_reads() as reads:
        load_levels("maps"), load_levels("maps/a.tmj")
    assert identity_of(Path("maps/gpagents.toml")) in reads
    assert caplog.text.count("Using ") == 1


def test_other_levels_keep_what_is_theirs(monkeypatch):
    project(f'{SIDE}[settings]\njump_height = 3\nrun_speed = 5\n[levels."own.level"]\ngoal = [2, 0]')
    Path("maps/own.level").write_text(OWN)
    Path("maps/maze.level").write_text("game = pathfinder\n[grid]\nS..G\n")
    shutil.copy(Path(__file__).parent / "samples/trail.txt", "maps")
    own = load_level("maps/own.level")
    assert (dict(own.settings), own.goal) == ({"jump_height": "2", "run_speed": "5"}, Point(3, 0))
    others = load_levels(["maps/maze.level", "maps/trail.txt"])
    assert [(level.game, level.settings) for level in others] == [("pathfinder", {}), ("ant", {})]
    builtin = load_level("platformer2d/ladders")
    monkeypatch.chdir("maps")
    assert load_level("platformer2d/ladders") == builtin


def test_a_map_that_names_its_game_keeps_it():
    project(FULL)
    tiled("maps/town.tmj", ("start", 0), ("goal", 7), game="pathfinder")
    town = load_level("maps/town.tmj")
    assert town.game == "pathfinder" and "jump_height" not in town.settings


@pytest.mark.parametrize("game", ["evil.py", "./evil.py", "gym:evil:Env-v0", "evil"])
def test_it_never_runs_code(game, refusal, monkeypatch):
    monkeypatch.syspath_prepend(".")
    for path in ("evil.py", "maps/evil.py"):
        Path(path).write_text("open('ran', 'w').close()")
    project(f'\ngame = "{game}"')
    assert "gpagents.toml:2" in refusal("maps")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("\ngame = platformer2d", 2, "straight quotes"),
        ('game\xa0= "platformer2d"', 1, "no-break space"),
        ('game = "platformer"', 1, "no game `platformer`"),
        (f"{SIDE}[setings]", 2, "Did you mean `settings`"),
        (f"{SIDE}start = [1, 1]", 2, "under a heading"),
        (f"{SIDE}[levels.a.tmj]\ngoal = [1, 1]", 2, '[levels."a.tmj"]'),
        (f'{SIDE}[levels."b.tmj"]\nstart = [1, 1]\ngoal = [1.5, 1]', 4, "isn't a cell"),
        (f'{SIDE}[roles]\ngoo = "solid"\nGOO = "coin"', 4, "already given on line 3"),
        (f'{SIDE}[roles]\ngoo = "hazzard"', 3, "Did you mean `hazard`"),
        (f"{SIDE}roles = 3", 2, "isn't a table"),
        (f"{SIDE}[settings]\n\njump_hieght = 3", 4, "Did you mean `jump_height`"),
        (f"{SIDE}[settings]\njump_height = 300", 3, "from 0 to 30"),
        pytest.param(SIDE + "a." * 9000 + "a = 1", 2, "dots", id="a very long key"),
    ],
)
def test_errors_name_the_line(text, line, words):
    project(text)
    with pytest.raises(InputError) as caught:
        gpagents.convert("maps/a.tmj")
    assert (Path(caught.value.place.file).name, caught.value.place.line) == ("gpagents.toml", line)
    assert words in str(caught.value)


def test_lines_that_match_nothing_are_pointed_out(caplog):
    project(f'{SIDE}[roles]\ngoo = "hazard"\ngoop = "solid"\n[levels."c.tmj"]\n[levels."a.tmj#top"]')
    load_levels("maps/b.tmj")
    assert "is called" not in caplog.text
    load_levels("maps")
    assert "toml:4: nothing in the maps that were read is called `goop`" in caplog.text
    assert "toml:5: there is no level `c.tmj`" in caplog.text
    assert "holds no level called `top`" in caplog.text
    assert "toml:3" not in caplog.text


def test_one_level_of_a_file_has_its_own_section():
    tiled("maps/a.tmj", ("start", 0))
    project(f'{SIDE}[levels."a.tmj"]\ngoal = [5, 1]\nstart = [1, 1]\n[levels."a.tmj#A"]\ngoal = [6, 1]')
    level = load_level("maps/a.tmj")
    assert (level.start, level.goal) == (Point(1, 1), Point(6, 1))


def test_init_lists_all_that_is_needed_at_once(capsys):
    with pytest.raises(SystemExit) as end:
        main(["init", "maps", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert not end.value.code and Path(printed["path"]) == Path("maps/gpagents.toml")
    assert "goal" in printed["needed"]["b.tmj"] and "goal" not in printed["needed"].get("a.tmj", [])
    assert printed["guesses"] == {"goo": None}


def test_init_leaves_guesses_as_guesses():
    before = load_level("maps/a.tmj", game="platformer2d")
    gpagents.init("maps", game="platformer2d")
    after = load_level("maps/a.tmj")
    assert after == before
    assert "goo" in [caveat.name for caveat in after.origin.caveats]
    project(Path("maps/gpagents.toml").read_text().replace('# "goo"', '"goo"'))
    assert "goo" not in [caveat.name for caveat in load_level("maps/a.tmj").origin.caveats]


def test_init_writes_flags_as_lines_in_force(rows):
    gpagents.init("maps/b.tmj", game="platformer2d", goal=(6, 1), settings={"run_speed": 7})
    level = load_level("maps/b.tmj")
    assert (level.goal, float(level.settings["run_speed"])) == (Point(6, 1), 7)
    gpagents.init("maps", game="platformer2d", roles={"goo": "hazard"}, force=True)
    assert rows(load_level("maps/a.tmj"))[1][3] == "^"


def test_names_stay_text():
    name = 'x" = "solid"\n[settings]\ngravity = 5 # \\ \x1b\x7f\u2028 é'
    tiled("maps/a.tmj", ("start", 0), (name, 3), ("goal", 7))
    text = gpagents.init("maps", game="platformer2d").path.read_text(encoding="utf-8")
    assert tomllib.loads(text)["settings"] == tomllib.loads(text)["roles"] == {}
    assert tomllib.loads(text.replace('# "x', '"x'))["roles"].keys() == {name}


def test_init_keeps_an_edited_file():
    path = gpagents.init("maps").path
    gpagents.init("maps")
    edited = path.read_text() + "# Mine.\n"
    project(edited)
    with pytest.raises(InputError, match="--force"):
        gpagents.init("maps")
    assert path.read_text() == edited
    gpagents.init("maps", force=True)
    assert "Mine" not in path.read_text()


def test_init_keeps_the_games_of_one_folder_apart():
    tiled("maps/town.tmj", ("start", 0), ("goal", 7), game="pathfinder")
    for name in "ab":
        tiled(f"maps/{name}.tmj", ("start", 0), ("goal", 7), game="platformer2d")
    assert gpagents.init("maps").needed == {}
    assert [level.game for level in load_levels("maps")] == ["platformer2d", "platformer2d", "pathfinder"]


def test_init_does_not_confirm_a_guessed_format():
    Path("text").mkdir()
    Path("text/one.txt").write_text("--------\n--------\nXXXXXXXX\n")
    assert gpagents.init("text").game is None
    assert load_level("text").origin.guessed_format
