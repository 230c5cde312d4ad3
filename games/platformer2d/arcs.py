"""The player's flights through the air, as lists of moves from cell to cell: up, sideways or down.

Ups and sidesteps may be left out, downs may not. An air jump or a dash is an arc of its own, which may
take over at any stage of an earlier one.
"""

from functools import lru_cache, partial
from typing import NamedTuple

from gpagents.games.platformer2d.world import Rules
from gpagents.games.records import Record, records
from gpagents.games.shared.platforming import SHIFT, TILE

STAGES = 62
EVERY_STAGE = (1 << STAGES) - 1
# What a place is, as bits: that the body fits, from where it can come, and what can begin there.
FREE, FROM_BELOW, FROM_LEFT, FROM_RIGHT, FROM_ABOVE, FOOTING, BY_WALL, ON_SPRING = (
    1 << bit for bit in range(8)
)


class Arc(Record):
    up: int
    side: int
    down: int
    """These have a bit for each stage that is such a move."""
    begins: int
    """The kind of place in which it can begin. `FREE` is anywhere."""
    follows: int
    """A bit for each arc that it can take over from."""


class _Flight(NamedTuple):
    moves: str
    begins: int
    air_jumps: int = 0
    dashes: int = 0
    """How many of each have been used up, this one included."""
    is_dash: bool = False

    def can_follow(self, earlier: "_Flight") -> bool:
        used = earlier.air_jumps + (not self.is_dash), earlier.dashes + self.is_dash
        return self.begins != FREE or used == (self.air_jumps, self.dashes)


@lru_cache(256)
def _moves(run: int, gravity: int, fastest_fall: int, rise: int, x: int = TILE - 1, y: int = TILE - 1) -> str:
    """The longest flight at this upward speed and the fall after it, from so far along and up in a cell."""
    moves = "s" * (x >> SHIFT)
    while len(moves) < STAGES:
        rows = ((y + rise) >> SHIFT) - (y >> SHIFT)
        moves += "u" * rows + "d" * -rows + "s" * (((x + run) >> SHIFT) - (x >> SHIFT))
        x, y, rise = x + run, y + rise, max(rise - gravity, -fastest_fall)
    return moves[: STAGES - 1] + "d"


@lru_cache(64)
def _packed(*flights: _Flight) -> list[Arc]:
    arcs = records(Arc, len(flights))
    for arc, flight in zip(arcs, flights, strict=True):
        arc.up, arc.side, arc.down = (
            sum(1 << stage for stage, move in enumerate(flight.moves) if move == kind) for kind in "usd"
        )
        arc.begins = flight.begins
        arc.follows = sum(flight.can_follow(other) << at for at, other in enumerate(flights))
    return arcs


def flying_arcs() -> list[Arc]:
    """For something that goes where it likes, given footing everywhere."""
    return _packed(_Flight("us".ljust(STAGES, "d"), FOOTING))


def player_arcs(rules: Rules, has_springs: bool) -> list[Arc]:
    gravity, jump, air_jump = int(rules.gravity), int(rules.jump_speed), int(rules.air_jump_speed)
    moves_of = partial(_moves, int(rules.run_speed), gravity, int(rules.fall_speed))
    # The whole cells of a wide body's overhang are already counted as footing.
    overhang = (2 * int(rules.half_width) - 1) % TILE + 1
    ahead = TILE + overhang + int(rules.ledge_frames * rules.run_speed)
    flights = [_Flight(moves_of(jump, ahead, 0), FOOTING)]
    if rules.wall_jump:
        flights.append(_Flight(moves_of(jump), BY_WALL))
    if has_springs and rules.spring_speed:
        flights.append(_Flight(moves_of(int(rules.spring_speed), ahead), ON_SPRING))
    dashes, height = range(2 if rules.dash_distance else 1), sum(range(jump, 0, -gravity))
    for count in range(1, rules.air_jumps + 1):
        moves = moves_of(air_jump, y=height % TILE)
        flights += [_Flight(moves, FREE, count, used) for used in dashes]
        height += sum(range(air_jump, 0, -gravity))
    if rules.dash_distance:
        moves = moves_of(0, int(rules.dash_distance) + TILE - 1)
        flights += [_Flight(moves, FREE, count, 1, is_dash=True) for count in range(rules.air_jumps + 1)]
    return _packed(*flights)
