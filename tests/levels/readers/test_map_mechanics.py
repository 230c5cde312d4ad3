"""Which keys, doors and teleports of a map belong together, and how its moving things travel."""

import json

import pytest

from gpagents.games import get_game
from gpagents.games.platformer2d.legend import SETTINGS
from gpagents.levels.readers.maps.settings import BODY_SETTINGS, LARGEST_BODY, SMALLEST_BODY
from gpagents.loading import load_level

WIDTH = 24


def thing(name, x, y=2, width=1, height=1, kind="", **values):
    """Its id is its column. A value such as `(3,)` refers to the object in that column."""
    properties = [
        {"name": key, "type": "object", "value": value[0]}
        if isinstance(value, tuple)
        else {"name": key, "value": value}
        for key, value in values.items()
    ]
    box = {"x": 10 * x, "y": 10 * y, "width": 10 * width, "height": 10 * height}
    return {"id": x, "name": name, "type": kind, "properties": properties, **box}


@pytest.fixture
def read(tmp_path):
    def read(*things, layers=(), tiles=(), **options):
        document = {"width": WIDTH, "height": 4, "tilewidth": 10, "tileheight": 10}
        document["layers"] = [*layers, {"type": "objectgroup", "name": "Things", "objects": things}]
        document["tilesets"] = [{"firstgid": 1, "name": "set", "tiles": tiles}]
        (tmp_path / "cave.tmj").write_text(json.dumps(document))
        marks = {"start": (0, 2), "goal": (WIDTH - 1, 2)}
        level = load_level(tmp_path / "cave.tmj", **{"game": "platformer2d", **marks, **options})
        get_game(level.game).check(level)
        return level

    return read


def picture(level):
    return " ".join(row.tobytes().decode().rstrip(".") for row in level.grids[0]).strip()


def hindrances(level):
    return [each.name for each in level.origin.caveats if each.may_hinder]


LOCKS = {
    "a lone pair": ([thing("Gold Key", 1), thing("Gate", 2)], ".kK"),
    "colours": (
        [thing(name, x) for x, name in enumerate(("RedKey", "blue_key", "Door Blue", "red door"))],
        "mlLM",
    ),
    "numbers": ([thing(name, x) for x, name in enumerate(("key1", "key2", "door_02", "door_01"))], "lkKL"),
    "a shared class": (
        [
            thing(name, x, kind="Prop")
            for x, name in enumerate(("Moon Key", "Sun Key", "Sun Door", "Moon Door"))
        ],
        "lkKL",
    ),
    "properties": (
        [
            thing(name, x, key_id=id)
            for x, (name, id) in enumerate(zip(["Key"] * 2 + ["Door"] * 2, (0, 1, 1, 0), strict=True))
        ],
        "lkKL",
    ),
    "a door names its key": (
        [
            thing("a", 1, kind="key"),
            thing("b", 2, kind="key"),
            thing("Door", 3, requires="b"),
            thing("Door", 4, key="a"),
        ],
        ".lkKL",
    ),
    "references either way": (
        [thing("Key", 1, opens=(4,)), thing("Key", 2), thing("Door", 3, needs=(2,)), thing("Door", 4)],
        ".lkKL",
    ),
    "a door key is a key": ([thing("Door Key", 1), thing("Key Door", 2)], ".kK"),
    "one key, two doors": ([thing("Red Key", 1), thing("Red Door", 2), thing("Red Door", 4)], ".mM.M"),
    "a key alone locks the goal": ([thing("Key", 1)], ".k" + "." * (WIDTH - 3) + "K"),
}


@pytest.mark.parametrize("case", LOCKS)
def test_keys_find_their_doors(read, case):
    things, expected = LOCKS[case]
    level = read(*things, start=(0, 0))
    assert (picture(level), hindrances(level)) == (expected, [])


def test_an_unclear_pairing_is_a_caveat_until_the_user_settles_it(read):
    things = thing("Key", 1), thing("Key", 2), thing("Door", 3), thing("Door", 5)
    assert hindrances(read(*things)) == ["Door"]
    level = read(*things, roles={"Key": "blue_key", "Door": "blue_door"})
    assert (picture(level), level.origin.caveats) == (".llL.L", ())


def test_confirming_the_roles_that_init_suggests_keeps_a_locked_exit(read):
    things = (
        thing("brass", 1, kind="key"),
        thing("exit", 3, kind="door", key="brass"),
        thing("", 5, kind="door"),
    )
    level = read(*things, goal=None, roles={"key": "key", "door": "ignore"})
    assert (picture(level), level.goal[:2], hindrances(level)) == (".k.K", (3, 2), [])


