"""Cuts an agent's run into moves, so that the graph starts with one way that is known to work."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.runner import Trail
from gpagents.games.state import NO_ACTION
from gpagents.playtesting.moves.playing import Kind, Move, Phase
from gpagents.playtesting.places.player import PLAYING, Node, Player, as_moves

LEDGE_FRAMES = 13
"""A jump may still work for up to this long after the player has left the ground."""
_SHORTEST_STEP, _MOST_STEPS = 8, 3000
"""Stretches on the ground are cut into steps of at least so many frames, and about so many steps."""


def _phases(trail: Trail, changes: NDArray[np.intp], first: int, last: int) -> list[Phase]:
    starts = [first, *changes[changes.searchsorted(first, "right") : changes.searchsorted(last)].tolist()]
    rows = trail[["held", "action", "argument"]][starts].tolist()
    return [
        Phase(held, end - start, action, argument)
        for (held, action, argument), start, end in zip(rows, starts, [*starts[1:], last], strict=True)
    ]


def _standing(player: Player, start: Node, trail: Trail) -> NDArray[np.bool_]:
    """Whether the player stands after each frame."""
    controls, which = np.unique(trail[["held", "action", "argument"]], return_inverse=True)
    single_frames = as_moves(
        Move(*player.phases.add(Kind.EXACT, [Phase(held, 1, action, argument)]))
        for held, action, argument in controls.tolist()
    )
    return np.asarray(player.play_in_turn(start, single_frames[which])["stands"])


def _moves(player: Player, start: Node, trail: Trail) -> list[Move]:
    held, acts = trail["held"], trail["action"] != NO_ACTION
    changes = np.flatnonzero((np.diff(held, prepend=0) != 0) | acts)
    edges: Any = np.flatnonzero(np.diff(_standing(player, start, trail), prepend=True, append=True))
    step, moves, done = max(_SHORTEST_STEP, len(trail) // _MOST_STEPS), [], 0

    def stay_on_ground(last: int) -> None:
        for first in range(done, last, step):
            moves.append(
                Move(*player.phases.add(Kind.EXACT, _phases(trail, changes, first, min(first + step, last))))
            )

    for took_off, landed in edges.reshape(-1, 2).tolist():
        later = changes[changes.searchsorted(took_off) :][:1].tolist()
        is_jump = bool(later) and later[0] < min(took_off + LEDGE_FRAMES, landed)
        press = later[0] if is_jump else took_off
        earlier = changes[: changes.searchsorted(press)][-1:].tolist()
        lane_start = max([done, *(frame + int(acts[frame]) for frame in earlier)])
        stay_on_ground(lane_start)
        done = min(landed + 1, len(trail))
        flight = player.phases.add(Kind.PRESS, _phases(trail, changes, press, done))
        moves.append(Move(*flight, lane=int(held[max(press - 1, 0)]), lead=press - lane_start))
    stay_on_ground(len(trail))
    return moves


def legs_of(player: Player, start: Node, trail: Trail) -> list[Node]:
    """The start and a node for each leg. A leg that flies begins with its run-up, and ends as it lands."""
    legs = [start]
    for move in _moves(player, start, trail) if len(trail) else ():
        if legs[-1].end.outcome == PLAYING:
            legs.append(player.follow(legs[-1], move))
    return legs
