"""The studio: its frame rates, and what each action costs at the usual size and at ten times that.

It opens real windows if there is a display. Without one they are invisible, and the 3D game is left out.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import partial
from itertools import count, product
from pathlib import Path

import numpy as np
import pygame

from benchmarks.common.growth import Times, milliseconds, side_by_side
from gpagents.agents import save_agent
from gpagents.editor import Debugger, LevelEditor, SourceEditor, has_display
from gpagents.editor.studio.app import FRAME_RATE, Studio
from gpagents.editor.studio.background import quick_turns
from gpagents.editor.studio.desk import Mode
from gpagents.editor.studio.opening import open_studio
from gpagents.games import get_game
from gpagents.levels.model import Level, Point
from gpagents.networks.interface import Interface
from gpagents.networks.network import Link, Network

SIDE, LINES, RUN = 512, 1000, 20_000
FRAMES = 240


def big_level(side: int = SIDE) -> Level:
    """Random ground, with the exit walled in so that runs and searches go on."""
    grid = np.random.default_rng(0).choice(np.frombuffer(b".....:~f#", np.uint8), (side, side))
    middle = side // 2
    grid[middle - 1 : middle + 2, middle - 1 : middle + 2], grid[:2, :2], grid[0, 0] = b".#."
    return Level("pathfinder", "big", (grid,), Point(middle, middle), Point(0, 0), {"hunger": "no"})


def hills(side: int) -> Level:
    z, y, x = np.ogrid[:side, :side, :side]
    ground = (side * (0.4 + 0.1 * np.sin(x / 40) * np.cos(y / 50))).astype(int)
    block = np.where(z < ground, *np.frombuffer(b"#.", np.uint8))
    start, goal = (Point(at, at, int(ground[0, at, at])) for at in (8, side - 8))
    return Level("platformer3d", "hills", tuple(block), start, goal)


def long_program(lines: int = LINES) -> Path:
    """A walker that explores, written out again and again."""
    block = ["check not freshest_ahead", "turn_left", "check freshest_ahead", "move_forward"]
    path = Path("walker.bas")
    path.write_text("\n".join(f"{line} {block[line % len(block)]}" for line in range(lines)))
    return path


def large_network(links: int) -> Path:
    """Two hidden layers, wired at random."""
    vocabulary, dice = get_game("pathfinder").vocabulary, random.Random(0)
    interface = Interface(vocabulary, tuple(range(len(vocabulary.sensors))))
    frame, width, path = interface.frame, int(links**0.5), Path("network.json")
    first, second = (range(at, at + width) for at in (frame.first_hidden, frame.first_hidden + width))
    ends = [*product(range(frame.bias + 1), first), *product(first, second), *product(second, frame.outputs)]
    save_agent(
        Network(interface, tuple(Link(*pair, dice.gauss()) for pair in dice.sample(ends, links))), path
    )
    return path


def post(kind: int, **details: object) -> None:
    pygame.event.post(pygame.Event(kind, details))


class Stopwatch:
    """Times actions, each up to the end of the frame that shows its result."""

    def __init__(self, studio: Studio) -> None:
        self.studio = studio
        self.times: Times = {}

    def time(self, name: str, action: Callable[[], object] = lambda: None, repeats: int = 5) -> None:
        def act() -> None:
            action()
            self.studio.tick(0)
            while errand := self.studio.desk.errand:
                errand.result()
                self.studio.tick(0)

        self.times[name] = milliseconds(act, repeats)

    def key(self, name: str, key: int, mod: int = 0, repeats: int = 5) -> None:
        def press() -> None:
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                post(kind, key=key, mod=mod)

        self.time(name, press, repeats)


@contextmanager
def opened(level: Level, agent: Path | None = None) -> Iterator[Stopwatch]:
    """A first window, which isn't timed, loads the compiled code."""
    small = get_game(level.game).generate(0, 0)
    with open_studio(LevelEditor(small), Mode.PLAY, agent and SourceEditor(agent, small)):
        pass
    with ExitStack() as stack:
        began, mode = time.process_time(), Mode.WATCH if agent else Mode.EDIT
        editor, source = LevelEditor(level, "big.level"), agent and SourceEditor(agent, level)
        watch = Stopwatch(stack.enter_context(open_studio(editor, mode, source)))
        watch.studio.tick(0)
        watch.times["open"] = 1000 * (time.process_time() - began)
        yield watch


def time_stepping(watch: Stopwatch, run: int) -> None:
    debugger, dice = watch.studio.desk.source.debugger, random.Random(0)
    watch.time("first seek to the end of the run", partial(debugger.seek, run), 1)
    watch.time("seek", lambda: debugger.seek(dice.randrange(run)))
    debugger.timeline.look_ahead(100_000)
    watch.key("step a frame", pygame.K_RIGHT)
    watch.key("step back", pygame.K_LEFT)


