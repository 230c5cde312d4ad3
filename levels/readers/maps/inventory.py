"""What a map file holds, even if its game or its marks aren't known."""

from dataclasses import dataclass

from gpagents.levels.model import Point
from gpagents.levels.readers import Source, reader_for
from gpagents.levels.readers.maps.customs import GOAL, START, resembles_mark
from gpagents.levels.readers.maps.document import Document
from gpagents.levels.readers.maps.making import mark_advice, painted
from gpagents.levels.readers.maps.painting import Mark
from gpagents.levels.readers.maps.roles import Kind


@dataclass(frozen=True)
class Name:
    name: str
    """As `--map` takes it."""
    kind: Kind
    role: str | None
    count: int
    """Of the tiles or objects that it decides."""
    sure: bool = True
    """If not, verdicts keep clear of those things until the user gives the name a role."""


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
    game, painter, grid = painted(document, source)
    doubted, left_out, player = painter.doubts.names(), painter.doubts.left_out(), painter.player()
    names = [
        Name(
            meaning.name,
            meaning.kind,
            None if meaning.name in left_out else meaning.role,
            count,
            meaning.name not in doubted,
        )
        for meaning, count in painter.counts.items()
    ]
    lookalikes = [
        Mark(meaning.name, Point(*shape.outline.foot()[0].tolist()))
        for shape, meaning in painter.shapes
        if meaning.role not in (START, GOAL) and any(map(resembles_mark, shape.names))
    ]
    return Inventory(
        document.name or document.path.stem,
        game,
        tuple(names),
        tuple(painter.marks(START)),
        tuple(painter.marks(GOAL)),
        tuple(lookalikes),
        player and player[1],
        mark_advice(painter, grid),
    )
