"""No method makes more candidates in one go than it has time for, whatever `--population` says."""

from dataclasses import replace

import pytest
from deap import tools

import gpagents
from gpagents.evolution.search import Search
from gpagents.evolution.settings import SearchSettings
from gpagents.program_search import racing
from gpagents.program_search.baselines import Classic
from gpagents.program_search.lexicase import Lexicase
from gpagents.program_search.moves.search import MoveSearch
from gpagents.program_search.slow_environments import SlowEnvironmentSearch
from gpagents.program_search.tuning import Tuner

ASKED, PLAIN = 60, 10


def _with_own_selection(problem):
    def customise(toolbox):
        toolbox.register("select", tools.selBest)

    return Lexicase(replace(problem, customise=customise))


@pytest.mark.parametrize(
    ("method", "candidates"),
    [
        (MoveSearch, 4 * PLAIN),
        (Tuner, PLAIN),
        (Classic, PLAIN),
        (SlowEnvironmentSearch, PLAIN),
        (_with_own_selection, PLAIN),
        (Lexicase, ASKED),
        (racing.RuleRacing, ASKED),
    ],
)
def test_the_size_of_a_first_generation(method, candidates, monkeypatch):
    monkeypatch.setattr("gpagents.evolution.settings.MAX_PLAIN_POPULATION", PLAIN)
    monkeypatch.setattr(racing, "MAX_POPULATION", ASKED)
    levels = gpagents.generate("platformer2d", 2)
    with Search(method, levels, SearchSettings(population=ASKED), jobs=1) as search:
        assert search.method.ask().size == candidates
