import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import gpagents
from benchmarks.common.inputs import ldtk_entity, ldtk_layer, ldtk_project, ldtk_room
from gpagents.levels.model import Point
from gpagents.levels.readers import Source, reader_for
from gpagents.loading import load_level, load_levels

SIDE, ABOVE = {"game": "platformer2d"}, {"game": "pathfinder"}


def room(name, x, y, picture, *layers, **more):
    """Digits are IntGrid values, and `S` and `G` are entities."""
    lines = picture.split()
    values = np.array([[int(char) if char.isdigit() else 0 for char in line] for line in lines])
    marks = [
        ldtk_entity({"S": "Player", "G": "Exit"}[char], column, row)
        for row, line in enumerate(lines)
        for column, char in enumerate(line)
        if char in "SG"
    ]
    return ldtk_room(name, x, y, values, entities(*marks), *layers) | more


def entities(*listed, **more):
    return ldtk_layer("Entities", "Entities", entityInstances=listed, **more)


def tiles(name, kind, *placed):
    listed = [{"px": [16 * x, 16 * y], "t": tile} for x, y, tile in placed]
    return ldtk_layer(name, kind, **{"gridTiles" if kind == "Tiles" else "autoLayerTiles": listed})


def field(name, kind, value):
    return {"__identifier": name, "__type": kind, "__value": value}


@pytest.fixture
def project(samples):
    def write(*rooms, grid=None, tileset=None, **more):
        path = ldtk_project(Path(), list(rooms), **more)
        root = json.loads(path.read_text())
        root["defs"]["layers"][0] |= grid or {}
        root["defs"]["tilesets"][0] |= tileset or {}
        path.write_text(json.dumps(root))
        return path.name

    return write


def caveat_cells(level, name):
    return sorted(
        (x, y) for each in level.origin.caveats if each.name == name for x, y, _ in each.cells.tolist()
    )


def test_levels_that_touch_are_one_map_and_auto_layers_are_art(samples, rows):
    level = load_level("world.ldtk", **SIDE)
    assert rows(level)[:6] == [
        "############",
        "#..........#",
        "#..........#",
        "###H########",
        "###H########",
        "###He#######",
    ]
    assert (level.name, level.start, level.goal) == ("Hall and 2 more", Point(1, 2), Point(10, 2))
    assert not caveat_cells(level, "the space between levels")


def test_a_level_is_picked_by_name_and_knows_its_ways_out(samples, refusal):
    level = load_level("world.ldtk#hALL", **SIDE)
    assert (level.label, level.grids[0].shape, level.goal) == ("world.ldtk#Hall", (4, 6), None)
    assert (caveat_cells(level, "Yard"), caveat_cells(level, "Cellar")) == ([(5, 1), (5, 2)], [(3, 3)])
    assert load_level("world.ldtk#1", **SIDE) == load_level("world.ldtk", **SIDE)
    assert "Did you mean `Cellar`?" in refusal("world.ldtk#celar", **SIDE)


def test_values_go_by_their_number_name_and_group(project, rows):
    values = [
        {"value": 7, "identifier": "ladder"},
        {"value": 2, "identifier": "stone", "groupUid": 1},
        {"value": 1, "identifier": None},
    ]
    groups = [{"uid": 1, "identifier": "spikes"}]
    path = project(room("A", 0, 0, "127"), grid={"intGridValues": values, "intGridValuesGroups": groups})
    assert rows(load_level(path, **SIDE)) == ["#^H"]
    assert rows(load_level(path, roles={"collisions:1": "one_way", "stone": "solid"}, **SIDE)) == ["-#H"]


def test_tiles_go_by_their_tags_and_custom_data_even_in_a_stack(project, rows):
    data = [{"tileId": 2, "data": "ladder"}, {"tileId": 3, "data": '{"type": "coin"}'}]
    tileset = {"enumTags": [{"enumValueId": "Spikes", "tileIds": [1]}], "customData": data}
    layer = tiles("Things", "Tiles", (0, 0, 1), (0, 0, 0), (1, 0, 2), (2, 0, 3), (3, 0, 0))
    assert rows(load_level(project(room("A", 0, 0, "0000", layer), tileset=tileset), **SIDE)) == ["^Ho."]


def test_pivots_sizes_tags_and_offsets_place_an_entity(project, rows):
    block = ldtk_entity("Crate", 2, 2, __pivot=[0.5, 1], width=32, height=32, __tags=["hazard"])
    path = project(room("A", 0, 0, "00000 00000 00000", entities(block, __pxTotalOffsetX=16)))
    assert rows(load_level(path, **SIDE)) == ["..^^.", "..^^.", "....."]


def test_fields_become_properties_and_points_a_path(project):
    fields = [
        field("locked", "Bool", False),
        field("type", "LocalEnum.Kind", "Bat"),
        field("key", "LocalEnum.Kind", None),
        field("patrol", "Array<Point>", [{"cx": 3, "cy": 0}, None]),
    ]
    source = Source(
        Path(project(room("A", 0, 0, "0000", entities(ldtk_entity("Mob", 1, 0, fieldInstances=fields)))))
    )
    (shape,) = reader_for(source).documents(source)[0].shapes
    assert shape.properties == {"locked": "false", "type": "Bat"}
    assert shape.path.tolist() == [[1.5, 0.5], [3.5, 0.5]]


