import pytest

from gpagents.evolution.search import Search
from gpagents.evolution.settings import search_settings
from gpagents.loading import load_levels


@pytest.mark.parametrize(("name", "agent"), [("armoury", "basic"), ("crypt", "lisp")])
def test_search_gets_through_keys_and_push_walls(name, agent):
    settings = search_settings({"agent": agent, "evaluations": 100_000})
    with Search(load_levels(f"castle/{name}"), settings, jobs=1) as search:
        assert search.run().solved == 1
