"""Which keys open which doors, and the colour that each set gets.

A door's keys are found by the first of these that tells: a reference either way, a property of one that
matches the other, and their names. Whatever is then left over belongs together.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gpagents.levels.model import Point
from gpagents.levels.readers.maps import doubts
from gpagents.levels.readers.maps.canvas import Canvas
from gpagents.levels.readers.maps.customs import DOOR, GOAL, KEY, KEYS, SOLID, has_word, label_of, mentions
from gpagents.levels.readers.maps.links import Label, Linked, by_label
from gpagents.levels.readers.maps.roles import Meaning

_COLOURS = "red blue green yellow gold golden silver bronze purple orange black white pink"
_LOCKS = f"{KEYS} lock locked"

Labels = Callable[[Linked], Iterable[Label]]


@dataclass(eq=False)
class _Set:
    keys: list[Linked]
    doors: list[Linked] = field(default_factory=list)
    is_clear: bool = True

    @property
    def words(self) -> set[str]:
        return _words_in(self.keys) | _words_in(self.doors)


def _words_in(things: Iterable[Linked]) -> set[str]:
    return {word for each in things for label in each.stated | each.named for word in label}


def _own_id(thing: Linked) -> list[Label]:
    return [(thing.shape.id,)] if thing.shape and thing.shape.id else []


def _references(thing: Linked) -> list[Label]:
    return [(id,) for id in thing.shape.refers_to] if thing.shape else []


_CLUES: tuple[tuple[Labels, Labels], ...] = (
    (_references, _own_id),
    (_own_id, _references),
    (lambda door: door.stated, lambda key: key.stated),
    (lambda door: door.stated, lambda key: key.named),
    (lambda door: door.named, lambda key: key.stated),
    (lambda door: door.named, lambda key: key.named),
    (lambda door: _colours([door]), lambda key: _colours([key])),
)
"""What of a door is matched with what of a key, the surest first."""


def _colours(things: Iterable[Linked]) -> set[Label]:
    return {(word,) for word in _words_in(things) if has_word(word, _COLOURS)}


def says_locked(thing: Linked) -> bool:
    said = (key for key, value in thing.properties.items() if value.lower() not in ("", "false", "none"))
    return mentions([*said, *thing.names], _LOCKS)


def _matched(keys: Sequence[Linked], doors: Sequence[Linked]) -> list[_Set]:
    sets: dict[Linked, _Set] = {}
    """By their first keys."""
    left, owners = list(doors), dict[Linked, _Set]()
    for of_door, of_key in _CLUES:
        index, doors, left = by_label(keys, of_key), left, []
        for door in doors:
            found = sorted((index[label] for label in sorted(of_door(door)) if label in index), key=len)
            if not found:
                left.append(door)
                continue
            # The rarest label tells most, since all of a map's things may share a class.
            if not (chosen := owners.get(found[0][0])):
                chosen = sets[found[0][0]] = _Set([key for key in found[0] if key not in owners])
                owners |= dict.fromkeys(chosen.keys, chosen)
            chosen.doors.append(door)
            needs_more = any(each[0] is not found[0][0] for each in found[1:] if len(each) == len(found[0]))
            chosen.is_clear &= len(chosen.keys) == len(found[0]) and not needs_more
    return list(sets.values())


def _left_over(keys: list[Linked], doors: list[Linked], worked: set[str]) -> _Set | None:
    """`worked` has the ids that are referred to. Such a door may be opened by a lever."""
    colours = _colours(keys)
    doors = [
        door
        for door in doors
        if not (door.shape and (door.shape.id in worked or door.shape.refers_to))
        and not (colours and _colours([door]))
    ]
    if not (keys and doors):
        return None
    is_plain = not (_words_in(keys) and _words_in(doors))
    are_alike = len({frozenset(each.stated | each.named) for each in keys}) == 1
    return _Set(keys, doors, is_plain and are_alike and (len(doors) == 1 or _are_given([*keys, *doors])))


def _are_given(things: Iterable[Linked]) -> bool:
    return all(each.is_given for each in things)


def _sets(keys: list[Linked], doors: list[Linked], goal: Linked | None, worked: set[str]) -> list[_Set]:
    sets = _matched(keys, [*doors, goal] if goal else doors)
    taken = {thing for each in sets for thing in (*each.keys, *each.doors)}
    keys, doors = ([thing for thing in things if thing not in taken] for things in (keys, doors))
    last = [goal] if goal and goal not in taken else []
    rest = _left_over(keys, doors + [each for each in last if says_locked(each)], worked)
    # A key that opens nothing else is likely for the way out, and a win that fetches it holds either way.
    if rest := rest or (_Set(keys, last) if keys and last and not doors else None):
        sets.append(rest)
    for each in sets:
        # Several keys may all be needed, or each be used up.
        each.is_clear &= len(each.keys) == 1 or _are_given([*each.keys, *each.doors])
    return sets


def _goal_door(canvas: Canvas, doors: Sequence[Linked], goal: Point | None) -> Linked | None:
    """The goal as a door that a key may open. Only the goal's own cell is ever locked."""
    if not goal:
        return None
    cells = np.array([goal[:2]])
    if found := next((door for door in doors if door.holds(goal)), None):
        return replace(found, cells=cells)
    return Linked(Meaning(GOAL, GOAL, "object"), cells, (), {}, False)


