"""Where each teleport leads, and the number that it gets.

A teleport that refers to an object, or names it, leads there. The others lead to the only one that shares
their label, or that is left. A door that leads to a door of the same map is a teleport.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from gpagents.levels.readers.maps import doubts
from gpagents.levels.readers.maps.canvas import Canvas
from gpagents.levels.readers.maps.customs import DOOR, DOORS, SOLID, TELEPORT, TELEPORTS, mentions
from gpagents.levels.readers.maps.document import Document, Shape
from gpagents.levels.readers.maps.links import Label, Linked, by_label
from gpagents.levels.readers.maps.patch import Cells

_MUTUAL = "pair partner link linked other"
_TARGETS = f"to target destination dest exit goto {_MUTUAL}"
_ARRIVALS = "exit out destination dest target arrival end receiver"
_ENDS = f"{_ARRIVALS} in entrance entry enter source start"
_ASIDE = np.array([0, 1, -1, 2, -2])


class Targets:
    """Finds the object that a door or a teleport names."""

    def __init__(self, document: Document) -> None:
        self._document, self._by_id = document, {shape.id: shape for shape in document.shapes}
        self._by_name: dict[str, list[Shape]] = defaultdict(list)
        for shape in document.shapes:
            own = (value for key, value in shape.properties.items() if key.lower() in ("id", "name"))
            for name in {name.casefold() for name in (*shape.names[:1], *own)}:
                self._by_name[name].append(shape)

    def of(self, thing: Linked) -> Shape | None:
        if thing.leads_elsewhere(self._document):
            return None
        found = [self._by_id.get(id) for id in (thing.shape.refers_to if thing.shape else ())]
        for value in () if found else thing.values(_TARGETS):
            named = [
                shape for shape in self._by_name.get(value.casefold(), ())[:3] if shape is not thing.shape
            ]
            found += named or [self._by_id.get(value)]
        shapes = {shape for shape in found if shape and shape is not thing.shape}
        if thing.meaning.role != TELEPORT:
            shapes = {shape for shape in shapes if mentions(shape.names, f"{DOORS} {TELEPORTS}")}
        return shapes.pop() if len(shapes) == 1 else None


def _is_arrival(thing: Linked) -> bool:
    flags = (key for key, value in thing.properties.items() if value.lower() == "true")
    return mentions([*thing.names, *flags, *thing.values("type kind role")], _ARRIVALS)


def _shared(labels: Iterable[Label]) -> set[Label]:
    """`red_in` and `red_out` share `red`."""
    return {tuple(word for word in label if not mentions([word], _ENDS)) for label in labels} - {()}


_CLUES: tuple[Callable[[Linked], set[Label]], ...] = (
    lambda thing: _shared(thing.stated),
    lambda thing: _shared(thing.named),
    lambda thing: {label[:-1] for label in _shared(thing.named)} - {()},
)
"""The last pairs `portal_1a` with `portal_1b`."""


def _is_whole(group: Sequence[Linked]) -> bool:
    """A pair, or any number of entrances that share one way out."""
    return len(group) == 2 or (len(group) > 2 and sum(map(_is_arrival, group)) == 1)


def _by_likeness(things: list[Linked]) -> Iterable[Sequence[Linked]]:
    for clue in _CLUES:
        paired: set[Linked] = set()
        for group in by_label(things, clue).values():
            if _is_whole(group) and paired.isdisjoint(group):
                paired.update(group)
                yield group
        things = [thing for thing in things if thing not in paired]
    if _is_whole(things) and not any(_shared(each.stated) or each.values(_TARGETS) for each in things):
        yield things


def find_leads(document: Document, things: Sequence[Linked]) -> dict[Linked, Linked]:
    """Where each of the doors and teleports among `things` leads, if that is in this map."""
    leads, by_shape = {}, {thing.shape: thing for thing in things if thing.shape}
    sources = [thing for thing in things if thing.meaning.role == TELEPORT or _is_door(thing)]
    targets = Targets(document) if sources else None
    for thing in sources:
        if targets and (shape := targets.of(thing)):
            place = Linked(thing.meaning, shape.outline.foot(), (), {}, thing.is_given, shape)
            leads[thing] = by_shape.setdefault(shape, place)
        elif thing.meaning.role == TELEPORT and thing.shape and thing.shape.path is not None:
            cells = np.floor(thing.shape.path[-1:]).astype(np.int64)
            leads[thing] = replace(thing, cells=cells, names=(), properties={}, shape=None)
    for source, target in list(leads.items()):
        if source.values(_MUTUAL) and target.meaning.role == TELEPORT and target.names:
            leads.setdefault(target, source)
    used = {*leads, *leads.values()}
    rest = [each for each in sources if each.meaning.role == TELEPORT and each not in used]
    for group in _by_likeness([each for each in rest if not each.leads_elsewhere(document)]):
        if len(arrivals := list(filter(_is_arrival, group))) == 1:
            leads |= {each: arrivals[0] for each in group if each is not arrivals[0]}
        else:
            leads |= {group[0]: group[1], group[1]: group[0]}
    return leads


def _is_door(thing: Linked) -> bool:
    return thing.meaning.role == DOOR or mentions(thing.names, f"{DOORS} {TELEPORTS}")


def _free(canvas: Canvas, cells: Cells) -> Cells:
    return cells[canvas.has(cells, "empty", "coin", "enemy", "ladder")]


def _is_one_patch(cells: Cells) -> bool:
    return len(cells) > 0 and len(cells) == (np.ptp(cells, axis=0) + 1).prod()


def _end(canvas: Canvas, thing: Linked) -> Cells:
    """A rectangle of its free cells, since the game counts each patch as an end."""
    cells = _free(canvas, thing.cells)
    return cells if _is_one_patch(cells) else cells[-1:]


def _are_apart(ends: Sequence[Cells]) -> bool:
    if not all(map(len, ends)):
        return False
    owners = {(x, y): index for index, end in enumerate(ends) for x, y in end.tolist()}
    near = (
        (x + right, y + down, index) for (x, y), index in owners.items() for right, down in ((1, 0), (0, 1))
    )
    return len(owners) == sum(map(len, ends)) and all(owners.get((x, y), own) == own for x, y, own in near)


def _way_out(canvas: Canvas, target: Linked, taken: set[tuple[int, int]]) -> Cells | None:
    """The cell to arrive in and the one above it: at the target's foot, or beside an entrance."""
    foot = np.array([np.median(target.cells[:, 0]), target.cells[:, 1].max()], np.int64)
    for aside in _ASIDE:
        cells = foot + np.array([(aside, 0), (aside, -1)])
        way = foot + np.array([(x, 0) for x in range(min(aside, 0), max(aside, 0) + 1)])
        is_free = canvas.has(cells, "empty", "coin").all() and taken.isdisjoint(map(tuple, cells.tolist()))
        if is_free and not canvas.has(way, SOLID).any():
            return np.asarray(cells)
    return None


