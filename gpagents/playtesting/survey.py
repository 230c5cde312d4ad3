"""What a level is like for a person. Budgets count work and not time, so a level gets one answer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpagents.agents import Agent, brain_of
from gpagents.engine.clock import Deadline
from gpagents.engine.episode import Episode
from gpagents.games.state import Outcome, World
from gpagents.levels.model import Level, Point
from gpagents.playtesting.findings import Survey, Trap, Way
from gpagents.playtesting.moves.playing import Arrival
from gpagents.playtesting.places.coins import Coins
from gpagents.playtesting.places.exploring import Exploration, Terrain
from gpagents.playtesting.places.graph import PlaceGraph
from gpagents.playtesting.places.legs import legs_of
from gpagents.playtesting.places.person import Person
from gpagents.playtesting.places.player import WON, Node, Phases, Player
from gpagents.playtesting.places.probing import probe
from gpagents.playtesting.places.repertoire import Repertoire
from gpagents.playtesting.places.timing import Prospects
from gpagents.playtesting.places.traps import Region, TrapFinder
from gpagents.playtesting.ways import way_of

MAX_PROOF_FRAMES = 300_000
"""A proof is followed no further."""
_WORK, _WORK_A_FRAME, _MOST_WORK = 80_000_000, 20_000, 500_000_000
"""For the graph, in frames. It grows with the frames of the proof."""
_FOR_VARIANTS, _FOR_RESERVES, _FOR_A_CLOSER_LOOK, _FOR_COINS, _FOR_TRAPS = 0.04, 0.25, 0.03, 0.2, 0.5
"""As shares of that."""
_NEAR_A_COIN = 8
"""In cells along each axis. A coin counts as missed once every place so near has had a closer look."""
_NOT_DISPROVED = "a thorough search found no way out"


class _Surveyor:
    def __init__(self, level: Level, world: World, best: Agent, seed: int, deadline: Deadline) -> None:
        self._level, self._world, self._seed, self._deadline = level, world, seed, deadline
        self._player = player = Player(level, world, seed, Phases())
        self._start = player.start()
        legs, episode = self._legs(best), self._episode(best)
        episode.advance(MAX_PROOF_FRAMES)
        self._is_won = episode.outcome in (Outcome.WON, Outcome.PLAYING)
        """Whether `best` wins, for all that is known."""
        repertoire = Repertoire(probe(player, legs), player.phases)
        player.set_steering(repertoire.steering)
        # Whether a leg ends safely depends on which controls steer.
        self.proof = self._legs(best) if repertoire.steering else legs
        game = player.game
        self._coins = Coins(game.coin_marks(level, world) if game.coin_marks else {})
        has_reserve = repertoire.takes_turns and len({leg.end.reserve for leg in legs}) > 1
        self.graph = PlaceGraph(counts_reserve=has_reserve)
        self._terrain = Terrain(player, repertoire, self.graph, self._coins, deadline)
        self._work = min(_WORK + _WORK_A_FRAME * legs[-1].end.frame, _MOST_WORK)
        self._can_tell_traps = False
        self._unseen: list[Point] = []
        """The places near missing coins that had no closer look."""

    def _episode(self, agent: Agent) -> Episode:
        return Episode(self._level, brain_of([agent]), self._seed, self._world)

    def _legs(self, agent: Agent) -> list[Node]:
        return legs_of(self._player, self._start, self._episode(agent).record(MAX_PROOF_FRAMES))

    def way_to(self, node: Node, since: int = 0) -> Way:
        episode = self._episode(self._player.program(node, ""))
        episode.advance(since)
        return way_of(episode, node.end.frame, Deadline(None))

    def explore(self) -> bool:
        """Returns whether every place that was found was explored."""
        player, last = self._player, self.proof[-1]
        self._coins.note_all(player.world_at(last).marks.values, last.end)
        exploration = Exploration(self._terrain)
        exploration.add_run(self.proof)
        for_variants = self._work * (_FOR_RESERVES if self.graph.counts_reserve else _FOR_VARIANTS)
        exploration.run(self._work, for_variants)
        if exploration.is_closed:
            self._look_closer(exploration)
            exploration.run(self._work, for_variants / 4)
        # A state that wasn't explored may come to any cell with more in reserve.
        self._can_tell_traps = exploration.is_exhausted or not self.graph.counts_reserve
        exploration.assume_the_best()
        return exploration.is_closed

    def _look_closer(self, exploration: Exploration) -> None:
        """Around the coins that no winning run has taken, and then wherever there is work to spare."""
        player, nodes = self._player, list(self.graph.nodes.values())
        cells = np.array([player.cell(node.end) for node in nodes]).reshape(-1, 3)
        taken, missed = self._coins.not_won(self.graph.can_win)
        distances = np.full(len(nodes), np.inf)
        for coin in missed + taken * bool(self.graph.quickest):
            distances = np.minimum(distances, np.abs(cells - coin).max(1))
        began = player.work
        for index in np.argsort(distances, kind="stable").tolist():
            is_near = distances[index] <= _NEAR_A_COIN
            work = self._work * (_FOR_COINS if is_near else _FOR_A_CLOSER_LOOK)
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

    def survey(self) -> Survey:
        is_explored = self.explore()
        if not self.graph.quickest:
            # A proof that is too long to follow, or that sets axes, leaves the level unmeasured.
            is_whole = is_explored and not self._is_won
            return replace(
                self.coins(is_whole, {}), difficulty=None if self._is_won else 1.0, complete=is_whole
            )
        finder = self.find_traps()
        prospects = Prospects(self.graph, finder.places)
        quickest = self._legs(self._player.program(self.graph.quickest, ""))
        play = Person(self._terrain, prospects, [quickest, self.proof]).play()
        par = self.graph.quickest
        found = replace(
            self.coins(is_explored and finder.is_complete, prospects.frames),
            traps=list(map(self.trap, finder.regions())),
            par_frames=par.end.frame,
            par=self._player.program(par, f"The quickest win found: {par.end.frame:,} frames"),
            complete=is_explored and finder.is_complete and bool(play),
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


def survey(level: Level, world: World, best: Agent, seed: int, deadline: Deadline) -> Survey:
    """`best` is the proof, or the best attempt. The `deadline` is only a backstop."""
    return _Surveyor(level, world, best, seed, deadline).survey()
