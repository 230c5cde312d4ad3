import base64
import gzip
import json
import struct
import zlib
from pathlib import Path

import pytest

from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.levels.model import Point
from gpagents.levels.readers.tiled.tiles import zstd
from gpagents.loading import load_level

SIDE = [".o.H.^^.", "...H....", "...H....", "##^#==~#"]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def side(name="side.tmx", **options):
    return load_level(name, game="platformer2d", **options)


def write_map(*layers, **fields):
    size = {"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10}
    Path("map.json").write_text(json.dumps({**size, "layers": layers, **fields}))
    return "map.json"


def tiles(name, data, **fields):
    return {"type": "tilelayer", "name": name, "width": 4, "height": 3, "data": data, **fields}


def objects(name, *listed):
    return {"type": "objectgroup", "name": name, "objects": listed}


def packed(compression, data):
    text = base64.b64encode(PACKERS[compression](data)).decode()
    return tiles("Walls", text, encoding="base64", compression=compression)


def test_a_side_view_in_both_formats(samples, rows, caplog):
    level = side()
    assert (rows(level), level.start, level.goal) == (SIDE, Point(0, 2), Point(7, 2))
    assert side("side.tmj") == level
    for line in (
        "Taken as solid: 'Terrain' (4 tiles).",
        "Taken as hazard: 'spikes' (1 tile), 'lava' (1 object).",
        "Taken as start: 'Player' (1 object).",
        "Left out as scenery: 'Background' (1 tile).",
        "Left out: 'signpost' (1 object).",
    ):
        assert line in caplog.text


def test_the_same_map_from_above(samples, rows):
    level = load_level("side.tmx", game="pathfinder")
    assert (rows(level), level.settings) == (
        [".....##.", "........", "........", "..#..#.."],
        {"hunger": "no"},
    )


def test_the_users_mapping_comes_first(samples, rows, refusal):
    assert rows(side(roles={"LAVA": "ignore", "Background": "one-way", "signpost": "coin"}))[0] == "-o.H...."
    assert rows(side(roles={"cave:0,3-7": "ladder", "Things": "ignore"}, start=(0, 0)))[3] == "HH^H...H"
    assert "Did you mean `terrain`?" in refusal("side.tmx", game="pathfinder", roles={"Terain": "solid"})
    assert "pathfinder has no role `ladder`" in refusal("side.tmx", game="pathfinder", roles={"a": "ladder"})


def test_platforms_are_one_way_only_beside_other_ground(samples, rows):
    platforms, ground = tiles("Platforms", [1] + [0] * 11), tiles("Ground", [0] * 11 + [1])
    assert rows(load_level(write_map(platforms)))[0] == "#..."
    assert rows(load_level(write_map(platforms, ground)))[0] == "-..."


@pytest.mark.parametrize("compression", PACKERS)
def test_every_packing_gives_the_same_level(samples, rows, compression):
    level = side(write_map(packed(compression, struct.pack("<12I", *[0] * 8, 1, 0, 0x80000001, 2))))
    assert rows(level) == ["....", "....", "#.##"]


@pytest.mark.parametrize("compression", PACKERS)
def test_data_may_not_unpack_past_its_layer(samples, refusal, compression):
    assert "isn't a whole Tiled map" in refusal(write_map(packed(compression, bytes(100_000))))


def test_the_oldest_xml_layers(samples, edit):
    clean = side()
    edit("side.tmx", '<data encoding="csv">13' + ",0" * 31, '<data><tile gid="13"/>' + "<tile/>" * 31)
    assert side() == clean


def test_an_infinite_map_keeps_the_marks_where_the_user_saw_them(samples, rows):
    chunk = {"x": -2, "y": -1, "width": 2, "height": 2, "data": [0, 0, 1, 1]}
    name = write_map({"type": "tilelayer", "name": "solid", "chunks": [chunk]}, infinite=True)
    level = side(name, start=(-2, -1), goal=(-1, -1))
    assert (rows(level), level.start, level.goal) == (["..", "##"], Point(0, 0), Point(1, 0))


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ({"x": 9, "y": 11, "width": 22, "height": 18}, ["....", ".##.", ".##."]),
        ({"x": 10, "y": 0, "width": 30, "height": 10, "rotation": 90}, ["#...", "#...", "#..."]),
        ({"x": 0, "y": 19, "width": 20, "height": 6}, ["....", "....", "##.."]),
        ({"x": 0, "y": 20, "gid": 1}, ["....", "#...", "...."]),
        ({"x": 5, "y": 5, "polyline": [{"x": 0, "y": 0}, {"x": 20, "y": 0}]}, ["###.", "....", "...."]),
        ({"polygon": [{"x": 0, "y": -1}, {"x": 31, "y": 30}, {"x": 0, "y": 30}]}, ["#...", "##..", "###."]),
        ({"x": -500, "y": 20, "width": 9000, "height": 50}, ["....", "....", "####"]),
    ],
)
def test_shapes_cover_the_cells_whose_middles_they_hold(samples, rows, shape, expected):
    assert rows(side(write_map(objects("Collisions", shape)))) == expected


