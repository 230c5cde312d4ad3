"""Other encodings, odd file names, and what Windows does differently, as far as that can be simulated."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import gpagents
from gpagents.cli import main
from gpagents.editor.documents.saving import free_name
from gpagents.shell import command_text
from gpagents.training.folder import free_folders

LEVEL = "pathfinder/first-steps"
NOT_UTF_8 = "caf\udce9"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def odd_folder():
    try:
        Path(NOT_UTF_8).mkdir()
    except OSError:
        pytest.skip("this file system takes only valid names")
    return Path(NOT_UTF_8)


def printed_in_cp1252(*arguments):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    return subprocess.check_output([sys.executable, "-m", "gpagents", *arguments], env=environment)


def test_a_name_that_the_terminal_lacks_is_escaped_and_the_file_is_whole():
    gpagents.save_level(replace(gpagents.load_level(LEVEL), name="Лес"), "a.level")
    assert rb"\u041b\u0435\u0441.level" in printed_in_cp1252("convert", "a.level", "--out", "Лес.level")
    assert gpagents.load_level("Лес.level").name == "Лес"


def test_a_redirected_program_is_utf_8_whatever_the_terminal_takes():
    Path("a.lisp").write_text("; game: pathfinder\n; Вперёд, café\nmove_forward\n", encoding="utf-8")
    assert "; Вперёд, café" in printed_in_cp1252("fmt", "a.lisp").decode()


def test_every_command_takes_file_names_that_are_not_utf_8(odd_folder, capsys):
    level, agent = odd_folder / f"{NOT_UTF_8}.level", odd_folder / "run" / "champion.lisp"
    lines = gpagents.format_level(gpagents.load_level(LEVEL)).splitlines(keepends=True)
    level.write_text("".join(line for line in lines if not line.startswith("name")), encoding="utf-8")
    small = ["--agents", "lisp", "--seeds", 1, "--frames", 20_000, "--jobs", 1]
    for arguments in (
        ["evolve", level, "--out", agent.parent],
        ["resume", agent.parent],
        ["run", agent, level, "--gif", odd_folder / "a.gif"],
        ["simplify", agent, level, "--out", odd_folder / "small.lisp"],
        ["export", agent, "--out", odd_folder / "agent.py"],
        ["convert", level, "--out", odd_folder / "copy.level"],
        ["edit", level, "--web", "--out", odd_folder / "editor.html"],
        ["playtest", level, "--jobs", 1, "--out", odd_folder / "playtested"],
        ["compare", level, *small, "--out", odd_folder / "compared"],
    ):
        with pytest.raises(SystemExit) as end:
            main(list(map(str, arguments)))
        assert not end.value.code, capsys.readouterr().err
    texts = {
        path.relative_to(odd_folder).as_posix(): path.read_text(encoding="utf-8")
        for path in odd_folder.rglob("*.*")
        if path.suffix not in (".gif", ".npz")
    }
    for name in ("run/champion.lisp", "copy.level", "playtested/report.html", "compared/report.html"):
        assert r"caf\udce9" in texts[name]
    assert not list(agent.parent.glob("*edited*"))

    capsys.readouterr()
    with pytest.raises(SystemExit):
        main(["resume", str(agent.parent), "--json"])
    assert json.loads(capsys.readouterr().out)["agent"] == str(agent)


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs a POSIX shell")
def test_a_posix_shell_reads_a_command_back():
    words = ["my levels/a.level", "it's", "$HOME", "", "Лес", "two\nlines\\'7", f"{NOT_UTF_8}1"]
    text = command_text(["printf", r"%s\0", *words])
    assert text.isprintable()
    assert subprocess.check_output(["bash", "-c", text]).split(b"\0")[:-1] == list(map(os.fsencode, words))


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\levels\a.level", r"C:\levels\a.level"),
        ("my levels\\", '"my levels\\\\"'),
        ("R&D(1).tmx", '"R&D(1).tmx"'),
        ("3,4", '"3,4"'),
        ('a"b', '"a""b"'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes(word, typed, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_text(["gpagents", word]) == f"gpagents {typed}"


@pytest.mark.parametrize(
    "name", ["CON", "nul", "Com1", "aux.map", "gym:A-v1?x", "a" * 59 + ".b", "森" * 200, "?"]
)
def test_the_names_that_we_make_are_allowed_everywhere(name):
    [converted] = gpagents.convert(replace(gpagents.load_level(LEVEL), name=name))
    folder = next(free_folders(name))
    assert folder.parent == Path("runs")
    for made in (converted.path.name, folder.name, free_name(name, ".html").name):
        assert made.partition(".")[0].upper() not in ("CON", "NUL", "COM1", "AUX")
        assert not set(made) & set(':?"<>|*') and not made.endswith(".") and len(made.encode()) < 256
