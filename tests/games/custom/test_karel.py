from pathlib import Path

import pytest

import gpagents
from gpagents.engine.arena import Arena, Case
from gpagents.engine.episode import Episode
from gpagents.engine.runner import requests
from gpagents.evolution.fitness import Fitness
from gpagents.games.state import Outcome

KAREL = str(Path(__file__).parents[3] / "examples" / "karel.py")
MOVE, LEFT, RIGHT, PICK, PUT = range(5)
HEADINGS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
CIRCUIT = [
    *((x, y) for y in range(1, 7) for x in (range(2, 7) if y % 2 else range(6, 1, -1))),
    *((1, y) for y in range(6, 0, -1)),
]
"""Passes every cell once, and ends beside its start."""


def level(task, **settings):
    return gpagents.load_level(f"karel/{task}", game=KAREL, settings=settings)


def face(episode, heading):
    while episode.world.s.heading != heading:
        episode.press(action=RIGHT)


def walk(episode, x, y):
    """Along the column first, and then along the row."""
    s = episode.world.s
    while (s.x, s.y) != (x, y) and not episode.over:
        face(episode, HEADINGS.index((0, 1 if y > s.y else -1) if y != s.y else (1 if x > s.x else -1, 0)))
        episode.press(action=MOVE)


def next_cell(episode):
    return CIRCUIT[(CIRCUIT.index((episode.world.s.x, episode.world.s.y)) + 1) % 36]


def marked_cells(episode):
    """From left to right."""
    return sorted((at % 8, at // 8) for at, count in enumerate(episode.world.s.markers) if count)


def ending(episode):
    return episode.outcome, pytest.approx(episode.world.s.score)


@pytest.mark.parametrize(
    ("task", "columns"),
    [("doorkey", range(1, 4)), ("onestroke", range(1, 7)), ("seeder", range(2, 6)), ("snake", range(2, 6))],
)
def test_starts_follow_the_seed_and_cover_their_columns(task, columns):
    episode, starts = Episode(level(task)), set()
    for seed in range(300):
        episode.restart(seed)
        s = episode.world.s
        starts.add((s.x, s.y))
        assert (s.heading, episode.sensors()[3], s.target == 8 * s.y + s.x) == (0, 0, False)
    assert starts == {(x, y) for x in columns for y in range(1, 7)}


@pytest.mark.parametrize(("last", "expected"), [(PUT, (Outcome.WON, 1)), (PICK, (Outcome.LOST, -0.5))])
def test_the_key_opens_two_cells_of_the_wall(last, expected):
    episode = Episode(level("doorkey"), seed=5)
    key, goal = marked_cells(episode)

    def open_rows():
        rows = []
        for y in range(1, 7):
            walk(episode, 3, y)
            face(episode, 0)
            rows += [y] * int(episode.sensors()[0])
        return rows

    assert key[0] < 4 < goal[0]
    assert open_rows() == []
    walk(episode, *key)
    episode.press(action=PICK)
    assert (open_rows(), episode.world.s.score) == ([2, 3], 0.5)
    walk(episode, 5, 2)
    walk(episode, *goal)
    episode.press(action=last)
    assert ending(episode) == expected


@pytest.mark.parametrize(
    ("task", "actions", "score"),
    [("doorkey", [PUT], -1), ("seeder", [PUT, PUT], 1 / 36 - 1), ("seeder", [PUT, PICK], 1 / 36 - 1)],
)
def test_a_wrong_marker_fails(task, actions, score):
    episode = Episode(level(task))
    for action in actions:
        episode.press(action=action)
    assert ending(episode) == (Outcome.LOST, score)


@pytest.mark.parametrize(("task", "score"), [("onestroke", 35 / 36), ("seeder", 1), ("snake", 1)])
def test_going_round_the_circuit_wins(task, score):
    episode = Episode(level(task), seed=3)
    while not episode.over:
        if task == "seeder":
            episode.press(action=PUT)
        walk(episode, *next_cell(episode))
    assert ending(episode) == (Outcome.WON, score)


def test_a_cell_that_was_left_is_wall_and_turns_karel_round():
    episode = Episode(level("onestroke"))
    walk(episode, *next_cell(episode))
    s = episode.world.s
    before = s.x, s.y, s.heading, s.score
    face(episode, (s.heading + 2) % 4)
    assert episode.sensors()[0] == 0
    episode.press(action=MOVE)
    assert (s.x, s.y, s.heading, s.score) == before


@pytest.mark.parametrize(("meals", "outcome"), [(1, Outcome.PLAYING), (2, Outcome.LOST)])
def test_the_snake_grows_and_its_unseen_tail_counts(meals, outcome):
    episode = Episode(level("snake"), seed=1)
    s = episode.world.s
    while s.rewards < meals:
        walk(episode, *next_cell(episode))
    s.target = 0  # No more food, so that the length stays.
    while (s.x, s.y) != (4, 3):
        walk(episode, *next_cell(episode))
    for cell in [(4, 4), (3, 4)]:
        walk(episode, *cell)
    face(episode, 3)
    assert episode.sensors().tolist() == [1, 1, 1, 0]
    episode.press(action=MOVE)
    assert ending(episode) == (outcome, meals / 20 - (outcome == Outcome.LOST))


@pytest.mark.parametrize("text", ["move", "pick_marker"])
@pytest.mark.parametrize(("crashable", "outcome"), [("no", "timeout"), ("yes", "lost")])
def test_crashable_ends_an_episode_at_no_cost(text, crashable, outcome):
    agent = gpagents.parse_agent(text, game=KAREL)
    (result,) = gpagents.run(agent, level("seeder", crashable=crashable)).results
    assert (result.outcome, result.score, result.frames == 2000) == (outcome, 0, crashable == "no")


def test_a_win_earns_no_bonus_unless_the_user_asks_for_one():
    won = requests([0])[None]
    won["outcome"], won["progress"], won["score"] = Outcome.WON, 1, 0.75
    with Arena([level("seeder")], 1) as arena:
        worth = [Fitness(arena, weights)([Case(0, 0)], won).item() for weights in ({}, {"win": 3})]
    assert worth == [1.75, 4.75]


def test_karel_keeps_the_contract():
    gpagents.check_game(KAREL, checks=["vocabulary", "determinism", "snapshots", "sensors", "view"])
