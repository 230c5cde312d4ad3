"""The part of the level editor that shows the level and changes its cells."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import pygame

from gpagents.editor.documents.clips import Clip
from gpagents.editor.documents.selection import Selection
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.markings import Markings
from gpagents.editor.studio.panels.palette import Palette
from gpagents.errors import InputError, Place
from gpagents.games.settings import Setting
from gpagents.levels.model import MAX_SIDE, Level, Point

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
SELECTION_HINTS = [
    ("Ctrl+C", "copy"),
    ("Ctrl+X", "cut"),
    ("Ctrl+V", "paste"),
    ("Delete", "empty"),
    ("Ctrl+arrows", "move"),
    ("Esc", "drop"),
]


class Canvas(ABC):
    commands: Sequence[Command] = ()
    area = pygame.Rect(0, 0, 1, 1)
    markings = Markings()
    """A playtest's."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.palette, self.selection = desk, Palette(desk), Selection(desk.editor)

    @property
    def is_drawing(self) -> bool:
        """Whether a stroke is under way."""
        return False

    @abstractmethod
    def pointed(self) -> Point | None:
        """The cell at which the user would put something."""

    @abstractmethod
    def look_at(self, cell: Point) -> None: ...

    @abstractmethod
    def paste(self, clip: Clip) -> None: ...

    @abstractmethod
    def nudge(self, right: int, down: int) -> None:
        """Move the selection by a cell, in a direction as the user sees it."""

    @abstractmethod
    def select_all(self) -> None: ...

    @property
    @abstractmethod
    def status(self) -> str: ...

    @abstractmethod
    def handle(self, event: pygame.Event) -> bool: ...

    @abstractmethod
    def update(self, seconds: float) -> None: ...

    @abstractmethod
    def draw(self, surface: pygame.Surface) -> None: ...

    @abstractmethod
    def go_home(self) -> None:
        """Look at the level from a good place."""

    @abstractmethod
    def let_go(self) -> None:
        """Forget keys and buttons that are down."""

    def starting_here(self) -> Level:
        """The level with its start at the cell that is pointed at. The editor's own level stays as it is."""
        editor, cell = self.desk.editor, self.pointed()
        if cell is None or not editor.holds(cell):
            raise InputError("Play from here", "no cell of the level is pointed at", "Point at one first.")
        if editor.is_solid(cell):
            raise InputError(
                "Play from here", f"{editor.level.spelt(cell)} is solid", "Point at a free cell."
            )
        return replace(editor.level, start=cell)

    def is_selecting(self) -> bool:
        return self.selection.box is not None

    def selection_commands(self) -> list[Command]:
        desk, selecting = self.desk, self.is_selecting

        def copy(take: Callable[[Selection], Clip], verb: str) -> None:
            desk.clip = take(self.selection)
            desk.say(f"{verb}. Point at a place and press Ctrl+V.")

        def nudger(key: str, right: int, down: int) -> Command:
            return Command(
                f"ctrl+{key}", "", lambda: self.nudge(right, down), enabled=selecting, repeats=True
            )

        return [
            Command("ctrl+a", "Select everything", self.select_all),
            Command("ctrl+c", "Copy the selection", lambda: copy(Selection.copy, "Copied")),
            Command("ctrl+x", "Cut it", lambda: copy(Selection.cut, "Cut")),
            Command(
                "ctrl+v",
                "Paste at the cell that is pointed at",
                lambda: desk.clip and self.paste(desk.clip),
                enabled=lambda: bool(desk.clip),
            ),
            Command(
                "delete,backspace", "Empty the selection", lambda: self.selection.delete(), enabled=selecting
            ),
            Command("Ctrl+arrows", "Move the selection"),
            *(nudger(key, *way) for key, way in ARROWS.items()),
        ]

    def ask_size(self, message: str, fields: Mapping[str, int], resize: Callable[..., None]) -> None:
        """`resize` is given a whole number for each field."""

        def answer(typed: Mapping[str, str]) -> None:
            sizes = {Setting(name.lower(), 0, "", -MAX_SIDE, MAX_SIDE): text for name, text in typed.items()}
            resize(*(size.read(text, Place("size")) for size, text in sizes.items()))

        self.desk.ask("Resize", message, {"Resize": answer}, {name: str(n) for name, n in fields.items()})
