import csv
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import gpagents
from benchmarks.common.terminal import press_ctrl_c, start_interruptible
from gpagents.cli import main
from gpagents.comparing.plan import make_plan

LEVELS = ["pathfinder/first-steps", "pathfinder/zigzag"]
SMALL = {"agents": "lisp", "seeds": 2, "frames": 60_000, "jobs": 1, "replays": False}


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    unseen = replace(gpagents.load_level("pathfinder/picnic"), name="=1+1<b>")
    options = {
        **SMALL,
        "agents": "lisp,neat",
        "frames": 300_000,
        "replays": True,
        "sensors": "wall_ahead,exit_ahead",
    }
    return gpagents.compare(
        LEVELS, test=unseen, out=tmp_path_factory.mktemp("out"), decide_every=2, **options
    )


def test_every_kind_gets_the_same_frames_sensors_and_pace(compared):
    assert list(compared.agents) == ["lisp", "neat", "random"]
    assert all(0 < run.frames <= 300_000 for runs in compared.runs.values() for run in runs)
    network = json.loads(compared.runs["neat"][0].champion)
    assert (set(network["sensors"]), network["decide_every"]) == ({"wall_ahead", "exit_ahead"}, 2)
    assert gpagents.load_agent(compared.folder / "champions" / "random.lisp").decide_every == 2


def test_the_rates_are_those_of_the_saved_champions(compared):
    for entrant in compared.plan.entrants:
        run, file = compared.best_run(entrant), compared.champion_file(entrant)
        played = gpagents.run(file, [*LEVELS, "pathfinder/picnic"]).results
        assert [float(result.won) for result in played] == run.train + run.test


def test_the_page_is_self_contained_and_names_stay_text(compared):
    page = compared.report.read_text(encoding="utf-8")
    assert set(re.findall(r'(?:src|href)="(#|\w*)', page)) == {"data", "#"}
    assert page.count("<canvas") == 3 and "<svg" in page and "wall_ahead" in page
    assert "=1+1&lt;b&gt;" in page and "=1+1<b>" not in page
    assert table(compared.folder / "levels.csv")[-1]["name"] == "'=1+1<b>"
    assert len(table(compared.folder / "results.csv")) == 6


def test_by_default_no_kind_lacks_a_sensor_that_it_would_have_alone():
    def terms(agents):
        shared = make_plan(gpagents.load_levels("castle/gatehouse"), [], agents, 1, {}).shared
        return set(shared.sensors), shared.decide_every

    (programs, _), (networks, own_pace) = terms("lisp,basic"), terms("neat,mlp")
    assert programs != networks and own_pace > 1
    assert terms("lisp,neat") == (programs | networks, 1)


def test_the_command_prints_one_object_and_says_what_the_test_means(tmp_path, capsys):
    flags = ["--agents", "lisp", "--seeds", "1", "--frames", "100", "--jobs", "1", "--no-replays", "--json"]
    with pytest.raises(SystemExit) as end:
        main(["compare", *LEVELS, "--out", str(tmp_path), *flags])
    printed = json.loads(capsys.readouterr().out)
    assert not end.value.code and Path(printed["report"]).is_file()
    assert printed["agents"]["lisp"]["train_rate"] == printed["agents"]["lisp"]["test_rate"]
    assert "only repeats" in printed["notes"][0]
    assert all(own["frames_range"][1] <= 100 for own in printed["agents"].values())


def test_every_run_uses_nearly_all_of_a_budget_smaller_than_a_generation(tmp_path):
    options = SMALL | {"agents": "lisp,neat", "frames": 150_000}
    comparison = gpagents.compare("swimmy/standard", out=tmp_path, **options)
    assert all(0.99 * 150_000 <= run.frames <= 150_000 for runs in comparison.runs.values() for run in runs)
    assert f"{comparison.runs['neat'][0].frames:,}" in comparison.report.read_text(encoding="utf-8")


def test_the_last_generation_can_crown_a_champion_but_not_with_frames_past_the_budget(tmp_path):
    def run_on(frames):
        options = SMALL | {"seeds": 1, "seed": 1, "frames": frames}
        return gpagents.compare(LEVELS, out=tmp_path / str(frames), **options).runs["lisp"][0]

    starved, short = run_on(1), run_on(20_000)
    assert (starved.frames, len(starved.curve), starved.first_win_frames) == (1, 1, None)
    assert short.fitness > starved.fitness and short.curve[-1][0] <= short.frames <= 20_000


def test_scores_tell_apart_agents_that_never_win(compared):
    run = replace(compared.runs["lisp"][0], train=[0.0, 0.0], test=[0.0], first_win_frames=None)
    means = {"lisp": 23, "neat": 9, "random": 9}
    runs = {
        name: [replace(run, test_score=mean + luck) for luck in range(-3, 4)] for name, mean in means.items()
    }
    comparison = replace(compared, runs=runs)
    (conclusion,) = comparison.conclusions
    assert conclusion.startswith("Higher test score: lisp over neat") and "lisp over random" in conclusion
    assert comparison.summary()["agents"]["lisp"]["test_score_interval"] == pytest.approx((21, 25), abs=0.01)


