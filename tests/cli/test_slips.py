"""Slips and look-ahead in the commands, and what those say of them."""

import json
import re
from pathlib import Path

import pytest

import gpagents
from gpagents.cli import main
from gpagents.evolution.exam import Steadiness
from gpagents.evolution.seeds import exam_seeds
from gpagents.training.notes import champion_notes

PIT = "pit.level"
GRID = "............\n" * 4 + "S..........G\n####...#####\n"
TIMED = "; game: platformer2d\n(progn start_right (wait %d) start_jumping (wait 500))\n"
CHOOSER = """; game: platformer2d
steps_per_frame 16
(progn start_right (choose (wait 6) (progn start_jumping (wait 30) stop_jumping (wait_until on_ground))))
"""


@pytest.fixture(autouse=True)
def pit(tmp_path, monkeypatch, brief_steadying):
    monkeypatch.chdir(tmp_path)
    Path(PIT).write_text(f"game = platformer2d\ntime_limit = 300\n[grid]\n{GRID}")


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as end:
            main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert not end.value.code, printed.err
        return printed

    return call


@pytest.fixture
def last_moment():
    """A program that jumps in the last frame in which that still wins."""
    programs = [gpagents.parse_agent(TIMED % frames) for frames in range(1, 60)]
    return programs[gpagents.evaluate(programs, PIT).won[:, 0].nonzero()[0][-1]]


def test_run_evaluate_replay_and_the_toolbox_play_the_same_slips(last_moment):
    assert gpagents.run(last_moment, PIT, seeds=40).solved
    results = gpagents.run(last_moment, PIT, seeds=40, slip=0.25).results
    wins = [result.won for result in results]
    assert 0 < sum(wins) < 40
    scores = gpagents.evaluate(last_moment, PIT, seeds=40, slip=0.25)
    assert scores.won[0].tolist() == wins
    toolbox = gpagents.toolbox(PIT, seeds=40, slip=0.25, decide_every=1, steps_per_frame=1)
    assert toolbox.evaluate(toolbox.from_agent(last_moment))[0] == pytest.approx(scores.fitness.mean())

    lost, lines = results[wins.index(False)], []
    episode = gpagents.replay(last_moment, PIT, seed=lost.seed, slip=0.25)
    assert "--slip 0.25: fell" in episode._repr_html_()
    assert len(episode.record()) == lost.frames
    gpagents.run(last_moment, PIT, seed=lost.seed, slip=0.25, trace=lines.append, gif="slipped.gif")
    gpagents.run(last_moment, PIT, seed=lost.seed, gif="plain.gif")
    assert lines[0].endswith("with --slip 0.25") and len(lines) == 2 + lost.frames
    assert Path("slipped.gif").read_bytes() != Path("plain.gif").read_bytes()


@pytest.mark.parametrize("slip", [-0.1, 1, float("nan"), "often"])
def test_a_slip_is_a_chance_below_1(last_moment, slip):
    with pytest.raises(gpagents.InputError, match="--slip"):
        gpagents.run(last_moment, PIT, slip=slip)


def test_a_game_without_held_controls_says_that_it_cannot_slip(cli):
    Path("a.lisp").write_text("move_forward")
    for command in (["run", "a.lisp"], ["simplify", "a.lisp"], ["evolve", "--evaluations", 10]):
        printed = cli(*command, "pathfinder/first-steps", "--slip", 0.25)
        assert "nothing can slip" in printed.err and "0.25" not in printed.out


def test_run_says_that_an_agent_looks_ahead_and_how_far(cli):
    Path("a.lisp").write_text(CHOOSER)
    report = json.loads(cli("run", "a.lisp", PIT, "--json").out)
    assert report["looks_ahead"] and (imagined := report["results"][0]["imagined"])
    printed = cli("run", "a.lisp", PIT).out
    assert f"(and {imagined:,} imagined)" in printed and "looks ahead" in printed


def test_simplify_keeps_the_wins_under_the_slip_that_the_header_names():
    agent = gpagents.parse_agent(f"; Wins 1 of 9 episodes with --slip 0.5\n; Uses assists: stale\n{CHOOSER}")
    found = gpagents.simplify(agent, PIT)
    before, after = gpagents.evaluate([agent, found.program], PIT, seeds=200, slip=0.5).won
    assert before.any() and (after >= before).all() and found.solved
    assert found.steadiness == (0.5, after.sum(), 200)
    assert f"Wins {found.steadiness}" in found.program.header and "stale" not in found.source
    assert ("Looks ahead" in found.source) == ("choose" in found.source)
    assert "--slip" not in gpagents.simplify(found.program, PIT, slip=0).source


