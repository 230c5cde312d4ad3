"""Grows the graph of safe places, by trying the repertoire from each state that differs enough from the rest.

A cell may be reached in very many states: with other coins taken, at another speed, at another moment. The
first few are always explored. The others are *variants*, and wait for whatever work is left.
"""

import heapq
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.clock import Stop
from gpagents.games.state import Outcome
from gpagents.levels.model import Point
from gpagents.playtesting.moves.playing import Arrival, Kind, Move
from gpagents.playtesting.places.coins import Coins
from gpagents.playtesting.places.graph import PlaceGraph
from gpagents.playtesting.places.player import (
    PLAYING,
    WON,
    Arrivals,
    Moves,
    Node,
    Player,
    best_of_each,
    joined,
    unpacked,
)
from gpagents.playtesting.places.repertoire import STEP_FRAMES, Repertoire
from gpagents.playtesting.places.sweeps import Sweep, first_leads

_FIRST_STATES = 2
"""So many places or states of a cell are no variants."""
_AIR_RANK = 2
"""Variants in the air come after so many of each cell on the ground."""
_WAITS = (0, 30, 60, 100, 150, 210, 280, 360, 450)
_WAITS_IN_TURNS = (1, 2, 3, 5)
_RANDOM_MOVES, _RANDOM_MOVES_IF_THOROUGH = 16, 120
_PARTS_OF_A_CELL, _MOMENT_FRAMES, _MOMENTS = 8, 45, 8
"""What a thorough exploration tells apart, besides places."""
_WALKS = (Kind.WALK, Kind.RELEASE, Kind.EXACT)


@dataclass
class Terrain:
    """What all explorations of a level share."""

    player: Player
    repertoire: Repertoire
    graph: PlaceGraph
    coins: Coins
    stop: Stop
    random_moves_used: int = 0


def _last_stand(node: Node) -> Arrival:
    while not node.end.stands and node.parent:
        node = node.parent
    return node.end


