import numpy as np
import pytest

import gpagents
from gpagents.agents import brain_of, parse_agent
from gpagents.engine.arena import Arena, Case
from gpagents.engine.runner import Stopped
from gpagents.games import game_names, get_game
from gpagents.games.state import NEVER, Outcome

WALKERS = [
    "(if freshest_ahead move_forward turn_left)",
    "(if wall_ahead turn_right move_forward)",
    "(prog2 move_forward turn_left)",
]


@pytest.fixture(scope="module")
def levels():
    return gpagents.load_levels("pathfinder/")


@pytest.fixture(scope="module")
def brain():
    return brain_of([parse_agent(f"; game: pathfinder\n{text}", ".lisp") for text in WALKERS * 20])


def test_results_do_not_depend_on_threads_or_on_what_was_played_before(levels, brain):
    cases = [Case(level, seed) for level in range(len(levels)) for seed in (1, 2)]
    with Arena(levels, jobs=1) as alone, Arena(levels, jobs=3) as shared:
        expected = alone.play(brain, 60, cases)
        assert np.array_equal(shared.play(brain, 60, cases[::-1])[::-1], expected)
        assert alone.frames == shared.frames == expected["frames"].sum()
    assert np.array_equal(expected["frames"][:, :3], expected["frames"][:, 57:])


def test_a_batch_can_be_stopped(levels, brain):
    with Arena(levels, jobs=2) as arena, pytest.raises(Stopped):
        arena.should_stop = lambda: True
        arena.play(brain, 60, [Case(0)])


def test_an_episode_is_the_same_however_often_it_is_paused(levels, brain, monkeypatch):
    cases = [Case(level) for level in range(len(levels))]
    with Arena(levels, jobs=2) as arena:
        expected = arena.play(brain, 3, cases)
        monkeypatch.setattr("gpagents.engine.runner._FIRST_CALL_FRAMES", 7)
        monkeypatch.setattr("gpagents.engine.runner._CALL_SECONDS", 1e-5)
        assert np.array_equal(arena.play(brain, 3, cases), expected)


def test_a_stop_is_seen_inside_an_episode():
    level = gpagents.load_level("platformer2d/meadow", settings={"time_limit": 2_000_000_000})
    idler = brain_of([parse_agent("; game: platformer2d\nstop_right", ".lisp")])
    with Arena([level]) as arena:
        arena.should_stop = iter([False, False, True]).__next__
        result = arena.play(idler, 1, [Case(0)], or_until_stopped=True)[0, 0]
    assert result["outcome"] == Outcome.PLAYING and 0 < result["frames"] < 1_000_000


def test_levels_of_two_games_are_refused(levels):
    with pytest.raises(gpagents.InputError, match="levels of one game"):
        Arena([levels[0], *gpagents.load_levels("ant/")])


def test_only_search_ends_an_episode_that_stands_still(levels):
    spinner = brain_of([parse_agent("; game: pathfinder\nturn_left", ".lisp")])
    with Arena(levels[:1]) as arena:
        hurried, whole = (arena.play(spinner, 1, [Case(0)], patience)[0, 0] for patience in (0, NEVER))
        assert hurried["frames"] < whole["frames"] == arena.world(0).rules.max_moves


@pytest.mark.parametrize("game", game_names())
def test_one_call_for_many_levels_plays_as_a_call_for_each_does(game):
    levels = gpagents.generate(game, 4)
    words = get_game(game).vocabulary
    deed = f"start_{words.controls[1].name}" if words.controls else words.actions[0].name
    brain = brain_of([parse_agent(f"; game: {game}\n{deed}", ".lisp")])
    cases, agents = [Case(level, seed) for level in (3, 0, 2, 1) for seed in (1, 2)], np.zeros(3, np.int64)
    with Arena(levels, jobs=3) as pinned, Arena(levels, jobs=1, keep=2) as one_by_one:
        results = pinned.play(brain, agents, cases, patience=0)
        assert pinned._pinned and results["frames"].all()
        assert np.array_equal(results, one_by_one.play(brain, agents, cases, patience=0))


def test_threads_give_the_same_results_without_shared_counters(levels, monkeypatch):
    brain = brain_of([parse_agent("; game: pathfinder\nturn_left", ".lisp")])
    cases, agents = [Case(level) for level in range(len(levels))], np.zeros(5, np.int64)
    with Arena(levels, jobs=3) as arena:
        expected = arena.play(brain, agents, cases, patience=0)
    monkeypatch.setattr("gpagents.engine.arena.addresses_work", lambda: False)
    monkeypatch.setattr("gpagents.engine.arena.pin", lambda world: None)
    with Arena(levels, jobs=3) as arena:
        assert np.array_equal(arena.play(brain, agents, cases, patience=0), expected)
