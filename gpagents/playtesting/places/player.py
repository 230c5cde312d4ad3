"""Plays moves from the states that earlier moves have led to."""

from collections import OrderedDict, namedtuple
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.engine.runner import Snapshot, requests
from gpagents.engine.runners import open_runner
from gpagents.games import get_game
from gpagents.games.custom.faults import from_exception
from gpagents.games.custom.game import CustomGame
from gpagents.games.records import dtype_of, record
from gpagents.games.state import NO_ACTION, Controls, Outcome, World
from gpagents.languages.machine import idler
from gpagents.languages.program import Program
from gpagents.languages.recording import program_of_run
from gpagents.levels.model import Level, Point
from gpagents.playtesting.moves.playing import Arrival, Kind, Move, Phase, Terms, play_moves, register_footing
from gpagents.playtesting.ways import cell_at, last_cell

Moves = NDArray[Any]
Arrivals = NDArray[Any]
"""Arrays of `Move` and of `Arrival`, read by column."""

PLAYING, WON = Outcome.PLAYING.value, Outcome.WON.value
NO_COINS = np.zeros((0, 2), np.int32)
_MOVE, _PHASE, _ARRIVAL = (np.dtype((np.void, dtype_of(cls))) for cls in (Move, Phase, Arrival))
"""As plain fields, which NumPy reads faster than those of its records."""
_ArrivalTuple = namedtuple("_ArrivalTuple", _ARRIVAL.names or ())  # type: ignore[misc]
_WHERE_IT_STANDS = Snapshot(np.zeros(0, np.uint8), NO_COINS)
_SNAPSHOT_BYTES = 48 * 2**20
_WORK_A_CALL = 2000
"""In frames: about what the Python around a call costs."""
_LONGEST_FLIGHT = 4000


def as_moves(moves: Iterable[Move]) -> Moves:
    return np.array(list(moves), np.int64).view(_MOVE).reshape(-1)


def joined(*arrays: NDArray[Any]) -> NDArray[Any]:
    """NumPy's own concatenation would compare the fields of the records first, which takes far longer."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)


def unpacked(arrivals: Arrivals) -> list[Arrival]:
    """As tuples, whose fields Python reads far faster than a record's."""
    return cast(list[Arrival], list(map(_ArrivalTuple._make, arrivals.tolist())))


class Manoeuvre(NamedTuple):
    """The first three fields of a `Move`."""

    kind: int
    first_phase: int
    phases: int


class Phases:
    """The phases of all manoeuvres in one table."""

    def __init__(self) -> None:
        self.rows: list[Phase] = []
        self._known: dict[tuple[Phase, ...], int] = {}
        self._array: NDArray[Any] = np.zeros(0, _PHASE)

    def add(self, kind: Kind, phases: Iterable[Phase]) -> Manoeuvre:
        listed = tuple(phases)
        if listed not in self._known:
            self._known[listed] = len(self.rows)
            self.rows += listed
        return Manoeuvre(kind.value, self._known[listed], len(listed))

    def of(self, manoeuvre: Manoeuvre | Move) -> list[Phase]:
        return self.rows[manoeuvre.first_phase : manoeuvre.first_phase + manoeuvre.phases]

    @property
    def array(self) -> NDArray[Any]:
        if len(self._array) != len(self.rows):
            self._array = np.array(self.rows, np.int64).view(_PHASE).reshape(-1)
        return self._array


