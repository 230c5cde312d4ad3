"""What is drawn over a level's picture: SVG paths and labels in cells, each in a layer of the legend."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gpagents.levels.model import Level, Point
from gpagents.levels.required import cells_of_box, spelt_place
from gpagents.playtesting.findings import Finding, Survey, Way
from gpagents.playtesting.report.pictures import Pictures
from gpagents.wording import counted

LAYERS = {
    "route": "route",
    "people": "the modelled player's route",
    "guess": "guess of the importer",
    "deciding-guess": "guess that the verdict depends on",
    "required": "required place",
    "trap": "trap, shown",
    "likely-trap": "trap, only not disproved",
    "flag": "flagged route",
    "cause": "the cause",
    "repair": "the repair",
    "furthest": "furthest point",
    "costly-coin": "coin at the cost of the run",
    "missed-coin": "coin never reached",
    "unsought-coin": "coin not looked for",
    "window": "timing window, in frames",
    "tightest": "the tightest",
}
"""Each is a class in playtest.css."""
HEAT_SCALE = ((0.01, "#ffe873"), (0.1, "#ffb43c"), (1, "#ff6a1f"), (5, "#e01b24"), (25, "#8b0030"))
"""From how many losses in 100 passes each colour is used. It is the same for every level."""
_WIDEST_PLACE = 24


class Shape(NamedTuple):
    layer: str
    path: str
    remark: str = ""


class Label(NamedTuple):
    """It keeps its size at any zoom."""

    layer: str
    x: float
    y: float
    text: str
    remark: str


class Heat(NamedTuple):
    x: int
    y: int
    colour: str
    remark: str


class Marks(NamedTuple):
    shapes: list[Shape]
    labels: list[Label]
    heat: dict[str, list[Heat]]
    """By cause. All causes together are under the empty name."""
    tiles: list[tuple[Point, str]]
    """The repair's, each with its image."""


def place_of(cells: Sequence[Point]) -> str:
    """For a link to the map: x, y, z, width and height of the box around the cells near the first."""
    first = cells[0]
    near = np.array([cell[:2] for cell in cells if max(map(abs, np.subtract(cell, first))) <= _WIDEST_PLACE])
    return ",".join(map(str, (*near.min(0), first.z, *np.ptp(near, axis=0) + 1)))


def _boxes(cells: Iterable[Sequence[int]]) -> str:
    """A box for each run of cells in a row. What lies above the map is a strip on top."""
    runs: list[list[int]] = []
    for y, x in sorted({(cell[1], cell[0]) for cell in cells}):
        if runs and runs[-1][1] == y and runs[-1][0] + runs[-1][2] == x:
            runs[-1][2] += 1
        else:
            runs.append([x, y, 1])
    return "".join(f"M{x} {max(y, 0)}h{n}v{0.2 if y < 0 else 1}h-{n}z" for x, y, n in runs)


def _rings(cells: Iterable[Point]) -> str:
    return "".join(f"M{x - 0.1:g} {y}.5a.6 .6 0 0 0 1.2 0a.6 .6 0 0 0-1.2 0" for x, y, _ in cells)


