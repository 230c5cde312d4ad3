"""What the user's level files hold, also those that can't be played until more is said about them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.levels.finding import Finder
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions
from gpagents.levels.project_use import Projects
from gpagents.levels.readers import Reader, Source
from gpagents.levels.readers.maps.inventory import Inventory, inventory
from gpagents.levels.readers.maps.painting import Mark

MARKS = ("start", "goal")


@dataclass(frozen=True)
class Surveyed:
    file: Path
    pick: str
    """`#NAME` for one of a file's several levels, and otherwise empty."""
    holds: Inventory
    settings: Mapping[str, str]
    """Those that its reader sets, in place of the game's defaults."""
    is_map: bool
    """Whether a level editor made it, so that its game and roles are open to the user."""
    is_guess: bool
    """Whether its format was only guessed. A `game` line in force would count as confirming that."""

    def marks(self, name: str) -> Sequence[Mark]:
        return self.holds.starts if name == "start" else self.holds.goals

    @property
    def open_marks(self) -> list[str]:
        """The marks that it needs, and has none or several of."""
        needed = get_game(self.holds.game).marks if self.holds.game else MARKS
        return [name for name in needed if len(self.marks(name)) != 1]


class Surveyor(Finder):
    """Finds files as every command does, but takes stock of them. An earlier project file plays no part."""

    def __init__(self, options: LevelOptions) -> None:
        super().__init__(options, Projects(get_game))
        self.surveyed: dict[Path, list[Surveyed]] = {}

    def _read(self, reader: Reader, source: Source) -> list[Level]:
        source = replace(source, in_folder=True)  # A name in --map needn't be in every map.
        maps = inventory(source)
        levels = [] if maps else reader.read(source)
        # A map that lacks its game or has several starts can't be read yet, which its inventory shows.
        with suppress(InputError):
            levels = levels or reader.read(source)
        settings = {level.name: level.settings for level in levels if level.origin.imported}
        is_guess = not source.game and any(level.origin.guessed_format for level in levels)
        held = maps or list(map(_inventory_of, levels))
        picks = [f"#{each.name}" if len(held) > 1 else "" for each in held]
        self.surveyed[source.path.resolve()] = [
            Surveyed(source.path, pick, each, settings.get(each.name, {}), bool(maps), is_guess)
            for pick, each in zip(picks, held, strict=True)
        ]
        return [Level(each.game or "", each.name) for each in held]


def _inventory_of(level: Level) -> Inventory:
    starts, goals = ((Mark(name, cell),) if (cell := getattr(level, name)) else () for name in MARKS)
    return Inventory(level.name, level.game, (), starts, goals, advice=level.origin.mark_advice)
