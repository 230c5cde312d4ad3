"""The manual's commands and examples run, and its generated pages and links are current."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import gpagents
from gpagents import editor
from gpagents.cli import main
from gpagents.editor.studio.app import Studio
from gpagents.games import game_names, get_game
from gpagents.games.custom import loading
from gpagents.games.custom.game import KNOWN

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").rglob("*.md"))]
AS_WRITTEN = ["tutorial", "evolving", "playtesting", "commands", "levels", "maps", "languages", "designers"]
AS_WRITTEN += ["deap", "exporting"]
ON_SMALL_BUDGETS = ["../README", "networks", "comparing", "adding-a-game", "gymnasium"]
ON_SMALL_BUDGETS += [f"games/{game}" for game in game_names()]
OUTSIDE = {"monu9.vox": "vox/ephtracy/monu9.vox", "GAMEMAPS.WL1": "wolf/*.WL1"}
BUDGETS = {
    "evolve": ["--evaluations", "20", "--no-simplify", "--jobs", "1"],
    "compare": ["--seeds", "2", "--frames", "1000", "--no-replays", "--jobs", "1"],
    "generate": ["--count", "3"],
}


@pytest.fixture
def follow(monkeypatch, tmp_path, caplog, request, brief_steadying):
    """Does what a page says, in a new folder that holds the samples which the pages speak of."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    shutil.copytree(TOP / "examples", "examples", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(TOP / "tests/levels/samples", ".", dirs_exist_ok=True)
    Path("my-levels").mkdir()
    for copy in ("my-level.txt", "my-levels/one.txt"):
        shutil.copy("mario.txt", copy)

    def command(line, budgets):
        program, name, *arguments = shlex.split(line, comments=True)
        # `make test` is what runs this, and `make demo` only calls the command.
        if program == "make":
            return
        for file, pattern in OUTSIDE.items():
            for path in request.getfixturevalue("data").glob(pattern) if file in line else ():
                shutil.copy(path, ".")
        with pytest.raises(SystemExit) as end:
            main([name, *arguments, *budgets.get(name, [])])
        assert not end.value.code, line

    def follow(page, budgets):
        text = (TOP / "docs" / f"{page}.md").read_text(encoding="utf-8")
        blocks = re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        assert blocks and all(language for language, _, _ in blocks)
        for language, file, code in blocks:
            if file:
                Path(file).parent.mkdir(exist_ok=True)
                Path(file).write_text(code)
                if language not in ("python", "xml", "toml"):
                    (gpagents.load_level if language == "ini" else gpagents.fmt)(file)
            elif language == "python":
                exec(code, {})
            elif language == "sh":
                for line in code.replace("\\\n", "").splitlines():
                    command(line, budgets)
            elif language == "console" and code.startswith("$ "):
                line, *shown = code.removeprefix("$ ").splitlines()
                command(line, budgets)
                assert [line for line in shown if line not in caplog.text] == []
            elif language == "lisp":
                Path("example.lisp").write_text(code)
                assert gpagents.run("example.lisp", f"{Path(page).name}/standard").results[0].won
            elif code.startswith("game ="):
                level = gpagents.parse_level(code)
                game = get_game(level.game)
                assert not (game.why_impossible or (lambda *_: None))(level, game.build(level))

    yield follow
    KNOWN.clear()
    loading.SOURCES.clear()


@pytest.mark.parametrize("page", AS_WRITTEN)
def test_examples_run_in_order(follow, page):
    follow(page, {})


@pytest.mark.parametrize("page", ON_SMALL_BUDGETS)
def test_long_examples_run_on_small_budgets_and_without_windows(follow, monkeypatch, page):
    def watch(agent, level, seed, slip, **options):
        assert Path(agent).exists() and gpagents.load_levels(level, **options)

    monkeypatch.setattr(editor, "watch", watch)
    monkeypatch.setattr(
        editor, "play", lambda level, seed, slip, **options: gpagents.load_levels(level, **options)
    )
    monkeypatch.setattr(editor, "watch_evolution", lambda search: search(None, None))
    follow(page, BUDGETS)


def test_each_of_the_studios_commands_opens_its_mode(follow, monkeypatch):
    shown = []

    def one_frame(studio, done=None):
        studio.tick(0)
        shown.append(studio.modes.mode.name)

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(Studio, "run", one_frame)
    follow("studio", {})
    assert list(dict.fromkeys(shown)) == ["EVOLVE", "WATCH", "PLAY", "EDIT"]
    assert Path("meadow.html").exists() and Path("moat.level").exists()


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(TOP / "docs/make_reference.py")["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run: python docs/make_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