class _Marker:
    """For one of a level's pictures."""

    def __init__(self, pictures: Pictures, z: int) -> None:
        self._pictures, self._z = pictures, z
        self._level: Level = pictures.level

    def shown(self, cell: Sequence[float]) -> bool:
        return self._pictures.shows(self._z, cell[2])

    def area(self, layer: str, cells: Iterable[Sequence[int]], remark: str) -> Shape:
        return Shape(layer, _boxes(filter(self.shown, cells)), remark)

    def line(self, layer: str, way: Way, remark: str = "") -> Shape:
        right, down, _ = self._pictures.game.to_middle
        steps = [
            f"{'L' if index and self.shown(before) else 'M'}{at[0] + right:.2f} {at[1] + down:.2f}"
            for index, (before, at) in enumerate(pairwise(way[:1] + way))
            if self.shown(at) and (at != before or not index)
        ]
        return Shape(layer, "".join(steps), remark)

    def shapes(self, finding: Finding) -> Iterator[Shape]:
        level, survey = self._level, finding.survey
        for caveat in level.origin.caveats:
            layer = "deciding-guess" if caveat in finding.caveats else "guess"
            yield self.area(layer, [] if caveat.cells is None else caveat.cells.tolist(), str(caveat))
        for box in level.required_places:
            yield self.area("required", cells_of_box(level, box).tolist(), spelt_place(level, box))
        for number, trap in enumerate(survey.traps, 1):
            yield self.area(
                "trap" if trap.shown else "likely-trap", trap.cells, f"Trap {number}: {trap.reason}"
            )
        yield self.line("people", survey.way)
        yield self.line("route", finding.route)
        for flag in finding.flags:
            yield self.area("flag", flag.cells, flag.remark)
        if diagnosis := finding.diagnosis:
            yield self.area("cause", diagnosis.cells, diagnosis.cause)
            for at, tile in diagnosis.repair:
                yield self.area("repair", [at], f"Put {tile} at {level.spelt(at)}")
        if finding.furthest and finding.progress < 1:
            yield self.area(
                "furthest", [finding.furthest], f"Furthest point: {level.spelt(finding.furthest)}"
            )
        yield Shape("costly-coin", _rings(filter(self.shown, survey.coins_at_a_cost)))
        yield Shape("missed-coin", _rings(filter(self.shown, survey.coins_missed)))
        yield Shape("unsought-coin", _rings(filter(self.shown, survey.coins_not_looked_for)))

    def labels(self, survey: Survey) -> Iterator[Label]:
        level, tightest = self._level, survey.tightest
        for letter, name, at in (("S", "Start", level.start), ("G", "Goal", level.goal)):
            if at and self._pictures.game.grids_are == "layers":
                yield Label("end", at.x + 0.5, at.y + 0.5, letter, f"{name}: {level.spelt(at)}")
        # The tightest comes last, to lie on top.
        for window in sorted(survey.windows, key=lambda window: window is tightest):
            at, frames, to = window
            if self.shown(at):
                remark = (
                    f"{counted(frames, 'frame')} for the move from {level.spelt(at)} to {level.spelt(to)}"
                )
                yield Label(
                    "tightest" if window is tightest else "window", at.x + 0.5, at.y, str(frames), remark
                )

    def heat(self, deaths: Mapping[Point, float]) -> list[Heat]:
        losses: dict[tuple[int, int], float] = defaultdict(float)
        for cell in filter(self.shown, deaths):
            losses[cell.x, cell.y] += 100 * deaths[cell]
        return [
            Heat(x, y, HEAT_SCALE[step - 1][1], f"{x},{y}: {count:,.3g} losses in 100 passes")
            for (x, y), count in losses.items()
            if (step := bisect(HEAT_SCALE, count, key=lambda each: each[0]))
        ]


def marks_on(pictures: Pictures, finding: Finding, z: int) -> Marks:
    marker, survey = _Marker(pictures, z), finding.survey
    by_cause = {"": survey.heat, **(survey.deaths if len(survey.deaths) > 1 else {})}
    repair = finding.diagnosis.repair if finding.diagnosis else []
    return Marks(
        [shape for shape in marker.shapes(finding) if shape.path],
        list(marker.labels(survey)),
        {cause: marker.heat(deaths) for cause, deaths in by_cause.items()},
        [(at, pictures.sprite(tile)) for at, tile in repair if marker.shown(at)],
    )


def layers_in(marks: Sequence[Marks]) -> dict[str, str]:
    used = {shape.layer for each in marks for shape in each.shapes}
    used |= {label.layer for each in marks for label in each.labels}
    return {layer: label for layer, label in LAYERS.items() if layer in used}
