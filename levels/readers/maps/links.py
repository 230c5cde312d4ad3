"""Keys, doors and teleports as a map has them, with all that designers write to say which belong together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from gpagents.levels.model import Point
from gpagents.levels.readers.maps.customs import DOORS, KEYS, TELEPORTS, has_word, is_only, label_of
from gpagents.levels.readers.maps.document import Document, Shape
from gpagents.levels.readers.maps.patch import Cells, Patch
from gpagents.levels.readers.maps.roles import Meaning

Label = tuple[str, ...]

_TAGS = (
    f"{DOORS} {KEYS} {TELEPORTS} color colour id name type kind channel pair partner group tag link linked"
    " require required need open unlock"
)
"""Words of the properties whose value tells a thing's partner."""
_ELSEWHERE = "level map scene room world"
_NO_VALUES = ("", "true", "false", "none", "no", "yes")


@dataclass(frozen=True, eq=False)
class Linked:
    meaning: Meaning
    cells: Cells
    names: tuple[str, ...]
    properties: Mapping[str, str]
    is_given: bool
    """Whether the user gave it its role."""
    shape: Shape | None = None

    @property
    def name(self) -> str:
        return self.meaning.name

    def values(self, words: str) -> list[str]:
        """Those of its properties whose names have one of the words."""
        found = (value.strip() for key, value in self.properties.items() if has_word(key, words))
        return [value for value in found if value.lower() not in _NO_VALUES]

    @cached_property
    def stated(self) -> set[Label]:
        """The labels in its properties."""
        return set(filter(None, map(label_of, self.values(_TAGS))))

    @cached_property
    def named(self) -> set[Label]:
        return set(filter(None, map(label_of, self.names)))

    def holds(self, mark: Point | None) -> bool:
        return bool(mark and (self.cells == mark[:2]).all(axis=1).any())

    def leads_elsewhere(self, document: Document) -> bool:
        """Whether a property names another map, in which its target then is."""
        here = (document.path.stem.casefold(), document.name.casefold())
        places = (
            value.replace("\\", "/").casefold()
            for key, value in self.properties.items()
            if has_word(key, _ELSEWHERE)
            and is_only(key, f"{_ELSEWHERE} to next target dest destination name")
        )
        return any(place and place not in here and PurePosixPath(place).stem not in here for place in places)


def by_label(
    things: Iterable[Linked], labels: Callable[[Linked], Iterable[Label]]
) -> dict[Label, list[Linked]]:
    found = defaultdict(list)
    for thing in things:
        for label in sorted(labels(thing)):
            found[label].append(thing)
    return found


def clumps(patch: Patch) -> Iterator[Cells]:
    """The groups of cells that share sides: a door may be drawn with several tiles."""
    from scipy import ndimage  # Slow to import, and seldom needed.

    numbers, _ = ndimage.label(patch.values)
    for number, (rows, columns) in enumerate(ndimage.find_objects(numbers), 1):
        part = np.equal(numbers[rows, columns], number)
        yield Patch(patch.left + columns.start, patch.top + rows.start, part).cells()
