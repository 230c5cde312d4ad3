"""Interrupting or killing another process, on any platform. The tests use this too."""

import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

KILLED_STATUS = 1 if sys.platform == "win32" else -signal.SIGKILL
"""The exit status after `Popen.kill`."""

# Windows sends Ctrl-C to a whole console, so a third process joins the command's console and sends it there.
_PRESS_IN_CONSOLE = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def start_interruptible(command: Sequence[Any], **options: Any) -> "subprocess.Popen[str]":
    """Start a command for `press_ctrl_c`. The options are those of `Popen`."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NO_WINDOW  # This gives it a hidden console of its own.
    # A shell's background jobs ignore Ctrl-C, and their children would inherit that.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(command, text=True, **options)
    finally:
        signal.signal(signal.SIGINT, earlier)


def press_ctrl_c(process: "subprocess.Popen[str]") -> None:
    """Interrupt a process and its workers, as a terminal does."""
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", _PRESS_IN_CONSOLE, str(process.pid)], check=True)
        return
    command = psutil.Process(process.pid)
    for member in (command, *command.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            member.send_signal(signal.SIGINT)
