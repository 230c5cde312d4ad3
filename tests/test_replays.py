import csv
import json
from pathlib import Path

import pytest

import gpagents
from gpagents import replays
from gpagents.cli import main
from gpagents.errors import InputError

LEVEL = "platformer2d/first_steps"
HOPPER = "; game: platformer2d\n(progn start_right start_jumping (wait 9) stop_jumping (wait 9))"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hop.lisp").write_text(HOPPER)


def rows_of(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_controls_of_each_episode_lead_to_its_positions_also_under_slips():
    played = gpagents.run("hop.lisp", LEVEL, seeds=2, slip=0.5, replay="ghost.json", jobs=1)
    saved = json.loads(Path("ghost.json").read_text())
    assert (saved["game"], saved["frame_rate"]) == ("platformer2d", 60)
    for ghost, result in zip(saved["episodes"], played.results, strict=True):
        episode = gpagents.Episode(gpagents.load_level(LEVEL), seed=ghost["seed"])
        state, names = episode.world.s, [word.name for word in episode.game.vocabulary.controls]
        assert ghost["start"]["x"] == episode.level.start.x + 0.5
        for row in ghost["frames"]:
            episode.press(sum(1 << names.index(name) for name in row["held"]))
            where = episode.frame, state.x / episode.game.scale, state.y / episode.game.scale
            assert (row["frame"], row["x"], row["y"]) == pytest.approx(where, abs=1e-4)
        assert (len(ghost["frames"]), ghost["outcome"]) == (result.frames, result.outcome)


def test_the_command_writes_a_table_in_which_names_stay_text():
    Path("=1+1, a.level").write_text("game = pathfinder\n[grid]\nS.G\n")
    Path("walk.bas").write_text("move_forward")
    with pytest.raises(SystemExit) as end:
        main(["run", "walk.bas", "=1+1, a.level", "--replay", "ghost.CSV", "--jobs", "1"])
    assert not end.value.code
    assert [(row["level"], row["frame"], row["x"], row["action"]) for row in rows_of("ghost.CSV")] == [
        ("'=1+1, a.level", "1", "1.0", "move_forward"),
        ("'=1+1, a.level", "2", "2.0", "move_forward"),
    ]


def test_an_axis_has_a_column():
    pytest.importorskip("gymnasium")
    Path("push.lisp").write_text("; game: gym:Pendulum-v1\n(set torque -1.5)")
    gpagents.run("push.lisp", "gym:Pendulum-v1", replay="ghost.csv", jobs=1)
    assert [row["axis_torque"] for row in rows_of("ghost.csv")] == ["-1.5"] * 200


@pytest.mark.parametrize(
    ("name", "force", "cause"),
    [
        ("old.csv", False, "already exists"),
        ("ghost.txt", True, "can't go by"),
        ("hop.lisp", True, "an input"),
    ],
)
def test_the_guard_decides_what_is_written(name, force, cause):
    Path("old.csv").write_text("mine")
    with pytest.raises(InputError, match=cause):
        gpagents.run("hop.lisp", LEVEL, replay=name, force=force, jobs=1)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "old.csv": "mine",
        "hop.lisp": HOPPER,
    }


def test_too_many_frames_are_refused(monkeypatch):
    monkeypatch.setattr(replays, "MAX_REPLAY_FRAMES", 10)
    with pytest.raises(InputError, match="at most 10"):
        gpagents.run("hop.lisp", LEVEL, replay="ghost.csv", jobs=1)
    assert not Path("ghost.csv").exists()
