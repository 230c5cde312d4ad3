"""The 3D platformer: the view's frame rate, and search against chance."""

import time
from collections.abc import Sequence

import numpy as np

from benchmarks.common import data, searched
from gpagents.editor import LevelEditor
from gpagents.engine.episode import Episode
from gpagents.games.platformer3d import GAME
from gpagents.games.platformer3d.view.context import hidden_window
from gpagents.levels.model import Level
from gpagents.loading import load_level, load_levels

WINDOW = (960, 540)


def monu9() -> Level:
    """From one corner of its ground to the opposite one, 136 cubes away."""
    return load_level(data("vox/ephtracy/monu9.vox"), start=(0, 0, 1), goal=(96, 96, 1))


def view_rates() -> None:
    """Each frame is played, drawn and read back, while the player turns a full circle."""
    hidden_window().switch_to()
    from pyglet import gl

    from gpagents.games.platformer3d.view.graphics import Canvas
    from gpagents.games.platformer3d.view.scene import Scene

    episode, canvas = Episode(monu9()), Canvas()
    scene, w, editor = Scene(episode.level), episode.world, LevelEditor(episode.level)
    print(f"monu9 at {WINDOW[0]}x{WINDOW[1]} on {gl.gl_info.get_renderer()}")

    def edited() -> object:
        editor.paint((40, 40, 8), "#."[episode.frame % 2])
        scene.show(editor.level)
        return scene.overview()

    cameras = {
        "first person": lambda: scene.first_person(w),
        "third person": lambda: scene.third_person(w),
        "whole level": scene.overview,
        "an edit a frame": edited,
    }
    for name, camera in cameras.items():
        seconds, cpu = [], time.process_time()
        for _ in range(120):
            began = time.perf_counter()
            episode.press(0, 0, 3)
            canvas.begin(WINDOW)
            scene.draw(w, camera(), (0, 0, *WINDOW), senses=True)
            canvas.finish()
            seconds.append(time.perf_counter() - began)
        median, slow = 1 / np.percentile(seconds, (50, 95))
        cpu_ms = (time.process_time() - cpu) / len(seconds) * 1000
        print(f"  {name:<16}{median:5.0f} frames a second, slowest 5% {slow:4.0f}; {cpu_ms:.0f} ms of CPU")


def report(title: str, levels: Sequence[Level], **options: object) -> None:
    times = [searched([level], **options).tally.won_seconds for level in levels]
    won = [seconds for seconds in times if seconds is not None]
    print(f"{title:<28}won {len(won)} of {len(levels)}, slowest in {max(won, default=0):.1f} s", flush=True)


def searching() -> None:
    sets = {"built-in": load_levels("platformer3d/"), "generated": [GAME.generate(n, 0.5) for n in range(20)]}
    for agent in ("basic", "lisp"):
        report(f"monu9, {agent}", [monu9()], agent=agent)
        for name, levels in sets.items():
            report(f"{name}, {agent}", levels, agent=agent, seconds=20)
            report(f"{name}, {agent}, random", levels, agent=agent, method="random", evaluations=100_000)


def main() -> None:
    view_rates()
    searching()
