"""Verdicts on published games' Tiled maps: from `init` alone, and with at most five edited lines a game."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import gpagents
from benchmarks.common import data

SECONDS, MOST_EDITS = 5, 5

Edit = tuple[str, str]
"""A heading of the file that `init` wrote, or "" for its top, and the line to put under it."""


def marks(file: str, **cells: tuple[int, int]) -> list[Edit]:
    return [(f'[levels."{file}"]', f"{name} = {list(cell)}") for name, cell in cells.items()]


def roles(*lines: str) -> list[Edit]:
    return [("[roles]", line) for line in lines]


SIDE_VIEW = ("", 'game = "platformer2d"')
EDITS: dict[str, list[Edit]] = {
    "flame": [*marks("Level1.tmx", goal=(19, 5)), *marks("Level2.tmx", goal=(29, 9))],
    "hawkthorne": [
        SIDE_VIEW,
        *marks("forest.tmx", start=(2, 16), goal=(197, 16)),
        *marks("black-caverns.tmx", start=(2, 63)),
    ],
    "jelly": marks("level1.tmx", goal=(256, 2)),
    "melon": [
        SIDE_VIEW,
        *marks("map1.json", goal=(53, 25)),
        *marks("map2.json", goal=(54, 27)),
        *roles('"FlyEntity" = "enemy"'),
    ],
    "pixel": [SIDE_VIEW, *marks("Level-01.tmx", goal=(34, 12))],
    "simulozza": [
        SIDE_VIEW,
    ],
    "triple-jump": [
        SIDE_VIEW,
        *marks("Level_2.tmx", start=(6, 54), goal=(172, 53)),
        *marks("Level_3.tmx", start=(6, 52), goal=(173, 52)),
    ],
}
"""What a designer who knows each game would write. The facts are model-labelled."""


def edit(path: Path, edits: Sequence[Edit]) -> int:
    """Returns how many of the lines weren't there already."""
    lines = ["", *path.read_text(encoding="utf-8").split("\n")]
    edits = [each for each in edits if each != SIDE_VIEW or each[1] not in lines[: lines.index("[roles]")]]
    assert len(edits) <= MOST_EDITS
    for heading, line in edits:
        lines.insert(lines.index(heading) + 1, line)
    path.write_text("\n".join(lines), encoding="utf-8")
    return len(edits)


def verdict(level: Path, out: Path) -> str:
    try:
        [result] = gpagents.playtest(level, out=out, seconds=SECONDS).results
    except gpagents.InputError as error:
        return f"no verdict: {error.cause}"
    finding = result.finding
    return f"{finding.verdict}{': ' * bool(finding.depends_on)}{', '.join(finding.depends_on)}"


def report(game: Path, scratch: Path) -> list[str]:
    """Prints the game's rows, and returns the first verdicts of the levels that hold their own marks."""
    folder, out = shutil.copytree(game, scratch / game.name), scratch / f"{game.name}-playtest"
    started = gpagents.init(folder)
    alone = {level: verdict(folder / level, out) for level in started.levels}
    edits = edit(started.path, EDITS.get(game.name, []))
    for level, first in alone.items():
        edited = verdict(folder / level, out) if edits else first
        print(f"| {game.name}/{level} | {first} | {edits} | {edited} |", flush=True)
    return [first for level, first in alone.items() if {*started.needed.get(level, ())} <= {"game"}]


def main() -> None:
    print("| Level | From `init` alone | Lines edited in the game | Then |\n|---|---|---|---|")
    games = sorted(filter(Path.is_dir, data("shipped").iterdir()))
    with tempfile.TemporaryDirectory() as scratch:
        marked = [first for game in games for first in report(game, Path(scratch))]
    sure = sum(first in ("beatable", "impossible") for first in marked)
    print(f"\nOf {len(marked)} levels with both marks, {sure} get a sure verdict from `init` alone.")
