"""Any level that a game accepts is safe: at any settings, nothing leaves the arrays or passes a wall."""

from random import Random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games import game_names, get_game
from gpagents.games.castle.player import RADIUS as CASTLE_RADIUS
from gpagents.games.castle.world import MARGIN, STRIDE
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.platformer3d.world import HEIGHT, RADIUS
from gpagents.games.settings import TIME_LIMIT
from gpagents.games.state import NO_ACTION
from gpagents.levels.model import EMPTY, Level, Point

FRAMES = 150
WALLED_IN = {"pathfinder": "xy", "ant": "xy", "castle": "xy", "platformer2d": "x"}
"""The axes along which a player can't leave the grid."""


def values(setting):
    if isinstance(setting.default, bool):
        return st.sampled_from(["yes", "no"])
    if isinstance(setting.default, str):
        return st.sampled_from(setting.choices)
    ends = [setting.high, setting.low, setting.default]
    return st.sampled_from([str(type(setting.default)(value)) for value in ends])


@st.composite
def levels(draw, game):
    # Most mixes of the pipes' lengths contradict each other, so those games change a few at a time.
    most = 3 if game.name in ("flappy", "swimmy") else None
    changed = draw(
        st.just(game.settings) if not most else st.sets(st.sampled_from(game.settings), max_size=most)
    )
    chosen = {setting.name: draw(values(setting)) for setting in sorted(changed, key=game.settings.index)}
    if chosen.get("rocks", "1") != "1" and chosen["splits"] != "0":
        chosen["rocks"] = str(128 >> int(chosen["splits"]))
    if not game.legend:
        return Level(game.name, "extreme", settings=chosen)
    depth = draw(st.integers(2, 5)) if game.grids_are == "layers" else 1
    shape = depth, draw(st.sampled_from([7, 1, 2, 14])), draw(st.sampled_from([7, 1, 2, 14]))
    # Doors and teleports are no step, and must come in pairs. A moving block must be a rectangle.
    others = [tile.char for tile in game.legend if not tile.name.startswith(("door_", "teleport_", "block_"))]
    walls = "#" * ("#" in others)
    palette = (
        "." * draw(st.integers(0, 12)) + walls + "".join(draw(st.lists(st.sampled_from(others), min_size=1)))
    )
    noise = np.random.default_rng(draw(st.integers(0, 1000)))
    block = noise.choice(list(palette.encode()), shape).astype(np.uint8)
    start, goal = (Point(*map(int, noise.integers(shape[::-1]))) for _ in range(2))
    if depth > 1:
        start = start._replace(z=max(start.z, 1))
        block[start.z - 1, start.y, start.x] = ord("#")
    for x, y, z in (start, goal):
        block[z, y, x] = EMPTY
    return Level(game.name, "extreme", tuple(block), start, goal if game.has_goal else None, chosen)


def body(game, w):
    """The lowest and the highest corner of the player, in the game's units."""
    at = np.array([w.s.x, w.s.y, w.s.z], np.int64)
    if game.name == "platformer2d":
        half = np.array([w.rules.half_width, w.rules.half_height, 0])
        return at - half, at + half - [1, 1, 0]
    if game.name == "platformer3d":
        return at - [RADIUS, RADIUS, 0], at + np.array([RADIUS, RADIUS, HEIGHT]) - 1
    half = CASTLE_RADIUS * (game.name == "castle") * np.array([1, 1, 0])
    return at - half, at + half


def check_walls(game, level, solid, w, cell_before):
    low, high = (corner // game.scale for corner in body(game, w))
    for axis in map("xy".index, WALLED_IN.get(game.name, "")):
        assert low[axis] >= 0 and high[axis] < solid.shape[2 - axis]
    assert not solid[tuple(map(slice, low.clip(0)[::-1], (high + 1).clip(0)[::-1]))].any()
    if game.name == "castle":
        for enemy in w.s.enemies[: w.rules.enemy_count]:
            y, x = divmod(int(enemy["cell"]), STRIDE)
            assert not solid[0, y - MARGIN, x - MARGIN]
            assert not solid[0, enemy["y"] // game.scale, enemy["x"] // game.scale]
    if game.name != "ant" and cell_before is not None:
        assert np.abs(low - cell_before).max() <= 1, "a move this long could skip a wall"
    return low


@pytest.mark.parametrize("game", [get_game(name) for name in game_names()], ids=game_names())
@settings(max_examples=25, suppress_health_check=[HealthCheck.filter_too_much])
@given(st.data())
def test_random_play_stays_within_the_arrays_and_the_walls(game, data):
    level, random = data.draw(levels(game)), Random(data.draw(st.integers(0, 1000)))
    try:
        episode = Episode(level, seed=random.randrange(100))
    except InputError:
        reject()
    vocabulary, cell = game.vocabulary, None
    solid = np.isin(level.grids, [ord(tile.char) for tile in game.legend if tile.role == BLOCKING_ROLE])
    yes_no = np.array([not word.numeric for word in vocabulary.sensors])
    if level.settings.get(TIME_LIMIT.name) == str(TIME_LIMIT.high) and game.legend:
        episode.world.s.frame = TIME_LIMIT.high - FRAMES
    for frame in range(FRAMES):
        if frame % 15 == 0:
            held = random.getrandbits(len(vocabulary.controls))
        readings = episode.sensors()
        assert np.isfinite(readings).all() and np.isin(readings[yes_no], (0, 1)).all()
        if game.legend:
            cell = check_walls(game, level, solid, episode.world, cell)
        marks = episode.world.marks
        assert marks.log[0] == np.count_nonzero(marks.values)
        if episode.over:
            break
        action = random.randrange(NO_ACTION, len(vocabulary.actions))
        episode.press(held, action, random.choice([-180, 180, 0, 0, 0, 37]))
