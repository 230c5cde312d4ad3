"""The studio, and apart from its drawing the logic of its debugger and editors.

Names load when first used, so that the logic needs no graphics.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gpagents.editor.debugger import Debugger as Debugger
    from gpagents.editor.level_editor import LevelEditor as LevelEditor
    from gpagents.editor.level_editor import blank_level as blank_level
    from gpagents.editor.recording import program_of_run as program_of_run
    from gpagents.editor.source_editor import SourceEditor as SourceEditor
    from gpagents.editor.windows import edit as edit
    from gpagents.editor.windows import has_display as has_display
    from gpagents.editor.windows import play as play
    from gpagents.editor.windows import watch as watch
    from gpagents.editor.windows import watch_evolution as watch_evolution

_HOMES = {
    "Debugger": "debugger",
    "LevelEditor": "level_editor",
    "blank_level": "level_editor",
    "program_of_run": "recording",
    "SourceEditor": "source_editor",
    **dict.fromkeys(("edit", "has_display", "play", "watch", "watch_evolution"), "windows"),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
