import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.levels.builtin import builtin_games
from gpagents.levels.model import Point
from gpagents.loading import load_level, load_levels


def labels(sources, **options):
    return [Path(level.label).as_posix() for level in load_levels(sources, **options)]


def test_a_folder_is_read_in_natural_order_without_its_paperwork(samples, caplog):
    folder = Path("set")
    folder.mkdir()
    for name in ("lvl-10.txt", "lvl-2.txt", "LVL-3.txt", "lvl-2.bak", ".lvl-1.txt", "LICENSE.txt"):
        shutil.copy("mario.txt", folder / name)
    for name in ("README.md", "SOURCES.tsv", "ideas.txt", "champion.json"):
        (folder / name).write_text("Levels that I like.")
    (folder / "preview").write_bytes(b"\x89PNG\x81\x00\x8d")
    assert labels("set") == ["set/lvl-2.txt", "set/LVL-3.txt", "set/lvl-10.txt"]
    assert "ideas.txt: skipped" in caplog.text


def test_a_folder_of_folders_and_of_scenarios(samples):
    Path("all/maps").mkdir(parents=True)
    for name in ("room.map", "room.scen"):
        shutil.copy(name, "all/maps")
    assert labels("all") == ["all/maps/room.scen#1", "all/maps/room.scen#2"]


def test_picking_by_number(samples, refusal):
    assert labels(["room.scen#2", "mario.txt#1", "room.scen#1-2"]) == [
        "room.scen#2",
        "mario.txt",
        "room.scen#1",
        "room.scen#2",
    ]
    assert "Pick from #1 to #2" in refusal("room.scen#3")
    assert "counted from 1" in refusal("room.scen#0")
    shutil.copy("mario.txt", "take#7")
    assert labels("take#7") == ["take#7"]
    with pytest.raises(InputError, match=r"(?s)holds 2 levels.*room\.scen#1"):
        load_level("room.scen")


def test_options_lie_over_the_level(samples):
    level = load_level("format-1.level", settings={"Stamina": 9, "hunger": False}, start=(1, 2))
    assert level.settings == {"stamina": "9", "facing": "south", "hunger": "False"}
    assert (level.start, level.goal) == (Point(1, 2), Point(2, 0, 1))
    assert load_level(level, goal=[0, 0, 1]).goal == Point(0, 0, 1)
    with pytest.raises(InputError, match=r"^--set: `stamina` can't be `lots`"):
        get_game("pathfinder").settings_of(load_level(level, settings={"stamina": "lots"}))
    with pytest.raises(TypeError, match="strat"):
        load_level(level, strat=(1, 2))


@pytest.mark.parametrize("game", builtin_games())
def test_built_in_sets_are_ordered_and_addressable(game):
    levels = load_levels(f"{game}/")
    orders = [level.order for level in levels if level.order is not None]
    assert orders == sorted(orders)
    assert {level.game for level in levels} == {game}
    assert [load_level(level.label.upper()) for level in levels] == levels


def test_what_isnt_a_level(samples, refusal):
    first = load_levels("pathfinder/")[0].label
    assert f"`{first.partition('/')[2]}`?" in refusal(first + "x")
    assert f"`{first}`?" in refusal(first[1:])
    assert "isn't a file" in refusal("x" * 5000)
    assert "isn't a file" in refusal("nul\0l")
    assert "isn't a file" in refusal("")
    assert "no level was given" in refusal([])
    assert "is a level of platformer2d, not of ant" in refusal("mario.txt", game="ant")
    Path("empty.txt").touch()
    assert "is empty" in refusal("empty.txt")
    Path("nothing").mkdir()
    assert "holds no level files" in refusal("nothing")


def test_text_levels_load_without_the_heavy_libraries(samples):
    script = (
        "import sys, gpagents.loading as l; l.load_levels(['mario.txt', 'room.scen']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"pytiled_parser", "scipy.ndimage", "pygame"} & set(loaded.split())


def test_a_level_is_picked_by_its_name_in_any_letter_case(samples, refusal):
    Path("set").mkdir()
    for name in ("Cave.txt", "hills.txt", "hills.lvl"):
        shutil.copy("mario.txt", f"set/{name}")
    assert load_level("set#cave").name == "Cave"
    assert "Did you mean `Cave`? Pick a number from #1 to #3, or a name: Cave, hills." in refusal("set#caves")
    assert "holds 2 levels of that name" in refusal("set#hills")
    assert refusal("C#/missing.txt").startswith("C#/missing.txt: isn't a file")
