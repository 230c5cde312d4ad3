"""From an LDtk file to its levels."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gpagents.errors import InputError
from gpagents.levels.model import MAX_CELLS, Level
from gpagents.levels.readers import Contents, Source
from gpagents.levels.readers.ldtk.definitions import Definitions
from gpagents.levels.readers.ldtk.layers import Layout, MapBuilder
from gpagents.levels.readers.ldtk.project import Room, open_project
from gpagents.levels.readers.ldtk.surroundings import with_surroundings
from gpagents.levels.readers.maps.document import Document
from gpagents.levels.readers.maps.making import paint_level, palette_of


class LdtkFile:
    def __init__(self, source: Source) -> None:
        self.project, self.maps = open_project(source)
        self.definitions = Definitions(self.project)
        # A name that the project defines is no typing error, though one of its maps may lack it.
        defined = {name: role for name, role in source.roles.items() if self.definitions.has(name)}
        others = {name: role for name, role in source.roles.items() if name not in defined}
        self.source = replace(source, roles=others, project_roles={**source.project_roles, **defined})

    def levels(self) -> list[Level]:
        return [self._level(layout) for layout in self._layouts()]

    def documents(self) -> list[Document]:
        return [MapBuilder(layout, self.definitions).document for layout in self._layouts()]

    def contents(self) -> Contents:
        names = self.project.names
        alone = [(names[room], partial(self._map, [room])) for rooms in self.maps for room in rooms]
        joined = [
            (self.project.name_of(rooms), partial(self._map, rooms)) for rooms in self.maps if rooms[1:]
        ]
        return Contents([partial(self._map, rooms) for rooms in self.maps], alone + joined)

    def _layouts(self) -> list[Layout]:
        layouts = [Layout(self.project, rooms, self.definitions.cell) for rooms in self.maps]
        if sum(math.prod(layout.size) for layout in layouts) > MAX_CELLS:
            cause = f"has over {MAX_CELLS:,} cells in all its levels"
            raise InputError(self.project.path, cause, "Pick some with FILE#N or FILE#NAME.")
        return layouts

    def _map(self, rooms: Sequence[Room]) -> Level:
        return self._level(Layout(self.project, rooms, self.definitions.cell))

    def _level(self, layout: Layout) -> Level:
        builder = MapBuilder(layout, self.definitions)
        source = self.source.for_map(builder.document.name)
        level = paint_level(builder.document, source)
        return with_surroundings(level, layout, palette_of(level.game, source))
