"""The layers of the package import only downwards, and only drawing loads graphics."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).parents[1]
MAY_IMPORT = {
    "levels": {"errors", "displayed", "levels"},
    "games": {"errors", "gc_pause", "shell", "levels", "games"},
    "languages": {"errors", "displayed", "games", "languages"},
}


def imports(path, top_level_only=False):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in tree.body if top_level_only else ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports(folder, **options):
    return {
        (path.relative_to(TOP).as_posix(), name)
        for path in (TOP / folder).rglob("*.py")
        for name in imports(path, **options)
        if name.startswith("gpagents.")
    }


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_layers_import_downwards(folder):
    assert {pair for pair in own_imports(folder) if pair[1].split(".")[1] not in MAY_IMPORT[folder]} == set()


SEARCH_LAYERS = [
    {"engine"},
    {"evolution"},
    {"networks", "program_search"},
    {"methods"},
    {"simplifier"},
    {"training"},
    {"commands"},
]


@pytest.mark.parametrize("height", range(len(SEARCH_LAYERS) - 1))
def test_no_layer_of_search_imports_one_above_it(height):
    above = set().union(*SEARCH_LAYERS[height + 1 :])
    found = {
        (path, name)
        for path, name in own_imports("gpagents")
        if Path(path).with_suffix("").parts[1] in SEARCH_LAYERS[height] and name.split(".")[1] in above
    }
    assert found == set()


def test_languages_know_only_the_contract_of_games():
    contract = {path.stem for path in (TOP / "games").glob("*.py")}
    names = [name.split(".") for _, name in own_imports("languages") if name.startswith("gpagents.games.")]
    assert {parts[2] for parts in names} <= contract


def test_the_core_loads_no_window_and_no_command_line():
    above = ("gpagents.editor", "gpagents.cli")
    found = {path for path, name in own_imports("gpagents", top_level_only=True) if name.startswith(above)}
    assert {path for path in found if not path.startswith("gpagents/cli/")} <= {"gpagents/__main__.py"}


def loaded_by(script):
    script += "\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_playing_and_evolving_need_no_graphics():
    script = """
import gpagents.commands.evolve, gpagents.testing
from gpagents.games import game_names, get_game
for name in game_names(): get_game(name)"""
    assert not loaded_by(script) & {"pygame", "pyglet", "matplotlib"}


def test_help_loads_nothing_heavy():
    script = """
from gpagents.cli import main
try: main(["--help"])
except SystemExit: pass"""
    assert not loaded_by(script) & {"numpy", "numba", "lark", "deap", "pygame", "pyglet"}
