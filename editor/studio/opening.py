"""A studio's life: opening its window, and keeping unsaved work however it ends."""

import gc
import logging
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from gpagents.editor.documents.level_editor import LevelEditor, is_cubic
from gpagents.editor.documents.saving import free_name
from gpagents.editor.documents.source_editor import SourceEditor
from gpagents.editor.studio.app import Studio
from gpagents.editor.studio.background import Evolution
from gpagents.editor.studio.desk import Desk, Mode
from gpagents.editor.studio.flat.host import FlatHost
from gpagents.editor.studio.hosting import FIRST_SIZE, Host
from gpagents.editor.studio.rehearsal import Rehearsal
from gpagents.editor.windows import StartSearch
from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.shell import command_text
from gpagents.training.interface import Evolved

_CURTAIN_CALL_SECONDS = 8
_ENDINGS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
"""Sent on logging out, and when the terminal is closed."""

log = logging.getLogger(__name__)


def _open_host(game: Game, size: tuple[int, int]) -> Host:
    if not is_cubic(game):
        return FlatHost(size)
    from gpagents.games.platformer3d.view.context import require_opengl

    require_opengl()
    from gpagents.editor.studio.cubes.host import CubeHost

    return CubeHost(size)


def _rescue(desk: Desk) -> None:
    """Unsaved work goes into new files in the current folder, or else in the temporary one."""
    for document in (desk.editor, desk.source):
        if document and document.unsaved:
            name = free_name(f"{desk.editor.level.name[:40]}-rescued", document.home.suffix)
            try:
                path = document.save(name)
            except InputError:
                path = document.save(Path(tempfile.mkdtemp(prefix="gpagents-"), name))
            log.warning("Unsaved work is kept in %s", path)


@contextmanager
def _endings_raise() -> Iterator[None]:
    """Left to themselves, these signals end the process before anything can be rescued."""
    with ExitStack() as stack:
        for ending in _ENDINGS if threading.current_thread() is threading.main_thread() else ():
            usual = signal.signal(ending, lambda number, _: sys.exit(128 + number))
            stack.callback(signal.signal, ending, usual or signal.SIG_DFL)
        yield


@contextmanager
def open_studio(
    editor: LevelEditor,
    mode: Mode,
    source: SourceEditor | None = None,
    seed: int = 0,
    evolution: Evolution | None = None,
    size: tuple[int, int] = FIRST_SIZE,
    slip: float | None = None,
) -> Iterator[Studio]:
    """A studio that moves only as it is told to `run` or `tick`. On leaving, a search stops and is saved."""
    rehearsal = Rehearsal(editor.game, source.debugger if source else None)
    if mode in (Mode.PLAY, Mode.WATCH):
        rehearsal.run(editor.level, source.debugger.agent if source else None)
    host = _open_host(editor.game, size)
    desk = Desk(host, editor, source, seed, rehearsal, slip)
    desk.evolution = evolution
    try:
        with _endings_raise():
            yield Studio(desk, mode)
    except BaseException:
        _rescue(desk)
        raise
    finally:
        desk.stop_work()
        host.close()
        gc.unfreeze()


def run_studio(
    editor: LevelEditor,
    mode: Mode,
    source: SourceEditor | None = None,
    seed: int = 0,
    slip: float | None = None,
) -> None:
    with open_studio(editor, mode, source, seed, slip=slip) as studio:
        studio.run()
    _go_on_after(studio)


def _go_on_after(studio: Studio) -> None:
    """A level of another game gets a window of its own, since the 3D game needs another kind."""
    desk = studio.desk
    if desk.successor:
        run_studio(desk.successor, Mode.EDIT, seed=desk.seed, slip=desk.given_slip)


def run_with_search(start: StartSearch) -> Evolved:
    """The window opens once the search has something to show."""
    evolution = Evolution(start)
    try:
        while evolution.latest is None and not evolution.done:
            time.sleep(0.02)
        if progress := evolution.latest:
            editor = LevelEditor(progress.level)
            with open_studio(editor, Mode.EVOLVE, seed=progress.seed, evolution=evolution) as studio:
                desk = studio.desk
                studio.run(lambda: desk.evolution is None and desk.errand is None)
                curtain = time.monotonic() + _CURTAIN_CALL_SECONDS
                if not studio.touched:
                    desk.say(f"{desk.notice.text} Press a key to keep this window open.")
                studio.run(lambda: not studio.touched and time.monotonic() > curtain)
            _go_on_after(studio)
    except KeyboardInterrupt:
        evolution.stop.set()
        folder = evolution.result().agent.parent
        again = command_text(["gpagents", "resume", str(folder)])
        raise KeyboardInterrupt(f"The work is saved; go on with: {again}") from None
    finally:
        evolution.stop.set()
    return evolution.result()
