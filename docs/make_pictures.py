"""Makes the manual's pictures in docs/images, from real searches in an invisible studio, and the
README's program.

Run it as `python docs/make_pictures.py`.
"""

import os
import tempfile
from contextlib import chdir
from pathlib import Path

import pygame

import gpagents
from gpagents.commands.demo import LEVEL as DEMO_LEVEL
from gpagents.editor import LevelEditor, SourceEditor
from gpagents.editor.gif import image_of, write_gif
from gpagents.editor.studio.desk import Mode
from gpagents.editor.studio.opening import open_studio
from gpagents.games import get_game

IMAGES = Path(__file__).resolve().parent / "images"
README = IMAGES.parents[1] / "README.md"
PLATFORM_LEVEL = "platformer2d/patrol"
GIF_SECONDS = 0.1
"""A picture."""
CHOOSER = """steps_per_frame 16
(define land (wait_until on_ground))
(progn
  start_right
  (choose
    (progn (wait 14) land)
    (progn start_jumping (wait 3) stop_jumping land)
    (progn start_jumping (wait 12) stop_jumping land)
    (progn start_jumping (wait 30) stop_jumping land)
    (progn stop_right (wait 8))))
"""
PITFALL = """game = platformer2d
name = pitfall

[grid]
........................................
........................................
........................................
...............................o........
........................................
.S....................................G.
######...######.........######^^^#######
######...######.........################
######...######.........################
######...######.........################
######...######.........################
######.o.######.........################
###############.........################
"""


def debugger_picture() -> None:
    """A program evolved on generated levels, stopped at a breakpoint on its jump in a level it never saw."""
    lessons = [get_game("platformer2d").generate(seed, 0.5) for seed in range(40)]
    evolved = gpagents.evolve(
        lessons, evaluations=30_000, max_size=14, slip=0, look_ahead=False, seed=2, jobs=1
    )
    level = gpagents.load_level(PLATFORM_LEVEL)
    source = SourceEditor(evolved.agent, level)
    debugger = source.debugger
    with open_studio(LevelEditor(level), Mode.WATCH, source, size=(1440, 680)) as studio:
        debugger.before_end()
        debugger.seek(debugger.frame * 2 // 5)
        while not (debugger.episode.over or debugger.episode.world.s.on_ground):
            debugger.step_frame()
        debugger.toggle_breakpoint(
            next(n for n, line in enumerate(source.buffer.lines, 1) if "start_jumping" in line)
        )
        while studio.modes.screen.running:
            studio.tick(1 / 60)
        pygame.image.save(studio.desk.host.surface, IMAGES / "studio.png")


def paths_picture() -> None:
    """A program written by hand, at the choice whose moves have the most different fates."""
    level = gpagents.load_level("platformer2d/stepping_stones")
    source = SourceEditor(gpagents.parse_agent(CHOOSER), level)
    debugger, fates = source.debugger, {}
    while not debugger.episode.over:
        debugger.step_frame()
        fates[debugger.frame] = len({move.fate for move in debugger.imagined})
    with open_studio(LevelEditor(level), Mode.WATCH, source, size=(1440, 680)) as studio:
        debugger.seek(max(fates, key=fates.get))
        studio.modes.screen.running = False
        studio.modes.screen.senses_command.action()
        studio.tick(0)
        pygame.image.save(studio.desk.host.surface, IMAGES / "paths.png")


def playtest_picture() -> None:
    """A level with a tight jump and a pit that has no way out."""
    editor = LevelEditor(gpagents.parse_level(PITFALL))
    with open_studio(editor, Mode.EDIT, size=(1280, 720)) as studio:
        tester = studio.desk.playtester
        tester.request(editor.level)
        studio.run(lambda: tester.finished)
        studio.modes.screen.canvas.go_home()
        studio.tick(0)
        pygame.image.save(studio.desk.host.surface, IMAGES / "playtest.png")


def first_screen() -> None:
    """The demo's champion in the debugger, and its text in the README."""
    evolved, level, pictures = gpagents.demo(), gpagents.load_level(DEMO_LEVEL), []
    source = SourceEditor(evolved.agent, level)
    with open_studio(LevelEditor(level), Mode.WATCH, source, size=(1320, 580)) as studio:
        studio.modes.screen.senses_command.action()
        while studio.modes.screen.running:
            studio.tick(GIF_SECONDS)
            pictures.append(image_of(studio.desk.host.surface))
    write_gif(pictures, IMAGES / "demo.gif", round(1000 * GIF_SECONDS))
    before, opening, rest = README.read_text(encoding="utf-8").partition("```lisp champion.lisp\n")
    README.write_text(before + opening + evolved.source + rest[rest.index("```") :], encoding="utf-8")


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        debugger_picture()
        paths_picture()
        playtest_picture()
        first_screen()
