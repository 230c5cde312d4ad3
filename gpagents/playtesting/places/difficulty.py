"""Measures a planned route frame by frame: its windows, its risks, and where a person would lose."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from gpagents.games.state import Outcome
from gpagents.levels.model import Point
from gpagents.playtesting.findings import Risk, Window
from gpagents.playtesting.moves.playing import Arrival, Kind, Move, Phase
from gpagents.playtesting.places.graph import PlaceGraph
from gpagents.playtesting.places.planning import Step, chance_of_being_late, safest
from gpagents.playtesting.places.player import PLAYING, Arrivals, Node, Player, as_moves, joined, unpacked
from gpagents.playtesting.places.sweeps import Sweep, lanes_of
from gpagents.playtesting.places.timing import LOST, Prospect, Rating, Timing, chance_below, risk_of

_REACH = 90
"""A move is tried up to so many frames earlier and later than planned."""
_WRONG_TURN = 0.02
"""In a game of turns, the chance of taking a move at random."""
_WASTE = 0.25
"""The spread of the share by which a person spends more of a reserve than planned."""
_MOST_EFFORT, _LONG_SECONDS = 0.004, 60
"""Length alone adds at most so much risk, and half of it after so long."""
_LEAST_HEAT = 1e-4


@dataclass
class Account:
    """What a route holds in store for a person."""

    player: Player
    windows: list[Window] = field(default_factory=list)
    curve: list[Risk] = field(default_factory=list)
    setbacks: float = 0
    _deaths: defaultdict[tuple[str, Point], float] = field(default_factory=lambda: defaultdict(float))

    def lose(self, outcome: int, cell: Point, chance: float) -> None:
        self._deaths["trapped" if outcome == PLAYING else Outcome(outcome).name.lower(), cell] += chance

    def lose_at(self, ends: Arrivals, chances: np.ndarray) -> None:
        for end, chance in zip(unpacked(ends[chances > 0]), chances[chances > 0].tolist(), strict=True):
            self.lose(end.outcome, self.player.cell(end), chance)

    def deaths(self) -> dict[str, dict[Point, float]]:
        by_cause: dict[str, dict[Point, float]] = {}
        for (cause, cell), chance in sorted(self._deaths.items()):
            if chance >= _LEAST_HEAT:
                by_cause.setdefault(cause, {})[cell] = round(chance, 5)
        return by_cause

    def finish(self, ends: Sequence[Arrival], frames: int) -> None:
        """Add what the whole route risks: running out of time, and out of its reserve."""
        late = float(chance_of_being_late(frames, self.player.time_limit))
        self.lose(Outcome.TIMEOUT, self.player.cell(ends[-1]), late * (late > 100 * _LEAST_HEAT))
        short, spent = 0.0, sum(max(one.reserve - other.reserve, 0) for one, other in pairwise(ends))
        if spent:
            short = float(chance_below(-max(min(end.reserve for end in ends), 0) / spent / _WASTE))
        self.curve.append(Risk(self.player.cell(ends[-1]), frames, 1 - (1 - late) * (1 - short)))

    @property
    def win_chance(self) -> float:
        return math.exp(-sum(float(risk_of(each.chance)) for each in self.curve))

    @property
    def difficulty(self) -> float:
        """The root spreads out the easy levels, and no number of risks quite reaches 1."""
        seconds = self.curve[-1].frame / self.player.game.frame_rate
        risks = sum(float(risk_of(each.chance)) for each in self.curve) + float(risk_of(0, self.setbacks))
        root = math.sqrt(risks + _MOST_EFFORT * seconds / (seconds + _LONG_SECONDS))
        return round(root / (1 + root), 4)


def _with_whole_run_up(node: Node) -> tuple[Node, Move]:
    """The same move, from as far back along its lane as the route came."""
    assert node.parent
    start, move = node.parent, node.move
    while start.parent and not move.wait and move.lead < _REACH and start.move.kind == Kind.WALK:
        if start.end.took_off or start.end.held != move.lane:
            break
        walked = start.end.frame - start.parent.end.frame - start.move.wait
        start, move = start.parent, move._replace(lead=move.lead + walked, wait=start.move.wait)
    return start, move


def _rate_lead(timing: Timing, step: Step, account: Account) -> tuple[Rating, Arrival]:
    """The rating of a move's press, and where the player is as it presses."""
    player, (start, move) = timing.player, _with_whole_run_up(step.node)
    walk = player.phases.add(Kind.WALK, [Phase(move.lane, move.lead + _REACH)])
    lanes = lanes_of(player.play(start, as_moves([Move(*walk, wait=move.wait)])), start.end.frame + move.wait)
    sweep = Sweep(player, start, as_moves([move]), int(lanes.longest_lead[0]) + 1)
    sweep.play(np.ones(sweep.tried.shape, bool))
    here, meant = step.prospect, min(move.lead, len(sweep.moves) - 1)
    ends = timing.prospects.of(sweep.ends, here)
    rating = timing.rate(sweep, lanes, here, ends, np.arange(len(sweep.moves)))
    # The planner tried only some leads. A person aims at the best one of the same window.
    windows = np.cumsum(ends.rank > ends.rank[meant])
    best = int(
        np.where(
            (windows == windows[meant]) & (ends.rank <= ends.rank[meant]), safest(rating), np.inf
        ).argmin()
    )
    chances = timing.chances(sweep)[best] * (timing.results(sweep, lanes, here, ends)[1][0] == 1)
    is_fate = timing.prospects.of(lanes.ends, here).rank[0] == LOST
    first, last = (lanes.ends if is_fate else edge for edge in (sweep.ends[:1], sweep.ends[-1:]))
    account.lose_at(joined(first, sweep.ends, last), chances)
    before = player.follow(start, Move(Kind.EXACT, 0, 0, move.lane, min(best, int(lanes.edge[0])), move.wait))
    return Rating(float(rating.fatal[best]), float(rating.setback[best]), rating.window[meant]), before.end


