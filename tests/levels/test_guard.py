"""No command writes over its input, or under another format's suffix, even when it is forced."""

import os
import stat
import sys
from pathlib import Path

import pytest

import gpagents
from gpagents import InputError
from gpagents.editor import edit
from gpagents.editor.documents.saving import Home

LEVEL = "game = pathfinder\n[grid]\nS..G\n"


@pytest.fixture(autouse=True)
def project(samples):
    Path("a.level").write_text(LEVEL)
    Path("a.lisp").write_text("; game: pathfinder\nmove_forward\n")


def link(name, target):
    try:
        Path(name).symlink_to(target)
    except OSError:
        pytest.skip("needs the right to make links")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


COMMANDS = {
    "convert": (".level", lambda out: gpagents.convert("a.level", out, force=True)),
    "export": (".py", lambda out: gpagents.export("a.lisp", out, game="pathfinder", force=True)),
    "run": (".gif", lambda out: gpagents.run("a.lisp", "a.level", gif=out, force=True)),
    "simplify": (".lisp", lambda out: gpagents.simplify("a.lisp", "a.level", out=out, force=True)),
    "edit": (".html", lambda out: edit("a.level", web=True, out=out, force=True)),
}


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("way", ["itself", "spelling", "symlink", "hard link"])
def test_an_input_is_never_written(name, way):
    (suffix, command), source = COMMANDS[name], "a.lisp" if name in ("export", "simplify") else "a.level"
    out = {"itself": source, "spelling": f"../{Path.cwd().name}/{source}"}.get(way, f"other{suffix}")
    if way == "symlink":
        link(out, source)
    elif way == "hard link":
        os.link(source, out)
    before = contents()
    with pytest.raises(InputError, match="is an input"):
        command(out)
    assert contents() == before


def test_a_file_that_an_input_refers_to_is_an_input():
    os.link("room.map", "room.level")
    with pytest.raises(InputError, match="is an input"):
        gpagents.convert("room.scen#1", "room.level", force=True)


def test_what_an_earlier_command_read_may_be_written():
    gpagents.convert("a.level", "b.level")
    gpagents.convert("b.level", "a.level", force=True)
    gpagents.save_level(gpagents.load_level("a.level"), "a.level")
    assert Path("a.level").read_text().startswith("format = 1")


@pytest.mark.parametrize("name", COMMANDS)
def test_no_content_goes_under_another_suffix(name):
    suffix, command = COMMANDS[name]
    link(f"link{suffix}", "room.map")
    before = contents()
    for out in ("new.tmx", "room.map", f"link{suffix}"):
        with pytest.raises(InputError, match="can't go by"):
            command(out)
    assert contents() == before


def test_the_editors_and_the_saving_functions_go_by_the_same_guard():
    link("link.level", "room.map")
    before = contents()
    with pytest.raises(InputError, match="can't go by"):
        Home(None, ".level").write(LEVEL, Path("link.level"), force=True)
    with pytest.raises(InputError, match="can't go by"):
        gpagents.save_level(gpagents.load_level("a.level"), "a.tmx")
    with pytest.raises(InputError, match="one file can't hold"):
        gpagents.convert("room.scen", "rooms.tmx")
    assert contents() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes")
def test_a_forced_write_goes_through_a_link_and_keeps_the_mode():
    (real := Path("real.PY")).write_text("old")
    real.chmod(0o750)
    link("link.py", real)
    COMMANDS["export"][1]("link.py")
    assert Path("link.py").is_symlink() and "class Agent" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o750
