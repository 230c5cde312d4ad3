"""Gathers a map's keys, doors and teleports, and has them joined and painted once the rest is."""

from collections.abc import Container, Sequence

from gpagents.levels.model import Point
from gpagents.levels.readers.maps import doubts
from gpagents.levels.readers.maps.area import Area
from gpagents.levels.readers.maps.canvas import Canvas
from gpagents.levels.readers.maps.customs import DOOR, GOAL, KEY, START, TELEPORT
from gpagents.levels.readers.maps.document import Document, Layer, Shape, TileName
from gpagents.levels.readers.maps.links import Linked, clumps
from gpagents.levels.readers.maps.locks import paint_locks
from gpagents.levels.readers.maps.palette import Palette
from gpagents.levels.readers.maps.patch import Patch
from gpagents.levels.readers.maps.roles import Meaning, Roles
from gpagents.levels.readers.maps.teleports import find_leads, paint_teleports

MAX_LINKED = 5000
"""Keys, doors and teleports in one map."""

Shapes = list[tuple[Shape, Meaning]]


class Links:
    def __init__(self, document: Document, palette: Palette, roles: Roles) -> None:
        self._document, self._meanings = document, roles
        locks = (KEY, DOOR) if KEY in palette.codes and DOOR in palette.codes else ()
        self.roles = (*locks, TELEPORT) if TELEPORT in palette.codes else locks
        """Those whose things need a partner in this game."""
        self.leads: dict[Linked, Linked] = {}
        self._things: list[Linked] = []
        self._by_id = {shape.id: shape for shape in document.shapes}
        self._sources: set[Shape | None] = set()
        self._locks: set[Shape | None] = set()

    def _add(self, thing: Linked) -> None:
        self._document.spend("keys, doors and teleports", thing.meaning.role in self.roles, MAX_LINKED)
        self._things.append(thing)

    def add_tiles(self, meaning: Meaning, tile: TileName, layer: Layer, patch: Patch) -> None:
        names, properties = tile.names or layer.names[:1], dict(layer.properties + tile.properties)
        for cells in clumps(patch):
            self._add(Linked(meaning, cells, names, properties, self._meanings.is_given(meaning)))

    def add_shapes(self, shapes: Shapes, area: Area) -> Shapes:
        """Returns them with the role `teleport` for those that turn out to be the end of one."""
        for shape, meaning in shapes:
            if meaning.role in (*self.roles, START, GOAL):
                self._add(self._linked(shape, meaning, area))
        if TELEPORT in self.roles:
            marks = (START, GOAL)
            things = [each for each in self._things if not (each.is_given and each.meaning.role in marks)]
            self.leads = find_leads(self._document, things)
        sources, targets = ({each.shape for each in ends} for ends in (self.leads, self.leads.values()))
        self._sources = sources
        self._locks = {each.shape for each in self._things if each.meaning.role in (KEY, DOOR, GOAL)}
        return [
            (shape, meaning._replace(role=TELEPORT, sure=True))
            if shape in sources or (shape in targets and meaning.role in (None, DOOR))
            else (shape, meaning)
            for shape, meaning in shapes
        ]

    def _linked(self, shape: Shape, meaning: Meaning, area: Area) -> Linked:
        outline, tile = shape.outline, shape.tile or TileName()
        if meaning.role == KEY:
            cells = outline.middle()
        elif meaning.role in (START, GOAL) or not (outline.high - outline.low).any():
            # A mark stands at its foot, as does a point on a floor's edge.
            cells = area.swept(outline).cells() if (outline.high - outline.low).all() else outline.foot()
        else:
            cells = area.cells_under(outline)
        names = (*shape.names, *tile.names) or shape.layer.names[:1]
        properties = dict(tile.properties) | shape.properties
        return Linked(meaning, cells, names, properties, self._meanings.is_given(meaning), shape)

    def ends_of_reference(self, shape: Shape, paths: Container[Shape]) -> Sequence[Shape]:
        """An object and those it refers to, unless that is understood: it may open a way."""
        if any(name.casefold() in self._meanings.mapping for name in shape.names):
            return ()
        others = [self._by_id.get(id, shape) for id in shape.refers_to]
        is_joined = shape in self._sources or self._locks.issuperset([shape, *others])
        others = [] if is_joined else [other for other in others if other not in paths]
        return list(dict.fromkeys([shape, *others])) if others else ()

    def paint(self, canvas: Canvas, start: Point | None, goal: Point | None) -> None:
        ends = {*self.leads, *self.leads.values()}
        paint_teleports(canvas, self.leads)
        things = [each for each in self._things if each not in ends]
        for thing in things:
            if thing.meaning.role == TELEPORT and not (thing.holds(start) or thing.holds(goal)):
                canvas.account.remark(
                    f"Left out, since it leads to nothing in this map: {thing.name[:60]!r}."
                )
                canvas.doubts.add(doubts.NO_PARTNER, thing.name, thing.cells)
        worked = {id for shape in self._document.shapes for id in shape.refers_to}
        paint_locks(canvas, things, start, goal, worked)