@dataclass(slots=True, eq=False)
class Node:
    """A state of the game, known by the moves that really lead to it from the start."""

    parent: "Node | None"
    move: Move
    end: Arrival

    @property
    def arrivals(self) -> Arrivals:
        """`end` as an array of one."""
        return np.array([tuple(cast(Any, self.end))], _ARRIVAL)

    def lineage(self) -> list["Node"]:
        """From the start to here."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line[::-1]


class Player:
    """One thread's copy of a level. It ignores the time limit, which its callers apply where it matters."""

    def __init__(self, level: Level, world: World, seed: int, phases: Phases) -> None:
        self.level, self.game, self.phases, self._seed = level, get_game(level.game), phases, seed
        self.time_limit = int(world.rules.time_limit)
        self.work = 0
        """In frames. Budgets count this and not time, so that a level always gets the same answer."""
        self._runner = open_runner(world, idler())
        self._runner.play(requests([0], seed, 0))
        self._terms = record(
            Terms,
            footing=register_footing(self.game),
            down_y=self.game.down == "+y",
            down_z=-(self.game.down == "-z"),
        )
        self._start, self._at = self._runner.snapshot(), cast(Node | None, None)
        self._snapshots: OrderedDict[Node, Snapshot] = OrderedDict()
        self._snapshot_bytes = 0
        self._last_cell = last_cell(level)
        self._scale, self._middle = self.game.scale, self.game.to_middle

    def set_steering(self, controls: int) -> None:
        self._terms.steering = controls

    def start(self) -> Node:
        nothing = Move(Kind.EXACT, 0, 0)
        (end,) = unpacked(self._call(None, self._start, as_moves([nothing]), False))
        return Node(None, nothing, end)

    def play(self, node: Node, moves: Moves, coins: NDArray[np.int32] = NO_COINS) -> Arrivals:
        """Each move from `node`. Put those of a lane together, with rising leads."""
        start = _WHERE_IT_STANDS if node is self._at else self._snapshot(node)
        self._at = node
        return self._call(node, start, moves, False, coins)

    def play_in_turn(self, node: Node, moves: Moves) -> Arrivals:
        start, self._at = self._snapshot(node), None
        return self._call(node, start, moves, True)

    def follow(self, node: Node, move: Move) -> Node:
        return Node(node, move, unpacked(self.play(node, as_moves([move])))[0])

    def world_at(self, node: Node) -> World:
        """It stays there only until the next move is played."""
        self.play(node, as_moves([]))
        return self._runner.world

    def position(self, end: Arrival) -> tuple[float, float, float]:
        """Of the player's middle, in cells."""
        scale, (right, down, _) = self._scale, self._middle
        return end.x / scale + right, end.y / scale + down, end.z / scale

    def cell(self, end: Arrival) -> Point:
        """The nearest one, if the player is outside the level."""
        return cell_at(
            self.game, self._last_cell, end.x / self._scale, end.y / self._scale, end.z / self._scale
        )

    def program(self, node: Node, header: str) -> Program:
        """It plays from the start to `node`."""
        return program_of_run(self._controls_to(node), self.game.vocabulary, [header] * bool(header))

    def _controls_to(self, node: Node) -> list[Controls]:
        frames: list[Controls] = []
        for step in node.lineage()[1:]:
            frames += self._controls(step.move, step.end.frame - len(frames))
        return frames

    def _controls(self, move: Move, count: int) -> list[Controls]:
        frames = [Controls()] * move.wait + [Controls(move.lane)] * move.lead
        for phase in self.phases.of(move):
            frames += [Controls(phase.held, phase.action, phase.argument)]
            frames += [Controls(phase.held)] * (phase.frames - 1)
        last = Controls(frames[-1].held, NO_ACTION) if frames else Controls()
        return (frames + [last] * (count - len(frames)))[:count]

    def _snapshot(self, node: Node) -> Snapshot:
        moves, known = [], node
        while known.parent and known not in self._snapshots:
            moves.append(known.move)
            known = known.parent
        snapshot = self._start
        if known.parent:
            snapshot = self._snapshots[known]
            self._snapshots.move_to_end(known)
        if moves:
            self._call(known, snapshot, as_moves(reversed(moves)), True)
            snapshot = self._snapshots[node] = self._runner.snapshot()
            self._snapshot_bytes += snapshot.state.nbytes + snapshot.marks.nbytes
            while self._snapshot_bytes > _SNAPSHOT_BYTES:
                self._snapshot_bytes -= sum(part.nbytes for part in self._snapshots.popitem(last=False)[1])
        return snapshot

    def _call(
        self, node: Node | None, start: Snapshot, moves: Moves, in_turn: bool, coins: Any = NO_COINS
    ) -> Arrivals:
        terms, arrivals = cast(Any, self._terms), np.zeros(len(moves) + 2, _ARRIVAL)
        terms["in_turn"], terms["stands"], terms["frames"] = in_turn, not node or node.end.stands, 0
        terms["refills"] = node.end.refills if node else 0
        state, phases = start.state.view(np.int64), self.phases.array
        try:
            play_moves(self._runner.world, state, start.marks, terms, phases, moves, arrivals, coins)
        except Exception as error:
            if not (isinstance(self.game, CustomGame) and node):
                raise
            self._show_fault(node, moves[0 if in_turn else terms["move"] : terms["move"] + 1])
            raise from_exception(error, self.game.files, self.game.home) from None
        self.work += int(terms["frames"]) + _WORK_A_CALL + len(start.marks)
        return arrivals[:-2]

    def _show_fault(self, node: Node, moves: Moves) -> None:
        """Compiled code keeps no traceback, but an episode that meets the same fault finds its line."""
        frames = self._controls_to(node)
        for move in map(Move._make, moves.tolist()):
            frames += self._controls(move, max(int(self._runner.world.s.frame) - len(frames), 0))
        program = program_of_run(frames[: node.end.frame + _LONGEST_FLIGHT], self.game.vocabulary)
        Episode(self.level, brain_of([program]), self._seed).advance(len(frames))


def best_of_each(keys: Sequence[NDArray[Any]], order: NDArray[np.intp]) -> NDArray[np.intp]:
    """Of the indices in `order`, the first for each combination of whole-number keys, still in order."""
    mixed = np.zeros(len(order), np.int64)
    for key in keys:
        # It wraps round. Two combinations that met would only cost a move that others repeat.
        mixed = mixed * 1_000_003 + key[order]
    return order[np.sort(np.unique(mixed, return_index=True)[1])]
