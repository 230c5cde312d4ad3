import contextlib
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpagents.errors import InputError
from gpagents.games.castle import GAME
from gpagents.games.castle.distances import walk_length
from gpagents.games.legend import count_roles
from gpagents.levels.format import format_level, parse_level
from gpagents.levels.readers.gamemaps import decode
from gpagents.loading import load_level, load_levels

MARKER = 0xABCD


def words(*values):
    return struct.pack(f"<{len(values)}H", *values)


def plain(*cells):
    """A plane packed with neither copies nor runs."""
    return words(2 * len(cells) + 2, 2 * len(cells), *cells)


def write_pair(folder, walls, things, width, names=("GAMEMAPS.WL6", "MAPHEAD.WL6")):
    header = struct.pack("<3i3H2H16s", 46, 46 + len(walls), 0, len(walls), len(things), 0, width, 1, b"Tiny")
    (folder / names[0]).write_bytes(b"TED5v1.0" + header + walls + things)
    (folder / names[1]).write_bytes(struct.pack("<H2i", MARKER, 0, 8))
    return folder / names[0]


@pytest.fixture(scope="module")
def shareware(data):
    return load_levels(data / "wolf" / "GAMEMAPS.WL1")


def test_the_first_map_has_the_published_checksums_and_start(data):
    first = next(decode(data / "wolf" / "GAMEMAPS.WL1"))
    assert (zlib.crc32(first.walls), zlib.crc32(first.things)) == (0xB8D06305, 0x52EF76A0)
    level = load_level(f"{data}/wolf/GAMEMAPS.WL1#1")
    assert (level.start[:2], level.settings["facing"]) == ((29, 57), "east")


def test_enemy_counts_and_walk_lengths_are_the_published_ones(shareware):
    worlds = [GAME.build(level) for level in shareware]
    enemies = [11, 40, 32, 22, 47, 22, 28, 21, 1, 22]
    assert [w.rules.enemy_count for w in worlds] == enemies
    assert [count_roles(GAME.legend, level)["enemy"] for level in shareware] == enemies
    assert [walk_length(w) for w in worlds] == [126, 162, 192, 159, 233, 379, 234, 179, 51, 565]


def test_maps_survive_our_own_format(shareware):
    assert all(parse_level(format_level(level), "x.level") == level for level in shareware)


def test_copies_escapes_and_runs_are_expanded(tmp_path):
    near, far, escape = bytes([3, 0xA7, 1]), bytes([2, 0xA8, 1, 0]), bytes([0, 0xA7, 0x12])
    walls = words(22, 20, 7) + near + far + escape + words(MARKER, 3, 9)
    (decoded,) = decode(write_pair(tmp_path, walls, plain(*[0] * 10), 10))
    assert decoded.walls.tolist() == [[7] * 6 + [0xA712] + [9] * 3]


def test_codes_become_tiles_and_orders(tmp_path):
    walls = plain(108, 108, 106, 108, 108, 108, 92, 1, 21, 108)
    things = plain(19, 112, 110, 116 + 36 + 1, 138 + 72, 96, 0, 98, 0, 300)
    level = load_level(write_pair(tmp_path, walls, things, 10))
    assert [grid.tobytes() for grid in level.grids] == [b".gg28.YPX.", b".){^)v...."]
    assert (level.name, level.settings["facing"]) == ("Tiny", "north")
    assert "codes 300" in level.origin.notes[-1]


@pytest.mark.parametrize("names", [("gamemaps.wl1", "MAPHEAD.WL1"), ("GameMaps.SOD", "maphead.sod")])
def test_letter_case_is_ignored_and_a_folder_is_one_pair(tmp_path, names):
    path = write_pair(tmp_path, plain(108, 21), plain(20, 0), 2, names)
    assert load_levels(tmp_path) == load_levels(path)
    assert load_levels(tmp_path / names[1]) == load_levels(path)


def test_a_lone_file_names_its_missing_partner(tmp_path):
    path = write_pair(tmp_path, plain(108), plain(20), 1, ("GAMEMAPS.WL1", "other"))
    with pytest.raises(InputError, match=r"no MAPHEAD\.WL1 beside it"):
        load_levels(path)


@pytest.mark.parametrize(
    ("walls", "width", "cause"),
    [
        (words(6, 4, 1), 2, "ends too soon"),
        (words(6, 4) + bytes([2, 0xA7, 9]), 2, "copies from outside"),
        (words(8, 4, MARKER, 65535, 1), 2, "runs don't fill"),
        (plain(1, 1, 1), 2, "map's size"),
        (plain(1, 1), 60000, "the limit is 64"),
    ],
)
def test_damage_is_named(tmp_path, walls, width, cause):
    with pytest.raises(InputError, match=f"map 1 can't be read: .*{cause}"):
        load_levels(write_pair(tmp_path, walls, plain(20, 0), width))


@given(st.lists(st.integers(0, 260), min_size=16, max_size=16), st.integers(0, 120), st.binary(max_size=2))
def test_any_file_gives_a_level_or_a_message(tmp_path_factory, codes, at, noise):
    path = write_pair(tmp_path_factory.mktemp("pair"), plain(108, *codes[:8]), plain(20, *codes[8:]), 9)
    raw = path.read_bytes()
    path.write_bytes(raw[:at] + noise + raw[at + len(noise) :])
    with contextlib.suppress(InputError):
        level = load_level(path)
        assert np.isin(level.grids, [ord(tile.char) for tile in GAME.legend]).all()
        GAME.build(level)


def corridor(folder, suffix, *things, walls=None):
    walls, names = walls or [108] * len(things), (f"GAMEMAPS.{suffix}", f"MAPHEAD.{suffix}")
    return load_level(write_pair(folder, plain(*walls), plain(*things), len(things), names))


@pytest.mark.parametrize(
    ("suffix", "boss"), [("WL6", 214), ("WL6", 197), *(("SOD", n) for n in (125, 142, 143, 161))]
)
def test_bosses_who_drop_the_gold_key(tmp_path, suffix, boss):
    level = corridor(tmp_path, suffix, 20, boss, 0, 0, 0, walls=[108, 108, 92, 108, 21])
    assert (walk_length(GAME.build(level)), level.settings.get("boss_wins")) == (3, None)


@pytest.mark.parametrize(("suffix", "boss"), [("SOD", 107), *(("WL6", n) for n in (178, 179, 196, 215))])
def test_bosses_whose_death_wins(tmp_path, suffix, boss):
    level = corridor(tmp_path, suffix, 20, 0, boss)
    assert (level.settings["boss_wins"], GAME.why_impossible(level, GAME.build(level))) == ("yes", None)


@pytest.mark.parametrize("suffix", ["WL1", "SOD", "sdm", "SD1", "SD2", "SD3"])
def test_spear_of_destiny_has_its_own_table(tmp_path, suffix):
    level = corridor(tmp_path, suffix, 20, 38, 63, 67, 71, 72, 73, 74, 214, 216, 252)
    assert level.grids[0].tobytes() == (b"..O.....Bo6" if suffix == "WL1" else b".O!OOaOV.o6")


def test_unknown_codes_are_caveats_and_only_those_on_the_floor_may_hinder(tmp_path):
    level = load_level(write_pair(tmp_path, plain(108, 108, 96, 1, 21), plain(20, 300, 0, 301, 0), 5))
    assert [(each.name, each.may_hinder, each.cells[:, 0].tolist()) for each in level.origin.caveats] == [
        ("unknown doors", False, [2]),
        ("unknown things", False, [1, 3]),
        ("unknown things", True, [1]),
    ]
