import zlib
from dataclasses import replace

import numpy as np
import pytest

from gpagents import format_level, generate, load_levels
from gpagents.errors import InputError
from gpagents.evolution.settings import search_settings
from gpagents.games.platformer2d import GAME
from gpagents.methods import open_search

SWITCHED_OFF = {
    "air_jumps": {"air_jumps": "0"},
    "wall_jump": {"wall_jump": "no"},
    "dash": {"dash_distance": "0"},
    "drop_through": {"drop_through": "no"},
}
REPLACED = {
    "spring": (b"s", "."),
    "key": (b"klm", "."),
    "teleport": (b"123456789", "."),
    "breakable": (b"B", "#"),
    "crumbling": (b"c", "."),
    "block_platform": (b"%", "."),
}
HELPS = [*SWITCHED_OFF, *REPLACED]


def without(level, mechanic):
    if mechanic in SWITCHED_OFF:
        return replace(level, settings={**level.settings, **SWITCHED_OFF[mechanic]})
    (chars, other), grid = REPLACED[mechanic], level.grids[0].copy()
    grid[np.isin(grid, list(chars))] = ord(other)
    return replace(level, grids=(grid,))


def search_wins(level):
    settings = search_settings({"agent": "basic", "evaluations": 100_000, "slip": 0})
    with open_search([level], settings, 1) as search:
        return search.run().solved == 1


@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_generated_levels_differ_by_seed_and_can_be_won(has_a_way, difficulty):
    levels = [GAME.generate(seed, difficulty) for seed in range(12)]
    assert len({level.grids[0].tobytes() for level in levels}) == 12
    assert all(map(has_a_way, levels))
    assert search_wins(levels[0])


def test_a_seed_keeps_its_level():
    text = "".join(format_level(GAME.generate(seed, seed / 9)) for seed in range(10))
    assert zlib.crc32(text.encode()) == 4256910288


@pytest.mark.parametrize(
    "names", [*([name] for name in HELPS), ["air_jumps", "wall_jump", "spring"], HELPS], ids="+".join
)
def test_a_level_needs_each_mechanic_that_was_asked_for(has_a_way, names):
    for seed, difficulty in enumerate((0, 1) if names != HELPS else (0,)):
        [level] = generate(GAME.name, seed=seed, difficulty=difficulty, mechanics=names)
        assert has_a_way(level)
        assert [name for name in names if has_a_way(without(level, name))] == []


@pytest.mark.parametrize(
    "names", [["air_jumps", "wall_jump", "spring"], [each.name for each in GAME.mechanics][2:]]
)
def test_a_level_with_mechanics_can_be_won(names):
    assert search_wins(*generate(GAME.name, difficulty=0.3, mechanics=names))


def test_difficulty_raises_the_walls():
    def highest_step(difficulty):
        levels = generate(GAME.name, 10, difficulty=difficulty, mechanics="wall_jump")
        return np.mean([np.diff((level.grids[0] == ord("#")).sum(0)).max() for level in levels])

    assert highest_step(1) > highest_step(0) + 1.5


def test_a_setting_asks_for_its_mechanic():
    by_name = generate(GAME.name, mechanics="Wall-Jumps, air_jump,springs")
    settings = {"air_jumps": 1, "WALL_JUMP": True, "drop_through": "no", "gravity": 66}
    assert by_name == generate(GAME.name, mechanics=["spring"], settings=settings)
    assert (
        generate(GAME.name, mechanics="air_jumps", settings={"air_jumps": 2})[0].settings["air_jumps"] == "2"
    )


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"mechanics": "sprung"}, "Did you mean `spring`"),
        ({"settings": {"air_jump": 1}}, "Did you mean `air_jumps`"),
        ({"settings": {"dash_distance": 1}}, "from 3 to 30"),
        ({"settings": {"jump_height": 2}}, "can't build for `jump_height`"),
        ({"mechanics": "wall_jump", "settings": {"wall_jump": "no"}}, "switches off"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(request_, message):
    with pytest.raises(InputError, match=message):
        generate(GAME.name, **request_)


def test_every_built_in_level_has_a_way(has_a_way):
    assert [level.name for level in load_levels("platformer2d/") if not has_a_way(level)] == []


@pytest.mark.parametrize(
    ("name", "mechanic"),
    [
        ("cloud_hop", "air_jumps"),
        ("chimneys", "wall_jump"),
        ("long_shot", "dash"),
        ("springboard", "spring"),
        ("locksmith", "key"),
        ("portals", "teleport"),
        ("quarry", "breakable"),
        ("quarry", "crumbling"),
        ("sawmill", "block_platform"),
        ("cellar", "drop_through"),
    ],
)
def test_a_built_in_level_needs_what_it_teaches(has_a_way, name, mechanic):
    assert not has_a_way(without(*load_levels(f"platformer2d/{name}"), mechanic))
