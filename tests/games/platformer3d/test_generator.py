import pytest

from gpagents.agents import brain_of
from gpagents.engine.arena import Arena, Case
from gpagents.games.platformer3d import GAME
from gpagents.games.state import Outcome
from gpagents.languages.parser import parse
from gpagents.loading import load_levels

EXPLORER = """(if freshest_ahead
    (if (or enemy_ahead (not floor_ahead)) (prog2 start_jumping stop_jumping) start_up)
    (if freshest_left (rotate_x -90) (rotate_x 90)))"""


@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_every_style_appears_and_has_a_route(difficulty):
    levels = [GAME.generate(seed, difficulty) for seed in range(40)]
    assert {level.name.split("-")[0] for level in levels} == {"yard", "hills", "rooms", "course"}
    assert all(GAME.build(level).rules.has_route for level in levels)


def test_harder_levels_are_longer():
    def length(difficulty):
        worlds = [GAME.build(GAME.generate(seed, difficulty)) for seed in range(10)]
        return sum(w.spots[w.rules.start].distance for w in worlds)

    assert length(0) < length(0.5) < length(1)


def test_the_sensors_suffice_to_explore_generated_levels():
    levels = [GAME.generate(seed, 0.5) for seed in range(60)]
    brain = brain_of([parse(EXPLORER, "lisp", GAME.vocabulary, "explorer.lisp")])
    with Arena(levels, 1) as arena:
        outcomes = arena.play(brain, 1, [Case(index) for index in range(len(levels))])["outcome"]
    assert (outcomes == Outcome.WON).mean() > 0.7


def test_every_built_in_level_has_a_route():
    levels = load_levels("platformer3d/")
    assert len(levels) >= 8
    assert all(GAME.build(level).rules.has_route for level in levels)
