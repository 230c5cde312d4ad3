"""Runs the command line, and after each frame of the studio writes what a user would see to a JSON file."""

import json
import sys
from pathlib import Path

from gpagents.cli import main
from gpagents.editor.studio.app import Studio
from gpagents.editor.studio.flat.canvas import FlatCanvas
from gpagents.editor.studio.screens.edit import EditScreen
from gpagents.editor.studio.screens.play import PlayScreen
from gpagents.editor.studio.screens.watch import WatchScreen


def canvas_of(canvas):
    seen = {
        "brush": canvas.palette.char,
        "selection": canvas.selection.box,
        "swatches": {c: canvas.palette.swatch(c).center for c in canvas.palette.chars},
    }
    if isinstance(canvas, FlatCanvas):
        return seen | {"first_cell": canvas.camera.rect(0, 0).move(canvas.area.topleft)[:]}
    return seen | {"aim": canvas.aim(), "heading": canvas.camera.heading}


def debugger_of(screen):
    debugger, code = screen.debugger, screen.panel.code
    return {
        "frame": debugger.frame,
        "outcome": debugger.episode.outcome.name,
        "running": screen.running,
        "line": debugger.span and debugger.span.line,
        "code_lines": debugger.listing and sorted(debugger.listing.entries),
        "breakpoints": sorted(debugger.breakpoints),
        "gutter": [(code.area.left + 8, code.row_area(row).centery) for row in range(30)],
        "track": screen.bar.track[:],
        "typing": screen.panel.typing,
        "text": screen.source.buffer.text,
        "error_line": screen.source.error_line,
        "source_unsaved": screen.source.unsaved,
    }


def sight_of(studio):
    desk, screen = studio.desk, studio.modes.screen
    seen = {
        "mode": studio.modes.mode.name,
        "size": desk.host.surface.size,
        "middle": screen.area.center,
        "dialog": desk.dialog and desk.dialog.title,
        "captured": desk.host.captured,
        "unsaved": desk.editor.unsaved,
        "grids": [[row.tobytes().decode() for row in grid] for grid in desk.editor.level.grids],
        "buttons": {
            c.button: button.rect.center for bar in studio.frame.toolbars for button, c in bar.buttons
        },
    }
    if isinstance(screen, EditScreen) and screen.canvas:
        return seen | canvas_of(screen.canvas)
    if isinstance(screen, PlayScreen):
        turned = sum(controls.argument for controls in screen.frames)
        return seen | {
            "frame": screen.episode.frame,
            "outcome": screen.episode.outcome.name,
            "turned": turned,
            "start": screen.episode.level.start,
        }
    return seen | (debugger_of(screen) if isinstance(screen, WatchScreen) else {})


def tick_and_tell(studio, seconds, tick=Studio.tick):
    tick(studio, seconds)
    Path("sight.part").write_text(json.dumps(sight_of(studio)))
    Path("sight.part").replace("sight.json")


if __name__ == "__main__":
    Studio.tick = tick_and_tell
    main(sys.argv[1:])
