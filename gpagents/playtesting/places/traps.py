"""Finds the regions in which a player lives on and can't win.

A place from which the graph has no way to the goal is only a suspect. It is a trap once the game has shown
that it is lost, or a thorough exploration from it has run out of new states.
"""

from dataclasses import dataclass, field

from gpagents.levels.model import Point
from gpagents.playtesting.moves.playing import Kind, Move, Phase
from gpagents.playtesting.places.exploring import Exploration, Terrain
from gpagents.playtesting.places.player import PLAYING, Node, Player

_REST_FRAMES, _RESTS_A_PLACE = 60, 4
_STEPS_BACK, _WORK_FOR_ENTRANCES = 6, 6_000_000
"""That work halves with each region that is found."""
_WORK_FOR_VARIANTS = 5_000_000
"""For each suspect, while that is at most a quarter of the work that is left."""


@dataclass
class Region:
    entrance: Node
    """The earliest state at rest in it."""
    reason: str | None
    """The game's proof that it is lost, if it gave one for every way in that was found."""
    cells: set[Point] = field(default_factory=set)
    after_a_change: bool = False


def _off_centre(player: Player, node: Node) -> float:
    axes = 2 if player.game.down != "+y" else 1
    return max(abs(value % 1 - 0.5) for value in player.position(node.end)[:axes])


class TrapFinder:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._player, self._graph = terrain, terrain.player, terrain.graph
        self._rest = Move(*self._player.phases.add(Kind.WALK, [Phase(0, _REST_FRAMES)]))
        self._stuck: dict[int, float] = {}
        """The places that were found to be lost, each with the most reserve that didn't help."""
        self._found: list[tuple[str | None, list[Node]]] = []
        self._around = Exploration(terrain, is_thorough=True)
        self._undecided: set[Point] = set()

    @property
    def is_complete(self) -> bool:
        return not self._undecided

    @property
    def places(self) -> set[int]:
        """Those that are lost in every state."""
        graph = self._graph
        return {
            place
            for place in self._stuck
            if place in graph.nodes and not graph.can_win(graph.nodes[place].end)
        }

    def _winning_cells(self) -> set[Point]:
        graph = self._graph
        return {self._player.cell(node.end) for node in graph.nodes.values() if graph.can_win(node.end)}

    def examine_suspects(self, work: int) -> None:
        player, graph, winning = self._player, self._graph, self._winning_cells()
        suspects = [
            (player.cell(node.end), node) for node in graph.nodes.values() if not graph.can_win(node.end)
        ]
        limit = player.work + work
        for cell, node in sorted(suspects, key=lambda suspect: (suspect[0] in winning, suspect[1].end.frame)):
            end = node.end
            # Any place is lost to a player who has wasted enough, which is no fault of the place.
            if graph.counts_reserve and cell in winning:
                continue
            if graph.can_win(end):
                winning.add(cell)
            elif graph.reserve(end) > self._stuck.get(end.place, -1) and not self._examine(node, limit):
                self._undecided |= {cell} - winning

    def _examine(self, node: Node, limit: int) -> bool:
        """Returns whether the matter is settled."""
        player, graph, why_lost = self._player, self._graph, self._player.game.why_lost
        if player.work >= limit or self._terrain.stop.is_set():
            return False
        reason = why_lost(player.level, player.world_at(node)) if why_lost else None
        escape = self._escape(node, limit, bool(reason))
        if not (reason or escape.found or graph.counts_reserve) and self._at_rest([node]):
            self._find_entrances(node)
            escape = self._escape(node, limit, False)
        if escape.found or graph.can_win(node.end):
            graph.assume_it_wins(node.end)
            return True
        if not reason and (not escape.is_closed or escape.met_a_limit):
            return False
        standing = [each for each in escape.explored or [node] if each.end.stands]
        for each in standing:
            self._stuck[each.end.place] = max(graph.reserve(each.end), self._stuck.get(each.end.place, 0))
        self._found.append((reason, self._at_rest(standing)))
        return True

    def _escape(self, node: Node, limit: int, is_shown: bool) -> Exploration:
        """From a state that is shown to be lost, this only finds how far the trap extends."""
        graph, left = self._graph, limit - self._player.work
        escape = Exploration(self._terrain, not is_shown, None if is_shown else graph.can_win)
        # A fraction of a cell may decide whether there is a way out.
        for start in [node, *graph.entrances[node.end.place].values()][: 1 if is_shown else None]:
            escape.start_at(start)
        escape.run(left, 0 if is_shown else min(_WORK_FOR_VARIANTS, left / 4))
        return escape

    def _find_entrances(self, node: Node) -> None:
        """Explore finely along the way that led to a suspect, which shows other states to arrive there in."""
        for step in node.lineage()[-_STEPS_BACK:]:
            self._around.start_at(step)
        work = _WORK_FOR_ENTRANCES / 2 ** len(self._found)
        self._around.run(work, work)

    def _at_rest(self, nodes: list[Node]) -> list[Node]:
        """Where a player who lets go lives on: of each place, the state nearest a cell's middle."""
        player, tries, rests = self._player, dict[int, int](), dict[int, Node]()
        for node in sorted(nodes, key=lambda each: _off_centre(player, each)):
            tries[node.end.place] = tries.get(node.end.place, 0) + 1
            if tries[node.end.place] <= _RESTS_A_PLACE:
                end = (rest := player.follow(node, self._rest)).end
                if end.outcome == PLAYING and end.is_safe:
                    rests[end.place] = min(
                        rests.get(end.place, rest), rest, key=lambda each: _off_centre(player, each)
                    )
        return sorted(rests.values(), key=lambda rest: rest.end.frame)

    def regions(self) -> list[Region]:
        """Those that share a cell are one."""
        player, graph, regions = self._player, self._graph, list[Region]()
        winning = self._winning_cells() | self._undecided
        for reason, rests in self._found:
            # A later suspect may have found a way out of a place that this one led to.
            if any(graph.can_win(rest.end) for rest in rests):
                continue
            always = [rest for rest in rests if player.cell(rest.end) not in winning]
            lost = always or rests * (not graph.counts_reserve)
            if not lost or lost[0].end.frame - _REST_FRAMES >= player.time_limit:
                continue
            region = Region(lost[0], reason, {player.cell(rest.end) for rest in lost}, not always)
            for other in [
                each for each in regions if each.after_a_change != bool(always) and each.cells & region.cells
            ]:
                regions.remove(other)
                region.entrance = min(other.entrance, region.entrance, key=lambda rest: rest.end.frame)
                region.reason = region.reason and other.reason
                region.cells |= other.cells
            regions.append(region)
        return sorted(regions, key=lambda region: (region.after_a_change, region.entrance.end.frame))
