"""The studio's doors. Each checks what it was given, and only then loads the graphics."""

import os
import sys
import webbrowser
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Unpack

from gpagents.agents import AgentSource
from gpagents.editor.documents.level_editor import LevelEditor, blank_level
from gpagents.editor.documents.saving import free_name
from gpagents.editor.documents.source_editor import SourceEditor
from gpagents.errors import InputError
from gpagents.games import choose_game, game_names
from gpagents.levels.files import noting_reads
from gpagents.levels.format import SUFFIX
from gpagents.levels.guard import WEB_PAGE, check_output
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions, LevelSource
from gpagents.loading import load_level
from gpagents.slipping import checked_slip

if TYPE_CHECKING:
    from gpagents.evolution.progress import Progress
    from gpagents.training.interface import Evolved

StartSearch = Callable[[Callable[["Progress"], None], Event], "Evolved"]
"""Runs a search, given what to call with its progress and the event that stops it."""

_UNSEEN_DRIVERS = ("offscreen", "dummy")


def has_display() -> bool:
    """Whether a window could be seen."""
    # Asked to look for a server that isn't named, SDL prints Wayland's complaints.
    if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        return False
    import pygame

    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in _UNSEEN_DRIVERS


def _require_display(instead: str) -> None:
    """Whoever names one of SDL's invisible drivers gets an invisible window."""
    if not has_display() and os.environ.get("SDL_VIDEODRIVER") not in _UNSEEN_DRIVERS:
        remedy = f"Run it on a desktop, or over `ssh -X`. Without a display, {instead}."
        raise InputError("the studio", "there is no display to open a window on", remedy)


def _given_slip(slip: float | None, editor: LevelEditor) -> float | None:
    """None stays so: games then begin without slips, but a search steadies its champion as usual."""
    return None if slip is None else checked_slip(slip, editor.game)


def watch(
    agent: AgentSource,
    level: LevelSource,
    *,
    seed: int = 0,
    slip: float | None = None,
    **options: Unpack[LevelOptions],
) -> None:
    """Open the debugger: the agent's source beside its game."""
    editor = LevelEditor.open(level, **options)
    slip = _given_slip(slip, editor)
    source = SourceEditor(agent, editor.level, seed, slip=slip or 0)
    _require_display("`gpagents run AGENT LEVEL` has --trace and --gif")
    from gpagents.editor.studio.desk import Mode
    from gpagents.editor.studio.opening import run_studio

    run_studio(editor, Mode.WATCH, source, seed, slip)


def play(
    level: LevelSource, *, seed: int = 0, slip: float | None = None, **options: Unpack[LevelOptions]
) -> None:
    """Play a level by hand."""
    editor = LevelEditor.open(level, **options)
    editor.game.check(editor.level)
    slip = _given_slip(slip, editor)
    _require_display("`gpagents run AGENT LEVEL --gif FILE` shows a game")
    from gpagents.editor.studio.desk import Mode
    from gpagents.editor.studio.opening import run_studio

    run_studio(editor, Mode.PLAY, seed=seed, slip=slip)


def _editor_for(level: LevelSource | None, options: LevelOptions) -> LevelEditor:
    """No level, or a `.level` file that isn't there yet, begins a new one."""
    path = Path(level) if isinstance(level, str | PathLike) else None
    if level is not None and not (path and path.suffix.lower() == SUFFIX and not os.path.lexists(path)):
        return LevelEditor.open(level, **options)
    if not (game := options.get("game")):
        remedy = f"To begin a new level, add --game with one of: {', '.join(game_names())}."
        raise InputError(path or "LEVEL", "isn't there" if path else "no level was given", remedy)
    blank = blank_level(choose_game(game), path.stem if path else "untitled")
    return LevelEditor(load_level(blank, **options), path)


def _edit_in_browser(level: Level, out: str | PathLike[str] | None, force: bool) -> Path:
    from gpagents.editor.web import write_page

    path = Path(out) if out else free_name(level.name, ".html")
    check_output(path, WEB_PAGE, force)
    write_page(level, path)
    # Without a display, `webbrowser` would hand the terminal to a text browser.
    if has_display():
        webbrowser.open(path.resolve().as_uri())
    return path


def edit(
    level: LevelSource | None = None,
    *,
    web: bool = False,
    out: str | PathLike[str] | None = None,
    force: bool = False,
    slip: float | None = None,
    **options: Unpack[LevelOptions],
) -> Path | None:
    """Open the level editor. A new level needs `game`. With `web` it is a page, whose path is returned."""
    # The studio stays outside this block, since saving there is meant to replace the file that was read.
    with noting_reads():
        editor = _editor_for(level, options)
        slip = _given_slip(slip, editor)
        if web:
            return _edit_in_browser(editor.level, out, force)
    if out:
        raise InputError("--out", "names the page that --web writes", "Add --web, or leave out --out.")
    _require_display("`gpagents edit LEVEL --web` writes an editor for a browser")
    from gpagents.editor.studio.desk import Mode
    from gpagents.editor.studio.opening import run_studio

    run_studio(editor, Mode.EDIT, slip=slip)
    return None


def watch_evolution(start: StartSearch) -> "Evolved":
    """Show the search that `start(on_progress, stop)` runs, and return its result.

    Closing the window stops the search. When it ends by itself its champion plays, and the window closes
    a few seconds later unless the user has touched it.
    """
    _require_display("leave out --watch")
    from gpagents.editor.studio.opening import run_with_search

    return run_with_search(start)
