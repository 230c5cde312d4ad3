"""What a header, a result and a log say was measured, and that a champion is never lost to a worse one."""

import csv
import json
import re
import shlex
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import gpagents
from gpagents.agents import parse_agent
from gpagents.cli import main
from gpagents.editor.documents.source_editor import SourceEditor
from gpagents.engine.arena import Case
from gpagents.engine.runner import requests
from gpagents.evolution.seeds import BREEDING, exam_seeds, trial_seeds
from gpagents.evolution.settings import search_settings
from gpagents.evolution.standing import Standing
from gpagents.games.state import NEVER, Outcome
from gpagents.languages.claims import is_claim
from gpagents.methods import open_search

LUCKY = "game = pathfinder\nstamina = 4\nfood_value = 4\n[grid]\nS?.?.?.G"
PIT = "S" + "." * 19 + "G\n" + ("###" + "." * 15 + "###\n") * 7 + "#" * 21
ENDLESS = f"game = platformer2d\ntime_limit = 2000000000\n[grid]\n{PIT}"


@pytest.fixture
def hasty_clock(monkeypatch):
    """Each look at the clock takes 10 ms, so deadlines pass after a fixed amount of work."""
    ticks = count()
    for module in (
        "engine.clock",
        "commands.evolve",
        "evolution.search",
        "training.run",
        "playtesting.verdicts",
    ):
        monkeypatch.setattr(f"gpagents.{module}.now", lambda: next(ticks) / 100)
    monkeypatch.setattr("gpagents.engine.runner._CALL_SECONDS", 0.001)


@pytest.mark.parametrize("seed", [0, 1, 77_777, 2**31 - 1])
def test_seeds_that_choose_a_champion_never_judge_it(seed):
    exam, trial = exam_seeds(seed), trial_seeds(seed)
    assert exam.stop <= BREEDING.start < BREEDING.stop <= trial.start < trial.stop < 2**31
    assert exam != exam_seeds(seed + 1) and trial != trial_seeds(seed + 1)


def test_a_header_names_seeds_on_which_run_shows_the_same(evolve):
    level = gpagents.parse_level(LUCKY)
    evolved = evolve(level, evaluations=800, seed=3)
    claim = re.search(r"Wins 0 of 1 level on seeds (\d+) to (\d+); (\d+) of 200 episodes won", evolved.source)
    first, last, won = map(int, claim.groups())
    shown = gpagents.run(evolved.agent, level, seed=first, seeds=last - first + 1).results
    assert first == exam_seeds(3).start
    assert 0 < won == sum(one.won for one in shown) == evolved.results[0].episodes_won
    assert evolved.mean_score == np.mean([one.score for one in shown])


def test_a_proof_names_its_seed(tmp_path):
    level = gpagents.parse_level(LUCKY)
    results = (
        gpagents.playtest(level, seed=seed, out=tmp_path / f"{seed}", seconds=0.2).results[0]
        for seed in (1, 2, 3, 4, 5)
    )
    seed, proof = next((seed, one.agent) for seed, one in enumerate(results, 1) if one.agent)
    assert f"Wins 1 of 1 level on seed {seed}:" in proof.read_text()
    assert gpagents.run(proof, level, seed=seed).solved


def test_a_header_written_during_the_search_names_its_sample(evolve, tmp_path, monkeypatch):
    monkeypatch.setattr("gpagents.training.level_sample.PREPARED_BYTES", 0)
    monkeypatch.setattr("gpagents.training.run._SAVE_EVERY", 0)

    def kill(progress):
        assert progress.is_sample
        if progress.generation == 3:
            raise SystemExit

    with pytest.raises(SystemExit):
        evolve(gpagents.generate("pathfinder", 30), population=20, on_progress=kill)
    assert re.search(r"Wins \d+ of 10 levels, a sample of 30", (tmp_path / "run/champion.lisp").read_text())


def test_a_mean_just_over_the_threshold_is_no_win():
    def standing(won):
        results = requests(np.zeros(200, np.int64))
        results["outcome"], results["score"] = Outcome.LOST, np.arange(200) < won
        return Standing(None, NEVER, [Case(0, seed) for seed in range(200)], results, results["score"], 0.78)

    assert [standing(won).solved for won in (158, 165, 170)] == [0, 0, 1]


def test_a_game_that_goes_by_means_reports_the_mean_everywhere(tmp_path, capsys):
    pytest.importorskip("gymnasium")
    with pytest.raises(SystemExit):
        main(["evolve", "gym:FrozenLake-v1", "--evaluations", "300", "--json", "--out", str(tmp_path)])
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    result = report["results"][0]
    shown = gpagents.run(report["agent"], "gym:FrozenLake-v1", seeds=result["episodes"]).results
    assert 0 < np.mean([one.score for one in shown]) == report["mean_score"] == result["score"] < 0.7
    assert "mean score" in printed.err
    with (tmp_path / "log.csv").open() as log:
        assert 0 < float(list(csv.DictReader(log))[-1]["score"]) < 0.7


