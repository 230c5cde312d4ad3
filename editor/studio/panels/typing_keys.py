"""The keys of a text editor, on a `TextBuffer`."""

from collections.abc import Callable

import pygame

from gpagents.editor.documents.text_buffer import TextBuffer
from gpagents.editor.studio.commands import CONTROL, chord_of, is_shortcut
from gpagents.editor.studio.hosting import Host

_INDENT = "  "


def edit_text(buffer: TextBuffer, event: pygame.Event, host: Host, page: int) -> bool:
    """Carry out a key. Returns whether it means something in text, as plain characters all do."""
    select, far = bool(event.mod & pygame.KMOD_SHIFT), bool(event.mod & CONTROL)
    row, column = buffer.caret

    def cut() -> None:
        host.copy(buffer.selection)
        buffer.insert("")

    chords: dict[str, Callable[[], None]] = {
        "return": buffer.new_line,
        "shift+return": buffer.new_line,
        "tab": lambda: buffer.insert(_INDENT),
        "ctrl+a": buffer.select_all,
        "ctrl+c": lambda: host.copy(buffer.selection),
        "ctrl+x": cut,
        "ctrl+v": lambda: buffer.insert(host.paste()),
        "ctrl+z": buffer.undo,
        "ctrl+y": buffer.redo,
        "ctrl+shift+z": buffer.redo,
    }
    last_row = len(buffer.lines) - 1 if far else row
    keys: dict[int, Callable[[], None]] = {
        pygame.K_LEFT: lambda: buffer.move_by(-1, select, far),
        pygame.K_RIGHT: lambda: buffer.move_by(1, select, far),
        pygame.K_UP: lambda: buffer.move_to(row - 1, column, select),
        pygame.K_DOWN: lambda: buffer.move_to(row + 1, column, select),
        pygame.K_PAGEUP: lambda: buffer.move_to(row - page, column, select),
        pygame.K_PAGEDOWN: lambda: buffer.move_to(row + page, column, select),
        pygame.K_HOME: lambda: buffer.move_to(0 if far else row, 0, select),
        pygame.K_END: lambda: buffer.move_to(last_row, len(buffer.lines[last_row]), select),
        pygame.K_BACKSPACE: lambda: buffer.delete(-1, far),
        pygame.K_DELETE: lambda: buffer.delete(1, far),
    }
    if action := chords.get(chord_of(event)) or keys.get(event.key):
        action()
        return True
    return not is_shortcut(event)
