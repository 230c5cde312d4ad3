from collections import Counter
from random import Random

import numpy as np
import pytest

from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.games.state import Outcome
from gpagents.levels.model import Level, Point, grid_of


def level_of(game, *layers, **settings):
    marks = {
        char: Point(row.index(char), y, z)
        for z, layer in enumerate(layers)
        for y, row in enumerate(layer.split())
        for char in "SG"
        if char in row
    }
    grids = tuple(grid_of(layer.replace("S", ".").replace("G", ".").split()) for layer in layers)
    return Level(game, "test", grids, marks["S"], marks.get("G"), {k: str(v) for k, v in settings.items()})


def why_lost_after(level, *moves):
    """Each move is a control or an action, and its frames."""
    episode = Episode(level)
    words = episode.game.vocabulary
    controls, actions = ([word.name for word in kind] for kind in (words.controls, words.actions))
    for name, frames in moves:
        for _ in range(frames):
            episode.press(
                1 << controls.index(name) if name in controls else 0,
                (*actions, name).index(name) if name in actions else -1,
            )
    assert not episode.over
    return episode.game.why_lost(level, episode.world)


def pit(depth, bottom="..."):
    return " ".join(["S.......G", *["##...####"] * (depth - 1), f"##{bottom}####", "#" * 9])


INTO_THE_PIT = ("right", 20), ("nothing", 60)


@pytest.mark.parametrize(
    ("rows", "settings", "is_lost"),
    [
        (pit(4), {}, False),
        (pit(5), {}, True),
        (pit(5), {"jump_height": 5.1}, False),
        (pit(5), {"wall_jump": "yes"}, False),
        (pit(7), {"air_jumps": 1}, False),
        (pit(9), {"air_jumps": 1}, True),
        (pit(7, "s.."), {"spring_height": 9}, False),
        (pit(7).replace("#...#", "#H..#"), {}, False),
        (pit(7, "1..").replace(".G", "1G"), {}, False),
    ],
)
def test_a_pit_is_a_trap_unless_something_lifts_the_player_out(rows, settings, is_lost):
    level = level_of("platformer2d", rows, **settings)
    assert why_lost_after(level) is None
    assert why_lost_after(level, *INTO_THE_PIT) == (
        "no jump rises high enough to get to the goal" if is_lost else None
    )


@pytest.mark.parametrize(("regrow", "is_lost"), [(0, True), (30, False)])
def test_a_step_that_has_crumbled_for_good_is_no_way_up(regrow, is_lost):
    level = level_of(
        "platformer2d", "......G ....### S...### c...### ....### ....### #######", regrow_seconds=regrow
    )
    assert why_lost_after(level, ("nothing", 5)) is None
    assert bool(why_lost_after(level, ("nothing", 90))) == is_lost


@pytest.mark.parametrize(("first", "reason"), [([("left", 12)], None), ([], "high enough")])
def test_a_key_left_behind_loses_the_level(first, reason):
    rows = " ".join(["k.S..####", *["###..####"] * 5, "###..K..G", "#" * 9])
    found = why_lost_after(
        level_of("platformer2d", rows, ceiling="closed"), *first, ("right", 40), ("nothing", 1)
    )
    assert reason in found if reason else found is None


@pytest.mark.parametrize(
    ("rows", "settings", "reason"),
    [
        ("..^... S.^..G ######", {"ceiling": "closed"}, "hazards seal the goal off"),
        ("..^... S.^..G ######", {}, None),
        ("..^... S.^..G ######", {"ceiling": "closed", "run_speed": 45}, None),
        ("..#... " * 4 + "S.#..G ######", {}, "no jump rises high enough to get to the goal"),
        ("..#... " * 3 + "S.#..G ######", {}, None),
        ("....#... " * 4 + "S..e#..G ########", {}, None),
    ],
)
def test_hazards_and_height_make_a_level_impossible_unless_it_was_imported(rows, settings, reason):
    level, game = level_of("platformer2d", rows, **settings), get_game("platformer2d")
    assert game.why_impossible(level, game.build(level)) == reason
    assert game.why_impossible(level.with_origin(imported=True), game.build(level)) is None


@pytest.mark.parametrize(("depth", "is_lost"), [(1, False), (2, True)])
def test_a_pit_among_cubes(depth, is_lost):
    ground, holed = "#" * 12, "#." + "#" * 10
    layers = [ground, *[holed] * depth, f"S{'.' * 10}G"]
    found = why_lost_after(level_of("platformer3d", *layers), ("up", 11), ("nothing", 40))
    assert bool(found) == is_lost


def test_lava_all_round_the_goal_seals_it_off():
    block = np.full((7, 7, 9), ord("."), np.uint8)
    block[:2], block[2:, :, 2:], block[2:6, 1:6, 3:8] = ord("#"), ord("^"), ord(".")
    level = Level("platformer3d", "test", tuple(block), Point(0, 3, 2), Point(5, 3, 2))
    game = get_game(level.game)
    assert game.why_impossible(level, game.build(level)) == "lava seals the goal off from the start"


