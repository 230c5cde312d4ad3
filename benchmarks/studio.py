"""The studio's frame times and seeks, with a 1,000-line program on a 512 x 512 map.

It opens a real window if there is a display, and otherwise an invisible one.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial

import numpy as np
import pygame

from gpagents.agents import parse_agent
from gpagents.editor import Debugger, LevelEditor, SourceEditor, has_display
from gpagents.editor.studio.app import FRAME_RATE, Studio
from gpagents.editor.studio.background import quick_turns
from gpagents.editor.studio.desk import Mode
from gpagents.editor.studio.opening import open_studio
from gpagents.levels.model import Level, Point

SIDE, LINES, RUN = 512, 1000, 20_000
FRAMES = 240


def big_level() -> Level:
    """Random ground, with the exit walled in so that runs and searches go on."""
    grid = np.random.default_rng(0).choice(np.frombuffer(b".....:~f#", np.uint8), (SIDE, SIDE))
    grid[255:258, 255:258], grid[:2, :2], grid[0, 0] = ord("."), ord("#"), ord(".")
    return Level("pathfinder", "big", (grid,), Point(256, 256), Point(0, 0), {"hunger": "no"})


def long_program() -> str:
    """A walker that explores, written out again and again."""
    block = ["check not freshest_ahead", "turn_left", "check freshest_ahead", "move_forward"]
    return "\n".join(f"{line} {block[line % len(block)]}" for line in range(LINES))


def timed(call: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds by the clock, and of this thread's CPU: the second holds on a busy machine too."""
    wall, cpu = time.perf_counter(), time.thread_time()
    call()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.thread_time() - cpu)


def report(what: str, times: list[tuple[float, float]], note: str = "") -> None:
    columns = np.percentile(times, [50, 99, 100], axis=0).T
    print(f"{what:28}", *(f"{value:7.2f}" for value in columns.ravel()), f"  {note}")


def time_frames(what: str, studio: Studio, before: Callable[[int], object] = lambda frame: None) -> None:
    """Paced as the studio paces itself, so 60 frames a second is the most."""
    times, clock, began = [], pygame.Clock(), time.perf_counter()
    with quick_turns():
        for frame in range(FRAMES):
            before(frame)
            clock.tick(FRAME_RATE)
            times.append(timed(lambda: studio.tick(1 / FRAME_RATE)))
    report(what, times, f"{min(FRAME_RATE, FRAMES / (time.perf_counter() - began)):.0f} frames a second")


def post(kind: int, **details: object) -> None:
    pygame.event.post(pygame.Event(kind, details))


def time_windows(source: SourceEditor) -> None:
    with open_studio(LevelEditor(source.debugger.level), Mode.WATCH, source) as studio:
        watch = studio.modes.screen
        time_frames("watching", studio)
        watch.speed = float("inf")
        time_frames("watching flat out", studio)
        watch.speed = 1
        watch.panel.typing = True
        time_frames("typing in the source", studio, lambda _: post(pygame.TEXTINPUT, text=" "))
        studio.desk.stage.handle(pygame.Event(pygame.MOUSEWHEEL, y=-8), watch.area.center, False)
        time_frames("watching the whole map", studio)
        studio.modes.edit()
        studio.tick(0)

        def paint(frame: int) -> None:
            post(pygame.MOUSEMOTION, pos=(100 + 3 * frame, 200 + frame), rel=(3, 1), buttons=(1, 0, 0))

        post(pygame.MOUSEBUTTONDOWN, pos=(100, 200), button=1)
        time_frames("painting", studio, paint)
        studio.modes.evolve()
        evolution = studio.desk.evolution
        studio.run(lambda: evolution.latest is not None)
        time_frames("watching a search", studio)
        studio.modes.edit()
        time_frames("editing during a search", studio)
        evolution.stop.set()
        evolution.result()


def time_seeks(source: SourceEditor) -> None:
    dice, times = random.Random(0), []
    debugger = Debugger(source.debugger.agent, source.debugger.level)
    for frame in [RUN, *(dice.randrange(RUN) for _ in range(500))]:
        times.append(timed(partial(debugger.seek, frame)))
        assert debugger.frame == frame
    report(f"first seek, to frame {RUN:,}", times[:1])
    report("500 random seeks", times[1:])


def main() -> None:
    if not has_display():
        pygame.display.quit()
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    level = big_level()
    source = SourceEditor(parse_agent(long_program(), ".bas"), level)
    print(f"{'milliseconds':28} {'by the clock':>23} {'of CPU':>23}")
    print(" " * 28, *(f"{name:>7}" for name in ("median", "99%", "worst") * 2))
    time_seeks(source)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        time_windows(source)
