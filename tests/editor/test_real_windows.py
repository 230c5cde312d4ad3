"""The whole loop in real windows, on an X server of the tests' own, with xdotool's keys and mouse."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gpagents
from gpagents.editor import LevelEditor, blank_level
from gpagents.games import get_game

PATIENCE = 240
"""Seconds. Waits end as soon as their condition holds, but a first run compiles the game."""


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def environment():
    for program in ("Xvfb", "xdotool"):
        if not shutil.which(program):
            lacking(f"needs {program}")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1500x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def opengl(environment):
    code = "from gpagents.games.platformer3d.view.context import require_opengl; require_opengl()"
    tried = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    if tried.returncode:
        lacking(f"needs OpenGL: {tried.stderr[-400:]}")


class User:
    def __init__(self, environment, folder):
        self.environment, self.folder, self.process = environment, folder, None

    def start(self, *arguments):
        command = [sys.executable, Path(__file__).with_name("probe.py"), *arguments]
        with (self.folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=output, stderr=output
            )
        self.until(lambda sight: "mode" in sight)
        self.window = self.do("search", "--onlyvisible", "--maxdepth", 1, "--class", "").split()[-1]
        self.do("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window, "mousemove", 700, 20)

    @property
    def sight(self):
        path = self.folder / "sight.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def until(self, condition=lambda sight: True, **wanted):
        deadline = time.monotonic() + PATIENCE
        while not (wanted.items() <= (sight := self.sight).items() and condition(sight)):
            alive = self.process.poll() is None and time.monotonic() < deadline
            assert alive, f"waited for {wanted}, saw {sight}\n{(self.folder / 'output').read_text()}"
            time.sleep(0.02)
        return sight

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.environment, check=True, capture_output=True, text=True, timeout=PATIENCE
        ).stdout

    def keys(self, *names):
        self.do("key", *names)

    def type(self, text):
        self.do("type", text.replace("\n", "\r"))

    def click(self, pixel, button=1):
        self.do("mousemove", *pixel, "click", button)

    def drag(self, first, last):
        self.do("mousemove", *first, "mousedown", 1, "mousemove", *last, "mouseup", 1)

    def cell(self, x, y):
        left, top, side, _ = self.sight["first_cell"]
        return left + x * side + side // 2, top + y * side + side // 2

    def exit_status(self):
        return self.process.wait(PATIENCE)


@pytest.fixture
def user(environment, tmp_path):
    user = User(environment, tmp_path)
    yield user
    if user.process:
        user.process.kill()
        user.process.wait()


def evolve_debug_and_win(user, level, mistake, winner):
    """From the editor on: evolve, break on a line, step back, change the source, and win."""
    user.keys("F5")
    user.until(mode="EVOLVE")
    line = user.until(mode="WATCH", outcome="WON", running=False)["code_lines"][0]

    user.click(user.sight["gutter"][line - 1])
    user.until(breakpoints=[line])
    user.keys("space")
    assert user.until(frame=0, running=False)["line"] >= line
    user.click(user.sight["gutter"][line - 1])
    user.until(breakpoints=[])
    user.keys("Right", "Right", "Right")
    user.until(frame=3)
    user.click(user.sight["buttons"]["◀ Back"])
    user.until(frame=2)

    user.keys("Return", "ctrl+a")
    user.type(f"; by hand\n{mistake}")
    user.keys("ctrl+Return")
    user.until(error_line=2, frame=2, text=f"; by hand\n{mistake}")
    user.keys("shift+Home")
    user.type(winner)
    user.keys("ctrl+Return", "Escape", "space")
    user.until(error_line=None, outcome="WON", text=f"; by hand\n{winner}")

    user.keys("ctrl+q")
    user.until(dialog="Save the program?")
    user.keys("Return")
    assert user.exit_status() == 0
    (champion,) = user.folder.glob("runs/*/champion.lisp")
    assert champion.read_text().startswith("; by hand")
    assert gpagents.run(champion, user.folder / level).solved == 1


def test_the_loop_in_2d(user):
    user.start("edit", "wall.level", "--game", "platformer2d", "--slip", "0")
    user.drag(user.cell(8, 12), user.cell(8, 11))
    user.click(user.sight["swatches"]["o"])
    user.click(user.sight["buttons"]["Rectangle"])
    user.drag(user.cell(3, 10), user.cell(5, 12))
    user.until(lambda sight: sight["grids"][0][11][:10] == "#..ooo..#.")
    user.keys("ctrl+z", "g")
    user.click(user.cell(12, 12))
    user.keys("ctrl+s")
    user.until(lambda sight: (user.folder / "wall.level").exists(), unsaved=False)
    assert "#S......#...G..." in (user.folder / "wall.level").read_text()

    user.do("windowsize", user.window, 1100, 680)
    user.until(size=[1100, 680])
    winner = "(prog2 start_right (if collide_right (prog3 start_jumping (wait 6) stop_jumping) (wait 1)))"
    evolve_debug_and_win(user, "wall.level", "(if collide_rihgt start_jumping start_right)", winner)


def test_the_3d_panels_keep_their_size_on_a_screen_with_two_pixels_to_a_point(opengl, user):
    dense = "import pyglet.display.xlib as x\nx.XlibScreen.get_dpi = lambda screen: 192\n"
    (user.folder / "sitecustomize.py").write_text(dense)
    user.environment = {**user.environment, "PYTHONPATH": os.pathsep.join([str(user.folder), *sys.path])}
    LevelEditor(blank_level(get_game("platformer3d"))).save(user.folder / "yard.level")
    user.start("edit", "yard.level")
    user.do("windowsize", user.window, 1440, 960)
    user.until(size=[720, 480])
    user.click([2 * at for at in user.sight["swatches"]["b"]])
    user.until(brush="b")


def test_the_loop_in_3d(opengl, user):
    LevelEditor(blank_level(get_game("platformer3d"))).save(user.folder / "yard.level")
    user.start("edit", "yard.level", "--slip", "0")
    user.click(user.sight["swatches"]["b"])
    user.click(user.sight["middle"])
    user.until(captured=True, brush="b")
    x, y, z = user.sight["aim"][1]
    user.do("click", 3)
    user.until(lambda sight: sight["grids"][z][y][x] == "b" and sight["aim"][0] == [x, y, z])
    user.do("click", 1)
    user.until(lambda sight: sight["grids"][z][y][x] == ".")
    user.keys("ctrl+z")
    user.until(lambda sight: sight["grids"][z][y][x] == "b")
    user.keys("b", "q", "q")
    user.until(lambda sight: sight["grids"][z][y][x] == ".")
    user.keys("ctrl+z")
    user.until(lambda sight: sight["grids"][z][y][x] == "b")
    user.keys("m", "m", "ctrl+c", "ctrl+Left", "Page_Up")
    user.until(lambda sight: sight["grids"][z][y][x] + sight["grids"][z + 1][y - 1][x] == ".b")
    user.keys("ctrl+z")
    free = user.until(lambda sight: sight["aim"][0] == [x, y, z])["aim"][1]
    user.keys("ctrl+v")
    user.until(lambda sight: sight["aim"][0] == free, selection=[free, free])
    user.keys("ctrl+z")
    user.until(selection=None)
    user.keys("p")
    user.until(mode="PLAY", start=free)
    user.keys("Tab")
    user.until(mode="EDIT")
    user.click(user.sight["middle"])
    heading = user.until(captured=True)["heading"]
    user.do("mousemove_relative", 40, 0, "mousemove_relative", 40, 0)
    user.until(lambda sight: sight["heading"] > heading)
    user.keys("Escape", "ctrl+s")
    user.until(captured=False, unsaved=False)
    assert gpagents.load_level(user.folder / "yard.level").grids[z][y, x] == ord("b")

    user.do("windowsize", user.window, 1000, 620)
    user.until(size=[1000, 620])
    winner = "(prog2 start_up (if step_ahead (prog2 start_jumping stop_jumping) (wait 1)))"
    evolve_debug_and_win(user, "yard.level", "(rotate_x left)", winner)


def test_a_run_played_by_hand_is_saved_and_replays(user):
    LevelEditor(blank_level(get_game("platformer2d"))).save(user.folder / "room.level")
    user.start("play", "room.level")
    user.do("keydown", "Right", "key", "space")
    frames = user.until(outcome="WON")["frame"]
    user.do("keyup", "Right")
    user.keys("ctrl+s")
    user.until(dialog="Save the run")
    user.keys("Return", "ctrl+q")
    assert user.exit_status() == 0
    (result,) = gpagents.run(user.folder / "untitled.bas", user.folder / "room.level").results
    assert (result.outcome, result.frames) == ("won", frames)


def test_watching_evolution_ends_with_its_result(user):
    user.start("evolve", "pathfinder/zigzag", "--watch", "--json", "--jobs", "1", "--out", "run")
    user.until(mode="WATCH")
    user.keys("ctrl+q")
    assert user.exit_status() == 0
    assert json.loads((user.folder / "output").read_text().splitlines()[-1])["solved"] == 1
