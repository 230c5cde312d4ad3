import struct
from pathlib import Path

import pytest

from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.levels.model import Point
from gpagents.loading import load_level


def chunk(kind, *numbers, tail=b""):
    body = struct.pack(f"<{len(numbers)}i", *numbers) + tail
    return kind + struct.pack("<2i", len(body), 0) + body


def model(size, *voxels):
    return chunk(b"SIZE", *size) + chunk(b"XYZI", len(voxels), tail=bytes(sum(voxels, ())))


def write_vox(*chunks, version=150):
    body = b"".join(chunks)
    Path("made.vox").write_bytes(b"VOX " + struct.pack("<i4s2i", version, b"MAIN", 0, len(body)) + body)
    return "made.vox"


def test_a_scene_with_a_turned_model_and_a_hidden_layer(samples, rows):
    level = load_level("scene.vox", start=(0, 0, 1), goal=(2, 2, 2))
    assert [rows(level, z) for z in range(3)] == [
        ["gggg"] * 4,
        ["..b.", "..#.", "..#.", "...."],
        ["...."] * 4,
    ]
    assert (level.start, level.goal) == (Point(0, 0, 1), Point(2, 2, 2))
    assert "Hidden objects and layers are left out." in level.origin.notes


def test_colours_take_roles_by_number_or_code(samples, rows, refusal):
    level = load_level("scene.vox", roles={"#FF0000": "goal", "3": "hazard"})
    assert (rows(level, 1), level.goal) == (["....", "..^.", "..^.", "...."], Point(2, 0, 1))
    assert "Its colours are 1 (#50b43c)" in refusal("scene.vox", roles={"9": "coin"})
    assert "2 voxels have the start's colour" in refusal("scene.vox", roles={"3": "start"})


@pytest.mark.parametrize("depth", [1, 3])
def test_a_floorless_maze_gets_a_floor_and_keeps_the_users_cells(samples, rows, depth):
    level = load_level(write_vox(model((3, 1, depth), (1, 0, 0, 1))), start=(0, 0, 0), goal=(2, 0, 0))
    assert (rows(level, 0), rows(level, 1)) == (["###"], [".#."])
    assert (level.start, level.goal) == (Point(0, 0, 1), Point(2, 0, 1))


def test_a_full_model_is_over_the_limit_of_other_files_and_loads(samples):
    full = chunk(b"SIZE", 256, 256, 256) + chunk(b"XYZI", 2**24, tail=b"\0\0\0\1" * 2**24)
    assert len(load_level(write_vox(full), start=(0, 0, 1), goal=(0, 0, 1)).grids) == 257


def test_a_hole_in_the_ground_stays_a_pit(samples, rows, refusal):
    name = write_vox(model((3, 1, 2), (0, 0, 0, 1), (2, 0, 0, 1)))
    assert rows(load_level(name, start=(0, 0, 1), goal=(2, 0, 1))) == ["#.#"]
    assert "the goal 1,0,1 has no ground under it" in refusal(name, goal=(1, 0, 1))


def test_bad_marks_get_cells_that_would_do(samples, refusal):
    assert "is inside a cube\nGive --start an empty cell on top of a cube, with z up: 2,1,2" in refusal(
        "scene.vox", start=(2, 1, 1)
    )
    assert "is outside the model (4 x 4 x 2)" in refusal("scene.vox", start=(4, 0, 1))
    assert load_level("scene.vox", goal=(0, 3, 50)).goal == Point(0, 3, 1)
    with pytest.raises(InputError, match="--start 0,0,1 --goal 3,3,1"):
        get_game("platformer3d").check(load_level("scene.vox"))


CUBE = model((1, 1, 1), (0, 0, 0, 1))


@pytest.mark.parametrize(
    ("chunks", "message"),
    [
        ([], "has no voxels"),
        ([CUBE[:-1]], "ends too soon"),
        ([model((1, 1, 1), (0, 0, 1, 1))], "outside its model"),
        ([model((1, 1, 999))], "sides aren't from 1 to 256"),
        ([CUBE, chunk(b"nGRP", 0, 0, 2, 0, 0)], "its scene loops"),
        ([CUBE, chunk(b"nGRP", 0, 0, 1, 5)], "refers to something that isn't in it"),
        ([CUBE, chunk(b"nSHP", 0, 0, 1, -1, 0)], "refers to something that isn't in it"),
    ],
)
def test_damage(samples, refusal, chunks, message):
    assert message in refusal(write_vox(*chunks))


def test_other_files_and_versions(samples, refusal):
    assert "version 300 is newer" in refusal(write_vox(CUBE, version=300))
    Path("slab.vox").write_bytes(bytes(40))
    assert "isn't a MagicaVoxel file" in refusal("slab.vox")


def test_every_outside_model_loads_with_the_marks_that_are_suggested(data):
    paths = sorted((data / "vox").glob("*/*.vox"))
    assert len(paths) == 6
    for path in paths:
        *_, start, _, goal = load_level(path).origin.mark_advice.split()
        get_game("platformer3d").check(load_level(path, start=start.split(","), goal=goal.split(",")))


def test_colours_have_the_numbers_that_the_editor_shows(samples, rows):
    strip = model((3, 1, 1), (0, 0, 0, 1), (1, 0, 0, 2), (2, 0, 0, 3))
    palette = chunk(b"RGBA", tail=bytes([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255]).ljust(1024))
    name = write_vox(strip, chunk(b"IMAP", tail=bytes([3, 1, 2, *range(4, 256), 0])), palette)
    assert rows(load_level(name, roles={"1": "hazard", "2": "coin", "#00ff00": "enemy"}), 1) == ["oe^"]


@pytest.mark.parametrize(
    ("number", "code"), [(1, "ffffff"), (2, "ffffcc"), (215, "000033"), (216, "ee0000"), (255, "111111")]
)
def test_a_file_without_a_palette_has_the_default_one(samples, rows, number, code):
    assert rows(load_level(write_vox(model((1, 1, 1), (0, 0, 0, number))), roles={code: "coin"}), 1) == ["o"]


def test_a_lone_turned_model_keeps_its_own_coordinates(samples, rows):
    turn = struct.pack("<i2si2s", 2, b"_r", 2, b"17")
    scene = chunk(b"nTRN", 0, 0, 1, -1, 0, 1, 1, tail=turn) + chunk(b"nSHP", 1, 0, 1, 0, 0)
    name = write_vox(model((3, 1, 2), (0, 0, 0, 1), (2, 0, 0, 1)), scene)
    level = load_level(name, start=(0, 0, 1), goal=(2, 0, 1))
    assert (rows(level), level.goal) == (["#.#"], Point(2, 0, 1))


def test_a_colour_without_a_role_is_a_caveat_until_it_gets_one(samples):
    def doubts(**roles):
        level = load_level("scene.vox", start=(0, 0, 1), goal=(2, 2, 2), roles=roles)
        return {(each.name, each.may_hinder): each.cells.tolist() for each in level.origin.caveats}

    red = {("colour 2", False): [[2, 0, 1]], ("colour 2", True): [[2, 0, 1]]}
    assert doubts() == {("colour 3", False): [[2, 1, 1], [2, 2, 1]], **red}
    assert doubts(**{"2": "solid", "3": "solid"}) == {}