def test_a_door_of_another_colour_or_with_a_lever_is_left_open(read):
    assert hindrances(read(thing("Red Key", 1), thing("Blue Door", 2))) == ["Blue Door"]
    assert "Gate" in hindrances(read(thing("Key", 1), thing("Gate", 2), thing("Lever", 3, works=(2,))))


def test_a_colour_too_many_is_a_caveat(read):
    colours = enumerate(("green", "red", "pink", "blue"), 1)
    level = read(
        *(thing(f"{hue} {name}", x + by) for x, hue in colours for name, by in (("key", 0), ("door", 5)))
    )
    assert (picture(level), hindrances(level)) == (".km.l.KM.L", ["pink door"])


def test_keys_and_doors_may_be_tiles(read):
    data = [0] * WIDTH + [0, 0, 0, 2] + [0] * (WIDTH - 4) + [0, 1, 0, 2] + [0] * (2 * WIDTH - 4)
    layer = {"type": "tilelayer", "name": "Items", "width": WIDTH, "height": 4, "data": data}
    level = read(layers=[layer], tiles=[{"id": 0, "type": "red_key"}, {"id": 1, "type": "red_lock"}])
    assert (picture(level), hindrances(level)) == ("...M .m.M", [])


def portals(*names, **options):
    return [thing(name, 2 + 2 * index, **options) for index, name in enumerate(names)]


TELEPORTS = {
    "a lone pair": (portals("Portal A", "Portal B"), "..1.1"),
    "names": (portals("warp_red", "warp_blue", "warp_blue", "warp_red"), "..1.2.2.1"),
    "names with ends": (portals("warp1a", "warp2a", "warp2b", "warp1b"), "..1.2.2.1"),
    "properties": ([thing("Portal", x, channel=x % 4) for x in (2, 4, 6, 8)], "..2.1.2.1"),
    "targets": ([thing("a", 2, kind="teleport", to="b"), thing("b", 4, kind="teleport", to="a")], "..1.1"),
    "a partner": ([thing("Portal", 2, partner=(4,)), thing("Portal", 4)], "..1.1"),
    "in and out": (portals("teleport_in", "teleport_in", "teleport_out"), "......@ ..1.1.1"),
    "a point": ([thing("Portal", 2, target=(6,)), thing("", 6, 3, 0, 0)], "......@ ..1...1"),
    "a ring of doors": (
        [thing(f"entrance{x}", x, kind="door", to=f"entrance{x % 9 + 3}", level="cave") for x in (3, 6, 9)],
        "....@..@..@ ...13.21.32",
    ),
}


@pytest.mark.parametrize("case", TELEPORTS)
def test_teleports_find_their_partners(read, case):
    things, expected = TELEPORTS[case]
    level = read(*things)
    assert sorted(picture(level)) == sorted(expected) and not level.origin.caveats
    # Which pair gets which number doesn't matter.
    assert len(set(zip(picture(level), expected, strict=True))) == len(set(expected))
    assert level.settings.get("teleport_by") == ("up" if "doors" in case else None)


@pytest.mark.parametrize(
    "things",
    [
        portals("Portal", "Portal", "Portal"),
        portals("Portal", "Portal", level="dungeon.tmx"),
        [thing("Portal", 2), thing("Portal", 3)],
    ],
)
def test_teleports_that_cannot_be_joined_are_caveats(read, things):
    level = read(*things)
    assert (picture(level), hindrances(level)) == ("", ["Portal"])


def test_a_pair_too_many_is_a_caveat(read):
    level = read(*(thing(f"Portal {x}", 2 * x, y) for x in range(1, 11) for y in (0, 2)))
    assert hindrances(level) == ["Portal 10"] and picture(level).count("9") == 2


def test_hazards_and_solids_with_a_path_move(read):
    def moving(name, **values):
        return picture(read(thing(name, 2, 1, path=(5,), **values), thing("", 5, 1, 0, 0)))

    assert moving("Saw") == "..x~~~"
    assert moving("Wall") == moving("Lift", solid=True) == "..%~~~"
    assert moving("Lift") == moving("Lift", platform=True) == "..=~~~"
    assert picture(read(thing("Moving Saw", 2, 1, 4))) == "..x~~~"


def test_a_track_runs_through_a_hazard_and_is_cut_by_a_wall(read):
    lift = thing("Lift", 2, 1, path=(6,)), thing("", 6, 1, 0, 0)
    level = read(*lift, thing("Spikes", 4, 1))
    assert (picture(level), level.origin.caveats) == ("..=~!~~", ())
    assert [each.name for each in read(*lift, thing("Wall", 4, 1)).origin.caveats] == ["Lift"]


def test_the_readers_know_how_large_a_body_can_be():
    limits = {(each.low, each.high) for each in SETTINGS if each.name in BODY_SETTINGS}
    assert limits == {(SMALLEST_BODY, LARGEST_BODY)}
