from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.evolution.settings import search_settings
from gpagents.games.platformer2d import GAME
from gpagents.games.state import Outcome
from gpagents.levels.model import Level, Point, grid_of
from gpagents.methods import open_search

ROAD = "." * 30
CLOSED = {"ceiling": "closed"}


def why_impossible(level):
    return GAME.why_impossible(level, GAME.build(level))


@pytest.mark.parametrize(
    ("rows", "settings", "reason"),
    [
        ("..### S.#G# #####", {}, "the goal is walled off"),
        ("..#.# S.#G# #####", {}, None),
        ("..#.# S.#G# #####", CLOSED, "walled off"),
        ("..### S.#G# #####", {"finish": "column"}, None),
        ("..### S.^G# #####", {}, None),
        ("SBc%.G", CLOSED, None),
        ("S1#1G", CLOSED, None),
        (".@#.. S1#1G", CLOSED, "walled off"),
        ("..#@. S1#1G", CLOSED, None),
        ("SkKlLmMG", CLOSED, None),
        ("SKkG", CLOSED, "the gold key lies behind its own door"),
        ("MSLG", CLOSED, "the goal lies behind a blue door, and there is no blue key"),
        ("m#SMG", CLOSED, "the player can't get to the red key"),
        ("kLSKG", CLOSED, "the gold key behind another that stays locked"),
        (
            "..#.. S...G #####",
            {"body_height": 2, **CLOSED},
            "the player, 2 tiles tall, fits through no way",
        ),
        (".S. #.# .G. ###", {"body_width": 1.5}, "the player, 1.5 tiles wide,"),
        ("..#.. S.#.G #####", {"body_height": 2, **CLOSED}, "walled off"),
        ("So#o#G", {"finish": "coins", **CLOSED}, "the coin at 3,0 is walled off"),
        ("So.o#G", {"finish": "coins", **CLOSED}, None),
        (f"S{ROAD}G", {"time_limit": 60}, "the goal is too far"),
        (f"S{ROAD}G", {"time_limit": 60, "dash_distance": 30, "dash_speed": 45}, None),
        (f"S1{ROAD}1G", {"time_limit": 60}, None),
        (f"S1.1{ROAD}G", {"time_limit": 60}, "too far"),
        (f"SoG{ROAD}o", {"time_limit": 60, "finish": "coins"}, "the coin at 33,0 is too far"),
    ],
)
def test_why_impossible(level, rows, settings, reason):
    found = why_impossible(level(rows, **settings))
    assert reason in found if reason else found is None


CHOICES = {
    "body_height": (0.9, 0.9, 1, 1.3, 2, 2.5),
    "body_width": (0.75, 0.75, 1, 1.5, 2.2),
    "air_jumps": (0, 1, 5),
    "wall_jump": ("no", "yes"),
    "wall_push": (11, 30),
    "dash_distance": (0, 9),
    "run_speed": (2, 11),
    "platform_speed": (0.5, 12),
    "drop_through": ("no", "yes"),
    "ceiling": ("open", "closed", "closed"),
    "break_by": ("head", "touch"),
    "teleport_by": ("touch", "up"),
    "finish": ("tile", "tile", "column", "coins"),
}


def random_level(random):
    """A small one, whose start has room."""
    while True:
        width, height = random.randint(5, 10), random.randint(3, 6)
        rows = [random.choices(".#", (2, 1), k=width) for _ in range(height)]
        rows[-1] = random.choices(".#", (1, 5), k=width)
        cells = random.sample([Point(x, y) for x in range(width) for y in range(height)], 15)
        things = random.sample(["11", "22@", "kK", "lLL", "K", "BB", "cc", "s", "%~", "=|", "-", "H"], 4)
        for cell, char in zip(cells, "..o" + "".join(things), strict=False):
            rows[cell.y][cell.x] = char
        settings = {name: str(random.choice(values)) for name, values in CHOICES.items()}
        level = Level(GAME.name, "random", (grid_of(["".join(row) for row in rows]),), *cells[:2], settings)
        try:
            return level, GAME.build(level)
        except InputError:
            continue


def frames_to_win(level, world, random):
    """By random play; None if it doesn't win."""
    episode = Episode(level, world=world)
    for _ in range(30):
        held = random.randrange(1 << len(GAME.vocabulary.controls))
        for _ in range(random.randint(1, 12)):
            episode.press(held)
            if episode.over:
                return episode.world.s.frame if episode.world.s.outcome == Outcome.WON else None
    return None


def test_no_level_that_is_won_is_called_impossible():
    random, counts = Random(0), Counter()
    for _ in range(200):
        level, world = random_level(random)
        if frames := frames_to_win(level, world, random):
            counts["won"] += 1
            assert not why_impossible(replace(level, settings={**level.settings, "time_limit": str(frames)}))
        elif GAME.why_impossible(level, world):
            counts["impossible"] += 1
            with open_search([level], search_settings({"evaluations": 600, "slip": 0}), 1) as search:
                assert not search.run().solved
    assert min(counts["won"], counts["impossible"]) >= 25
