"""The studio's colours, sizes and type, for its own panels and for pygame_gui's widgets."""

from functools import lru_cache
from typing import Any

import pygame

from gpagents.games.drawing.shapes import Colour, Face, font, font_path, printable, write

BACK = (20, 22, 30)
PANEL = (29, 32, 43)
RAISED = (46, 51, 67)
LINE = (62, 68, 88)
TEXT = (226, 230, 240)
DIM = (148, 156, 178)
FAINT = (100, 107, 130)
BLUE = (92, 170, 255)
GREEN = (104, 214, 140)
AMBER = (255, 186, 72)
VIOLET = (196, 146, 255)
RED = (255, 112, 112)
SELECTED = (48, 92, 156)

GAP = 8
ROW = 28
"""The height of a button or a field."""
SMALL = 12
NORMAL = 13


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def widget_theme() -> dict[str, Any]:
    colours = {
        "normal_bg": RAISED,
        "hovered_bg": LINE,
        "disabled_bg": PANEL,
        "selected_bg": SELECTED,
        "active_bg": SELECTED,
        "dark_bg": BACK,
        "disabled_text": FAINT,
        "normal_border": LINE,
        "disabled_border": RAISED,
        **{f"{state}_text": TEXT for state in ("normal", "hovered", "selected", "active")},
        **{f"{state}_border": BLUE for state in ("hovered", "selected", "active")},
    }
    type_ = {"name": "dejavu", "size": str(NORMAL), "regular_path": str(font_path("DejaVuSans"))}
    flat = {
        "shape": "rounded_rectangle",
        "shape_corner_radius": "4",
        "shadow_width": "0",
        "border_width": "1",
    }
    bare = {"shadow_width": "0", "border_width": "0"}
    return {
        "defaults": {"colours": {name: _hex(colour) for name, colour in colours.items()}},
        "button": {"font": type_, "misc": {**flat, "text_horiz_alignment_padding": "2"}},
        "#fold": {
            "font": type_,
            "misc": {**flat, "text_horiz_alignment": "left", "text_horiz_alignment_padding": "8"},
        },
        "label": {"font": type_, "misc": {"text_horiz_alignment": "left"}},
        "#heading": {
            "font": {"name": "dejavu_bold", "size": "16", "regular_path": str(font_path("DejaVuSans-Bold"))}
        },
        "text_entry_line": {"font": type_, "misc": {**flat, "padding": "6,2"}},
        "text_box": {"font": type_, "misc": {**bare, "padding": "0,0"}, "colours": {"dark_bg": _hex(PANEL)}},
        "selection_list": {"misc": {**flat, "list_item_height": "22"}},
        "selection_list.@selection_list_item": {
            "font": type_,
            "misc": {
                **bare,
                "shape": "rectangle",
                "text_horiz_alignment": "left",
                "text_horiz_alignment_padding": "6",
            },
            "colours": {"normal_bg": _hex(BACK)},
        },
        "panel": {"misc": {**flat, "shape_corner_radius": "8"}, "colours": {"dark_bg": _hex(PANEL)}},
        "vertical_scroll_bar": {
            "misc": {**bare, "enable_arrow_buttons": "0"},
            "colours": {"dark_bg": _hex(PANEL)},
        },
    }


@lru_cache(64)
def paragraph(text: str, width: int, colour: Colour = TEXT) -> pygame.Surface:
    """Text that wraps at a width."""
    shown = "\n".join(map(printable, text[:600].split("\n")))
    return font(NORMAL).render(shown, True, colour, wraplength=max(width, 40))


@lru_cache(1024)
def shortened(text: str, width: int, size: int = NORMAL, face: Face = "DejaVuSans") -> str:
    """The text, cut with an ellipsis where it is wider than so many pixels."""
    kept = printable(text[:300])
    cut = ""
    while kept and font(size, face).size(kept + cut)[0] > width:
        kept, cut = kept[:-1], "…"
    return kept and kept + cut


def heading(surface: pygame.Surface, text: str, area: pygame.Rect, note: str = "") -> pygame.Rect:
    """Clear a panel and give it a title and a note on the right. Returns the room below them."""
    surface.fill(PANEL, area)
    middle = area.top + ROW // 2 + 1
    note = shortened(
        note, area.width - 4 * GAP - min(area.width // 3, font(SMALL, "DejaVuSans-Bold").size(text)[0]), SMALL
    )
    used = write(surface, note, (area.right - GAP - 2, middle), SMALL, DIM, "midright")
    title = shortened(text, used.left - area.left - 2 * GAP, SMALL, "DejaVuSans-Bold")
    write(surface, title, (area.left + GAP + 2, middle), SMALL, DIM, "midleft", "DejaVuSans-Bold")
    return pygame.Rect(area.left, area.top + ROW, area.width, area.height - ROW)


def keycap(surface: pygame.Surface, key: str, at: tuple[int, int]) -> pygame.Rect:
    """A key's name in a box whose middle left is `at`."""
    box = pygame.Rect(at[0], at[1] - 10, max(20, font(SMALL).size(key)[0] + 10), 20)
    pygame.draw.rect(surface, RAISED, box, border_radius=4)
    write(surface, key, box.center, SMALL, TEXT, "center")
    return box


def scroll_bar(
    surface: pygame.Surface, area: pygame.Rect, first: int, shown: int, total: int, level: bool = False
) -> None:
    """A thumb at the right edge, or if `level` at the bottom, when only a part of something is shown."""
    if total > shown:
        room = area.width if level else area.height
        length = max(16, room * shown // total)
        at = (room - length) * first // (total - shown)
        thumb = (
            (area.left + at, area.bottom - 8, length, 5)
            if level
            else (area.right - 8, area.top + at, 5, length)
        )
        pygame.draw.rect(surface, FAINT, thumb, border_radius=3)
