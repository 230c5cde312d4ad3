"""What a level is like for a person. Budgets count work and not time, so a level gets one answer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpagents.agents import Agent, brain_of
from gpagents.engine.clock import Deadline
from gpagents.engine.episode import Episode
from gpagents.games.state import Outcome, World
from gpagents.gc_pause import collector_paused
from gpagents.levels.model import Level, Point
from gpagents.playtesting.findings import Survey, Trap, Way
from gpagents.playtesting.moves.playing import Arrival
from gpagents.playtesting.places.coins import Coins
from gpagents.playtesting.places.exploring import Exploration, Terrain
from gpagents.playtesting.places.graph import PlaceGraph
from gpagents.playtesting.places.legs import legs_of
from gpagents.playtesting.places.person import Person
from gpagents.playtesting.places.player import WON, Node, Phases, Player
from gpagents.playtesting.places.probing import Handling, probe
from gpagents.playtesting.places.repertoire import Repertoire
from gpagents.playtesting.places.timing import Prospects
from gpagents.playtesting.places.traps import Region, TrapFinder
from gpagents.playtesting.ways import last_cell, way_of

MAX_PROOF_FRAMES = 300_000
"""A proof is followed no further."""
_WORK, _WORK_A_CELL, _MOST_WORK = 70_000_000, 100_000, 500_000_000
"""For the graph, in frames. It grows with the level's longest side."""
_MOST_CELLS_UNGUIDED = 40_000
"""In a larger level, the budget may well run out before the graph reaches the goal by itself."""
_FOR_VARIANTS, _FOR_RESERVES, _FOR_A_CLOSER_LOOK, _FOR_COINS, _FOR_TRAPS = 0.04, 0.25, 0.03, 0.2, 0.5
"""As shares of that."""
_FEW_PLACES = 150
"""A closer look at other places than those near coins is for levels that it can cover a good part of."""
_NEAR_A_COIN = 8
"""In cells along each axis. A coin counts as missed once every place so near has had a closer look."""
_NOT_DISPROVED = "a thorough search found no way out"


