from pathlib import Path

import pytest

from gpagents.games import get_game
from gpagents.levels.model import Point
from gpagents.loading import load_level, load_levels
from gpagents.playtesting.examining import examine


def test_ant_trails(samples, rows, edit):
    assert rows(load_level("trail.txt")) == [".ff.", "...f", ".f.."]
    assert rows(load_level("trail.trl")) == [".ff..", "....f", "f....", "....."]
    edit("trail.txt", "S##.\n...#", ".##.\n. S.#")
    assert load_level("trail.txt").start == Point(1, 1)


def test_a_bare_grid_takes_its_game_from_the_user(samples, rows, refusal):
    Path("maze.txt").write_text("\n#####\n#S.G#\n#####\n")
    assert "--game pathfinder" in refusal("maze.txt")
    level = load_level("maze.txt", game="pathfinder")
    assert (rows(level)[1], level.start, level.goal) == ("#...#", Point(1, 1), Point(3, 1))
    assert rows(load_level("trail.txt", game="pathfinder"))[0] == ".##."


def test_movingai(samples, rows):
    first, second = load_levels("room.scen")
    assert rows(first) == ["..###", "..%~.", "....."]
    assert (first.start, first.goal, second.start, second.goal) == (
        (0, 0, 0),
        (4, 2, 0),
        (1, 2, 0),
        (1, 2, 0),
    )
    assert first.settings == {"hunger": "no", "wading": "no"}
    assert first.grids[0] is second.grids[0]
    assert "--start 0,0 --goal 4,2" in load_level("room.map").origin.mark_advice


def test_a_scenario_may_name_a_map_with_spaces(samples, edit):
    Path("my room.map").write_text(Path("room.map").read_text())
    edit("room.scen", "maps/rooms/room.map", "maps\\my room.map")
    assert load_level("room.scen#1").goal == Point(4, 2)


def test_mario(samples, rows):
    level = load_level("mario.txt")
    assert rows(level) == [
        "................",
        "...o....##....w.",
        ".---......Y.....",
        "......T###..C..C",
        "...e..####.y#..#",
        "####.###########",
    ]
    assert (level.start, level.goal, level.settings) == (Point(1, 4), Point(13, 4), {"finish": "column"})
    assert "Hidden blocks are air (1)." in level.origin.notes


def test_missing_mario_marks_go_above_the_lowest_floor_of_the_nearest_column(samples):
    Path("open.txt").write_text("-X----\n------\n-X--E-\n-X--%-\n")
    level = load_level("open.txt")
    assert (level.start, level.goal) == (Point(1, 1), Point(4, 2))
    assert "There is no `M`, so the start is on the floor at 1,1." in level.origin.notes


def test_a_pipe_one_tile_wide_has_no_plant(samples, rows):
    Path("pipes.txt").write_text("-M--------F-\n--T-TT-Tt--T\nXXXXXXXXXXXX\n")
    assert rows(load_level("pipes.txt"))[1] == "..#.T#.T#..T"


def test_the_flagpole_clears_twelve_tiles_of_the_exits_column(samples, rows):
    Path("pole.txt").write_text("---X\n" * 12 + "---o\n---g\nM--F\nXXXX\n")
    assert "".join(row[3] for row in rows(load_level("pole.txt"))) == "###..........e.#"


def test_a_guessed_format_is_named_once_for_a_folder_and_is_never_impossible(samples, caplog):
    Path("tower").mkdir()
    for name in ("a", "b"):
        Path("tower", f"{name}.txt").write_text("-TTT----\n-TMT--F-\n########\n")
    level, _ = load_levels("tower")
    assert caplog.messages == [
        "tower: 2 files read as Mario AI and VGLC text, which is a guess from the characters."
    ]
    finding = examine(level)
    assert (finding.verdict, finding.depends_on) == ("unproven", ["Mario format"])
    assert examine(load_level("tower/a.txt", game="platformer2d")).verdict == "impossible"


@pytest.mark.parametrize(
    ("name", "guessed"), [("trail.txt", True), ("trail.trl", False), ("room.scen", False)]
)
def test_a_format_that_the_file_declares_is_no_guess(samples, caplog, name, guessed):
    load_levels(name)
    assert ("is a guess" in caplog.text) == guessed


@pytest.mark.parametrize(("start", "goal", "steps"), [(0, 4, -1), (0, 1, -1), (1, 3, 2), (1, 4, 3)])
def test_movingai_water_is_crossed_and_left_but_not_entered(samples, start, goal, steps):
    Path("lake.map").write_text("type octile\nheight 1\nwidth 5\nmap\nSWWW.\n")
    level = load_level("lake.map", start=(start, 0), goal=(goal, 0))
    assert get_game("pathfinder").build(level).rules.start_distance == steps


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("mario.txt", "-%%%", "-%z%", "mario.txt:3:3: 'z' isn't a tile"),
        ("mario.txt", "-%%%", "-%%", "mario.txt:3:16: this row has 15 cells"),
        ("mario.txt", "-%%%", "M%%%", "mario.txt:5:2: this is a second start"),
        ("mario.txt", "-M|g", "World 1\n-M|g", "mario.txt:5:1: 'W' isn't a tile"),
        ("trail.txt", "...#", "..#", "trail.txt:2:4: this row has 3 cells"),
        ("trail.trl", "5 4", "4 4", "trail.trl:3:5: this is outside the trail"),
        ("trail.trl", "5 4", "5 2", "trail.trl:4:1: this is outside the trail"),
        ("trail.trl", "5 4", "99999 99999", "too large"),
        ("trail.trl", " ##", "\t##", "trail.trl:2:1: '\\t' isn't a tile"),
        ("room.map", "height 3", "height 4", "the header says 5 x 4, but the rows make 5 x 3"),
        ("room.map", "height 3\n", "", "lacks its height"),
        ("room.map", "SW", "S?", "room.map:6:4: '?' isn't a tile"),
        ("room.scen", "version 1", "version 2", "version 2 is unknown"),
        ("room.scen", "\t4.8", "", "room.scen:2:1: this line isn't a scenario"),
        ("room.scen", "5\t3\t1", "6\t3\t1", "room.scen:3:1: this scenario is for a map of 6 x 3"),
        ("room.scen", "rooms/room", "hall", "the map hall.map isn't there"),
    ],
)
def test_refusals(edit, refusal, name, old, new, message):
    edit(name, old, new)
    assert message in refusal(name)


@pytest.mark.parametrize(
    ("folder", "count"), [("ant", 2), ("movingai", 15_910), ("mario", 615), ("vglc", 15)]
)
def test_all_outside_text_levels_load(data, folder, count):
    levels = load_levels(data / folder)
    assert len(levels) == count
    for level in levels[:: 1 + count // 700]:
        get_game(level.game).check(level)


def test_the_two_santa_fe_trails_differ_by_ten_pellets(data):
    first, second = (level.grids[0] == ord("f") for level in load_levels(data / "ant"))
    assert (first.shape, first.sum(), second.sum(), (first & ~second).sum()) == ((32, 32), 89, 89, 10)
