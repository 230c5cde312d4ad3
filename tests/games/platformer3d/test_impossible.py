from dataclasses import replace

import numpy as np
import pytest

from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.games.platformer3d import GAME
from gpagents.games.state import Outcome
from gpagents.languages.parser import parse
from gpagents.levels.model import Level, Point


def between_walls(*rows):
    return [f"{'#' * len(row)} {row} {'#' * len(row)}" for row in rows]


def reason(level):
    return GAME.why_impossible(level, GAME.build(level))


@pytest.mark.parametrize(
    ("layers", "settings", "words"),
    [
        (("##### ##### #####", "S.### ..#G# ..###", "..... ...#. ....."), {}, "sealed off"),
        (("###", "S..", "...", "...", "..G"), {}, "too high or too far"),
        (("###", "S.#", "..#", "..#", "..G"), {}, "too high or too far"),
        (("#.......#", "S.......G"), {}, "too high or too far"),
        (between_walls("#" * 12, f"#{'^' * 10}#", f"S{'.' * 10}G", "." * 12), {}, "too high or too far"),
        (("#########", "S.......G"), {"time_limit": 30}, "in 30 frames"),
    ],
)
def test_reasons(level, layers, settings, words):
    assert words in reason(level(*layers, **settings))


def test_a_higher_jump_takes_the_reason_away(level):
    assert reason(level("###", "S..", "...", "...", "..G", jump_height=2.5, hop_height=2.5)) is None


def visited_by_random_play(level, rng):
    """Every cell that the head passes through."""
    cells, world = set(), GAME.build(level)
    for _ in range(25):
        steps = " ".join(
            f"(rotate_x {rng.integers(-180, 180)}) start_up (wait {rng.integers(1, 14)}) start_jumping "
            f"(wait {rng.integers(1, 35)}) stop_jumping"
            for _ in range(5)
        )
        brain = brain_of([parse(f"(progn {steps})", "lisp", GAME.vocabulary, "random.lisp")])
        episode = Episode(level, brain, world=world)
        trail = episode.record(400)[: None if episode.outcome == Outcome.PLAYING else -1]
        places = np.column_stack([trail[axis] for axis in "xyz"]) / GAME.scale + (0, 0, 0.85)
        cells |= set(map(tuple, np.floor(places).astype(int).tolist()))
    return cells


@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_no_cell_that_play_reaches_is_called_impossible(seed):
    rng = np.random.default_rng(seed)
    block = rng.choice(list(b".#^e"), (7, 12, 12), p=(0.91, 0.07, 0.01, 0.01)).astype(np.uint8)
    block[2:5, 6, 6] = list(b"#..")
    settings = {"jump_height": str(rng.choice([0.6, 1.3, 2.2])), "hop_height": "3", "ledge_frames": str(seed)}
    level = Level("platformer3d", "noise", tuple(block), Point(6, 6, 3), Point(0, 0, 7), settings)
    inside = [
        Point(*cell)
        for cell in sorted(visited_by_random_play(level, rng))
        if min(cell) >= 0 and max(cell[:2]) < 12 and cell[2] < 7
    ]
    assert len(inside) > 10
    for goal in inside:
        w = GAME.build(moved := replace(level, goal=goal))
        w.rules.has_route = False
        assert GAME.why_impossible(moved, w) is None, goal


@pytest.mark.parametrize(("distance", "possible"), [(12, True), (30, False)])
def test_a_long_fall_carries_further_than_a_short_one(distance, possible):
    block = np.full((42, 1, distance + 1), ord("."), np.uint8)
    block[:41, 0, 0] = block[0, 0, -1] = ord("#")
    level = Level(GAME.name, "tower", tuple(block), Point(0, 0, 41), Point(distance, 0, 1))
    assert (GAME.why_impossible(level, GAME.build(level)) is None) == possible