class Exploration:
    """A thorough one tries more moves, and tells more states apart. It ends at a state that `is_sought`."""

    def __init__(
        self, terrain: Terrain, is_thorough: bool = False, is_sought: Callable[[Arrival], bool] | None = None
    ) -> None:
        self._terrain, self._player, self._graph = terrain, terrain.player, terrain.graph
        self._is_thorough, self._is_sought = is_thorough, is_sought
        self._queue: list[tuple[int, int, int, Node]] = []
        self._serial, self._known = count(), deque[Node]()
        self._reserves: dict[tuple[int, ...], float] = {}
        """For each kind of state that was queued, the most reserve that one had."""
        self._states_at: Counter[tuple[Point, float]] = Counter()
        self._first_place: dict[tuple[Point, float], int] = {}
        self._flights: set[tuple[int, bool]] = set()
        self.explored: list[Node] = []
        self.found: Node | None = None
        self.met_a_limit = False
        """Whether a move was ended by the game's own limit on time or turns."""

    @property
    def is_closed(self) -> bool:
        """Whether nothing but variants is left."""
        return not self._queue or self._queue[0][0] > 0

    @property
    def is_exhausted(self) -> bool:
        return not self._queue

    def start_at(self, node: Node) -> None:
        self._offer(node, is_known_way=True)

    def add_run(self, legs: Iterable[Node]) -> None:
        """States that follow one another. Each is explored unless another gets to its place sooner."""
        for leg in legs:
            if leg.end.outcome in (PLAYING, WON):
                self._record(leg)
                self._known.append(leg)

    def run(self, work: float, work_for_variants: float) -> None:
        player, began, on_variants = self._player, self._player.work, 0
        while not self.found and not self._terrain.stop.is_set():
            while self._known and (self.is_closed or self._known[0].end.frame <= self._queue[0][1]):
                self._offer(self._known.popleft(), is_known_way=True)
            is_variant, before = self.is_closed, player.work
            if not self._queue or before - began >= work or (is_variant and on_variants >= work_for_variants):
                break
            self.expand(heapq.heappop(self._queue)[-1], self._is_thorough)
            on_variants += (player.work - before) * is_variant

    def assume_the_best(self) -> None:
        """Of the places left, take a variant for its cell's first place, and any other for a winner."""
        explored = {node.end.place for node in self.explored}
        for rank, _, _, node in self._queue:
            end = node.end
            if end.stands and end.place not in explored:
                if rank:
                    self._graph.take_for(end.place, self._first_place[self._player.cell(end), end.progress])
                else:
                    self._graph.assume_it_wins(end)

    def expand(self, node: Node, is_thorough: bool) -> None:
        coins = self._terrain.coins
        watched = coins.around(self._player.cell(node.end))
        moves, ends = self._try_moves(node, coins.marks[watched], is_thorough)
        self.explored.append(node)
        self.met_a_limit |= bool((ends["outcome"] == Outcome.TIMEOUT.value).any())
        # What every move ends with was taken before, perhaps out of the sight of the move that led here.
        taken_before = int(np.bitwise_and.reduce(ends["coins"])) * node.end.stands
        coins.note(listed := watched.tolist(), taken_before, node.end)
        is_walk = (moves["kind"] != Kind.PRESS.value) & (moves["kind"] != Kind.RANDOM.value)
        keys = [ends["place"], ends["outcome"], ends["coins"], ends["is_safe"], ends["stands"], is_walk]
        keys += [ends["refills"]] * self._graph.counts_reserve
        if is_thorough:
            parts = (ends[axis] * _PARTS_OF_A_CELL // self._player.game.scale for axis in "xyz")
            keys += [ends["held"], *(part.astype(np.int64) for part in parts)]
        order = np.lexsort((ends["frame"], -ends["reserve"] * self._graph.counts_reserve))
        chosen = best_of_each(keys, order)
        for move, end in zip(moves[chosen].tolist(), unpacked(ends[chosen]), strict=True):
            if end.frame > self._player.time_limit and not self._is_sought:
                continue
            if end.coins != taken_before:
                coins.note(listed, end.coins & ~taken_before, end)
            if end.outcome in (PLAYING, WON):
                self._record(later := Node(node, Move._make(move), end))
                self._offer(later, is_known_way=False)

    def _try_moves(self, node: Node, coins: NDArray[np.int32], is_thorough: bool) -> tuple[Moves, Arrivals]:
        player, repertoire = self._player, self._terrain.repertoire
        if repertoire.takes_turns:
            return self._take_turns(node, coins, is_thorough)
        moves = [repertoire.walks, self._random_moves(is_thorough and node.end.stands)]
        moves += [repertoire.taps] * self._is_thorough
        if node.end.stands:
            moves += [repertoire.steps, self._after_waits(_WAITS)]
        tried = joined(*moves)
        ends = player.play(node, tried, coins)
        if not node.end.stands:
            return tried, ends
        self._note_change(node, ends[-len(moves[-1]) :].reshape(len(_WAITS), -1))
        lanes = repertoire.lanes_of(ends, node.end.frame).taken(repertoire.lane_of_row)
        stride = repertoire.stride // 2 + 1 if is_thorough else 2 * repertoire.stride
        wanted = first_leads(lanes, stride, repertoire.is_longest | is_thorough)
        # Each place has a turn of its own, so a long run-up adds only speed.
        wanted = wanted[:, : STEP_FRAMES * (1 + is_thorough) + 1]
        sweep = Sweep(player, node, repertoire.rows, wanted.shape[1])
        sweep.play(wanted, coins)
        return joined(tried, sweep.moves), joined(ends, sweep.ends)

    def _take_turns(self, node: Node, coins: NDArray[np.int32], is_thorough: bool) -> tuple[Moves, Arrivals]:
        rows = self._terrain.repertoire.rows
        moves = (
            joined(rows, self._after_waits(_WAITS_IN_TURNS), self._random_moves(is_thorough))
            if is_thorough
            else rows
        )
        ends = self._player.play(node, moves, coins)
        self._note_losses(node, ends[: len(rows)], ends["outcome"][: len(rows)] > WON)
        return moves, ends

    def _random_moves(self, is_thorough: bool) -> Moves:
        terrain, number = self._terrain, _RANDOM_MOVES_IF_THOROUGH if is_thorough else _RANDOM_MOVES
        terrain.random_moves_used += number
        return terrain.repertoire.random.take(terrain.random_moves_used + np.arange(number), mode="wrap")

    def _after_waits(self, waits: tuple[int, ...]) -> Moves:
        from_rest = self._terrain.repertoire.from_rest
        moves = np.tile(from_rest, len(waits))
        moves["lead"] = np.repeat(waits, len(from_rest))
        return moves

    def _note_change(self, node: Node, ends_by_wait: Arrivals) -> None:
        settled = ends_by_wait[1:]
        if any((settled[name] != settled[name][0]).any() for name in ("x", "y", "z", "outcome")):
            self._graph.changing.add(node.end.place)
            # A move that loses after every wait is no matter of the moment, and nobody would make it.
            loses = ends_by_wait["outcome"] > WON
            self._note_losses(node, ends_by_wait, loses & ~loses.all(0))

    def _note_losses(self, node: Node, ends: Arrivals, counts: NDArray[np.bool_]) -> None:
        if node.end.is_safe and node.end.place not in self._graph.losses:
            self._graph.losses[node.end.place] = ends[counts], ends.size

    def _kind_of_state(self, end: Arrival) -> tuple[int, ...]:
        if self._graph.counts_reserve:
            return end.place, end.is_safe, end.refills
        if not self._is_thorough:
            return (end.place, end.is_safe) if end.stands else (end.place, -1, end.is_rising)
        x, y, z = (int(value * _PARTS_OF_A_CELL) for value in self._player.position(end))
        if not end.stands:
            return (
                end.place,
                -1,
                end.is_rising,
                end.held & ~self._terrain.repertoire.steering,
                x,
                y // 2,
                z // 2,
            )
        moment = end.frame // _MOMENT_FRAMES % _MOMENTS * (end.place in self._graph.changing)
        return end.place, end.is_safe, end.held & self._terrain.repertoire.lasting, x, y, moment

    def _record(self, node: Node) -> None:
        end, graph = node.end, self._graph
        if end.stands or end.outcome == WON:
            if node.parent:
                # A press that was made just before the last landing can turn a walk into a jump.
                is_walk = node.move.kind in _WALKS and node.parent.end.stands and not end.has_flown_up
                graph.link(_last_stand(node.parent), end, int(not is_walk))
            if end.frame <= self._player.time_limit:
                graph.note(node)
            if self._is_sought and self._is_sought(end):
                self.found = node

    def _offer(self, node: Node, is_known_way: bool) -> None:
        end, reserves = node.end, self._reserves
        if end.outcome != PLAYING:
            return
        kind, reserve = self._kind_of_state(end), self._graph.reserve(end)
        # An unsafe state adds nothing to a safe one at the same place.
        safe_kind = (end.place, True, *kind[2:]) if end.stands else kind
        if reserve <= max(reserves.get(kind, -math.inf), reserves.get(safe_kind, -math.inf)):
            return
        reserves[kind], rank = reserve, 0
        if end.stands:
            site = self._player.cell(end), end.progress
            self._first_place.setdefault(site, end.place)
            if not is_known_way:
                rank = max(self._states_at[site] + 1 - _FIRST_STATES, 0)
            self._states_at[site] += 1
        elif self._is_thorough and not is_known_way:
            flight = end.place, end.is_rising
            rank = _AIR_RANK * (flight in self._flights or node.move.kind == Kind.EXACT)
            self._flights.add(flight)
        heapq.heappush(self._queue, (rank, end.frame, next(self._serial), node))
