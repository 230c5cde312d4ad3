"""Wins that leave the map or skip a required place."""

from pathlib import Path

import pytest

import gpagents
from gpagents.engine.clock import Deadline, Schedule, now
from gpagents.games import get_game
from gpagents.playtesting.flags import find_flags
from gpagents.playtesting.verdicts import judge

FLOOR = " ".join(["#########"] * 5)


def level_of(game, grids, head=""):
    text = "".join("[grid]\n" + "\n".join(grid.split()) + "\n" for grid in grids.split("/"))
    return gpagents.parse_level(f"game = {game}\n{head}\n{text}")


def flags_of(level, earlier=None):
    game = get_game(level.game)
    world = game.build(level)
    finding = judge(level, world, earlier, 20, 0, 1, Schedule(20, now()))
    assert finding.verdict == "beatable"
    flags = find_flags(game, level, world, [finding.agent], 0, 1, Deadline())
    for flag in flags:
        assert gpagents.run(flag.agent, level).solved == 1
    return flags


def cells_on(flag, level):
    game = get_game(level.game)
    return {
        tuple(int((at + middle) // 1) for at, middle in zip(position, game.to_middle, strict=True))
        for position in flag.way
    }


def test_a_route_over_a_wall_that_reaches_the_top_leaves_the_map():
    [flag] = flags_of(level_of("platformer2d", "....#.... ....#.... S...#...G #########"))
    assert (flag.kind, flag.cells) == ("leaves_map", [(4, 0, 0)])
    assert "no win that stays inside" in flag.remark


def test_a_jump_above_the_top_row_over_open_ground_is_no_flag():
    # Only a high jump clears this gap.
    assert flags_of(level_of("platformer2d", "S...........G ###.......###")) == ()


def test_a_way_inside_is_looked_for():
    walled = level_of("platformer2d", "....#.... ....#.... S...#...G #########")
    [over] = flags_of(walled)
    [flag] = flags_of(level_of("platformer2d", "....#.... ....#.... S.......G #########"), over.agent)
    assert "another stays inside" in flag.remark


def test_a_route_round_the_end_of_a_wall_of_cubes_leaves_the_map():
    wall = "....#.... ....#...."
    level = level_of("platformer3d", "/".join(["######### #########", "S...#...G ....#....", *[wall] * 4]))
    [flag] = flags_of(level)
    assert flag.kind == "leaves_map" and {cell.x for cell in flag.cells} == {4}


def test_the_air_above_a_level_of_cubes_is_part_of_it():
    assert (
        flags_of(level_of("platformer3d", f"{FLOOR}/....#.... ....#.... S...#...G ....#.... ....#....")) == ()
    )


SKIPPABLE = {
    "ground to jump over": ("platformer2d", "......... ......... ......... S.......G #########", "4,3"),
    "a corridor of two": ("pathfinder", "S.....G .#####. .......", "3,0"),
    "a room": ("castle", "####### #S...V# #.....# #.....# #######", "3,1"),
    "cubes": ("platformer3d", f"{FLOOR}/S.......G" + " ........." * 4, "4,0,1 to 4,1,1"),
    "a door of two": ("pathfinder", "S1 2./1.G 2..", "1,0"),
}


@pytest.mark.parametrize(("game", "grids", "place"), SKIPPABLE.values(), ids=SKIPPABLE)
def test_a_win_that_skips_a_required_place_is_found_though_the_proof_passes_it(game, grids, place):
    level = level_of(game, grids, f"required_places = {place}")
    [flag] = flags_of(level)
    assert flag.kind == "skips_required" and place in flag.remark
    assert cells_on(flag, level).isdisjoint(flag.cells)


NEEDED = {
    "a gate up to the open top": ("platformer2d", "......... S.......G #########", "4,0 to 4,1"),
    "a key": ("platformer2d", "######### k..S.K..G #########", "0,1"),
    "the start and the goal": ("pathfinder", "S..G ....", "0,0 3,0"),
    "the only corridor": ("pathfinder", "S..#..G .......", "3,1"),
    "the whole width of the cubes": ("platformer3d", "#########/S.......G", "4,0,1"),
}


@pytest.mark.parametrize(("game", "grids", "place"), NEEDED.values(), ids=NEEDED)
def test_a_place_that_every_win_touches_is_no_flag(game, grids, place):
    assert flags_of(level_of(game, grids, f"required_places = {place}")) == ()


def test_a_place_outside_the_level_is_refused_where_it_is_given(tmp_path):
    path = Path(tmp_path, "a.level")
    path.write_text("game = pathfinder\nrequired_places = 9,9\n[grid]\nS.G\n")
    with pytest.raises(gpagents.InputError, match=r"a.level:2:19: the required place 9,9 is outside"):
        gpagents.playtest(path, out=tmp_path / "out")
    with pytest.raises(gpagents.InputError, match=r"--require: .* outside .*\(3 x 1\)"):
        gpagents.playtest(path, out=tmp_path / "out", required_places=[(0, 0, 1)])
