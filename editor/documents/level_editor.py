"""Changing a level, flat or in cubes, with undo. Nothing here draws."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self, Unpack

import numpy as np

from gpagents.editor.documents.history import History
from gpagents.editor.documents.level_files import LevelFiles
from gpagents.editor.documents.reshaping import MARKS as MARKS
from gpagents.editor.documents.reshaping import (
    grown,
    holds,
    marks_of,
    rebuilt,
    resized,
    with_another_grid,
    without_grid,
)
from gpagents.editor.documents.saving import Home
from gpagents.errors import InputError, Place, suggest
from gpagents.games import get_game
from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE, count_ends
from gpagents.games.settings import read_settings
from gpagents.levels.format import SUFFIX, format_level
from gpagents.levels.model import EMPTY, Level, Origin, Point
from gpagents.levels.options import LevelOptions, LevelSource
from gpagents.loading import load_level

SOLID = ord("#")


def is_cubic(game: Game) -> bool:
    """Whether the game's grids are layers of one space, not separate maps."""
    return game.grids_are == "layers"


def blank_level(game: Game, name: str = "untitled") -> Level:
    """A floor or a walled room, with whichever marks the game needs."""
    if not game.legend:
        return Level(game.name, name)
    grids = np.full((6, 12, 16) if is_cubic(game) else (1, 14, 24), EMPTY, np.uint8)
    if is_cubic(game):
        grids[0] = SOLID
        marks = {"start": Point(1, 6, 1), "goal": Point(14, 6, 1)}
    else:
        if walls := [ord(tile.char) for tile in game.legend if tile.role == BLOCKING_ROLE]:
            grids[0, [0, -1]] = grids[0, :, [0, -1]] = SOLID if SOLID in walls else walls[0]
        marks = {"start": Point(1, 12), "goal": Point(22, 12)}
    start, goal = (cell if mark in game.marks else None for mark, cell in marks.items())
    return Level(game.name, name, tuple(grids), start, goal)


def _own_file(level: Level) -> Path | None:
    """An imported file isn't the level's own: saving our format there would destroy it."""
    path = Path(level.origin.address)
    return path if not level.origin.imported and path.is_file() and path.suffix != ".py" else None


def _size_of(earlier: Level, later: Level) -> int:
    kept = set(map(id, later.grids))
    return sum(grid.nbytes for grid in earlier.grids if id(grid) not in kept)


