"""Ctrl-C, held back until a run has saved its work."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def ctrl_c_sets(stop: threading.Event) -> Iterator[None]:
    """Within the block, Ctrl-C only sets `stop`, and is raised at its end. A second one is not held back."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = threading.Event()

    def note(*_: object) -> None:
        pressed.set()
        stop.set()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed.is_set():
        raise KeyboardInterrupt