def _rate_moment(timing: Timing, step: Step, account: Account) -> Rating:
    delays = np.arange(-_REACH, _REACH + 1)
    arrivals = timing.try_moments(step.node, delays)
    ends: Prospect = timing.prospects.of(arrivals, step.prospect)
    account.lose_at(arrivals, timing.chances_of(delays) * (ends.rank == LOST) * (ends.rank[_REACH] != LOST))
    return timing.rate_moments(delays, ends)


def timed_account(timing: Timing, last: Step) -> Account:
    account, steps, cell = Account(timing.player), last.route(), timing.player.cell
    for before, step in pairwise(steps):
        node = step.node
        assert node.parent
        ratings, at = [], node.parent.end
        if node.move.kind in (Kind.PRESS, Kind.RELEASE):
            rating, at = _rate_lead(timing, step, account)
            ratings.append(rating)
        if node.move.kind != Kind.EXACT:
            ratings.append(_rate_moment(timing, step, account))
        if (window := min((each.window for each in ratings), default=np.inf)) < np.inf:
            account.windows.append(Window(cell(at), round(window), cell(node.end)))
        account.setbacks += sum(each.setback for each in ratings)
        frame = max(before.frames, step.frames - (node.end.frame - at.frame))
        account.curve.append(Risk(cell(at), frame, 1 - math.prod(1 - each.fatal for each in ratings)))
    account.finish([step.node.end for step in steps], last.frames)
    return account


def account_of_turns(player: Player, graph: PlaceGraph, route: Iterable[Node]) -> Account:
    """Where timing plays no part, a person loses by a wrong move now and then."""
    account, ends = Account(player), [node.end for node in route]
    for end in ends[:-1]:
        losses = graph.losses.get(end.place, {})
        for (outcome, cell), share in losses.items():
            account.lose(outcome, cell, _WRONG_TURN * share)
        account.curve.append(Risk(player.cell(end), end.frame, _WRONG_TURN * sum(losses.values())))
    account.finish(ends, ends[-1].frame)
    return account
