"""Verdicts on Tiled maps, from the file to the finding."""

import json
from random import Random

import pytest

from gpagents.errors import InputError
from gpagents.loading import load_level
from gpagents.playtesting.examining import examine

CELL = 16
NONSENSE = ("Zorb", "Quux", "Blint", "Wug")
TUNNEL = "############ #..........# #..........# #..........# ############"
CHASM = f"{'.' * 30} " * 3 + f"###{'.' * 24}###"


def thing(name, x, y, width=1, height=1, **more):
    return {"name": name, "x": x * CELL, "y": y * CELL, "width": width * CELL, "height": height * CELL} | more


def flags(**values):
    kinds = {bool: "bool", str: "string", int: "int"}
    return [{"name": name, "type": kinds[type(value)], "value": value} for name, value in values.items()]


def load_map(folder, layers, things, game="platformer2d", tileset=(), group="Things", **options):
    """`layers` has the rows of each tile layer, where `#` is the tile 0 and `2` is the tile 1."""
    rows = next(iter(layers.values())).split()
    size = {"width": len(rows[0]), "height": len(rows)}
    drawn = [
        {"type": "tilelayer", "name": name, "data": [".#2".index(c) for c in "".join(text.split())], **size}
        for name, text in layers.items()
    ]
    objects = [each | {"id": number} for number, each in enumerate(things, 1)]
    tile_size = {"tilewidth": CELL, "tileheight": CELL}
    document = {
        "type": "map",
        "orientation": "orthogonal",
        "layers": [*drawn, {"type": "objectgroup", "name": group, "objects": objects}],
        "tilesets": [{"firstgid": 1, "name": "set", "tilecount": 2, **tile_size, **dict(tileset)}],
    }
    (folder / "made.tmj").write_text(json.dumps(document | size | tile_size))
    return load_level(folder / "made.tmj", game=game, **options)


def verdict_of(level, seconds=10):
    finding = examine(level, seconds=seconds, jobs=1)
    return finding.verdict, finding.depends_on


@pytest.mark.parametrize("game", ["pathfinder", "platformer2d"])
def test_hiding_what_objects_are_never_flips_a_verdict(tmp_path, game):
    random, outcomes = Random(3), set()
    kinds = ["Wall"] * 3 + (["Spikes", "Ladder", "Coin"] if game == "platformer2d" else ["Water", "Food"])
    marks = [thing("Start", 1, 3), thing("Exit", 10, 3)]
    for turn in range(12):
        heights = {x: random.choice((1, 3) if turn % 2 else (1,)) for x in random.sample(range(3, 9), 3)}
        things = [thing(random.choice(kinds), x, 4 - height, 1, height) for x, height in heights.items()]
        known, doubts = verdict_of(load_map(tmp_path, {"Collision": TUNNEL}, marks + things, game), 0.3)
        if known == "unproven":
            continue
        assert not doubts
        for _ in range(2):
            hidden = random.sample(range(len(things)), random.randint(1, len(things)))
            renamed = [each | {"name": NONSENSE[i]} if i in hidden else each for i, each in enumerate(things)]
            found, doubts = verdict_of(load_map(tmp_path, {"Collision": TUNNEL}, marks + renamed, game), 0.3)
            assert found in (known, "unproven"), renamed
            assert set(doubts) <= {NONSENSE[index] for index in hidden}
            outcomes.add((known, found))
    assert {("beatable", "beatable"), ("impossible", "unproven")} <= outcomes


MARKS = [thing("Start", 1, 3), thing("Exit", 10, 3)]
SPLIT = "############ #....#.....# #....#.....# #....#.....# ############"
PILLAR = "............ .....#...... .....#...... .....#...... ............"
CRAWLWAY = "############ #....#.....# #....#.....# #..........# ############"
FAR_MARKS = [thing("Start", 1, 2), thing("Exit", 28, 2)]
COLLIDES = {"tiles": [{"id": 0, "properties": flags(collides=True)}]}


def line(name, x, y, length, **more):
    return thing(name, x, y, 0, 0, polyline=[{"x": 0, "y": 0}, {"x": length * CELL, "y": 0}], **more)