class LevelEditor:
    """Tiles are given by their characters, where `S` and `G` move the start and the goal.

    A level may be unplayable while it is edited: see `problem`. Calls in a row that pass the same `gesture`
    are undone as one.
    """

    def __init__(self, level: Level, path: str | PathLike[str] | None = None) -> None:
        """`path` is where to save, if not in the level's own file."""
        self.game = get_game(level.game, level.label)
        self.home = Home(Path(path) if path else _own_file(level), SUFFIX)
        self.history = History(level, _size_of)
        self.saved = level
        """As it was opened or last saved."""
        given = {
            key: value for key, value in level.settings.items() if level.setting_place(key) == Place("--set")
        }
        self.files = LevelFiles(str(self.home.path), {"settings": given}) if self.home.path else None
        """What to read the level from when another program changes it."""

    @classmethod
    def open(cls, source: LevelSource, **options: Unpack[LevelOptions]) -> Self:
        """Edit what a LEVEL argument names."""
        if isinstance(source, Level):
            return cls(load_level(source, **options))
        files = LevelFiles(fspath(source), options)
        editor = cls(files.read())
        editor.files = files
        return editor

    @property
    def level(self) -> Level:
        return self.history.present

    @property
    def unsaved(self) -> bool:
        return self.level is not self.saved

    @property
    def brushes(self) -> str:
        """The characters that can be painted."""
        marks = (char for char, name in MARKS.items() if name in self.game.marks or name == "start")
        return "".join([*(tile.char for tile in self.game.legend), *marks]) if self.game.legend else ""

    @property
    def slots(self) -> list[str]:
        """The brushes as a palette offers them: the numbers of a linked tile share one place."""
        linked = {tile.char: tile.role for tile in self.game.legend if tile.link}
        slots: dict[object, str] = defaultdict(str)
        for char in self.brushes:
            slots[linked.get(char) or ord(char)] += char
        return list(slots.values())

    def next_to_link(self, slot: str) -> str:
        """Of a slot's numbers, one that waits for its other end, or else one that isn't in use."""
        ends = {tile.char: count_ends(tile, self.level) for tile in self.game.legend if tile.char in slot}
        return next((char for count in (1, 0) for char in slot if ends[char] == count), slot[0])

    def undo(self) -> None:
        self.history.undo()

    def redo(self) -> None:
        self.history.redo()

    def problem(self) -> InputError | None:
        """Why the level can't be played as it stands."""
        try:
            self.game.build(self.level)
        except InputError as error:
            return error
        return None

    def holds(self, cell: Sequence[int]) -> bool:
        return holds(self.level, cell)

    def is_solid(self, cell: Point) -> bool:
        char = chr(self.level.grids[cell.z][cell.y, cell.x])
        return any(tile.char == char and tile.role == BLOCKING_ROLE for tile in self.game.legend)

    def pick(self, cell: Sequence[int]) -> str | None:
        """The mark or the tile in a cell; None outside the level."""
        x, y, z = cell = Point(*cell)
        marks = [char for char, name in MARKS.items() if getattr(self.level, name) == cell]
        return (marks or [chr(self.level.grids[z][y, x])])[0] if self.holds(cell) else None

    def paint(self, cell: Sequence[int], char: str, gesture: object = None) -> None:
        self.box(cell, cell, char, gesture)

    def line(self, first: Sequence[int], last: Sequence[int], char: str, gesture: object = None) -> None:
        """Paint the cells from one to another on the same grid, as a dragged brush does."""
        ends = np.array([Point(*first), Point(*last)])
        cells = np.linspace(ends[0], ends[1], np.ptp(ends, axis=0).max() + 1).round().astype(int).tolist()
        if inside := [Point(*cell) for cell in cells if self.holds(cell)]:
            xs, ys, zs = np.transpose(inside)
            self._set(inside[-1], char, [int(zs[0])], (ys, xs), gesture)

    def box(self, first: Sequence[int], last: Sequence[int], char: str, gesture: object = None) -> None:
        """Fill the rectangle or the box between two corners."""
        ends = np.array([Point(*first), Point(*last)])
        xs, ys, zs = map(slice, ends.min(0).clip(0), (ends.max(0) + 1).clip(0))
        self._set(Point(*last), char, range(len(self.level.grids))[zs], (ys, xs), gesture)

    def flood(self, cell: Sequence[int], char: str) -> None:
        """Fill the patch of like tiles around a cell."""
        from scipy.ndimage import label  # Slow to import.

        if self.holds(cell):
            x, y, z = cell = Point(*cell)
            patches, _ = label(self.level.grids[z] == self.level.grids[z][y, x])
            self._set(cell, char, [z], patches == patches[y, x], None)

    def build(self, first: Sequence[int], last: Sequence[int], char: str) -> tuple[int, int]:
        """Like `box`, but a level of cubes grows to hold it. Returns how far x and y had to shift."""
        if char == chr(EMPTY):
            self.box(first, last, char)
            return 0, 0
        ends, gesture = np.array([Point(*first), Point(*last)]), object()
        level, shift = grown(self.level, *ends)
        self.change(level, gesture)
        first, last = (ends + shift).tolist()
        self.box(first, last, char, gesture)
        return shift.x, shift.y

    def resize(
        self, width: int, height: int, z: int = 0, shift: tuple[int, int] = (0, 0), layers: int | None = None
    ) -> None:
        """Resize the map `z`, or all grids where they belong together, with `layers` of them.

        What is there moves right and down by `shift`. Marks that no longer lie inside the level are dropped.
        """
        self.change(resized(self.level, width, height, z, shift, layers))

    def add_grid(self) -> None:
        """Add an empty map or layer after the last, and of its size."""
        self.change(with_another_grid(self.level))

    def remove_grid(self, z: int) -> None:
        self.change(without_grid(self.level, z))

    def rename(self, name: str) -> None:
        self.change(replace(self.level, name=" ".join(name.split()) or self.level.name))

    def set(self, name: str, value: object) -> None:
        """Change a setting; "" gives it its default. A value that it can't have is refused."""
        settings = {**self.level.settings, name: str(value).strip()}
        if settings[name]:
            origin = Origin(setting_places={name: Place("settings")})
            read_settings(
                self.game.settings, Level(self.game.name, "", settings={name: settings[name]}, origin=origin)
            )
        else:
            del settings[name]
        self.change(replace(self.level, settings=settings))

    def save(self, path: str | PathLike[str] | None = None, force: bool = False) -> Path:
        """Save in the level's own file or under a new name, which ends in `.level`. Returns the path."""
        saved = self.home.write(format_level(self.level), Path(path) if path else None, force)
        # The file now states what options gave, and it is this one that another program may change.
        self.saved, self.files = self.level, LevelFiles(str(saved), {})
        return saved

    def reload(self, level: Level) -> None:
        """Take in the level as `files` now give it. Undo brings back what was here."""
        self.history.change(level)
        self.saved = level
        self.home.note_read()

    def change(self, level: Level, gesture: object = None) -> None:
        """Make any other change, as a step that can be undone."""
        if level != self.level:
            # Line numbers of the file would now mislead.
            origin = replace(level.origin, setting_places={}, row_lines=(), mark_advice="")
            self.history.change(replace(level, origin=origin), gesture)

    def _set(self, last: Point, char: str, layers: Iterable[int], where: Any, gesture: object) -> None:
        """Paint `grid[where]` in each of the layers. A mark goes to the cell `last` alone."""
        if len(char) != 1 or char not in self.brushes:
            raise InputError("tile", f"{self.game.name} has no tile `{char}`", suggest(char, self.brushes))
        grids, marks = list(self.level.grids), marks_of(self.level)
        if char in MARKS:
            if not self.holds(last):
                return
            marks[MARKS[char]] = last
            char, layers, where = chr(EMPTY), [last.z] * self.is_solid(last), (last.y, last.x)
        for z in layers:
            grids[z] = grids[z].copy()
            grids[z][where] = ord(char)
        self.change(rebuilt(self.level, grids, marks), gesture)