def test_the_walker_is_lost_once_stamina_and_all_food_fall_short():
    level = level_of("pathfinder", "..S.f...G", stamina=9, food_value=4, facing="west")
    assert why_lost_after(level) is None
    assert why_lost_after(level, ("move_forward", 1)).endswith("takes 13, and there is 11 with all the food")
    ashore = level_of("pathfinder", "..~S~~G", wading="no", facing="west")
    ashore.grids[0][0, 3] = ord("~")  # It starts in the water.
    assert why_lost_after(ashore, ("move_forward", 1)) is None
    assert "walled off from here" in why_lost_after(ashore, ("move_forward", 2))


SIDE_VIEW = {
    "body_height": (0.9, 0.9, 0.5, 1.4, 2.6),
    "body_width": (0.75, 0.75, 0.4, 1.5),
    "jump_height": (0, 0.9, 1.05, 1.9, 2.4),
    "air_jumps": (0, 0, 1),
    "air_jump_height": (0.6, 1.2),
    "bounce_height": (0.5, 3),
    "spring_height": (1, 3),
    "climb_speed": (6, 30),
    "ledge_frames": (0, 12),
    "dash_distance": (0, 0, 0, 4),
    "run_speed": (7, 11, 11, 14, 30),
    "ceiling": ("open", "closed"),
    "crumble_seconds": (0.1,),
    "finish": ("tile", "tile", "tile", "coins"),
}
GAMES = {
    "platformer2d": (
        "......###^^",
        ["11", "kK", "cc", "s", "=|", "=~", "-", "HH", "e", "w", "C", "B"],
        1,
        SIDE_VIEW,
    ),
    "platformer3d": (
        ".....###^",
        ["e", "o"],
        5,
        {"jump_height": (0, 0.6, 0.6, 1.3, 2.1), "ledge_frames": (0, 12)},
    ),
    "pathfinder": (
        "....#~~:",
        ["f", "?", "11", "__"],
        1,
        {"stamina": (8, 14, 24), "food_value": (3, 9), "wading": ("yes", "no")},
    ),
}


def random_level(name, random):
    tiles, things, depth, choices = GAMES[name]
    width, height = random.randint(4, 7), random.randint(4, 7)
    block = np.array(random.choices(tiles.encode(), k=depth * height * width), np.uint8).reshape(
        depth, height, -1
    )
    cells = random.sample([Point(x, y, z) for z, y, x in np.ndindex(block.shape) if z or depth == 1], 9)
    if get_game(name).down:
        block[(0,) if depth > 1 else (0, -1)] = ord("#")
    if depth > 1:
        # A goal on the top layer is often out of reach.
        cells[1] = cells[1]._replace(z=depth - 1)
    extras = "o" * (name != "pathfinder") + "".join(random.sample(things, 2))
    for cell, char in zip(cells, ".." + extras, strict=False):
        block[cell[::-1]] = ord(char)
    settings = {setting: str(random.choice(values)) for setting, values in choices.items()}
    return Level(name, "random", tuple(block), *cells[:2], settings)


def play_on(episode, random):
    words = episode.game.vocabulary
    held = random.randrange(1 << len(words.controls))
    for _ in range(random.randint(1, 14) if words.controls else 1):
        if not episode.over:
            episode.press(held, -1 if words.controls else random.choice((0, 0, 1, 2)))


def lost_states_against_play(name, seed, levels):
    """Random play goes on from ever new states. No state before a win may have been called lost."""
    random, counts = Random(seed), Counter()
    for _ in range(levels):
        try:
            episode = Episode(level := random_level(name, random))
        except InputError:
            continue
        game = episode.game
        states, seen = [(episode.save(), game.why_impossible(level, game.build(level)))], set()
        for _ in range(80):
            bookmark, reason = random.choice(states)
            episode.restore(bookmark)
            play_on(episode, random)
            s = episode.world.s
            if episode.outcome == Outcome.WON:
                assert not reason, (seed, reason, level.settings, level.start, level.goal, level.grids)
                counts["won"] += 1
            elif not episode.over:
                spot = (
                    *game.cells_at(np.array([s.x, s.y, s.z])).tolist(),
                    getattr(s, "heading", 0),
                    s.reserve,
                )
                if spot not in seen:
                    seen.add(spot)
                    states += [(episode.save(), reason or game.why_lost(level, episode.world))] * len(seen)
        counts["lost"] += any(reason for _, reason in states)
    return counts


@pytest.mark.parametrize(("name", "levels"), [("platformer2d", 50), ("platformer3d", 40), ("pathfinder", 60)])
def test_no_state_from_which_play_wins_is_called_lost(name, levels):
    counts = lost_states_against_play(name, 0, levels)
    assert counts["won"] >= 10 and counts["lost"] >= 3, counts
