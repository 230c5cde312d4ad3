import pytest

from gpagents.evolution.settings import search_settings
from gpagents.games.castle import GAME
from gpagents.loading import load_levels
from gpagents.methods import open_search


@pytest.mark.parametrize(("name", "agent"), [("armoury", "basic"), ("crypt", "lisp")])
def test_search_gets_through_keys_and_push_walls(name, agent):
    settings = search_settings({"agent": agent, "evaluations": 100_000})
    with open_search(load_levels(f"castle/{name}"), settings, jobs=1) as search:
        assert search.run().solved == 1


def test_a_generalist_gets_only_the_sensors_that_steer_and_aim():
    levels = [GAME.generate(seed, 0) for seed in range(2)]
    with open_search(levels, search_settings({}), jobs=1) as search:
        names = {GAME.vocabulary.sensors[sensor].name for sensor in search.problem.sensors}
    assert {name.split("_")[0] for name in names} == {"freshest", "enemy"}
