"""The playtest report: one self-contained page, with what was found drawn over each level."""

import io
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image

from gpagents.agents import agent_text
from gpagents.games import get_game
from gpagents.games.contract import Game
from gpagents.levels.caveats import Caveat
from gpagents.levels.model import EMPTY, Level
from gpagents.pages import data_url, render
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.verdicts import assumed_physics

_WIDTH, _HEIGHT = 1150, 620
_SMALLEST_CELL, _LARGEST_CELL = 7, 32
"""In pixels. A long, low level scrolls sideways rather than shrink."""
_WIDEST_PICTURE = 32_000
"""Browsers stretch it to the sheet. A wider one is slow to draw, and some can't show it."""


@dataclass(frozen=True)
class Sheet:
    """One picture of a level. Its units are cells."""

    width: int
    height: int
    pixels: int
    picture: str
    route: str
    deaths: list[tuple[int, int, float, float]]
    """x, y, how many, and that as an opacity."""
    coins: list[tuple[int, int]]
    coins_not_looked_for: list[tuple[int, int]]
    furthest: list[tuple[int, int]]
    marks: list[tuple[str, int, int]]
    """The start and the goal, where the picture doesn't show them."""
    caveats: list[tuple[str, str, bool]]
    """For each, its description, the outline of its cells, and whether the verdict depends on it."""


def _from_above(game: Game, level: Level, roof: int) -> Image.Image:
    """The top cube of each column below `roof`, lighter the higher it is."""
    cubes = np.stack(level.grids[:roof])
    tops = len(cubes) - 1 - (cubes[::-1] != EMPTY).argmax(0)
    colours = np.full((256, 3), 24.0)
    for tile in game.legend:
        colours[ord(tile.char)] = tile.colour if ord(tile.char) != EMPTY else 24
    # Pale, so that bricks and lava aren't taken for deaths.
    colours += 0.6 * (colours.mean(1, keepdims=True) - colours)
    seen = colours[np.take_along_axis(cubes, tops[None], 0)[0]]
    image = Image.fromarray((seen * (0.55 + 0.45 * (tops[..., None] + 1) / len(cubes))).astype(np.uint8))
    zoom = max(1, _WIDTH // max(image.size))
    return image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)


def _picture(game: Game, level: Level, z: int, finding: Finding, size: tuple[int, int]) -> str:
    if game.grids_are == "layers":
        image = _from_above(
            game, level, 1 + int(max((at[2] for at in finding.route), default=len(level.grids)))
        )
    else:
        from gpagents.games.drawing.tile_view import map_of

        surface = map_of(game, level).picture(z, size)
        image = Image.fromarray(np.asarray(surface.get_view("3")).swapaxes(0, 1))
    file = io.BytesIO()
    image.save(file, "PNG")
    return data_url(file.getvalue())


def _outline(game: Game, caveat: Caveat, z: int) -> str:
    """An SVG path with a box for each run of cells in a row. What lies above the map is a strip on top."""
    if caveat.cells is None:
        return ""
    cells = caveat.cells[caveat.cells[:, 2] == z] if game.grids_are == "maps" else caveat.cells
    y, x = np.unique(cells[:, [1, 0]], axis=0).T
    firsts = np.flatnonzero((np.diff(x, prepend=x[:1]) != 1) | (np.diff(y, prepend=y[:1]) != 0))
    lengths = np.diff(firsts, append=len(x))
    runs = zip(x[firsts].tolist(), y[firsts].tolist(), lengths.tolist(), strict=True)
    return "".join(f"M{x} {max(y, 0)}h{n}v{0.2 if y < 0 else 1}h-{n}z" for x, y, n in runs)


def _sheet(game: Game, level: Level, z: int, finding: Finding) -> Sheet:
    def shown(cell: Sequence[float]) -> bool:
        return game.grids_are != "maps" or int(cell[2]) == z

    height, width = level.grids[z].shape
    cell = min(_LARGEST_CELL, _HEIGHT / height, max(_WIDTH / width, _SMALLEST_CELL))
    right, down, _ = game.to_middle
    route = [
        f"{'L' if shown(before) and before is not at else 'M'}{at[0] + right:.2f} {at[1] + down:.2f}"
        for before, at in pairwise(finding.route[:1] + finding.route)
        if shown(at)
    ]
    deaths: dict[tuple[int, int], float] = defaultdict(float)
    for spot, count in finding.survey.heat.items():
        deaths[spot.x, spot.y] += count * shown(spot)
    most = max([1, *deaths.values()])
    stopped = [finding.furthest] if finding.furthest and finding.progress < 1 else []
    marks = [("S", level.start), ("G", level.goal)] * (game.grids_are == "layers")
    return Sheet(
        width,
        height,
        round(width * cell),
        _picture(
            game, level, z, finding, (min(math.ceil(width * cell), _WIDEST_PICTURE), math.ceil(height * cell))
        ),
        "".join(route),
        [
            (x, y, count, round(0.12 + 0.75 * math.sqrt(count / most), 2))
            for (x, y), count in deaths.items()
            if count
        ],
        [(coin.x, coin.y) for coin in filter(shown, finding.survey.coins_missed)],
        [(coin.x, coin.y) for coin in filter(shown, finding.survey.coins_not_looked_for)],
        [(spot.x, spot.y) for spot in filter(shown, stopped)],
        [(letter, at.x, at.y) for letter, at in marks if at],
        [
            (str(caveat), outline, caveat in finding.caveats)
            for caveat in level.origin.caveats
            if (outline := _outline(game, caveat, z))
        ],
    )


def report_page(findings: Sequence[tuple[Level, Finding]]) -> str:
    entries = []
    for level, finding in findings:
        game = get_game(level.game)
        count = len(level.grids) if game.grids_are == "maps" else min(1, len(level.grids))
        sheets = [_sheet(game, level, z, finding) for z in range(count)]
        source = finding.agent and agent_text(finding.agent)
        physics = assumed_physics(level)
        entries.append(
            {"level": level, "finding": finding, "sheets": sheets, "source": source, "physics": physics}
        )
    return render("playtest.html", entries=entries)
