"""The studio, and apart from its drawing the logic of its debugger and editors.

Importing this loads no graphics: `windows` does so only when a window is opened.
"""

from gpagents.editor.debugging.debugger import Debugger
from gpagents.editor.documents.level_editor import LevelEditor, blank_level
from gpagents.editor.documents.selection import Selection
from gpagents.editor.documents.source_editor import SourceEditor
from gpagents.editor.windows import edit, has_display, play, watch, watch_evolution
from gpagents.languages.recording import program_of_run

__all__ = [
    "Debugger",
    "LevelEditor",
    "Selection",
    "SourceEditor",
    "blank_level",
    "edit",
    "has_display",
    "play",
    "program_of_run",
    "watch",
    "watch_evolution",
]
