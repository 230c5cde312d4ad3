import json
import re
import shlex
import subprocess
import sys
import time

import pytest

from benchmarks.common.terminal import KILLED_STATUS, press_ctrl_c, start_interruptible
from gpagents.cli import main

COMMAND = [sys.executable, "-m", "gpagents"]
LONG_RUN = ["evolve", "ant/faint", "--evaluations", "60000", "--keep-going", "--no-simplify", "--jobs", "1"]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        with pytest.raises(SystemExit) as end:
            main(list(arguments))
        printed = capsys.readouterr()
        assert (end.value.code or 0) == status, printed.err
        return json.loads(printed.out) if "--json" in arguments else printed.out + printed.err

    return call


def test_evolve_then_run_as_json(cli):
    evolved = cli("evolve", "pathfinder/zigzag", "--agent", "basic", "--json")
    assert {"agent", "solved", "levels", "size", "evaluations", "frames", "seconds"} <= evolved.keys()
    played = cli("run", evolved["agent"], "pathfinder/zigzag", "pathfinder/first-steps", "--json", "--trace")
    assert [result["level"] for result in played["results"]] == [
        "pathfinder/zigzag",
        "pathfinder/first-steps",
    ]
    assert played["results"][0]["outcome"] == "won"
    assert cli("evolve", "pathfinder/zigzag", "--agent", "basic", "--json")["agent"] != evolved["agent"]


def test_the_header_s_command_makes_the_same_file_in_a_new_process(cli, tmp_path):
    cli(
        "evolve",
        "pathfinder/larder",
        "--seed",
        "7",
        "--set",
        "stamina=90",
        "--weight",
        "food=0.1",
        "--sensors=-assists",
        "--out",
        "a",
    )
    source = (tmp_path / "a" / "champion.lisp").read_text()
    words = shlex.split(re.search("; Made by: gpagents (.*)", source)[1])
    subprocess.run([*COMMAND, *words, "--out", "b", "--jobs", "1"], check=True, capture_output=True)
    assert (tmp_path / "b" / "champion.lisp").read_text() == source
    assert "freshest" not in source


def test_a_trace_names_each_frame_s_source_and_controls(cli, tmp_path):
    (tmp_path / "a.bas").write_text("turn_left\nturn_right\nmove_forward\n")
    lines = cli("run", "a.bas", "pathfinder/first-steps", "--trace", "--set", "max_moves=3").splitlines()
    rows = [line.split() for line in lines[2:5]]
    assert [(row[0], row[1], row[-1]) for row in rows] == [
        ("1", "1:1", "turn_left"),
        ("2", "2:1", "turn_right"),
        ("3", "3:1", "move_forward"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evolve", "pathfinder/zigzag", "--agent", "forth"], "lisp, basic"),
        (["evolve", "pathfinder/zigzag", "--seconds", "-1"], "--seconds"),
        (["evolve", "pathfinder/zigzag", "--sensors", "wal_ahead"], "`wall_ahead`"),
        (["evolve", "pathfinder/zigzag", "--test", "ant/faint"], "one game"),
        (["evolve", "pathfinder/zigzag", "--slip", "1"], "--slip"),
        (["resume", "."], "isn't a run folder"),
        (["run", "nothing.lisp", "pathfinder/zigzag"], "nothing.lisp"),
    ],
)
def test_bad_input_exits_with_2(cli, tmp_path, arguments, message):
    assert message in cli(*arguments, status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("how", "status"), [(press_ctrl_c, 130), (subprocess.Popen.kill, KILLED_STATUS)])
def test_an_interrupted_run_resumes_to_the_unbroken_champion(cli, tmp_path, how, status):
    cli(*LONG_RUN, "--out", "whole")
    with start_interruptible([*COMMAND, *LONG_RUN, "--out", "broken"], stderr=subprocess.PIPE) as process:
        assert any("tried" in line for line in process.stderr)
        time.sleep(0.1)
        how(process)
        assert process.wait() == status
    cli("resume", "broken")
    assert (tmp_path / "broken/champion.lisp").read_text() == (tmp_path / "whole/champion.lisp").read_text()


def test_demo_prints_a_winner_and_saves_a_film(cli, tmp_path, brief_steadying):
    assert "Wins 1 of 1" in cli("demo", "--no-window")
    assert (tmp_path / "runs/demo/champion.gif").read_bytes().startswith(b"GIF89a")
