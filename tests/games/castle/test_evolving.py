import pytest

from gpagents.evolution.settings import search_settings
from gpagents.loading import load_levels
from gpagents.methods import open_search


@pytest.mark.parametrize(("name", "agent"), [("armoury", "basic"), ("crypt", "lisp")])
def test_search_gets_through_keys_and_push_walls(name, agent):
    settings = search_settings({"agent": agent, "evaluations": 100_000})
    with open_search(load_levels(f"castle/{name}"), settings, jobs=1) as search:
        assert search.run().solved == 1
