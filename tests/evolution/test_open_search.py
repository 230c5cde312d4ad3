import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import gpagents
from gpagents.cli import main

MANUAL = Path(__file__).parents[2] / "docs" / "methods.md"
LEVELS = ["ant/faint", "ant/winding"]
SOURCES = ["(if food_ahead move_forward turn_left)", "0 move_forward\n1 turn_right", "move_forward"]


@pytest.fixture
def mixed(evolve):
    network = evolve("ant/faint", "network", agent="neat", evaluations=20, population=10).champion
    programs = [gpagents.parse_agent(source, game="ant") for source in SOURCES]
    return [programs[0], network, replace(programs[0], decide_every=3), *programs[1:]]


def test_the_source_of_any_agent_is_read_back_as_that_agent(mixed):
    assert [gpagents.parse_agent(str(agent)) for agent in mixed] == mixed
    assert [agent.suffix for agent in mixed] == [".lisp", ".json", ".lisp", ".bas", ".lisp"]


@pytest.mark.parametrize("text", ["(if food_ahead move_forwrd turn_left)", "0 turn_left\n1 move_forwrd"])
def test_a_mistake_is_reported_in_the_language_that_was_meant(text):
    with pytest.raises(gpagents.InputError, match="move_forward"):
        gpagents.parse_agent(text, game="ant")


def test_evaluate_agrees_with_run_for_a_mixed_population(mixed):
    scores = gpagents.evaluate(mixed, LEVELS, seeds=2)
    for row, agent in enumerate(mixed):
        results = gpagents.run(agent, LEVELS, seeds=2).results
        assert scores.score[row].tolist() == [result.score for result in results]
        assert scores.frames[row].tolist() == [result.frames for result in results]
    assert scores.fitness == pytest.approx(scores.progress + scores.won)
    assert gpagents.evaluate([], LEVELS).fitness.shape == (0, 2)


def test_the_manuals_method_resumes_exactly(evolve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)), names)
    options = {"method": names["LeafClimber"], "keep_going": True}
    whole = evolve("ant/faint", "whole", evaluations=120, **options)
    evolve("ant/faint", evaluations=50, **options)
    with pytest.raises(gpagents.InputError, match="method"):
        gpagents.resume("run", evaluations=120)
    resumed = gpagents.resume("run", evaluations=120, method=options["method"])
    columns = ("generation", "best", "median", "fitness", "mean_size", "diversity")
    assert resumed.logbook.select(*columns) == whole.logbook.select(*columns)
    assert (len(whole.logbook), resumed.front) == (6, whole.front)


class Fixed:
    def __init__(self, agents):
        self.ask, self.tell = lambda: agents, lambda scores: None


def test_a_method_may_mix_kinds_and_store_nothing(evolve, mixed, tmp_path):
    evolve(LEVELS, method=lambda _: Fixed(mixed), evaluations=5)
    evolved = gpagents.resume(tmp_path / "run", method=lambda _: Fixed(mixed), evaluations=10)
    assert evolved.front[-1].fitness == pytest.approx(gpagents.evaluate(mixed, LEVELS).fitness.mean(1).max())


@pytest.mark.parametrize("asked", [[], None, SOURCES])
def test_a_method_that_gives_no_agents_is_refused(evolve, asked):
    with pytest.raises(gpagents.InputError, match="`ask` returned"):
        evolve(LEVELS, method=lambda _: Fixed(asked))


def test_the_folder_holds_the_front_and_progress_misses_no_generation(evolve, tmp_path):
    options, kept, read = {"evaluations": 400, "population": 20, "keep_going": True}, [], []
    evolved = evolve("ant/faint", on_progress=kept.append, **options)
    evolve("ant/faint", "again", on_progress=lambda now: read.append(list(now.ghosts)), **options)
    assert [now.generation for now in kept] == evolved.logbook.select("generation")
    assert [list(now.ghosts) for now in kept] == read and all(read)
    sizes, fitness, agents = zip(*evolved.front, strict=True)
    assert list(sizes) == sorted(set(sizes)) and list(fitness) == sorted(set(fitness))
    assert tuple(map(gpagents.load_agent, sorted((tmp_path / "run" / "front").iterdir()))) == agents


@pytest.mark.parametrize("frames", [3_000, 40_000])
def test_a_run_that_ran_out_of_frames_repeats_and_resumes(evolve, tmp_path, frames):
    options = {"population": 20, "keep_going": True}
    evolved = evolve(LEVELS, frames=frames, **options)
    assert evolved.frames == frames
    (command,) = re.findall(r"Made by.*?gpagents (.*)", evolved.source)
    with pytest.raises(SystemExit):
        main([*shlex.split(command), "--out", str(tmp_path / "again")])
    assert gpagents.load_agent(tmp_path / "again" / "champion.lisp") == evolved.champion
    resumed = gpagents.resume(tmp_path / "run", frames=90_000)
    whole = evolve(LEVELS, "whole", frames=90_000, **options)
    assert resumed.logbook.select("frames", "fitness") == whole.logbook.select("frames", "fitness")
