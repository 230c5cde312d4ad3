"""What the studio's modes share: the level, the agent, the window, and ways to speak to the user."""

import time
from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from gpagents.editor.documents.clips import Clip
from gpagents.editor.documents.level_editor import LevelEditor
from gpagents.editor.documents.saving import Home, WouldOverwrite, free_name
from gpagents.editor.documents.source_editor import SourceEditor
from gpagents.editor.studio import theme
from gpagents.editor.studio.background import Errand, Evolution
from gpagents.editor.studio.dialogs import Answer, Dialog, Fields
from gpagents.editor.studio.hosting import Host
from gpagents.editor.studio.playtesting.tester import Playtester
from gpagents.editor.studio.rehearsal import Rehearsal
from gpagents.editor.studio.widgets import Manager
from gpagents.errors import InputError
from gpagents.evolution.steadying import DEFAULT_SLIP
from gpagents.games.drawing.shapes import Colour
from gpagents.levels.model import Level
from gpagents.levels.names import valid_text

Save = Callable[[Path | None, bool], Path]
"""Saves under a name, or in the file's own for None, and replaces what is there if told to."""


class Mode(Enum):
    """Each with the colour of its frame."""

    PLAY = theme.GREEN
    WATCH = theme.BLUE
    EDIT = theme.AMBER
    EVOLVE = theme.VIOLET


class Notice(NamedTuple):
    text: str
    colour: Colour
    until: float


def typed_path(text: str) -> str:
    """No shell has expanded it."""
    return str(Path.home() / text[2:]) if text.startswith("~/") else text


def _nothing() -> None:
    pass


class Desk:
    def __init__(
        self,
        host: Host,
        editor: LevelEditor,
        source: SourceEditor | None,
        seed: int,
        rehearsal: Rehearsal,
        slip: float | None = None,
    ) -> None:
        self.host, self.editor, self.source, self.seed = host, editor, source, seed
        self.game, self.rehearsal = editor.game, rehearsal
        self.given_slip = slip
        """That of `--slip`. With None, games begin without slips and a search has its own default."""
        self.slip = slip or 0
        self.ui = Manager(host.surface.size)
        self.stage = host.stage()
        self.errand: Errand[Any] | None = None
        """What a change of mode is waiting for."""
        self.evolution: Evolution | None = None
        self.playtester = Playtester()
        self.newcomer: Path | None = None
        """The file of a champion that a search found, and that hasn't been watched yet."""
        self.trial: Level | None = None
        """The level with another start, while it is played from there."""
        self.clip: Clip | None = None
        """The piece of a level that was last copied or cut."""
        self.unreadable: InputError | None = None
        """Why the level's file, which another program has changed, can't be read."""
        self.successor: LevelEditor | None = None
        """A level of another game, for which this studio makes way."""
        self.dialog: Dialog | None = None
        self.notice = Notice("", theme.TEXT, 0)
        self.hover = ""
        """Explains what is under the pointer. Panels set it as they draw."""

    def toggle_slips(self) -> None:
        self.slip = 0 if self.slip else self.given_slip or DEFAULT_SLIP

    def stop_work(self) -> None:
        self.playtester.stop()
        if self.evolution:
            self.evolution.stop.set()

    def say(self, text: str, colour: Colour = theme.TEXT, seconds: float | None = None) -> None:
        """By default for long enough to read it."""
        self.notice = Notice(text, colour, time.monotonic() + (seconds or 3 + len(text) / 15))

    def complain(self, error: InputError) -> None:
        self.say(f"{error.place}: {error.cause}. {error.remedy}", theme.RED)

    def ask(
        self,
        title: str,
        message: str,
        answers: Mapping[str, Answer],
        fields: Fields | None = None,
        offers: Mapping[str, str] | None = None,
    ) -> None:
        self.host.capture(False)
        self.dialog = Dialog(
            self.ui, valid_text(title), valid_text(message), answers, fields or {}, offers or {}
        )

    def save(
        self, what: str, home: Home, save: Save, rename: bool = False, then: Callable[[], object] = _nothing
    ) -> None:
        """Save, asking first for a name if there is none, and before anything is replaced."""

        def attempt(path: Path | None, force: bool = False) -> None:
            try:
                self.say(f"Saved {save(path, force)}", theme.GREEN)
            except WouldOverwrite as error:
                answers: dict[str, Answer] = {
                    "Another name": lambda _: ask_name(),
                    "Replace": lambda _: attempt(path, force=True),
                }
                self.ask("Replace the file?", f"{error.place} {error.cause}.", answers)
            except InputError as error:
                message = f"{error.place} {error.cause}. {error.remedy}"
                self.ask(f"The {what} isn't saved", message, {"Another name": lambda _: ask_name()})
            else:
                then()

        def named(fields: Mapping[str, str]) -> None:
            if name := fields["File"]:
                attempt(Path(typed_path(name)))
            else:
                ask_name()

        def ask_name() -> None:
            self.ask(
                f"Save the {what}",
                f"Name a {home.suffix} file. A relative path starts from the current folder.",
                {"Save": named},
                {"File": str(home.path or home.suggestion or free_name(self.editor.level.name, home.suffix))},
            )

        if rename or home.path is None:
            ask_name()
        else:
            attempt(None)

    def before_dropping_level(self, then: Callable[[], object]) -> None:
        self._before_dropping("level", self.editor, then)

    def before_dropping_source(self, then: Callable[[], object]) -> None:
        self._before_dropping("program", self.source, then)

    def _before_dropping(
        self, what: str, document: LevelEditor | SourceEditor | None, then: Callable[[], object]
    ) -> None:
        if document is None or not document.unsaved:
            then()
            return
        answers: dict[str, Answer] = {
            "Save": lambda _: self.save(what, document.home, document.save, then=then),
            "Discard": lambda _: then(),
        }
        self.ask(f"Save the {what}?", f"The {what} has changes that aren't saved.", answers)
