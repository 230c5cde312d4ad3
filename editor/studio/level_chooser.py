"""The dialog that opens another level."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from gpagents.editor.documents.level_editor import LevelEditor
from gpagents.editor.studio.background import Errand
from gpagents.editor.studio.desk import Desk, typed_path
from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.levels.builtin import builtin_levels
from gpagents.levels.names import valid_text
from gpagents.levels.readers import has_level_suffix

_MOST_OFFERED = 200
_ADVICE = "Pick from {}, or type a file, FILE#NAME or a built-in level."


def _offers(folder: Path, game: Game) -> dict[str, str]:
    """What may be a level in the folder, then the folders around it, then the game's own levels."""
    files, folders = [], []
    with suppress(OSError):
        shown = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        files = [path for path in shown if has_level_suffix(path) and path.is_file()][:_MOST_OFFERED]
        folders = list(filter(Path.is_dir, shown))[:_MOST_OFFERED]
    paths = {path.name: path for path in files} | {
        f"{path.name}/": path for path in [folder / "..", *folders]
    }
    offers = {valid_text(name): valid_text(os.path.normpath(path)) for name, path in paths.items()}
    return offers | {level.label: level.label for level in builtin_levels(game.name)}


def _editor_of(address: str, game: Game) -> LevelEditor | InputError:
    """A map that names no game is taken for one of the game in hand."""
    with suppress(InputError):
        return LevelEditor.open(address)
    try:
        return LevelEditor.open(address, game=game.name)
    except InputError as error:
        return error


def ask_for_level(desk: Desk, use: Callable[[LevelEditor], None]) -> None:
    """`use` is called once the level has been read, and the user has settled what becomes of unsaved work."""

    def ask(folder: Path, typed: str = "", message: str = "") -> None:
        message = message or _ADVICE.format(f"the folder {folder}" if folder.parts else "the current folder")
        answers = {"Open": lambda fields: read(folder, fields)}
        desk.ask("Open a level", message, answers, {"Level": typed}, _offers(folder, desk.game))

    def read(folder: Path, fields: Mapping[str, str]) -> None:
        def arrive(found: LevelEditor | InputError) -> None:
            if isinstance(found, InputError):
                ask(
                    folder,
                    fields["Level"],
                    f"{found.place}: {found.cause}. {found.remedy}",
                )
            else:
                desk.before_dropping_level(lambda: use(found))

        address = typed_path(fields["Level"])
        if os.path.isdir(address or folder):  # noqa: PTH112
            ask(Path(address or folder))
        else:
            desk.errand = Errand("Reading the level.", lambda: _editor_of(address, desk.game), arrive)

    files = desk.editor.files
    ask(files.file.parent if files and os.path.isfile(files.file) else Path())  # noqa: PTH113
