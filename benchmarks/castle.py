"""The castle: the shareware maps, the built-in levels, and frames a second."""

from collections.abc import Sequence
from typing import Any

from benchmarks.common import data, one_core, searched
from benchmarks.common.yardstick import yardstick
from benchmarks.frames import frame_rate
from gpagents.levels.model import Level
from gpagents.loading import load_levels


def each_by_itself(title: str, levels: Sequence[Level], **options: Any) -> None:
    print(title)
    wins = 0
    for level in levels:
        search = searched([level], **options)
        champion, tally = search.champion, search.tally
        wins += champion.solved
        verdict = "won" if champion.solved else f"reached {champion.results['progress'][0]:.0%}"
        print(f"  {level.name:<14}{verdict:<13}{tally.seconds:6.1f} s  size {champion.size}", flush=True)
    print(f"  {wins} of {len(levels)}")


def main() -> None:
    shareware, built_in = load_levels(data("wolf/GAMEMAPS.WL1")), load_levels("castle/")
    each_by_itself("Shareware maps, basic", shareware, agent="basic", seconds=180)
    each_by_itself("Shareware maps, random search", shareware, agent="basic", method="random", seconds=10)
    for agent in ("basic", "lisp", "neat"):
        each_by_itself(f"Built-in levels, {agent}", built_in, agent=agent)
    with one_core():
        (rate, _), peer = frame_rate(shareware), yardstick()
    print(f"Shareware maps on one core: {rate / 1e6:.1f}M frames a second, {rate / peer:.2f} x gymnax")