@pytest.mark.parametrize(
    ("grid", "width", "values", "expected"),
    [(32, 2, [0, 1], ["..##", "..##"]), (8, 8, [0, 0, 1, 1, 1, 1, 0, 0] * 2 + [0] * 16, [".##.", "...."])],
)
def test_layers_may_have_other_grid_sizes(project, rows, grid, width, values, expected):
    size = {"__gridSize": grid, "__cWid": width, "__cHei": len(values) // width}
    layer = ldtk_layer("More", "IntGrid", intGridCsv=values, **size)
    assert rows(load_level(project(room("A", 0, 0, "0000 0000", layer)), **SIDE)) == expected


@pytest.mark.parametrize(
    ("layout", "second", "count"),
    [
        ("Free", {}, 1),
        ("GridVania", {}, 1),
        ("LinearHorizontal", {}, 2),
        ("LinearVertical", {}, 2),
        ("Free", {"worldDepth": 1}, 2),
        ("Free", {"worldY": 16}, 2),
        ("Free", {"worldX": 48}, 2),
    ],
)
def test_levels_join_along_an_edge_at_one_depth(project, layout, second, count):
    path = project(room("A", 0, 0, "11"), room("B", 2, 0, "11", **second), worldLayout=layout)
    assert len(load_levels(path, **SIDE)) == count


def test_worlds_stay_apart_and_may_share_names(project, rows):
    worlds = [
        {"identifier": name, "worldLayout": "Free", "levels": [room("Start", 0, 0, picture)]}
        for name, picture in (("Ice", "10"), ("Sand", "01"))
    ]
    path = project(worlds=worlds, worldLayout=None)
    assert [level.name for level in load_levels(path, **SIDE)] == ["Ice/Start", "Sand/Start"]
    assert rows(load_level(f"{path}#sand/start", **SIDE)) == [".#"]


def test_a_role_may_name_what_only_some_maps_hold(project, rows, refusal):
    path = project(room("A", 0, 0, "10"), room("B", 9, 0, "00"))
    assert [rows(level) for level in load_levels(path, roles={"walls": "hazard"}, **SIDE)] == [["^."], [".."]]
    assert "wals" in refusal(path, roles={"wals": "hazard"}, **SIDE)


def test_the_void_is_closed_and_deadly_under_an_opening(project, rows):
    level = load_level(project(room("A", 0, 0, "111 000"), room("B", 3, 0, "1 0 0 1")), **SIDE)
    assert rows(level) == ["####", "....", "^^^.", "####"]
    assert set(caveat_cells(level, "the space between levels")) >= {(0, 2), (1, 2), (2, 2)}


@pytest.mark.parametrize(("edge", "verdict"), [("0", "unproven"), ("1", "impossible")])
def test_no_verdict_rests_on_the_void(project, edge, verdict):
    """The only way round the wall would be through the corner that no level fills."""
    path = project(room("A", 0, 0, f"S1 {edge}1"), room("B", 2, 0, "1 1 G"))
    (result,) = gpagents.playtest(path, seconds=0.2, jobs=1, **ABOVE).results
    assert result.finding.verdict == verdict


def test_both_ends_of_a_reference_may_open_a_way(samples):
    level = load_level("world.ldtk", **SIDE)
    assert {(2, 1), (9, 1)} <= set(caveat_cells(level, "Lever"))
    assert not caveat_cells(load_level("world.ldtk", roles={"lever": "ignore"}, **SIDE), "Lever")


def test_entity_references_join_teleports_and_locks(project, rows):
    def entity(name, x, other=None):
        fields = [field("other", "EntityRef", {"entityIid": f"at {other}"})] if other else []
        return ldtk_entity(name, x, 0, fieldInstances=fields) | {"iid": f"at {x}"}

    portals = [entity("Portal", x, other) for x, other in ((1, 5), (3, 7), (5, 1), (7, 3))]
    locks = [entity("Key", 8), entity("Key", 9), entity("Door", 10, 9), entity("Door", 11, 8)]
    level = load_level(project(room("A", 0, 0, "S00000000000G", entities(*portals, *locks))), **SIDE)
    assert (rows(level), level.origin.caveats) == ([".1.2.1.2lkKL."], ())


@pytest.mark.parametrize("place", ["Cellar.ldtkl", "world/Cellar.ldtkl", "renamed/Cellar.ldtkl"])
def test_a_level_file_finds_its_project_and_is_read_once(samples, edit, caplog, refusal, place):
    expected = load_level("world.ldtk#Cellar", **SIDE)
    edit("world.ldtk", "Cellar.ldtkl", place)
    (file := Path("game", place)).parent.mkdir(parents=True)
    shutil.move("Cellar.ldtkl", file)
    assert "no LDtk project" in refusal(file, **SIDE)
    assert "the file of its level Cellar isn't there" in refusal("world.ldtk", **SIDE)
    shutil.move("world.ldtk", "game")
    assert load_level(file, **SIDE) == expected
    assert [level.name for level in load_levels("game", **SIDE)] == ["Hall and 2 more"]
    assert "skipped" not in caplog.text


def test_a_project_may_be_saved_as_json(samples):
    shutil.copy("world.ldtk", "world.json")
    assert load_level("world.json", **SIDE) == load_level("world.ldtk", **SIDE)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"__cWid": 6', '"__cWid": 5', "doesn't hold 5 x 4 values"),
        ('"intGridCsv"', '"intGrid"', "it lacks 'intGridCsv'"),
        ('"pxWid": 96', '"pxWid": 9600000', "too large"),
        ('"pxWid": 96', '"pxWid": NaN', "out of range"),
        ('"defs":', '"defs"', "broken JSON"),
    ],
)
def test_a_damaged_project_gets_a_message(edit, refusal, old, new, cause):
    edit("world.ldtk", old, new)
    assert cause in refusal("world.ldtk", **SIDE)


def test_no_mark_is_suggested_in_the_void(project):
    level = load_level(project(room("A", 0, 0, "11111"), room("B", 5, 0, "1 1 1 0 0")), **ABOVE)
    assert "5,3" in level.origin.mark_advice
    assert "5,4" in level.origin.mark_advice
