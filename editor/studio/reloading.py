"""Following the level's files while another program, such as Tiled, changes them."""

from collections.abc import Callable

from gpagents.editor.documents.level_editor import LevelEditor
from gpagents.editor.documents.level_files import LevelFiles
from gpagents.editor.studio.background import Job
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.dialogs import Answer
from gpagents.editor.studio.pacing import Pace
from gpagents.errors import InputError
from gpagents.levels.model import Level

_LOOKS_A_SECOND = 4


def _beyond_equality(level: Level) -> object:
    """What equal levels may differ in, and a save or a playtest would show."""
    caveats = [(str(each), each.cells is None or each.cells.tobytes()) for each in level.origin.caveats]
    return level.description, level.comments, level.origin.folder_limits, caveats


class Reloader:
    """What is on disk replaces unsaved changes only if the user says so."""

    def __init__(self, desk: Desk, show: Callable[[], None]) -> None:
        """`show` brings the mode in sight up to date with the level."""
        self._desk, self._show, self._looks = desk, show, Pace()
        self._reading: Job[Level] | None = None
        self._files: LevelFiles | None = None

    def update(self, seconds: float) -> None:
        editor = self._desk.editor
        if editor.files is not self._files:
            # Another level has been opened, or this one saved.
            self._files, self._reading, self._desk.unreadable = editor.files, None, None
        if not (files := self._files):
            return
        if self._reading is None:
            if self._looks.frames(seconds, _LOOKS_A_SECOND) and files.changed():
                self._reading = Job("Reading the level", lambda _: files.read())
        elif self._reading.done:
            reading, self._reading = self._reading, None
            self._receive(editor, files.address, reading)

    def _receive(self, editor: LevelEditor, address: str, reading: Job[Level]) -> None:
        desk = self._desk
        try:
            level = reading.outcome()
            if level.game != editor.level.game:
                raise InputError(address, f"is now a level of {level.game}", "Open it again with Ctrl+O.")
        except InputError as error:
            desk.unreadable = error
            desk.playtester.forget()
            raise
        was_unreadable, desk.unreadable = desk.unreadable, None
        if level == editor.saved and _beyond_equality(level) == _beyond_equality(editor.saved):
            editor.home.note_read()
            if was_unreadable:
                desk.say(f"{address} can be read again.")
        elif editor.unsaved:
            message = (
                f"Another program has changed {address}, or a file that it uses. You have changes here too."
            )
            answers: dict[str, Answer] = {
                "Keep mine": lambda _: None,
                "Reload": lambda _: self._take(level, address),
            }
            desk.ask("Reload the level?", message, answers)
        else:
            self._take(level, address)

    def _take(self, level: Level, address: str) -> None:
        desk, had_changes = self._desk, self._desk.editor.unsaved
        desk.editor.reload(level)
        desk.playtester.forget()
        desk.say(f"Reloaded {address}." + " Ctrl+Z in the editor brings yours back." * had_changes)
        self._show()