def test_an_environment_without_a_threshold_is_compared_by_its_returns(tmp_path, capsys):
    pytest.importorskip("gymnasium")
    flags = ["--agents", "random", "--seeds", "2", "--frames", "500", "--jobs", "1", "--no-replays"]
    with pytest.raises(SystemExit):
        main(["compare", "gym:Pendulum-v1", "--set", "time_limit=5", "--out", str(tmp_path), *flags])
    printed = capsys.readouterr().out
    assert "test return" in printed and "%" not in printed and re.search(r"-\d.* \(-\d.* to ", printed)
    assert "win rate" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_folder_of_the_first_release_opens_with_its_runs(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "samples" / "released", tmp_path / "old")
    sensors, made = json.loads((folder / "terms.json").read_text())["sensors"], []
    options = SMALL | {"seeds": 1, "frames": 100, "sensors": sensors}
    comparison = gpagents.compare(LEVELS, out=folder, on_run=lambda *run: made.append(run), **options)
    assert not made and comparison.runs["lisp"][0].frames == 63_466
    assert any("past the budget" in caution for caution in comparison.cautions)


def test_a_replay_that_cannot_be_drawn_leaves_a_note(tmp_path, monkeypatch):
    def no_opengl(*_):
        raise gpagents.InputError("the 3D view", "OpenGL can't be started", "Install a driver.")

    monkeypatch.setattr("gpagents.pages.film.view_of", no_opengl)
    report = gpagents.compare(LEVELS, out=tmp_path, **{**SMALL, "seeds": 1, "replays": True}).report
    assert "No replay: OpenGL" in report.read_text(encoding="utf-8")


def test_ctrl_c_keeps_the_finished_runs_and_the_same_command_makes_the_rest(tmp_path):
    flags = ["--agents", "lisp", "--seeds", "12", "--frames", "60000", "--jobs", "2", "--out", tmp_path]
    command = [sys.executable, "-m", "gpagents", "compare", *LEVELS, *flags]
    with start_interruptible(command, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if line.startswith("1/24"))
        press_ctrl_c(process)
        said = process.stderr.read()
    assert process.returncode == 130 and "saved" in said and "Traceback" not in said
    kept, made = len(list(tmp_path.glob("runs/*.json"))), []
    gpagents.compare(LEVELS, out=tmp_path, on_run=lambda *seen: made.append(seen), **{**SMALL, "seeds": 12})
    assert kept > 0 and len(made) == 24 - kept


def test_a_folder_takes_more_seeds_but_no_other_terms(tmp_path):
    def runs_made(levels=LEVELS, **changes):
        made = []
        gpagents.compare(levels, out=tmp_path, on_run=lambda run, *_: made.append(run), **SMALL | changes)
        return [(run.agent, run.seed) for run in made]

    runs_made(seeds=1)
    (tmp_path / "runs" / "random-0.run.json").write_text("{")
    assert runs_made() == [("random", 0), ("lisp", 1), ("random", 1)]
    for changes in ({"frames": 5}, {"levels": LEVELS[:1]}, {"seeds": 1}, {"decide_every": 3}):
        with pytest.raises(gpagents.InputError, match=f"differs in: {min(changes)} "):
            runs_made(**changes)
    assert len(runs_made(seeds=1, force=True)) == 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"agents": "lisp,nete"}, "neat"),
        ({"agents": "lisp:fast"}, "no method `fast`"),
        ({"agents": " , "}, "no agent"),
        ({"seeds": 0}, "--seeds"),
        ({"frames": 0}, "--frames"),
        ({"sensors": "smell"}, "no sensor"),
        ({"test": "ant/faint"}, "one game"),
        ({}, "--force"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, changes, message):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(gpagents.InputError, match=message):
        gpagents.compare(LEVELS, out=tmp_path, **SMALL | changes)
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_programs_may_choose_only_if_asked_and_assists_can_be_left_out():
    def plan(**options):
        return make_plan(gpagents.load_levels(LEVELS), [], "lisp,neat", 1, options)

    for options, allowed in (({}, False), ({"look_ahead": False}, False), ({"look_ahead": True}, True)):
        made = plan(**options)
        assert made.settings_for(made.entrants[0], 0).look_ahead == ("look_ahead" in made.terms()) == allowed
    usual, plain = plan().shared.sensors, plan(sensors="-assists").shared.sensors
    assert plain == tuple(name for name in usual if not name.startswith("freshest")) != usual


def test_the_report_and_the_json_say_which_champions_get_help(compared):
    sources = ["(choose move_forward turn_left)", "(if freshest_ahead move_forward turn_left)"]
    runs = [replace(run, champion=source) for run, source in zip(compared.runs["lisp"], sources, strict=True)]
    comparison = replace(compared, runs={**compared.runs, "lisp": runs})
    assert comparison.help_notes == [
        "Champions that look ahead: lisp 1 of 2.",
        "Champions that use assists: lisp 1 of 2.",
    ]
    assert [own["runs_that_look_ahead"] for own in comparison.summary()["agents"].values()] == [1, 0, 0]