class _Surveyor:
    """`guide` is an agent whose run the graph starts with."""

    def __init__(
        self, level: Level, world: World, seed: int, deadline: Deadline, guide: Agent | None
    ) -> None:
        self._level, self._world, self._seed, self._deadline = level, world, seed, deadline
        self._player = player = Player(level, world, seed, Phases())
        self._start = player.start()
        self._coin_marks = player.game.coin_marks(level, world) if player.game.coin_marks else {}
        self._work = min(_WORK + _WORK_A_CELL * max(last_cell(level)), _MOST_WORK)
        handling = probe(player, self._legs(guide) if guide else [self._start])
        self._explore(handling, guide)
        # The start may be too cramped to show all that the controls do.
        if (better := probe(player, [self._start, *self.graph.nodes.values()])).adds_to(handling):
            self._explore(better, guide)

    def _episode(self, agent: Agent) -> Episode:
        return Episode(self._level, brain_of([agent]), self._seed, self._world)

    def _legs(self, agent: Agent) -> list[Node]:
        return legs_of(self._player, self._start, self._episode(agent).record(MAX_PROOF_FRAMES))

    def way_to(self, node: Node, since: int = 0) -> Way:
        episode = self._episode(self._player.program(node, ""))
        episode.advance(since)
        return way_of(episode, node.end.frame, Deadline(None))

    def _explore(self, handling: Handling, guide: Agent | None) -> None:
        repertoire = Repertoire(handling, self._player.phases)
        # Whether a leg ends safely depends on which controls steer, so the run is cut again.
        self._player.set_steering(repertoire.steering)
        self._guide = self._legs(guide) if guide else [self._start]
        self._coins = Coins(self._coin_marks)
        self.graph = PlaceGraph(counts_reserve=repertoire.takes_turns and handling.spends_reserve)
        self._terrain = Terrain(self._player, repertoire, self.graph, self._coins, self._deadline)
        self._unseen: list[Point] = []
        """The places near missing coins that had no closer look."""
        exploration = Exploration(self._terrain)
        exploration.add_run(self._guide)
        for_variants = self._work * (_FOR_RESERVES if self.graph.counts_reserve else _FOR_VARIANTS)
        exploration.run(self._work, for_variants)
        if exploration.is_closed:
            self._look_closer(exploration)
            exploration.run(self._work, for_variants / 4)
        # A state that wasn't explored may come to any cell with more in reserve.
        self._can_tell_traps = exploration.is_exhausted or not self.graph.counts_reserve
        exploration.assume_the_best()
        self._is_explored = exploration.is_closed

    def _look_closer(self, exploration: Exploration) -> None:
        """Around the coins that no winning run has taken, and in a small level anywhere."""
        player, nodes = self._player, list(self.graph.nodes.values())
        cells = np.array([player.cell(node.end) for node in nodes]).reshape(-1, 3)
        taken, missed = self._coins.not_won(self.graph.can_win)
        distances = np.full(len(nodes), np.inf)
        for coin in missed + taken * bool(self.graph.quickest):
            distances = np.minimum(distances, np.abs(cells - coin).max(1))
        began = player.work
        for index in np.argsort(distances, kind="stable").tolist():
            is_near = distances[index] <= _NEAR_A_COIN
            work = self._work * (_FOR_COINS if is_near else _FOR_A_CLOSER_LOOK * (len(nodes) <= _FEW_PLACES))
            if player.work - began < work and not self._deadline.is_set():
                exploration.expand(nodes[index], is_thorough=True)
            elif is_near:
                self._unseen.append(Point(*cells[index].tolist()))

    def coins(self, is_explored: bool, frames_left: dict[int, int]) -> Survey:
        def can_win(end: Arrival) -> bool:
            is_in_time = (
                end.outcome == WON or end.frame + frames_left.get(end.place, 0) <= self._player.time_limit
            )
            return not self.graph.quickest or (is_in_time and self.graph.can_win(end))

        taken, missed = self._coins.not_won(can_win)
        unseen = np.array(self._unseen).reshape(-1, 3)
        unsure = {
            coin
            for coin in taken + missed
            if not is_explored or (np.abs(unseen - coin).max(1, initial=0) <= _NEAR_A_COIN).any()
        }
        return Survey(
            coins=len(self._coins.cells),
            coins_at_a_cost=[coin for coin in taken if coin not in unsure],
            coins_missed=[coin for coin in missed if coin not in unsure],
            coins_not_looked_for=sorted(unsure),
        )

    def find_traps(self) -> TrapFinder:
        finder = TrapFinder(self._terrain)
        finder.examine_suspects(int(_FOR_TRAPS * self._work) * self._can_tell_traps)
        return finder

    def trap(self, region: Region) -> Trap:
        player, reason = self._player, region.reason or _NOT_DISPROVED
        if region.after_a_change:
            reason = f"once the player has changed the level on the way there, {reason}"
        at = player.cell(region.entrance.end)
        agent = player.program(region.entrance, f"Walks into the trap at {self._level.spelt(at)}")
        cells = [at, *sorted(region.cells - {at})]
        return Trap(
            cells, bool(region.reason), reason, region.after_a_change, agent, self.way_to(region.entrance)
        )

    def _way_along(self, nodes: Sequence[Node]) -> Way:
        """A route that joins a known run is played in parts."""
        way, since = list[tuple[float, float, float]](), 0
        for node, later in zip(nodes, [*nodes[1:], None], strict=True):
            if not later or later.parent is not node:
                way += self.way_to(node, since)
                since = later.parent.end.frame if later and later.parent else 0
        return way

    def survey(self, best: Agent, is_won: bool) -> Survey:
        is_explored, last = self._is_explored, self._legs(best)[-1]
        self._coins.note_all(self._player.world_at(last).marks.values, last.end)
        if not self.graph.quickest:
            # A proof that is too long to follow, or that sets axes, leaves the level unmeasured.
            is_whole = is_explored and not is_won
            return replace(self.coins(is_whole, {}), difficulty=None if is_won else 1.0, complete=is_whole)
        finder = self.find_traps()
        prospects = Prospects(self.graph, finder.places)
        quickest = self._legs(self._player.program(self.graph.quickest, ""))
        play = Person(self._terrain, prospects, [quickest, self._guide]).play()
        self.graph.note(last)
        par = self.graph.quickest
        found = replace(
            self.coins(is_explored and finder.is_complete, prospects.frames),
            traps=list(map(self.trap, finder.regions())),
            par_frames=par.end.frame,
            par=self._player.program(par, f"The quickest win found: {par.end.frame:,} frames"),
            complete=is_explored and finder.is_complete and bool(play and play.safest.is_whole),
        )
        if not play:
            return found
        account = play.safest
        return replace(
            found,
            windows=play.widest.windows,
            difficulty=account.difficulty,
            win_chance=round(account.win_chance, 4),
            curve=[risk._replace(chance=round(risk.chance, 5)) for risk in account.curve],
            way=self._way_along(list(account.ratings)),
            deaths=account.deaths(),
        )


@collector_paused()
def survey(level: Level, world: World, best: Agent, seed: int, deadline: Deadline) -> Survey:
    """`best` is the proof, or the best attempt. The `deadline` is only a backstop.

    The graph is first built without that agent, so that the figures don't depend on which proof was found.
    """
    episode = Episode(level, brain_of([best]), seed, world)
    episode.advance(MAX_PROOF_FRAMES)
    is_won = episode.outcome in (Outcome.WON, Outcome.PLAYING)
    is_small = sum(grid.size for grid in level.grids) <= _MOST_CELLS_UNGUIDED
    for guide in [None, best] if is_won and is_small else [best]:
        surveyor = _Surveyor(level, world, seed, deadline, guide)
        if surveyor.graph.quickest:
            break
    return surveyor.survey(best, is_won)
