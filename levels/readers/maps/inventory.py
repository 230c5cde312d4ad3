"""What a map file holds, even if its game or its marks aren't known."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gpagents.levels.model import Point
from gpagents.levels.readers import Source, reader_for
from gpagents.levels.readers.maps.document import Document


class Name(NamedTuple):
    name: str
    """As `--map` takes it."""
    kind: Literal["layer", "object", "tile", "property"]
    role: str | None
    count: int
    """Of the tiles or objects that it decides."""
    sure: bool = True
    """If not, verdicts keep clear of those things until the user gives the name a role."""


class Mark(NamedTuple):
    name: str
    cell: Point
    """As `--start` and `--goal` take it."""


@dataclass(frozen=True)
class Inventory:
    name: str
    game: str | None
    """The user's, or else the one that the map makes plain. Without one, roles are the platformer's."""
    names: tuple[Name, ...]
    starts: tuple[Mark, ...]
    """One is the map's start. With more or fewer, the user has to choose."""
    goals: tuple[Mark, ...]
    lookalikes: tuple[Mark, ...] = ()
    """Things that might be a mark, such as doors, but are never taken for one."""
    body: tuple[float, float] | None = None
    """The player's width and height in cells."""
    advice: str = ""
    """Names cells that would do for the missing marks."""


def inventory(source: Source) -> list[Inventory]:
    """One for each of the file's maps, and none if it isn't a level editor's file."""
    reader = reader_for(source)
    documents = reader.documents(source) if reader and reader.documents else ()
    return [inventory_of(document, source) for document in documents]


def inventory_of(document: Document, source: Source) -> Inventory:
    from contextlib import suppress

    from gpagents.errors import InputError
    from gpagents.levels.readers.maps.painting import _Painter
    from gpagents.levels.readers.maps.roles import PLATFORMER, game_of

    game = None
    with suppress(InputError):
        game = game_of(document, source.game)
    painter = _Painter(document, game or PLATFORMER, source)
    names = [
        Name(name, "object" if "object" in unit else "layer", role, count, role is not None)
        for role, things in painter.account.things.items()
        for (name, unit), count in things.items()
    ]
    starts, goals = (
        tuple(Mark(role, Point(x, y)) for x, y in painter._shape_cells(role).tolist())
        for role in ("start", "goal")
    )
    return Inventory(document.name or document.path.stem, game, tuple(names), starts, goals)
