"""The commands and examples on the games' pages run, on small budgets and without opening a window."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import gpagents
from gpagents import editor
from gpagents.cli import main
from gpagents.games import game_names, get_game
from gpagents.games.custom import loading
from gpagents.games.custom.game import KNOWN
from gpagents.levels.format import parse_level
from gpagents.loading import load_levels

TOP = Path(__file__).parents[2]
PAGES = [*(f"games/{game}" for game in game_names()), "adding-a-game", "gymnasium"]
OUTSIDE = {"monu9.vox": "vox/ephtracy/monu9.vox", "GAMEMAPS.WL1": "wolf/*.WL1"}
BUDGETS = {
    "evolve": ["--evaluations", "20", "--no-simplify", "--jobs", "1"],
    "compare": ["--seeds", "2", "--frames", "1000", "--no-replays", "--jobs", "1"],
    "generate": ["--count", "3"],
}


@pytest.fixture(autouse=True)
def newcomers_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    shutil.copytree(TOP / "examples", "examples", ignore=shutil.ignore_patterns("__pycache__"))

    def watch(agent, level, seed, **options):
        assert Path(agent).exists() and load_levels(level, **options)

    monkeypatch.setattr(editor, "watch", watch)
    monkeypatch.setattr(editor, "play", lambda level, seed, **options: load_levels(level, **options))
    monkeypatch.setattr(editor, "watch_evolution", lambda search: search(None, None))
    yield
    KNOWN.clear()
    loading.SOURCES.clear()


def run_command(line, request):
    _, command, *arguments = shlex.split(line, comments=True)
    for name, pattern in OUTSIDE.items():
        for path in request.getfixturevalue("data").glob(pattern) if name in line else ():
            shutil.copy(path, ".")
    with pytest.raises(SystemExit) as end:
        main([command, *arguments, *BUDGETS.get(command, [])])
    assert not end.value.code, line


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_examples_run(page, request):
    text, game = (TOP / "docs" / f"{page}.md").read_text(encoding="utf-8"), page.rpartition("/")[2]
    blocks = re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks and all(language for language, _, _ in blocks)
    for language, file, code in blocks:
        if file:
            Path(file).write_text(code)
        elif language == "python":
            exec(code, {})
        elif language == "lisp":
            Path("example.lisp").write_text(code)
            assert gpagents.run("example.lisp", f"{game}/standard").results[0].won
        elif code.startswith("game ="):
            level, why = parse_level(code), get_game(game).why_impossible
            world = get_game(game).build(level)
            assert not (why and why(level, world))
        elif language == "sh":
            for line in code.replace("\\\n", "").splitlines():
                run_command(line, request)
