"""The level editor for a browser: one self-contained page, made from a game's declarations and sprites."""

from os import PathLike
from pathlib import Path

from gpagents.editor.documents.level_editor import LevelEditor
from gpagents.editor.web.declarations import declarations
from gpagents.errors import InputError
from gpagents.levels.files import write_file
from gpagents.levels.format import format_level
from gpagents.levels.guard import WEB_PAGE, check_output
from gpagents.levels.model import Level
from gpagents.pages import render


def write_page(level: Level, path: str | PathLike[str]) -> None:
    """Write an editor that opens with `level`, replacing any file that is there."""
    check_output(Path(path), WEB_PAGE, force=True)
    editor = LevelEditor(level)
    if not (editor.game.legend and level.grids):
        cause = f"the web editor paints grids, and this {editor.game.name} level has none"
        raise InputError(level.label, cause, "Leave out --web to edit it in the studio.")
    page = render("page.html", __name__, name=level.name, text=format_level(level), game=declarations(editor))
    write_file(Path(path), page)