def test_a_resume_never_replaces_the_champion_with_a_worse_one(evolve):
    levels = gpagents.generate("pathfinder", 40)
    evolved = evolve(levels, agent="basic", evaluations=1200, simplify=True)
    solved = [evolved.solved]
    for evaluations in (1250, 1600, 2100):
        resumed = gpagents.resume(evolved.agent.parent, evaluations=evaluations)
        solved.append(resumed.solved)
        assert gpagents.run(resumed.agent, levels).solved == resumed.solved
    assert solved == sorted(solved)


def test_a_better_saved_champion_outlasts_a_resume(evolve, monkeypatch):
    walker = parse_agent("; game: pathfinder\n(if freshest_ahead move_forward turn_left)", ".lisp")
    folder = evolve("pathfinder/", population=2, evaluations=2).agent.parent
    monkeypatch.setattr("gpagents.training.folder.RunFolder.saved_champion", lambda *_: walker)
    assert gpagents.resume(folder, evaluations=4).champion == walker


def test_the_command_in_a_header_makes_the_champion_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my own.lisp").write_text("(if food_ahead move_forward turn_left)")
    evolved = gpagents.evolve("ant/faint", start_from="my own.lisp", evaluations=900, simplify=False)
    with pytest.raises(SystemExit) as ending:
        main([*shlex.split(evolved.champion.header[1])[3:], "--out", "again"])
    assert not ending.value.code
    assert (tmp_path / "again/champion.lisp").read_text() == evolved.source


def test_simplify_keeps_every_win_that_run_shows_and_the_users_comments():
    level = gpagents.load_level(gpagents.parse_level(LUCKY), settings={"stamina": 6})
    source = "; game: pathfinder\n; Wins 9 of 9 levels: stale\n; Wins by hopping.\n; Made by: me\n"
    source += (
        "(progn turn_left turn_right move_forward move_forward (if food_ahead move_forward move_forward))"
    )
    agent = parse_agent(source, ".lisp")
    found = gpagents.simplify(agent, level)
    before, after = (gpagents.run(one, level, seeds=200).results for one in (agent, found.program))
    assert any(old.won for old in before) and found.size < agent.size
    assert all(new.won for old, new in zip(before, after, strict=True) if old.won)
    assert "on seeds 0 to 199 with stamina=6" in found.program.header[0]
    assert found.program.header[1:] == ("Wins by hopping.", "Made by: me")


@pytest.mark.parametrize(("added", "kept"), [("; a note\n", True), ("", False)])
def test_an_edit_in_the_studio_drops_the_claims(evolve, added, kept):
    evolved = evolve("pathfinder/first-steps", evaluations=500)
    editor = SourceEditor(evolved.agent, gpagents.load_level("pathfinder/first-steps"))
    header = "".join(evolved.source.splitlines(keepends=True)[:3])
    editor.buffer.replace_all(evolved.source + added if kept else f"{header}turn_left\n")
    assert any(map(is_claim, gpagents.load_agent(editor.save()).header)) == kept


@pytest.mark.parametrize("agent", ["lisp", "neat"])
@pytest.mark.parametrize("frames", [1, 300_000, 1_000_000])
def test_a_budget_of_frames_is_never_passed_and_is_nearly_all_used(agent, frames):
    settings = search_settings({"agent": agent, "frames": frames, "keep_going": True})
    with open_search(gpagents.load_levels("swimmy/standard"), settings) as search:
        search.run()
    assert 0.99 * frames <= search.tally.frames <= frames


def test_a_level_without_a_time_limit_ends_on_time_and_says_what_was_not_played(
    evolve, tmp_path, hasty_clock
):
    level = gpagents.parse_level(ENDLESS)
    evolved = evolve(level, seconds=0.1, simplify=True)
    assert (evolved.solved, evolved.not_played) == (0, 1)
    assert "1 not played to the end" in evolved.source
    assert (
        gpagents.playtest(level, seconds=0.1, out=tmp_path / "playtest").results[0].finding.verdict
        == "unproven"
    )


def test_a_level_without_a_time_limit_is_won_as_soon_as_one_with(evolve):
    level = gpagents.load_level("platformer2d/gauntlet")
    endless = replace(level, settings={**level.settings, "time_limit": "2000000000"})
    evolved = evolve(endless, agent="basic", evaluations=50_000)
    assert evolved.solved and evolved.frames < 100_000_000


def test_levels_that_there_is_no_time_for_are_reported_as_not_played(evolve, hasty_clock):
    levels = [gpagents.parse_level("game = pathfinder\n[grid]\nS..G")] * 900
    evolved = evolve(levels, seconds=0.1, population=10, test=levels)
    unplayed = [one for one in evolved.results if one.outcome == "not played"]
    assert 0 < len(unplayed) <= evolved.not_played <= 900 - evolved.solved
    assert evolved.test_not_played and "Made by" not in evolved.source
