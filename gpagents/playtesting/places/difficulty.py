"""Sums up a route for a person: its windows, its risks, where runs are lost, and its difficulty."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from gpagents.games.state import Outcome
from gpagents.levels.model import Point
from gpagents.playtesting.findings import Risk, Window
from gpagents.playtesting.moves.playing import Arrival
from gpagents.playtesting.places.exploring import Terrain
from gpagents.playtesting.places.measuring import Measurer
from gpagents.playtesting.places.planning import Step, chance_of_being_late
from gpagents.playtesting.places.player import PLAYING, Arrivals, Node, Player, unpacked
from gpagents.playtesting.places.timing import NO_RISK, Rating, Timing, chance_below, risk_of

_LAPSE = 0.02
"""The chance of a careless move, for about each cell of the way."""
_DETOUR_FRAMES = 30
"""A place is on the way if a quick run through it takes no more than this longer."""
_WASTE = 0.25
"""The spread of the share by which a person spends more of a reserve than planned."""
_MOST_EFFORT, _LONG_SECONDS = 0.004, 60
"""Length alone adds at most so much risk, and half of it after so long."""
_LEAST_STAKES, _SECONDS_A_STAKE = 0.75, 20
"""A loss costs more in a longer level, since there is more to play again."""
_PLAIN_PHASES = 2
_LEAST_HEAT = 1e-4


@dataclass
class Account:
    """What a route holds in store for a person."""

    player: Player
    par_frames: int
    windows: list[Window] = field(default_factory=list)
    curve: list[Risk] = field(default_factory=list)
    is_whole: bool = True
    """False if the window of some move isn't known."""
    ratings: dict[Node, Rating] = field(default_factory=dict)
    """Of each move, by the state that it leads to."""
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
    def tightest(self) -> float:
        return min((window.frames for window in self.windows), default=math.inf)

    @property
    def win_chance(self) -> float:
        return math.exp(-sum(float(risk_of(each.chance)) for each in self.curve))

    @property
    def difficulty(self) -> float:
        """The root spreads out the easy levels, and no number of risks quite reaches 1."""
        seconds = self.curve[-1].frame / self.player.game.frame_rate
        setbacks = sum(each.setback for each in self.ratings.values())
        risks = sum(float(risk_of(each.chance)) for each in self.curve) + float(risk_of(0, setbacks))
        stakes = _LEAST_STAKES + self.par_frames / self.player.game.frame_rate / _SECONDS_A_STAKE
        root = math.sqrt(risks * stakes + _MOST_EFFORT * seconds / (seconds + _LONG_SECONDS))
        return round(root / (1 + root), 4)


class Accountant:
    def __init__(self, terrain: Terrain, timing: Timing) -> None:
        self._player, self._repertoire, self._timing = terrain.player, terrain.repertoire, timing
        graph, left, stride = terrain.graph, timing.prospects.frames, terrain.repertoire.stride
        assert graph.quickest
        self._par_frames = graph.quickest.end.frame
        longest = graph.quickest.end.frame + _DETOUR_FRAMES * (not terrain.repertoire.takes_turns)
        self._unplanned: set[Node] = set()
        self._stretches: defaultdict[int, list[tuple[Arrivals, int] | None]] = defaultdict(list)
        """By the frames left, the losses of careless moves at the places on the way."""
        for place, node in graph.nodes.items():
            if node.end.is_safe and node.end.frame + left.get(place, math.inf) <= longest:
                self._stretches[left[place] // stride * stride].append(graph.losses.get(place))

    def _lapses(self, account: Account, stretch: int) -> float:
        """They don't depend on the route, since a careless player isn't following one."""
        places, chance = self._stretches[stretch], 0.0
        for lost, tried in filter(None, places):
            account.lose_at(lost, np.full(len(lost), each := _LAPSE / len(places) / tried))
            chance += each * len(lost)
        return chance

    def _tells_its_window(self, node: Node) -> bool:
        """Search made an unplanned move with no thought for it, and a person steers a long flight by eye."""
        flight = node.end.frame - (node.end.took_off or node.end.frame)
        is_steered = node.move.phases > _PLAIN_PHASES and flight > self._repertoire.longest_leap
        return not is_steered and node not in self._unplanned

    def of(self, steps: Sequence[Step]) -> Account:
        account, cell = Account(self._player, self._par_frames), self._player.cell
        measurer, ahead = Measurer(self._timing, self._repertoire, account.lose_at), sorted(self._stretches)
        for before, step in pairwise(steps):
            rating, at = NO_RISK, before.node.end
            if not self._repertoire.takes_turns:
                rating, at = measurer.measure(step.node, step.prospect)
            if step.is_unplanned:
                self._unplanned.add(step.node)
            if not self._tells_its_window(step.node):
                rating, account.is_whole = rating._replace(window=math.inf), False
            if rating.window < math.inf:
                account.windows.append(Window(cell(at), round(rating.window), cell(step.node.end)))
            lives = 1 - rating.fatal
            while ahead and ahead[-1] >= step.prospect.frames:
                lives *= 1 - self._lapses(account, ahead.pop())
            account.ratings[step.node] = rating
            frame = max(before.frames, step.frames - (step.node.end.frame - at.frame))
            account.curve.append(Risk(cell(at), frame, 1 - lives))
        account.finish([step.node.end for step in steps], steps[-1].frames)
        return account
