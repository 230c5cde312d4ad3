"""The role of each thing in a map.

The specific beats the general: an object's own names and properties, then its tile's, then its layer's. A
property that is false rules its role out. Deadly beats solid. Where the map says in so many words what
collides, other tile layers are art.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from gpagents.errors import InputError, Place, suggest
from gpagents.levels.readers.maps.customs import (
    BLOCK,
    COLLISION,
    DOOR,
    DRAWING_ORDER,
    GOAL,
    IGNORE,
    KEY,
    MOVING,
    SCENERY,
    SOLID,
    START,
    TELEPORT,
    has_word,
    is_only,
    label_of,
    mark_of,
    mentions,
)
from gpagents.levels.readers.maps.document import Document, Layer, Shape, TileName
from gpagents.levels.readers.maps.palette import Palette, spelt

_TILE_RANGES = re.compile(r"(.*):([0-9]{1,9}(?:-[0-9]{1,9})?(?:,[0-9]{1,9}(?:-[0-9]{1,9})?)*)")


_NO = ("false", "no", "0", "none", "off")
_NAMING = ("type", "class", "kind", "role")
"""Properties whose value is one more name."""
_KINDS_OF_GROUND = ("one_way", MOVING, BLOCK, "breakable", "crumbling", "spring", DOOR)
_SPECIAL_TILES = (*_KINDS_OF_GROUND, "hazard", "ladder", KEY, TELEPORT)

Kind = Literal["layer", "object", "tile", "property"]


class Meaning(NamedTuple):
    role: str | None
    """None if the thing is left out."""
    name: str
    """The one that decided it, as `--map` takes it."""
    kind: Kind
    sure: bool = True


class _Cue(NamedTuple):
    name: str
    kind: Kind
    speaks: bool = True
    """False for a property such as `damage = 3`, which only the user can give a role."""


def layer_names(document: Document) -> set[str]:
    layers = {tiles.layer for tiles in document.tile_layers} | {shape.layer for shape in document.shapes}
    return {name for layer in layers for name in layer.names}


def _is_said_to_block(found: Sequence[Meaning]) -> bool:
    """By a property such as `solid`, which makes a moving platform more than a ledge."""
    stated = (each.name for each in found if each.role == SOLID and each.kind == "property")
    return any(not has_word(name, "platform") for name in stated)


class Roles:
    """Gives everything in one map its meaning."""

    def __init__(
        self, palette: Palette, document: Document, mapping: Mapping[str, str], places: Mapping[str, Place]
    ) -> None:
        self.palette = palette
        known = [*palette.codes, START, GOAL, IGNORE]
        self.mapping = {name.casefold(): spelt(role) for name, role in mapping.items()}
        for name, role in self.mapping.items():
            if role not in known:
                cause = f"{palette.game} has no role `{role}`"
                raise InputError(places.get(name, "--map"), cause, suggest(role, known))
        self.ranges = [
            (name, found[1], int(span.partition("-")[0]), int(span.rpartition("-")[2]))
            for name in self.mapping
            if (found := _TILE_RANGES.fullmatch(name))
            for span in found[2].split(",")
        ]
        self.seen = {name.casefold() for name in (*layer_names(document), *document.pictures)}
        """The names that the map has, and the tile ranges that have matched."""
        self._has_terrain = mentions((each.layer.names[0] for each in document.tile_layers), "terrain ground")
        self.has_collision_layer = mentions(layer_names(document), COLLISION)
        self.tiles_are_art = False
        """Whether tiles with no role are only drawn, since the map says elsewhere what blocks."""

    def of(self, shape: Shape | None, tile: TileName | None, layer: Layer) -> Meaning:
        tiers, denied = self._tiers(shape, tile, layer)
        self.seen.update(cue.name.casefold() for tier in tiers for cue in tier)
        custom = self._custom(tiers, denied, shape, layer)
        # A role for a map's `sprite` or `key` objects spares a door that has a property of that name.
        spared = custom.kind == "object" and custom.role is not None
        given = next(filter(None, (self._given(tier, spared) for tier in tiers)), None)
        if custom.role not in (*self.palette.codes, START, GOAL, IGNORE):
            custom = custom._replace(role=None)
        if not given:
            return custom
        is_named_mark = custom.kind == "object" and custom.role in (START, GOAL)
        if is_named_mark and given.role == IGNORE and given.kind == "object" and not self.is_given(custom):
            return custom  # Ignoring the class `door` spares the one that is called `exit`.
        is_general = given.name in (cue.name for cue in tiers[2]) and custom.kind != "layer"
        if is_general and given.role != IGNORE and custom.role and custom.sure:
            # A role for a whole layer leaves its marks, its lava and the like as they are.
            is_own = custom.role in _SPECIAL_TILES or (shape and custom.role != SOLID) or given.role in denied
            return custom if is_own else given
        return given

    def is_given(self, meaning: Meaning) -> bool:
        return meaning.name.casefold() in self.mapping

    def _tiers(
        self, shape: Shape | None, tile: TileName | None, layer: Layer
    ) -> tuple[list[list[_Cue]], set[str]]:
        """The cues of the object, the tile and the layer, and the roles that false properties rule out."""
        sources: list[tuple[Kind, Sequence[str], Mapping[str, str]]] = [
            ("object", shape.names if shape else (), shape.properties if shape else {}),
            (
                "tile",
                [*tile.names, *self._matching_ranges(tile)] if tile else (),
                dict(tile.properties) if tile else {},
            ),
            ("layer", layer.names, dict(layer.properties)),
        ]
        tiers, denied, settled = [], set[str](), set[str]()
        for kind, names, properties in sources:
            cues = [_Cue(name, kind) for name in names]
            for key, value in properties.items():
                self.seen.add(key.casefold())
                if key.casefold() in settled:
                    continue
                settled.add(key.casefold())
                if value.lower() in _NO:
                    denied.update(self._denied_by(key, value))
                else:
                    cues += self._property_cues(key, value, bool(names) and kind == "object")
            tiers.append(cues)
        if tile and tile.collision:
            tiers[1].append(_Cue("collision", "tile"))
        return tiers, denied

    def _denied_by(self, key: str, value: str) -> Iterator[str]:
        if role := self.mapping.get(key.casefold()):
            yield role
        elif value != "0" and (custom := self.palette.custom_role(key)):
            # `teleport_exit = false` is said of a teleport, and `door_open = false` of a door.
            is_aside = custom[1] in (TELEPORT, DOOR, KEY) and label_of(key)
            if not (is_aside or has_word(key, "platform")):
                yield custom[1]

    def _property_cues(self, key: str, value: str, is_named: bool) -> list[_Cue]:
        """An object with no name is what its properties say, whatever their values."""
        cues = [_Cue(f"{key}={value}", "property", False)]
        if key.casefold() in _NAMING:
            return [*cues, _Cue(value, "property"), _Cue(key, "property", False)]
        is_flag = value.lower() in ("true", "yes", "1", "")
        return [*cues, _Cue(key, "property", is_flag or not (is_named or re.fullmatch(r"[-\d.]+", value)))]

    def _given(self, cues: Sequence[_Cue], is_spared: bool) -> Meaning | None:
        found = [
            Meaning(role, cue.name, cue.kind)
            for cue in cues
            if (role := self.mapping.get(cue.name.casefold()))
            and not (
                is_spared and role in (IGNORE, KEY, DOOR, TELEPORT) and not cue.speaks and "=" not in cue.name
            )
        ]
        # `type=red` picks out some of the things that share a name.
        found.sort(key=lambda meaning: "=" not in meaning.name)
        return min(
            found, key=lambda meaning: meaning.role != "hazard" or found[0].role != SOLID, default=None
        )

    def _custom(
        self, tiers: list[list[_Cue]], denied: set[str], shape: Shape | None, layer: Layer
    ) -> Meaning:
        tiers = [[cue for cue in tier if cue.speaks] for tier in tiers]
        own, cues = tiers[0] or tiers[1], [cue for tier in tiers for cue in tier]
        if mark := self._mark(own, shape, layer):
            return mark
        found = [meaning for tier in tiers for meaning in self._suggested(tier) if meaning.role not in denied]
        # Many objects share a class, so that is the name to ask the user about.
        named = [cue for cue in own if cue.kind == "object"][-1:]
        best, first = found[0] if found else None, (named or own or tiers[2] or [_Cue("unnamed", "layer")])[0]
        is_stated = best is not None and best.kind == "property"
        if scenery := next(
            (cue for cue in cues if cue.kind != "property" and has_word(cue.name, SCENERY)), None
        ):
            # Many games test collisions on one layer only, whatever the tileset says of tiles elsewhere.
            return Meaning(IGNORE, scenery.name, scenery.kind, not is_stated)
        if layer.art and not is_stated:
            return Meaning(IGNORE, layer.names[0], "layer")
        if best is None:
            is_drawn = not (shape or own) and (self.tiles_are_art or mentions(layer.names, DRAWING_ORDER))
            return Meaning(IGNORE if is_drawn or SOLID in denied else None, first.name, first.kind)
        if best.role == DOOR and is_stated and named:
            return best._replace(sure=False)  # A chest can be locked too.
        if best.role == MOVING and _is_said_to_block(found):
            return best._replace(role=BLOCK)
        if best.role == SOLID:
            return self._ground(best, found, [cue.name for cue in cues], shape, layer)
        return best

    def _suggested(self, cues: Sequence[_Cue]) -> list[Meaning]:
        """In order of precedence."""
        ranked = [(custom, cue) for cue in cues if (custom := self.palette.custom_role(cue.name))]
        ranked.sort(key=lambda each: each[0])
        return [Meaning(role, cue.name, cue.kind) for (_, role), cue in ranked]

    def _mark(self, own: Sequence[_Cue], shape: Shape | None, layer: Layer) -> Meaning | None:
        """Only a thing with no name of its own is a mark by its layer's name."""
        names = [cue for cue in own if cue.kind != "property"] or own
        if names and (mark := mark_of(tuple(cue.name for cue in names))):
            # A bare `spawn` with properties says what it spawns.
            spawns = shape and shape.properties and all(is_only(cue.name, "spawn") for cue in names)
            return None if spawns else Meaning(mark, names[0].name, names[0].kind)
        for cue in own:
            if cue.kind == "property" and (mark := mark_of((cue.name,))):
                return Meaning(mark, cue.name, cue.kind)
        is_bare = not own and not (
            shape and (shape.properties or (shape.tile and layer.names[0].endswith("s")))
        )
        is_single = not layer.names[0].lower().endswith("s") and not is_only(
            layer.names[0], "spawn spawnpoint"
        )
        if is_bare and is_single and (mark := mark_of(layer.names[:1])):
            return Meaning(mark, layer.names[0], "layer")
        return None

    def _ground(
        self, best: Meaning, found: Sequence[Meaning], names: Sequence[str], shape: Shape | None, layer: Layer
    ) -> Meaning:
        """What is solid by its most specific cue may be a special kind of ground, or only art."""
        if deadly := next((meaning for meaning in found if meaning.role == "hazard"), None):
            return deadly
        in_collision_layer = mentions(layer.names, COLLISION)
        if shape is None and self.has_collision_layer and not in_collision_layer:
            return Meaning(IGNORE, layer.names[0], "layer")
        if special := next(
            (each for each in found if each.role in _KINDS_OF_GROUND and each.kind != "object"), None
        ):
            return special
        if self.palette.from_side and has_word(best.name, "platform"):
            if mentions(names, "moving") or (
                shape and any(key.startswith("boundary_") for key in shape.properties)
            ):
                return best._replace(role=BLOCK if _is_said_to_block(found) else MOVING)
            is_line = shape is not None and not shape.outline.closed
            beside_ground = self._has_terrain or (in_collision_layer and best.kind != "layer")
            is_ledge = is_line or (beside_ground and is_only(best.name, "platform"))
            if is_ledge and "one_way" in self.palette.codes:
                return best._replace(role="one_way")
        return best

    @property
    def range_ends(self) -> set[int]:
        """The first tile id in each of the user's ranges, and the one past its last."""
        return {end for *_, first, last in self.ranges for end in (first, last + 1)}

    def _matching_ranges(self, tile: TileName) -> list[str]:
        return [
            name
            for name, tileset, first, last in self.ranges
            if tile.tileset.casefold() == tileset and first <= tile.id <= last
        ]

    def unused(self) -> list[str]:
        """The names in `--map` that nothing has had so far."""
        return [name for name in self.mapping if name not in self.seen]
