"""Plays a level as the modelled person: for speed, for safety, and for the widest windows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gpagents.playtesting.places.difficulty import Account, Accountant
from gpagents.playtesting.places.exploring import Terrain
from gpagents.playtesting.places.planning import Cost, Planner, Step, fastest, safest, widest
from gpagents.playtesting.places.player import Node
from gpagents.playtesting.places.timing import NO_RISK, Prospect, Prospects, Rating, Timing

_NEARLY_PAR = 1.01
"""A win within this much of the quickest way through the graph needs no search for speed."""
_MOST_WIDENINGS, _NEARLY_AS_TIGHT = 4, 1.5


class Play(NamedTuple):
    safest: Account
    widest: Account
    """Of the route whose tightest window is widest."""


class Person:
    """`runs` are the legs of known wins, the quickest first."""

    def __init__(self, terrain: Terrain, prospects: Prospects, runs: Sequence[Sequence[Node]]) -> None:
        self._terrain, self._runs, self._timing = terrain, runs, Timing(terrain.player, prospects)
        self._accountant = Accountant(terrain, self._timing)

    def play(self) -> Play | None:
        """None if it is stopped. Any quicker win that it comes upon goes into the graph."""
        quickest, left = self._terrain.graph.quickest, self._timing.prospects.frames
        assert quickest
        if self._terrain.repertoire.takes_turns:
            account = self._accountant.of(
                [
                    Step(None, node, Prospect(0, left.get(node.end.place, 0), 0), frames=node.end.frame)
                    for node in quickest.lineage()
                ]
            )
            return Play(account, account)
        if quickest.end.frame > _NEARLY_PAR * left[self._runs[0][0].end.place]:
            self._plan(fastest, {})
        if (last := self._plan(safest, {})) is None:
            return None
        account = self._accountant.of(last.route())
        return Play(account, self._widened(account))

    def _plan(self, cost: Cost, rated: Mapping[Node, Rating], most: float = float("inf")) -> Step | None:
        if last := Planner(self._terrain, self._timing, self._runs, cost, rated).plan(most):
            self._terrain.graph.note(last.node)
        return last

    def _widened(self, best: Account) -> Account:
        """Each round looks for a way round the tightest windows, and follows the rest for free."""
        for _ in range(_MOST_WIDENINGS):
            if not best.windows:
                break
            tight = _NEARLY_AS_TIGHT * best.tightest
            rated = {node: each if each.window <= tight else NO_RISK for node, each in best.ratings.items()}
            last = self._plan(widest, rated, widest(Rating(0, 0, best.tightest)))
            if not last or (wider := self._accountant.of(last.route())).tightest <= best.tightest:
                break
            if best.is_whole and not wider.is_whole:
                break
            if (best := wider).tightest <= tight:
                break
        return best
