from collections import Counter
from dataclasses import replace

import pytest

import gpagents
from gpagents.evolution.settings import search_settings
from gpagents.games.castle import GAME
from gpagents.games.castle.player import Button
from gpagents.games.state import Outcome
from gpagents.languages.tokens import value_of
from gpagents.loading import load_levels
from gpagents.methods import open_search
from gpagents.program_search.alphabet import Alphabet
from gpagents.training.provenance import claim


@pytest.mark.parametrize(("name", "agent"), [("armoury", "basic"), ("crypt", "lisp")])
def test_search_gets_through_keys_and_push_walls(name, agent):
    settings = search_settings({"agent": agent, "evaluations": 100_000})
    with open_search(load_levels(f"castle/{name}"), settings, jobs=1) as search:
        assert search.run().solved == 1


def test_a_generalist_gets_only_the_sensors_that_steer_and_aim():
    levels = [GAME.generate(seed, 0) for seed in range(2)]
    with open_search(levels, search_settings({}), jobs=1) as search:
        names = {GAME.vocabulary.sensors[sensor].name for sensor in search.problem.sensors}
    assert {name.split("_")[0] for name in names} == {"freshest", "enemy", "has"}


@pytest.fixture
def corridors(level):
    """The fewest levels that get a handicap."""
    return [replace(level("S" + "." * (3 + n % 5) + "g...V"), name=f"corridor-{n}") for n in range(20)]


def test_a_generalist_is_bred_mostly_with_the_handicap(corridors):
    with open_search(corridors, search_settings({"population": 4}), jobs=1) as search:
        drawn = [case for turn in range(100) for case in search.sampler.draw(turn, search.champion)]
        for cases in (drawn, search.sampler.pool(0, search.champion)):
            damages = [search.arena.world(case.level).rules.enemy_damage for case in cases]
            assert 0.8 < damages.count(500) / len(cases) < 1


def test_shaped_fitness_gets_no_handicap(corridors):
    with open_search(
        corridors, search_settings({"population": 4, "weights": {"kills": 1}}), jobs=1
    ) as search:
        assert search.arena.levels == corridors


def test_the_handicap_ranks_agents_but_decides_no_level(level):
    walker = gpagents.parse_agent("start_forward", game="castle")
    # At this speed, only the usual clock leaves time for the walk.
    slow = [level("S....V", walk_speed=1)] * 20
    with open_search(slow, search_settings({"population": 4}), jobs=1) as search:
        standing = search.judge.try_agent(walker)
        assert standing.solved == 20
        assert not standing.wins[standing.handicapped].any()
        assert claim(standing, slow, "{}") == "Wins 20 of 20 levels"
        assert search.judge.worst_result(standing).won
    with open_search([*slow, level("S#V")], search_settings({"population": 4}), jobs=1) as search:
        strong = search.judge.try_agent(walker)
        lucky = replace(strong, fitness=strong.fitness - 0.5)
        unlucky = replace(strong, results=strong.results.copy())
        unlucky.results["outcome"][0] = Outcome.KILLED
        assert unlucky.solved < lucky.solved
        assert search.judge.merit(unlucky) > search.judge.merit(lucky)


def test_a_run_with_the_handicap_steadies_and_resumes_exactly(corridors, tmp_path):
    options = {"population": 20, "jobs": 1, "look_ahead": False, "simplify": False}
    whole = gpagents.evolve(corridors, out=tmp_path / "whole", evaluations=1500, **options)
    gpagents.evolve(corridors, out=tmp_path / "broken", evaluations=300, **options)
    resumed = gpagents.resume(tmp_path / "broken", evaluations=1500, jobs=1)
    assert (whole.solved, whole.levels) == (20, 20)
    assert whole.first_win_evaluations < whole.evaluations
    assert (resumed.source, resumed.frames) == (whole.source, whole.frames)


def test_favoured_words_are_written_more_often_and_with_small_arguments():
    plain, favouring = (
        Alphabet(GAME.vocabulary, (), favoured=one) for one in ({}, {"rotate_x": 5, "run": 3})
    )
    before, after = (Counter(frozenset(family) for family in one.statements) for one in (plain, favouring))
    turns, run, fire = map(
        frozenset, (plain.actions[0], [plain.stops[Button.RUN]], [plain.starts[Button.FIRE]])
    )
    assert [after[family] / before[family] for family in (turns, run, fire)] == [5, 3, 1]
    angles = Counter(value_of(code) for code in max(favouring.statements, key=len))
    assert angles[15] == angles[-15] == 6 * angles[90]