def paint_locks(
    canvas: Canvas, things: Sequence[Linked], start: Point | None, goal: Point | None, worked: set[str]
) -> None:
    """`things` has the keys, the doors and the goal's objects."""
    keys = [each for each in things if each.meaning.role == KEY]
    doors = [each for each in things if each.meaning.role in (DOOR, GOAL)]
    way_out = _goal_door(canvas, doors, goal)
    doors = [
        each for each in doors if each.meaning.role == DOOR and not (each.holds(goal) or each.holds(start))
    ]
    free_keys, free_doors = (canvas.unused(role) if keys or doors else [] for role in (KEY, DOOR))
    tiles = zip(canvas.palette.tiles_of(KEY), canvas.palette.codes_of(DOOR), strict=False)
    colours = [(key, door, name) for (key, name), door in tiles if key in free_keys and door in free_doors]
    # A user's game says for itself what its goal needs.
    may_lock = way_out and (canvas.palette.is_built_in or says_locked(way_out))
    sets = _sets(keys, doors, way_out if may_lock else None, worked)
    chosen = _coloured(sets, colours)
    for each, (key, door, _) in chosen.items():
        _paint(canvas, each, key, door, way_out)
    for thing in (thing for each in sets if each not in chosen for thing in each.doors):
        canvas.doubts.add(doubts.NO_COLOUR, thing.name, thing.cells)
    paired = {thing for each in sets for thing in (*each.keys, *each.doors)}
    spare = [colour for colour in colours if colour not in chosen.values()]
    _paint_unpaired(canvas, [each for each in (*keys, *doors) if each not in paired], spare)
    if way_out and way_out not in paired and says_locked(way_out) and not way_out.is_given:
        canvas.doubts.add(doubts.LOCKED, way_out.name, way_out.cells)


def _coloured(sets: list[_Set], colours: list[tuple[int, int, str]]) -> dict[_Set, tuple[int, int, str]]:
    """A red key stays red if the game has one."""
    chosen = {}
    for colour in colours:
        words = set(label_of(colour[2]))
        if alike := next((each for each in sets if each not in chosen and each.words & words), None):
            chosen[alike] = colour
    spare = [colour for colour in colours if colour not in chosen.values()]
    return chosen | dict(zip((each for each in sets if each not in chosen), spare, strict=False))


def _paint(canvas: Canvas, found: _Set, key_code: int, door_code: int, way_out: Linked | None) -> None:
    for key in found.keys:
        is_free = canvas.holds(key.cells) & ~canvas.has(
            key.cells, SOLID, "hazard", "breakable", "track", DOOR
        )
        canvas.put(key.cells[is_free], key_code)
    is_hidden = not any((canvas.at(key.cells) == key_code).any() for key in found.keys)
    for door in found.doors:
        canvas.put(door.cells, door_code)
        if is_hidden or not found.is_clear:
            canvas.doubts.add(doubts.UNCLEAR_LOCK, door.name, door.cells)
        if door is way_out:
            canvas.doubts.add(doubts.LOCKED_GOAL, door.name, door.cells)
    names = dict.fromkeys(repr(door.name[:60]) for door in found.doors)
    canvas.account.remark(f"{found.keys[0].name[:60]!r} opens {', '.join(list(names)[:5])}.")


def _paint_unpaired(canvas: Canvas, things: Sequence[Linked], spare: list[tuple[int, int, str]]) -> None:
    """A door with no key is shut only on the user's word: most are ways to other maps."""
    for thing in things:
        if thing.meaning.role == KEY:
            if not canvas.palette.is_built_in:
                canvas.put(thing.cells, spare[0][0] if spare else canvas.palette.code(KEY))
            elif not thing.is_given:
                canvas.doubts.add(doubts.SPARE_KEY, thing.name, thing.cells)
        elif thing.is_given:
            canvas.put(thing.cells, spare[-1][1] if spare else canvas.palette.code(SOLID))
            canvas.doubts.add(doubts.SHUT, thing.name, thing.cells)
        else:
            canvas.account.remark(f"Left open, since no key belongs to it: {thing.name[:60]!r}.")
            canvas.doubts.add(doubts.LEFT_OUT, thing.name, thing.cells)
