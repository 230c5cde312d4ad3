"""A sweep tries manoeuvres after many leads along their lanes, and so shows in which frames each works."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.playtesting.places.legs import LEDGE_FRAMES
from gpagents.playtesting.places.player import NO_COINS, PLAYING, Arrivals, Moves, Node, Player, joined

NOT_TRIED = -1
_EDGE_FRAMES = 2
"""A jump for distance is tried in every frame from so long before the ground ends."""


class Lanes(NamedTuple):
    """What happens to a player who only holds a lane's controls. Each field has an entry for each lane."""

    ends: Arrivals
    longest_lead: NDArray[np.int64]
    edge: NDArray[np.int64]
    """The lead after which the player leaves the ground, or more than the longest."""
    is_open: NDArray[np.bool_]
    """Whether the player comes to a standstill, so that any longer lead would do the same."""
    is_cut: NDArray[np.bool_]
    """Whether the lane goes on beyond the frames that were played."""

    def cut(self, which: NDArray[np.bool_], lead: int) -> "Lanes":
        """With some lanes looked along only up to a lead."""
        longest = np.where(which, lead, self.longest_lead)
        return self._replace(longest_lead=longest, is_open=self.is_open & ~which, is_cut=self.is_cut | which)

    def taken(self, indices: NDArray[np.intp]) -> "Lanes":
        return Lanes._make(column[indices] for column in self)


def lanes_of(ends: Arrivals, began: int) -> Lanes:
    """From the arrivals of walks that began after the frame `began`."""
    frames, flies = ends["frame"] - began, ends["took_off"] > 0
    is_on_ground = ~flies & (ends["outcome"] == PLAYING)
    is_open = is_on_ground & (ends["last_moved"] < ends["frame"])
    edge = np.where(flies, ends["took_off"] - began - 1, frames + LEDGE_FRAMES)
    longest = np.minimum(np.where(is_open, ends["last_moved"] - began, frames - 1), edge + LEDGE_FRAMES)
    return Lanes(ends, np.maximum(longest, 0), edge, is_open, is_on_ground & ~is_open)


def first_leads(lanes: Lanes, stride: int, is_longest: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """By row and lead, what to try first. `lanes` has an entry for each row."""
    longest = lanes.longest_lead[:, None]
    leads = np.arange(longest.max(initial=0) + 1)
    at_edge = is_longest[:, None] & (leads >= lanes.edge[:, None] - _EDGE_FRAMES)
    return np.asarray((leads <= longest) & ((leads % stride == 0) | (leads == longest) | at_edge))


class Sweep:
    """`rows` are moves without a lead, with those of a lane together."""

    def __init__(self, player: Player, node: Node, rows: Moves, leads: int) -> None:
        self._player, self._node, self.rows = player, node, rows
        self._lane_numbers = np.cumsum(np.diff(rows["lane"], prepend=rows["lane"][:1]) != 0)
        self.tried = np.full((len(rows), leads), NOT_TRIED)
        """By row and lead, the index of the move and its arrival."""
        self.moves: Moves = rows[:0]
        self.ends: Arrivals = np.zeros(0)
        self.row_of = np.zeros(0, np.intp)

    def play(self, wanted: NDArray[np.bool_], coins: NDArray[np.int32] = NO_COINS) -> None:
        rows, leads = np.nonzero(wanted)
        order = np.lexsort((leads, self._lane_numbers[rows]))
        rows, leads = rows[order], leads[order]
        moves = self.rows[rows]
        moves["lead"] = leads
        ends = self._player.play(self._node, moves, coins)
        self.tried[rows, leads] = len(self.moves) + np.arange(len(moves))
        if len(self.moves):
            moves, ends, rows = (
                joined(self.moves, moves),
                joined(self.ends, ends),
                np.append(self.row_of, rows),
            )
        self.moves, self.ends, self.row_of = moves, ends, rows

    def nearest_before(self) -> NDArray[np.intp]:
        """By row and lead, the last move that was tried up to that lead."""
        leads = np.where(self.tried == NOT_TRIED, 0, np.arange(self.tried.shape[1]))
        return np.take_along_axis(self.tried, np.maximum.accumulate(leads, axis=1), 1)

    def refine(self, results: NDArray[np.int64], stride: int) -> bool:
        """Try leads at a finer stride between each two whose `results` differ. False if there are none."""
        width = self.tried.shape[1]
        leads = np.where(self.tried == NOT_TRIED, width - 1, np.arange(width))
        after = np.take_along_axis(self.tried, np.minimum.accumulate(leads[:, ::-1], axis=1)[:, ::-1], 1)
        differs = (after != NOT_TRIED) & (results[self.nearest_before()] != results[after])
        if (wanted := differs & (np.arange(width) % stride == 0)).any():
            self.play(wanted)
        return bool(wanted.any())
