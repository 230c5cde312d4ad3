"""What a `choose` imagined, and why it dropped each move that it didn't make."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from gpagents.engine.runner import Trail
from gpagents.games.state import Outcome
from gpagents.languages.choosing import NO_FOLLOWER, Choice, Fate
from gpagents.languages.counting import Counted
from gpagents.languages.operators import Op
from gpagents.languages.program import Program, Span
from gpagents.languages.tokens import op_of, subtree_end

Points = NDArray[np.float64]
"""Rows of x, y and z, in the units of `s.x`."""

_REASONS = {
    Fate.UNTRIED: "not tried",
    Fate.WINS: "wins",
    Fate.RISKY: "fails when late",
    Fate.TOO_LONG: "too long",
    Fate.DEAD_END: "dead end",
}


@dataclass(frozen=True, eq=False)
class ImaginedMove:
    number: int
    """From 1, in the order of the source."""
    span: Span
    line: int
    """Its own line, or that of the routine that it calls if it shares a line with other moves."""
    fate: Fate
    is_chosen: bool
    reason: str
    path: Points
    """From where the choice was made to where the move ends."""
    failures: list[Points]
    """The other paths that count against it: those after a dead end, or those with late presses."""

    def __str__(self) -> str:
        if not self.is_chosen:
            return f"{self.number}: {self.reason}"
        if self.fate == Fate.SAFE:
            return f"{self.number}: chosen"
        return f"{self.number}: chosen{' anyway' * (self.fate != Fate.WINS)}, {self.reason}"


def _reason(choice: Choice, move: int) -> str:
    fate, visits = Fate(choice.fates[move]), int(choice.ranks[move])
    if fate == Fate.LOSES:
        return Outcome(choice.outcomes[move]).name.lower()
    if fate in _REASONS:
        return _REASONS[fate]
    place = {0: "new place", 1: "1 visit"}.get(visits, f"{visits} visits")
    return f"tie, {place}" if move != choice.best and visits == choice.best_rank else place


def _paths(trail: Trail, start: Points) -> list[tuple[bool, Points]]:
    """Each run of a move's frames: whether it is the move itself, on time, and its points from its start."""
    keys = trail[["follower", "attempt"]]
    points = structured_to_unstructured(trail[["x", "y", "z"]])
    edges = [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist(), len(trail)] if len(trail) else []
    paths, end = [], start
    for first, last in pairwise(edges):
        follower, attempt = keys[first].item()
        is_own = follower == NO_FOLLOWER
        paths.append((is_own and not attempt, np.vstack([start if is_own else end, points[first:last]])))
        end = points[last - 1] if is_own else end
    return paths


def imagined_moves(program: Program, brain: Counted, trail: Trail, start: Points) -> list[ImaginedMove]:
    """For a machine that has just chosen at `start`, and the frames that it imagined for that."""
    choice, code, spans = brain.memory.choice, brain.code, program.spans
    tokens = [int(choice.instruction) + 1]
    while len(tokens) < code[choice.instruction].value:
        tokens.append(subtree_end(program.tokens, tokens[-1]))
    lines, moves = [spans[at].line for at in tokens], []
    for move, at in enumerate(tokens):
        fate, line = Fate(choice.fates[move]), lines[move]
        if lines.count(line) > 1 and op_of(program.tokens[at]) in (Op.CALL, Op.MOVE):
            line = spans[code[code[at].yes].source].line
        frames = trail[trail["move"] == move]
        own = [path for is_own, path in _paths(frames, start) if is_own] or [start[None]]
        # Imagining stops at the attempt that fails.
        against = frames[frames["attempt"] == frames["attempt"].max(initial=0)]
        failures = [path for is_own, path in _paths(against, start) if not is_own]
        moves.append(
            ImaginedMove(
                number=move + 1,
                span=spans[at],
                line=line,
                fate=fate,
                is_chosen=bool(move == choice.best),
                reason=_reason(choice, move),
                path=own[0],
                failures=failures if fate in (Fate.RISKY, Fate.DEAD_END) else [],
            )
        )
    return moves
