"""One line on the terminal that says what a long command is doing, so that no step is silent.

Steps name themselves by logging at the level INFO.
"""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5


class _Line(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.is_wanted, self._guard = False, threading.Lock()
        self._text, self._share = "Working", 0.0
        self._bar: Progress | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno > logging.INFO:
            print(self.format(record), file=sys.stderr)
        else:
            self.update(record.getMessage(), self._share)

    def update(self, text: str, share: float) -> None:
        self._text, self._share = text, share
        if bar := self._bar:
            bar.update(bar.task_ids[0], description=text, completed=min(share, 0.999))

    def appear(self) -> None:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.SpinnerColumn("line"),
            progress.TimeElapsedColumn(),
            progress.BarColumn(12),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
            refresh_per_second=5,
        )
        bar.add_task(self._text, total=1)
        with self._guard:
            if self.is_wanted:
                self._bar = bar
                bar.start()

    def vanish(self) -> None:
        with self._guard:
            if self._bar:
                self._bar.stop()
            self.is_wanted, self._bar = False, None


_LINE = _Line()
hide = _LINE.vanish
"""For a command that opens a window or has a display of its own, and before long output."""


def show(text: str, share: float = 0) -> bool:
    """Put this on the line, with the share of the work that is done. False if there is no terminal."""
    _LINE.update(text, share)
    return _LINE.is_wanted


@contextmanager
def shown() -> Iterator[None]:
    """Print the package's warnings, and on a terminal show the line unless the block ends at once."""
    log, timer = logging.getLogger("gpagents"), threading.Timer(_QUIET_SECONDS, _LINE.appear)
    level, _LINE.is_wanted = log.level, sys.stderr.isatty()
    log.setLevel(logging.INFO)
    log.addHandler(_LINE)
    if _LINE.is_wanted:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
        hide()
        log.removeHandler(_LINE)
        log.setLevel(level)
