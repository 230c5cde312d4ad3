"""`fmt` and `export`, through the command line."""

import json
import subprocess
import sys

import pytest

from gpagents.cli import main


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code, *capsys.readouterr()


@pytest.fixture
def walker(tmp_path):
    path = tmp_path / "mon été.LISP"
    path.write_text("(IF food_ahead\r\n move_forward turn_left)", encoding="utf-16", newline="")
    return path


def test_fmt_names_the_game_only_when_it_is_known(capsys, walker):
    standard = "(if food_ahead\n    move_forward\n    turn_left)\n"
    assert command(capsys, "fmt", walker)[:2] == (0, standard)
    result = json.loads(command(capsys, "fmt", walker, "--game", "pathfinder", "--json")[1])
    assert result == {
        "game": "pathfinder",
        "language": "lisp",
        "size": 4,
        "source": f"; game: pathfinder\n{standard}",
    }


def test_fmt_explains(capsys, walker):
    assert "; if food is ahead" in command(capsys, "fmt", walker, "--explain")[1]


def test_fmt_points_at_a_mistake(capsys, tmp_path):
    (path := tmp_path / "a.bas").write_text("10 turn_left\n20 move_foward\n")
    status, _, error = command(capsys, "fmt", path)
    assert status == 2
    assert error.startswith(f"{path}:2:4: ")
    assert error.endswith("    20 move_foward\n       ^\nDid you mean `move_forward`?\n")


def test_an_exported_module_stands_alone(capsys, walker, tmp_path):
    assert command(capsys, "export", walker, "--to", "python", "--out", tmp_path / "walker.py")[0] == 0
    script = "import walker; print(walker.Agent().act({'food_ahead': 1}).action)"
    output = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=tmp_path, text=True)
    assert output == "move_forward\n"


def test_export_overwrites_only_when_asked(capsys, walker, tmp_path):
    (out := tmp_path / "mine.py").write_text("mine")
    assert command(capsys, "export", walker, "--out", out)[0] == 2
    assert command(capsys, "export", walker, "--out", out, "--force", "--to", "java")[0] == 2
    assert out.read_text() == "mine"
    assert command(capsys, "export", walker, "--out", out, "--force")[0] == 0
    assert "class Agent" in out.read_text()
