"""Following the player of a user's game with a grid and a goal, after each frame.

It gives `progress`, `place` and `deadline` where the rules set none, and notes the coins that are reached.
Its own marks, one for each cell, come after the game's.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.contract import Game
from gpagents.games.custom.distances import MAX_KEY_KINDS, locks_of, progress_map
from gpagents.games.custom.probing import Traits
from gpagents.games.marks import get_mark, new_marks, set_mark
from gpagents.games.records import Record, record
from gpagents.games.settings import Settings
from gpagents.games.state import BaseState, Outcome, scramble
from gpagents.levels.model import Level, Point

MEMBERS = ("tracking", "progress_map", "tile_bits", "lasting")
"""What such a game's world has besides the usual."""

_OUTSIDE = -1
_KEYS, _COIN = 2**MAX_KEY_KINDS - 1, 2**MAX_KEY_KINDS
"""The bits of a tile: the key that a player there must have, and whether it is a coin."""
_TAKEN = 1
"""The bit of a cell's mark for its coin. The others are the situation in which it was last entered."""
_PATIENT_SECONDS, _PATIENT_FRAMES, _PATIENT_SHARE = 3, 60, 8
"""A player is stuck after the longest of these without a move. The last is a fraction of the time limit."""


class Tracking(Record):
    scale: float
    to_middle_x: float
    to_middle_y: float
    gives_progress: bool
    gives_place: bool
    gives_deadline: bool
    patience: int
    coin_term: int
    """The index of the term that counts coins, or -1 if the rules keep that themselves."""


class Journey(Record):
    place: int
    progress: float
    keys: int
    marks_read: int
    """So many entries of the marks' log have been looked at."""
    marks_set: int
    """Of those, the game's own."""
    last_move: int
    last_discovery: int


class TrackedState(BaseState):
    journey_: Journey
    """The underscore keeps it apart from the game's own fields."""


def is_tracked(game: Game) -> bool:
    return MEMBERS[0] in game.world._fields  # type: ignore[attr-defined]


@compiled
def _cell_of(w: Any) -> int:
    """The cell of the player's middle. Over the top of the grid, it is the cell in the top row."""
    x = w.s.x / w.tracking.scale + w.tracking.to_middle_x
    y = w.s.y / w.tracking.scale + w.tracking.to_middle_y
    height, width = w.grid.shape
    return int(int(max(y, 0)) * width + int(x)) if 0 <= x < width and y < height else _OUTSIDE


@compiled
def path_progress(w: Any) -> float:
    """The share of the shortest way from the start to the goal that the player has behind it.

    The way goes round walls and hazards, through teleports, and to a key before its door.
    """
    cell, journey = _cell_of(w), w.s.journey_
    # A position that marks the player's feet may lie just inside the floor.
    for near in (cell, cell - w.grid.shape[1]):
        if near >= 0 and w.progress_map[journey.keys, near] > -np.inf:
            return float(w.progress_map[journey.keys, near])
    return float(journey.progress)


@compiled
def _touch(w: Any, cell: int) -> None:
    bits, own = w.tile_bits[w.grid[cell // w.grid.shape[1], cell % w.grid.shape[1]]], w.grid.size + cell
    w.s.journey_.keys |= bits & _KEYS
    if bits & _COIN and not get_mark(w.marks, own) & _TAKEN:
        set_mark(w.marks, own, get_mark(w.marks, own) | _TAKEN)
        if w.tracking.coin_term >= 0:
            w.s.tally[w.tracking.coin_term] += 1


@compiled
def _situation(w: Any) -> int:
    """A hash of what, besides the player's cell, makes one place differ from another."""
    journey, state = w.s.journey_, w.marks.state
    # A game that marks a coin or a key has let the player take it, from however far.
    while journey.marks_read < w.marks.log[0]:
        journey.marks_read += 1
        cell = as_int(int(w.marks.log[journey.marks_read]))
        if cell < w.grid.size:
            journey.marks_set += 1
            _touch(w, cell)
    situation = journey.marks_set << MAX_KEY_KINDS | journey.keys
    for row in range(len(w.lasting) if len(state) else 0):
        word = int(state[w.lasting[row, 0]] & w.lasting[row, 1])
        situation = scramble(situation) + scramble(word) + 3 * scramble(word >> 32)
    return scramble(situation) >> 2


@compiled
def _enter(w: Any, cell: int) -> None:
    journey, own = w.s.journey_, w.grid.size + cell
    _touch(w, cell)
    situation = _situation(w)
    journey.place, journey.last_move = situation * w.grid.size + cell, w.s.frame
    if get_mark(w.marks, own) >> 1 != situation + 1:
        set_mark(w.marks, own, situation + 1 << 1 | get_mark(w.marks, own) & _TAKEN)
        journey.last_discovery = w.s.frame
    if w.s.outcome == Outcome.PLAYING:
        journey.progress = path_progress(w)


@compiled
def track(w: Any) -> None:
    s, journey, tracking = w.s, w.s.journey_, w.tracking
    cell, situation = _cell_of(w), _situation(w)
    if cell != _OUTSIDE and (s.frame == 0 or situation * w.grid.size + cell != journey.place):
        _enter(w, cell)
    if tracking.gives_progress:
        s.progress = journey.progress
    if tracking.gives_place:
        s.place = journey.place
    if tracking.gives_deadline:
        s.deadline = (
            min(journey.last_move, journey.last_discovery + 2 * tracking.patience) + tracking.patience
        )


def _masks(state: Any, names: Collection[str]) -> Any:
    """A row for each word of the state's memory that holds any of these fields: its index, and their bits."""
    mask = np.zeros(state.dtype.itemsize, np.uint8)
    for kind, offset in (state.dtype.fields[name] for name in names):
        mask[offset : offset + kind.itemsize] = 255
    words = mask.view(np.int64)
    return np.column_stack([np.flatnonzero(words), words[words != 0]]).astype(np.int64)


def preparer(
    game: Game, world: type, traits: Traits, stored: Collection[str], coin_term: int
) -> Callable[[Level, Settings], Any]:
    """Extends the game's own `prepare`. `stored` has the names of the fields that the rules set."""

    def prepare(level: Level, settings: Settings) -> Any:
        s, rules, _, grid = game.prepare(level, settings)
        waits = _PATIENT_SECONDS * game.frame_rate, _PATIENT_FRAMES, rules.time_limit // _PATIENT_SHARE
        tracking = record(
            Tracking,
            scale=traits.scale,
            to_middle_x=traits.to_middle[0],
            to_middle_y=traits.to_middle[1],
            patience=max(waits),
            coin_term=coin_term,
            **{f"gives_{name}": name not in stored for name in ("progress", "place", "deadline")},
        )
        locks, tile_bits = locks_of(game.legend, grid), np.zeros(256, np.int64)
        tile_bits[[ord(tile.char) for tile in game.legend if tile.role == "coin"]] = _COIN
        for index, (keys, doors) in enumerate(locks):
            tile_bits[list((keys + doors).encode())] = 1 << index
        progress = progress_map(game.legend, level, locks, game.down == "+y")
        marks = new_marks(2 * grid.size)
        return world(s, rules, marks, grid, tracking, progress, tile_bits, _masks(s, traits.lasting))

    return prepare


def coin_marks(level: Level, world: Any) -> Mapping[Point, tuple[int, int]]:
    grid = world.grid
    coins = np.argwhere(world.tile_bits[grid] & _COIN).tolist()
    return {Point(x, y): (grid.size + y * grid.shape[1] + x, _TAKEN) for y, x in coins}
