"""The commands and the example of docs/studio.md run, in invisible windows that close after a frame."""

import re
import shlex
from pathlib import Path

import pytest

from gpagents.cli import main
from gpagents.editor.studio.app import Studio

PAGE = (Path(__file__).parents[2] / "docs" / "studio.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


@pytest.fixture(autouse=True)
def unseen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def test_each_command_opens_its_mode(monkeypatch):
    shown = []

    def run(studio, done=None):
        studio.tick(0)
        shown.append(studio.modes.mode.name)

    monkeypatch.setattr(Studio, "run", run)
    for line in BLOCKS["sh"].splitlines():
        with pytest.raises(SystemExit) as end:
            main(shlex.split(line, comments=True)[1:])
        assert not end.value.code, line
    assert list(dict.fromkeys(shown)) == ["EVOLVE", "WATCH", "PLAY", "EDIT"]
    assert Path("meadow.html").exists()


def test_the_example_debugs_a_champion():
    names = {}
    exec(BLOCKS["python"], names)
    assert Path("moat.level").exists()
    assert names["debugger"].timeline.ending