def test_evolve_prints_its_first_win_and_then_both_rates(cli):
    printed = cli("evolve", PIT, "--out", "run", "--no-simplify", "--seed", 2)
    assert printed.out.startswith("First win after") and "steadying" in printed.err
    won = re.search(r"Wins without slips, and (\d+) of 200 unseen episodes with --slip 0.25", printed.out)[1]
    shown = cli("run", "run/champion.lisp", PIT, "--slip", 0.25, "--seed", exam_seeds(2)[0], "--seeds", 200)
    assert f"Won {won} of 200 episodes with --slip 0.25" in shown.out
    printed = cli("resume", "run", "--json")
    report = json.loads(printed.out)
    assert report["steadiness"] == {"slip": 0.25, "won": int(won), "episodes": 200}
    assert f"First win after {report['first_win_evaluations']:,} evaluations" in printed.err
    assert report["first_win_seconds"] < report["seconds"]
    assert report["looks_ahead"] == ("choose" in Path("run/champion.lisp").read_text())


def test_the_first_win_is_saved_when_it_is_reported():
    def stop(win):
        assert gpagents.run(win.agent, PIT).solved
        raise SystemExit

    with pytest.raises(SystemExit):
        gpagents.evolve(PIT, on_first_win=stop, on_progress=lambda now: now.slip and pytest.fail("too late"))


def test_the_notes_on_a_champion_name_its_weaknesses_and_the_remedies():
    evolved = gpagents.evolve(PIT, slip=0, simplify=False)
    assert champion_notes(evolved) == []
    weak = {"steadiness": Steadiness(0.25, 20, 200), "looks_ahead": True, "assists": ["compass"]}
    notes = " ".join(champion_notes(gpagents.Evolved(**vars(evolved) | weak)))
    for words in (
        "isn't steady",
        "--keep-going",
        "looks ahead",
        "compass",
        "--no-look-ahead --sensors=-assists",
    ):
        assert words in notes


@pytest.mark.parametrize("agent", ["lisp", "basic"])
def test_steadying_is_the_same_for_any_jobs_and_across_a_resume_around_the_first_win(agent):
    options = {"agent": agent, "population": 20, "seed": 1, "simplify": False}
    whole = gpagents.evolve(PIT, jobs=1, evaluations=100_000, **options)
    first = whole.first_win_evaluations
    assert 1 < first < whole.evaluations - 2 < 90_000
    for evaluations in (first // 2, first, first + 1, (first + whole.evaluations) // 2):
        folder = gpagents.evolve(PIT, jobs=2, evaluations=evaluations, **options).agent.parent
        resumed = gpagents.resume(folder, jobs=3, evaluations=100_000)
        assert (resumed.agent.read_bytes(), resumed.frames) == (whole.agent.read_bytes(), whole.frames)


def test_a_comparison_trains_and_tests_under_its_slip():
    options = {"agents": "lisp", "seeds": 1, "frames": 300_000, "jobs": 1, "replays": False, "out": "out"}
    comparison = gpagents.compare(PIT, slip=0.9, **options)
    for (run,) in comparison.runs.values():
        shown = gpagents.evaluate(gpagents.parse_agent(run.champion), PIT, seeds=200, slip=0.9)
        assert run.test == [shown.won.mean()] and "choose" not in run.champion
    assert "with --slip 0.9" in comparison.report.read_text(encoding="utf-8")
    with pytest.raises(gpagents.InputError, match="differs in: slip"):
        gpagents.compare(PIT, **options)


def test_a_playtest_passes_over_an_earlier_proof_that_looks_ahead():
    proof = gpagents.playtest(PIT, out="out", jobs=1).results[0].agent
    proof.write_text(
        "# game: platformer2d\nsteps_per_frame 16\ntop: start_right\nchoose walk, leap\ngoto top\n"
        "walk: wait 6\nreturn\nleap: start_jumping\nwait 30\nstop_jumping\nwait_until on_ground\nreturn\n"
    )
    assert gpagents.run(proof, PIT).solved
    played = gpagents.run(gpagents.playtest(PIT, out="out", jobs=1).results[0].agent, PIT)
    assert played.solved and not played.looks_ahead