def test_a_platform_tile_travels_between_its_boundaries(samples, rows):
    limits = [{"name": "boundary_top", "value": 30}, {"name": "boundary_bottom", "value": 0}]
    lift = {"gid": 1, "x": 10, "y": 20, "properties": limits}
    assert rows(side(write_map(objects("Moving Platforms", lift)))) == [".|..", ".=..", ".|.."]


def test_many_different_tiles_are_judged_by_their_ranges(samples):
    size = {"width": 300, "height": 300}
    layer = tiles("Picture", list(range(1, 90_001)), **size)
    name = write_map(layer, tilesets=[{"firstgid": 1, "name": "art"}], **size)
    level = side(name, roles={"art:299-70000": "solid"})
    assert level.grids[0].tobytes() == b"." * 299 + b"#" * 69_702 + b"." * 19_999
    assert "Left out: 'Picture' (20298 tiles)." in level.origin.notes


def test_tiles_that_are_hidden_or_moved_off_the_map_are_counted(samples, rows):
    level = side(write_map(tiles("Coins", [1] * 12), tiles("Walls", [1] * 12, offsetx=-20, offsety=10)))
    assert rows(level) == ["oooo", "##oo", "##oo"]
    assert level.origin.notes[-2:] == (
        "4 coin cells: under something else, or off the map.",
        "8 solid cells: under something else, or off the map.",
    )


def test_a_missing_mark_is_never_guessed(samples, edit):
    edit("side.tmx", 'name="Player"', 'name="statue"')
    with pytest.raises(InputError, match=r"(?s)has no start.*For example: --start 0,2 --goal 7,2"):
        get_game("platformer2d").check(side())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("orthogonal", "isometric", "its orientation is isometric"),
        ("tiles.tsx", "gone.tsx", "its tileset gone.tsx isn't there"),
        ("pickup.tx", ".", "its template . isn't there"),
        ('name="signpost"', 'name="finish"', "more than one goal: 'finish' at 1,-1, '"),
        ("</group>", "", "broken XML"),
        ("<map ", '<!DOCTYPE map [<!ENTITY a "b">]><map ', "defines XML entities"),
        (' tilewidth="16"', "", "it lacks 'tilewidth'"),
        ("11,11,13", "11,13", "layer `Terrain` doesn't hold 8 x 4 tiles"),
        ('x="34"', 'x="nan"', "object 4 is out of range"),
        ('width="8" height="4" t', 'width="9000" height="9000" t', "too large"),
        ('"Terrain" width="8" height="4"', '"Terrain" width="9000" height="9000"', "over 33,554,432 tiles"),
        ('height="4"/>', 'height="2000000000"/>', "shapes are too many or too large"),
        ("<map ", '<!DOCTYPE map [<!ATTLIST object a CDATA "b">]><map ', "entities or defaults"),
        ("11,11,13", "11,x,13", "isn't a whole Tiled map"),
        pytest.param("<group ", "<imagelayer/>" * 10_000 + "<group ", "over 10,000 layers", id="layers"),
        pytest.param('"0,0 32', '"' + "0,0 " * 500_000 + "32", "over 500,000 corners", id="corners"),
        pytest.param("<group ", "<group>" * 40 + "</group>" * 40 + "<group ", "over 32 deep", id="nesting"),
    ],
)
def test_refusals(edit, refusal, old, new, message):
    edit("side.tmx", old, new)
    assert message in refusal("side.tmx", game="platformer2d")


def test_what_isnt_one_games_map(samples, refusal):
    assert load_level("side.tmx").game == "platformer2d"
    assert "either of two games; has no start; has no goal" in refusal(write_map(tiles("Walls", [1] * 12)))
    assert "can't be a level of ant" in refusal("side.tmx", game="ant")
    assert "is a Tiled tileset, not a map" in refusal("tiles.tsx")


