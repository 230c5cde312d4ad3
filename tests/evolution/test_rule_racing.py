from pathlib import Path

import gpagents
from gpagents.evolution.search import Search
from gpagents.evolution.settings import SearchSettings
from gpagents.program_search.racing import RuleRacing

BY_HAND = Path(__file__).parents[2] / "benchmarks/by_hand/mario.lisp"


def test_openings_found_one_line_that_trains_on_fresh_copies():
    levels, waiting, pools = gpagents.generate("platformer2d", 20), [], set()
    settings = SearchSettings(population=8, evaluations=560, look_ahead=False)
    with Search(RuleRacing, levels, settings, jobs=1) as search:

        def observe(_):
            waiting.append(len(search.method._qualifiers))
            pools.add(tuple(search.method._race.pool))

        search.run(observe)
    assert len(set(waiting)) == 5
    assert waiting[-1] == 0
    assert len(pools - {()}) >= 3
    assert all(case.level >= len(levels) for pool in pools for case in pool)


def test_a_resume_keeps_the_programs_of_finished_openings(evolve, tmp_path):
    levels, options = gpagents.generate("platformer2d", 20), {"population": 8, "look_ahead": False, "jobs": 1}
    whole = evolve(levels, "whole", evaluations=1200, **options)
    evolve(levels, "broken", evaluations=400, **options)
    resumed = gpagents.resume(tmp_path / "broken", evaluations=1200, jobs=1)
    assert (resumed.source, resumed.frames) == (whole.source, whole.frames)


def test_the_hand_written_reflex_wins_a_level():
    assert gpagents.run(BY_HAND, "platformer2d/meadow").solved == 1