def paint_teleports(canvas: Canvas, leads: dict[Linked, Linked]) -> None:
    if not leads:
        return
    numbers, marker = canvas.unused(TELEPORT), canvas.palette.codes_of("way_out")
    entrances = {(x, y) for source in leads for x, y in source.cells.tolist()}
    sources = defaultdict(list)
    for source, target in leads.items():
        sources[target].append(source)
    done: set[Linked] = set()
    for target, group in sources.items():
        if target in done:
            continue
        is_mutual = len(group) == 1 and sources.get(group[0]) == [target]
        way_out = _way_out(canvas, target, entrances) if marker and numbers and not is_mutual else None
        ends = [_end(canvas, each) for each in group]
        ends.append(_end(canvas, target) if way_out is None else way_out[:1])
        is_pair = is_mutual or (len(group) == 1 and target not in leads)
        done.update(group if is_mutual else ())
        if not (numbers and (is_pair or way_out is not None) and _are_apart(ends)):
            for each in (*group, target):
                canvas.doubts.add(doubts.UNJOINED, each.name, each.cells)
            continue
        canvas.put(np.concatenate(ends), numbers.pop(0))
        if way_out is not None:
            canvas.put(way_out[1:], marker[0])
        elif not is_mutual:
            canvas.doubts.add(doubts.BOTH_WAYS, target.name, ends[-1])
        if target not in leads and target.names and not (_is_arrival(target) or target.is_given):
            canvas.doubts.add(doubts.ONE_WAY, target.name, target.cells)