def test_every_outside_map_loads_or_has_another_orientation(data):
    loaded = 0
    for path in [*(data / "tiled").rglob("*.tmx"), *(data / "tiled").rglob("*.json")]:
        text = path.read_text()
        if path.suffix == ".json" and '"layers"' not in text:
            continue
        if any(f'orientation="{kind}"' in text for kind in ("isometric", "hexagonal", "staggered")):
            with pytest.raises(InputError, match="only orthogonal"):
                side(path)
        else:
            loaded += bool(side(path).grids and load_level(path, game="pathfinder").grids)
    assert loaded == 42


def test_one_outside_map_in_every_encoding(data, rows):
    folders = ("all_layer_types", "b64", "b64_gzip", "b64_zlib", "b64_zstd", "infinite_map_b64")
    roles = {"tile_set_image:0-7,47": "solid"}
    for path in (
        data / "tiled/encodings" / name / f"map.{kind}" for name in folders for kind in ("tmx", "json")
    ):
        assert rows(side(path, roles=roles)) == ["#" * 8, *["." * 8] * 4, ".......#"], path


def test_the_outside_pirate_levels_need_no_help(data):
    level = load_level(data / "tiled/pirate/levels/3.tmx")
    assert (level.game, level.start, level.goal) == ("platformer2d", Point(11, 6), Point(26, 3))
    assert [(level.grids[0] == ord(char)).sum() for char in "#-^x"] == [94, 14, 4, 2]


def thing(name="", x=0, y=0, width=10, height=10, **properties):
    listed = [{"name": key, "value": value} for key, value in properties.items()]
    return {"name": name, "x": x, "y": y, "width": width, "height": height, "properties": listed}


@pytest.mark.parametrize(
    ("layer", "shape", "roles", "cell"),
    [
        ("Things", thing(solid="yes"), {}, "#"),
        ("Things", thing(barriers="top"), {"barriers": "solid"}, "#"),
        ("Things", thing(material="ice"), {"material=ice": "solid"}, "#"),
        ("Walls", thing(solid=False), {}, "."),
        ("Walls", thing(deadly=True), {}, "^"),
        ("Lava", thing(collides=True), {}, "^"),
        ("Collision", thing("Platform"), {}, "-"),
        ("Things", thing("lava"), {"Things": "solid"}, "^"),
        ("Things", thing("lava"), {"Things": "ignore"}, "."),
        ("Walls", thing("crumbling block"), {}, "c"),
        ("Walls", thing("switch block"), {}, "."),
        ("Walls", thing("Block", breakable=True), {}, "B"),
        ("Things", thing("JumpPad"), {}, "s"),
        ("Things", thing("JumpPad", type="red"), {"JumpPad": "spring", "type=red": "strong_spring"}, "z"),
        ("Things", thing("Crab"), {"Crab": "winged spiky"}, "Y"),
        ("Things", thing("Spring", sprite="coil.png"), {"sprite": "ignore"}, "s"),
    ],
)
def test_the_most_specific_cue_decides(samples, rows, layer, shape, roles, cell):
    assert rows(side(write_map(objects(layer, shape)), roles=roles))[0][0] == cell


def test_a_mark_is_never_taken_from_a_lookalike(samples):
    lookalikes = thing("Cherry"), thing("item_spawn"), thing("spawn", enemy="bat"), thing("bridge_end")
    level = side(write_map(objects("SpawnPoints", *lookalikes, thing("Player 1", 30, 20))))
    assert (level.start, level.goal) == (Point(3, 2), None)


def test_a_platform_keeps_its_width_and_follows_its_path(samples, rows):
    lift, stop = thing("Lift", 10, 20, 30, path=7), thing("", 10, 0, 0, 0) | {"id": 7}
    assert rows(side(write_map(objects("Things", lift, stop)))) == [".|..", ".|..", ".==="]


def test_a_floor_just_below_the_map_bears_the_player(samples, rows):
    assert rows(side(write_map(objects("Collision", thing("", 0, 30, 40)))))[3] == "####"


def test_a_player_too_tall_for_the_game_is_doubted_only_where_it_may_not_fit(samples):
    walls = tiles("Walls", [0, 0, 1, 0] + [0] * 16 + [1] * 4) | {"height": 6}
    name = write_map(walls, objects("Things", thing("Hero", height=50)), height=6)
    assert side(name).settings == {"body_height": "4"}
    assert [each.cells.tolist() for each in side(name).origin.caveats] == [[[2, 4, 0]]]
    assert not side(name, settings={"body_height": 0.9}).origin.caveats


def test_a_door_in_which_the_user_puts_the_goal_is_no_caveat(samples):
    name = write_map(objects("Things", thing("Door", 30, 10)))
    assert [len(side(name, goal=goal).origin.caveats) for goal in ((3, 1), (0, 0))] == [0, 1]
