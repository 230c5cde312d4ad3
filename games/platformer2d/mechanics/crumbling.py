"""Crumbling blocks: one goes `crumble_seconds` after it is first stood on, and may grow back."""

from gpagents.games.compiling import compiled
from gpagents.games.marks import set_mark
from gpagents.games.platformer2d.cells import cell_at, crumbling_since, tile_now
from gpagents.games.platformer2d.world import CRUMBLING, World

_ERAS_A_COLLAPSE = 61
"""More than the blocks of a bridge, so that its fall is never taken for one more block stood on."""


@compiled
def crumble_underfoot(w: World) -> None:
    s, rules = w.s, w.rules
    feet = s.y + rules.half_height
    for cell in range(
        cell_at(rules, s.x - rules.half_width, feet), cell_at(rules, s.x + rules.half_width - 1, feet) + 1
    ):
        if tile_now(w, cell) & CRUMBLING and not crumbling_since(w, cell):
            set_mark(w.marks, rules.crumble_marks + cell, s.frame)
            if not rules.regrow_frames:
                s.era, s.last_collapse = s.era + 1, s.frame + rules.crumble_frames + 1


@compiled
def note_collapse(w: World) -> None:
    """Ground that is about to go makes another place than ground that has gone."""
    if w.s.frame == w.s.last_collapse:
        w.s.era += _ERAS_A_COLLAPSE


@compiled
def hold_off_regrowth(w: World, cell: int) -> None:
    """A block doesn't grow back while the player is in its cell."""
    rules, first = w.rules, crumbling_since(w, cell)
    if rules.regrow_frames and w.s.frame + 1 == first + rules.crumble_frames + rules.regrow_frames:
        set_mark(w.marks, rules.crumble_marks + cell, first + 1)
