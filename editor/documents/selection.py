"""A box of a level's cells that is copied, cut, pasted or moved. Nothing here draws."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gpagents.editor.documents.clips import (
    Clip,
    Region,
    bounds_of,
    copied,
    emptied,
    pasted,
    renumbered,
    shifted,
)
from gpagents.editor.documents.level_editor import LevelEditor, is_cubic
from gpagents.editor.documents.reshaping import grown
from gpagents.errors import InputError
from gpagents.levels.model import Level, Point

NO_SHIFT = Point(0, 0, 0)


class _Floating(NamedTuple):
    """A piece that was pasted or moved, and the level beneath it."""

    clip: Clip
    low: Point
    beneath: Level
    gesture: object


class Selection:
    """A piece floats until something else is selected or changed: moving it on uncovers what it hid.

    All those moves are undone as one. In a level of cubes, `paste` and `move` grow the level as `build` does,
    and return how far its contents had to shift.
    """

    def __init__(self, editor: LevelEditor) -> None:
        self.editor = editor
        self._box: Region | None = None
        self._floating: _Floating | None = None
        self._level = editor.level

    @property
    def box(self) -> Region | None:
        """None also once the level has been changed in another way, such as by undo."""
        return self._box if self._level is self.editor.level else None

    def select(self, first: Sequence[int], last: Sequence[int]) -> None:
        """The part of the level between two corners. In a flat game, `first` says which map."""
        box = Region.between(Point(*first), Point(*last))
        bounds = bounds_of(self.editor.level, Point(*first).z)
        if not is_cubic(self.editor.game):
            box = Region(box.low._replace(z=bounds.low.z), box.high._replace(z=bounds.high.z))
        self._note(box.overlap(bounds))

    def select_all(self, z: int = 0) -> None:
        self._note(bounds_of(self.editor.level, z))

    def drop(self) -> None:
        self._note(None)

    def copy(self) -> Clip:
        """A copy of a required place isn't required."""
        return copied(replace(self.editor.level, required_places=()), self._selected)

    def cut(self) -> Clip:
        """The start, the goal and required places go along, and come back when it is pasted."""
        clip = copied(self.editor.level, self._selected)
        self.editor.change(emptied(self.editor.level, self._selected))
        self.drop()
        return clip

    def delete(self) -> None:
        """The start, the goal and required places stay."""
        self.editor.change(emptied(self.editor.level, self._selected, keeps_marks=True))
        self.drop()

    def paste(self, clip: Clip, at: Sequence[int]) -> Point:
        """`at` gets the piece's lowest corner."""
        level, low = self.editor.level, Point(*at)
        if clip.piece.game != level.game:
            raise InputError(
                "paste", f"this piece is of {clip.piece.game}", f"Copy from a {level.game} level."
            )
        return self._put(_Floating(renumbered(clip, level), low, level, object()))

    def move(self, offset: Sequence[int]) -> Point:
        box, level = self._selected, self.editor.level
        piece = self._floating or _Floating(copied(level, box), box.low, emptied(level, box), object())
        step = Point(*offset) if is_cubic(self.editor.game) else Point(*offset[:2])
        return self._put(piece._replace(low=shifted(piece.low, step)))

    @property
    def _selected(self) -> Region:
        if self.box is None:
            raise InputError("selection", "nothing is selected", "Select some cells first.")
        return self.box

    def _put(self, piece: _Floating) -> Point:
        clip, low, beneath, gesture = piece
        shift = NO_SHIFT
        if is_cubic(self.editor.game):
            low = low._replace(z=max(low.z, 0))
            beneath, shift = grown(beneath, *clip.box_at(low))
            low = shifted(low, shift)
        else:
            # A piece stops at the edge, so that nothing is lost. One that is too large covers the level.
            bounds = bounds_of(beneath, low.z)
            last = shifted(bounds.high, clip.box_at(NO_SHIFT).high, -1)
            low = Region.between(bounds.low, last).nearest(low)._replace(z=bounds.low.z)
        self.editor.change(pasted(beneath, clip, low), gesture)
        self._note(
            clip.box_at(low).overlap(bounds_of(beneath, low.z)), _Floating(clip, low, beneath, gesture)
        )
        return shift

    def _note(self, box: Region | None, floating: _Floating | None = None) -> None:
        self._box, self._floating, self._level = box, floating, self.editor.level