def debugging(lines: int) -> Times:
    """The map's area and the run's length grow with the program."""
    with opened(big_level(round(SIDE * (lines / 5000) ** 0.5)), long_program(lines)) as watch:
        time_stepping(watch, 4 * lines)
        watch.key("step an instruction", pygame.K_DOWN)
        watch.key("begin typing", pygame.K_RETURN, repeats=1)
        type_a_space = partial(post, pygame.TEXTINPUT, text=" ")
        watch.time("type a character", type_a_space)
        watch.key("go to the last line", pygame.K_END, pygame.KMOD_LCTRL, 1)
        watch.time("type far from the last change", type_a_space)
        watch.key("apply", pygame.K_RETURN, pygame.KMOD_LCTRL, 1)
        watch.key("undo", pygame.K_z, pygame.KMOD_LCTRL, 1)
        watch.key("apply and save", pygame.K_s, pygame.KMOD_LCTRL, 1)
    return watch.times


def network(links: int) -> Times:
    with opened(big_level(64), large_network(links)) as watch:
        time_stepping(watch, 2000)
    return watch.times


def time_editing(watch: Stopwatch, far: Point) -> None:
    editor, steps = watch.studio.desk.editor, count(2)
    watch.time("a frame")
    watch.time("paint a cell", lambda: editor.paint(far._replace(x=next(steps)), "#"))
    watch.time("fill a box of half the level", lambda: editor.box((12, 12, 0), far, "#"), 1)
    watch.key("undo", pygame.K_z, pygame.KMOD_LCTRL, 1)
    height, width = editor.level.grids[0].shape
    watch.time("resize", lambda: editor.resize(width + 1, height + 1), 1)
    watch.key("save", pygame.K_s, pygame.KMOD_LCTRL, 1)
    watch.key("play (prepared in the background)", pygame.K_F2, repeats=1)
    watch.key("back to editing", pygame.K_F4, repeats=1)
    watch.key("start a playtest", pygame.K_F6, repeats=1)


def painting(side: int) -> Times:
    with opened(big_level(side)) as watch:
        editor, tiles = watch.studio.desk.editor, iter(":.:.:")
        watch.time("flood", lambda: editor.flood(editor.level.start, next(tiles)))
        watch.key("show the whole level", pygame.K_HOME, repeats=1)
        time_editing(watch, Point(side - 1, side // 2 - 4))
    return watch.times


def building(side: int) -> Times:
    with opened(hills(side)) as watch:
        terrain = watch.studio.desk.stage.scene_of(watch.studio.desk.editor.level).terrain
        watch.time("frames until every cube is shown", partial(watch.studio.run, lambda: terrain.complete), 1)
        time_editing(watch, Point(side - 12, side // 2, side - 1))
    return watch.times


def time_frames(what: str, studio: Studio, before: Callable[[int], object] = lambda frame: None) -> None:
    """Paced as the studio paces itself, so 60 frames a second is the most."""
    times, clock, first = [], pygame.Clock(), time.perf_counter()
    with quick_turns():
        for frame in range(FRAMES):
            before(frame)
            clock.tick(FRAME_RATE)
            wall, cpu = time.perf_counter(), time.thread_time()
            studio.tick(1 / FRAME_RATE)
            times.append((1000 * (time.perf_counter() - wall), 1000 * (time.thread_time() - cpu)))
    rate = min(FRAME_RATE, FRAMES / (time.perf_counter() - first))
    columns = np.percentile(times, [50, 99, 100], axis=0).T.ravel()
    print(f"{what:28}", *(f"{value:7.2f}" for value in columns), f"  {rate:.0f} frames a second")


def frame_rates() -> None:
    """With a 1,000-line program on a 512 x 512 map. The thread's CPU time holds on a busy machine too."""
    level = big_level()
    source = SourceEditor(long_program(), level)
    with open_studio(LevelEditor(level), Mode.WATCH, source) as studio:
        debugger, dice = Debugger(source.debugger.agent, level), random.Random(0)
        first = milliseconds(partial(debugger.seek, RUN))
        worst = max(milliseconds(partial(debugger.seek, dice.randrange(RUN))) for _ in range(500))
        print(f"seeking in {RUN:,} frames: {first:.1f} ms at first, then at most {worst:.1f} ms")
        print(f"{'milliseconds a frame':28} {'by the clock':>23} {'of CPU':>23}")
        print(" " * 28, *(f"{name:>7}" for name in ("median", "99%", "worst") * 2))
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


def main() -> None:
    if not (seen := has_display()):
        pygame.display.quit()
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        frame_rates()
    side_by_side("debugging, by lines", debugging, 500, 5000)
    side_by_side("a network, by links", network, 500, 5000)
    side_by_side("a map, by its side", painting, 162, SIDE)
    if seen:
        side_by_side("a world of cubes, by its side", building, 119, 256)