BEATABLE = {
    "art beside a collision layer": ({"Collision": TUNNEL, "Walls": PILLAR}, MARKS, {}),
    "a property set to false": (
        {"Walls": SPLIT.replace("#....#", "#....2")},
        MARKS,
        {"tileset": {"tiles": [{"id": 1, "properties": flags(collides=False)}]}},
    ),
    "a platform line is one-way": (
        {"Terrain": TUNNEL},
        [MARKS[0], thing("Exit", 10, 1), line("platform", 1, 2, 10)],
        {},
    ),
    "a drawing layer isn't a start": ({"Below Player": PILLAR, "Collision": TUNNEL}, MARKS, {}),
    "named objects keep their roles": ({"Terrain": TUNNEL}, MARKS, {"roles": {"Things": "solid"}}),
    "old tile properties": (
        {"Tiles": TUNNEL},
        MARKS,
        {"tileset": {"tileproperties": {"0": {"collides": True}}}},
    ),
    "a key before its door": (
        {"Terrain": TUNNEL},
        [*MARKS, thing("Door", 5, 1, 1, 3), thing("Key", 3, 1)],
        {},
    ),
    "a key for the exit": ({"Terrain": TUNNEL}, [*MARKS, thing("Key", 3, 1)], {}),
    "a teleport": ({"Terrain": SPLIT}, [*MARKS, thing("Teleporter", 3, 3), thing("Teleporter", 8, 3)], {}),
    "breakable blocks": ({"Terrain": TUNNEL, "Breakable Blocks": PILLAR}, MARKS, {}),
    "a spring": (
        {"Terrain": "............ " * 3 + "......###### " * 6 + "############"},
        [thing("Start", 1, 8), thing("Exit", 10, 2), thing("Trampoline", 4, 8)],
        {},
    ),
    "a wide platform moves": (
        {"Terrain": CHASM},
        [
            *FAR_MARKS,
            thing("Moving Platform", 3, 3, 5, properties=flags(boundary_left=48, boundary_right=432)),
        ],
        {},
    ),
}


@pytest.mark.parametrize("case", BEATABLE)
def test_maps_that_are_surely_beatable(tmp_path, case):
    layers, things, options = BEATABLE[case]
    assert verdict_of(load_map(tmp_path, layers, things, **options)) == ("beatable", [])


@pytest.mark.parametrize(
    ("layers", "things", "name"),
    [
        ({"Terrain": TUNNEL}, [*MARKS, thing("Locked Door", 5, 1, 1, 3)], "Locked Door"),
        ({"Terrain": SPLIT}, [*MARKS, thing("Teleporter", 3, 3)], "Teleporter"),
        (
            {"Terrain": TUNNEL},
            [*MARKS, thing("Gate", 5, 1, 1, 3), *[thing("Key", x, 3) for x in (2, 8)]],
            "Gate",
        ),
    ],
)
def test_a_thing_without_a_clear_partner_is_named(tmp_path, layers, things, name):
    assert verdict_of(load_map(tmp_path, layers, things), 0.3) == ("unproven", [name])


IMPOSSIBLE = {
    "a tall player": ({"Terrain": CRAWLWAY}, [thing("Player", 1, 2, 1, 2), MARKS[1]]),
    "a key behind its door": ({"Terrain": TUNNEL}, [*MARKS, thing("Door", 5, 1, 1, 3), thing("Key", 8, 3)]),
    "a ceiling outside the map": (
        {"Terrain": ".....#...... " * 4 + "############"},
        [*MARKS, thing("Wall", 0, -1, 12)],
    ),
    "a teleport that leads the wrong way": (
        {"Terrain": SPLIT},
        [*MARKS, thing("Warp Exit", 3, 3), thing("Warp Entrance", 8, 3)],
    ),
}


@pytest.mark.parametrize("case", IMPOSSIBLE)
def test_maps_that_are_surely_impossible(tmp_path, case):
    assert verdict_of(load_map(tmp_path, *IMPOSSIBLE[case]), 0.3) == ("impossible", [])


def test_what_was_left_out_beyond_a_teleport_may_open_a_way(tmp_path):
    rooms = "############ " + "#..#....#..# " * 3 + "############"
    things = [*MARKS, thing("Portal", 2, 3), thing("Portal", 5, 3), thing("Zorb", 7, 3)]
    assert verdict_of(load_map(tmp_path, {"Terrain": rooms}, things), 0.3) == ("unproven", ["Zorb"])


def test_a_wide_box_may_be_only_a_sprites_frame(tmp_path):
    level = load_map(tmp_path, {"Terrain": CRAWLWAY}, [thing("Player", 1, 2, 2, 2), MARKS[1]])
    assert verdict_of(level, 0.3) == ("unproven", ["Player"])


NOT_BEATABLE = {
    "deadly beats solid": (
        {"Tiles": CHASM.replace(f"#{'.' * 24}#", f"#{'2' * 24}#")},
        FAR_MARKS,
        {
            "tileset": {
                "tiles": [*COLLIDES["tiles"], {"id": 1, "properties": flags(collides=True, deadly=True)}]
            }
        },
    ),
    "a roof over part of the map": (
        {"Terrain": ".....#...... " * 4 + "############"},
        [*MARKS, thing("Wall", 2, -1, 7)],
        {},
    ),
}


@pytest.mark.parametrize("case", NOT_BEATABLE)
def test_maps_that_are_not_called_beatable(tmp_path, case):
    layers, things, options = NOT_BEATABLE[case]
    assert verdict_of(load_map(tmp_path, layers, things, **options), 0.3)[0] != "beatable"


def test_a_spawner_of_items_gives_no_verdict(tmp_path):
    with pytest.raises(InputError, match="no start"):
        examine(load_map(tmp_path, {"Terrain": TUNNEL}, [thing("Potion Spawn", 9, 3), MARKS[1]]))
