"""Opening the studio."""

import logging
import os
import sys
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Unpack

import pygame

from gpagents.agents import AgentSource
from gpagents.editor.background import Evolution, StartSearch
from gpagents.editor.debugger import warm_up
from gpagents.editor.level_editor import LevelEditor, blank_level, is_cubic
from gpagents.editor.saving import Home
from gpagents.editor.source_editor import SourceEditor
from gpagents.editor.studio.app import Studio
from gpagents.editor.studio.desk import Desk, Mode
from gpagents.editor.studio.flat_host import FlatHost
from gpagents.editor.studio.hosting import FIRST_SIZE, Host
from gpagents.editor.web import write_page
from gpagents.errors import InputError
from gpagents.evolution.runs import Evolved
from gpagents.games import choose_game, game_names
from gpagents.games.contract import Game
from gpagents.levels.files import refuse_overwrite
from gpagents.levels.format import SUFFIX
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions, LevelSource
from gpagents.loading import load_level

_UNSEEN_DRIVERS = ("offscreen", "dummy")
_CURTAIN_CALL_SECONDS = 8

log = logging.getLogger(__name__)


def has_display() -> bool:
    """Whether a window could be seen."""
    # Asked to look for a server that isn't named, SDL prints Wayland's complaints.
    if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        return False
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


def _open_host(game: Game, size: tuple[int, int]) -> Host:
    if not is_cubic(game):
        return FlatHost(size)
    from gpagents.games.platformer3d.view.context import require_opengl

    require_opengl()
    from gpagents.editor.studio.cube_host import CubeHost

    return CubeHost(size)


def _rescue(desk: Desk) -> None:
    """After Ctrl-C or a fault, unsaved work goes into new files in the current folder."""
    for document in (desk.editor, desk.source):
        if document and document.unsaved:
            path = Home(None, document.home.suffix).suggestion(f"{desk.editor.level.name}-rescued")
            log.warning("Unsaved work is kept in %s", document.save(path))


@contextmanager
def open_studio(
    editor: LevelEditor,
    mode: Mode,
    source: SourceEditor | None = None,
    seed: int = 0,
    evolution: Evolution | None = None,
    size: tuple[int, int] = FIRST_SIZE,
) -> Iterator[Studio]:
    """A studio that moves only as it is told to `run` or `tick`. On leaving, a search stops and is saved."""
    host = _open_host(editor.game, size)
    desk = Desk(host, editor, source, seed)
    desk.evolution = evolution
    try:
        yield Studio(desk, mode)
    except BaseException:
        _rescue(desk)
        raise
    finally:
        desk.stop_work()
        host.close()


def watch(agent: AgentSource, level: LevelSource, *, seed: int = 0, **options: Unpack[LevelOptions]) -> None:
    """Open the debugger: the agent's source beside its game."""
    editor = LevelEditor(load_level(level, **options))
    source = SourceEditor(agent, editor.level, seed)
    _require_display("`gpagents run AGENT LEVEL` has --trace and --gif")
    warm_up(source.debugger.agent, editor.level)
    with open_studio(editor, Mode.WATCH, source, seed) as studio:
        studio.run()


def play(level: LevelSource, *, seed: int = 0, **options: Unpack[LevelOptions]) -> None:
    """Play a level by hand."""
    editor = LevelEditor(load_level(level, **options))
    editor.game.build(editor.level)
    _require_display("`gpagents run AGENT LEVEL --gif FILE` shows a game")
    with open_studio(editor, Mode.PLAY, seed=seed) as studio:
        studio.run()


def _editor_for(level: LevelSource | None, options: LevelOptions) -> LevelEditor:
    """No level, or a `.level` file that isn't there yet, begins a new one."""
    path = Path(level) if isinstance(level, str | PathLike) else None
    if level is not None and not (path and path.suffix.lower() == SUFFIX and not os.path.lexists(path)):
        return LevelEditor(load_level(level, **options))
    if not (game := options.get("game")):
        remedy = f"To begin a new level, add --game with one of: {', '.join(game_names())}."
        raise InputError(path or "LEVEL", "isn't there" if path else "no level was given", remedy)
    blank = blank_level(choose_game(game), path.stem if path else "untitled")
    return LevelEditor(load_level(blank, **options), path)


def _edit_in_browser(level: Level, out: str | PathLike[str] | None, force: bool) -> Path:
    path = Path(out) if out else Home(None, ".html").suggestion(level.name)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(path, "isn't named like a web page", "End it in .html.")
    refuse_overwrite(path, force)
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
    **options: Unpack[LevelOptions],
) -> Path | None:
    """Open the level editor. A new level needs `game`. With `web` it is a page, whose path is returned."""
    editor = _editor_for(level, options)
    if web:
        return _edit_in_browser(editor.level, out, force)
    if out:
        raise InputError("--out", "names the page that --web writes", "Add --web, or leave out --out.")
    _require_display("`gpagents edit LEVEL --web` writes an editor for a browser")
    with open_studio(editor, Mode.EDIT) as studio:
        studio.run()
    return None


def watch_evolution(start: StartSearch) -> Evolved:
    """Show the search that `start(on_progress, stop)` runs, and return its result.

    Closing the window stops the search. When it ends by itself its champion plays, and the window closes
    a few seconds later unless the user has touched it.
    """
    _require_display("leave out --watch")
    evolution = Evolution(start)
    try:
        while evolution.latest is None and not evolution.done:
            time.sleep(0.02)
        if progress := evolution.latest:
            editor = LevelEditor(progress.level)
            with open_studio(editor, Mode.EVOLVE, seed=progress.seed, evolution=evolution) as studio:
                studio.run(lambda: studio.desk.evolution is None)
                curtain = time.monotonic() + _CURTAIN_CALL_SECONDS
                if not studio.touched:
                    studio.desk.say(f"{studio.desk.notice.text} Press a key to keep this window open.")
                studio.run(lambda: not studio.touched and time.monotonic() > curtain)
    except KeyboardInterrupt:
        evolution.stop.set()
        folder = evolution.result().agent.parent
        raise KeyboardInterrupt(f"The work is saved; go on with: gpagents resume {folder}") from None
    finally:
        evolution.stop.set()
    return evolution.result()
