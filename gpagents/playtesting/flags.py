"""Wins that a designer may not have meant: those that leave the map, or skip a required place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from gpagents.agents import Agent
from gpagents.engine.clock import Deadline
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.state import World
from gpagents.languages.claims import is_claim
from gpagents.languages.program import Program
from gpagents.levels.caveats import Cells, cells_where
from gpagents.levels.model import EMPTY, Box, Level, Point
from gpagents.levels.required import REQUIRED_KEY, cells_of_box, spelt_place
from gpagents.playtesting.dependence import Footprint
from gpagents.playtesting.detours import Detours, bar_the_way, open_ends, size_of
from gpagents.playtesting.findings import Flag
from gpagents.training.provenance import with_header

_OBSTACLES = (BLOCKING_ROLE, "hazard", "door", "breakable")
_LEAST_FRAMES, _FRAMES_A_CELL, _MOST_FRAMES = 2_000_000, 20_000, 100_000_000
"""The budget of one search for another route. It grows with the level's longest side."""
_MOST_TRIES = 8
_FAR = 2**40

Route = tuple[Agent, Footprint]


def check_places(game: Game, level: Level, world: World) -> None:
    """Refuse a required place that no route could be seen to touch."""
    place = level.setting_place(REQUIRED_KEY)
    for box in level.required_places:
        if not len(cells_of_box(level, box)):
            size = " x ".join(map(str, size_of(level)[: 2 + (len(level.grids) > 1)]))
            cause = f"the required place {spelt_place(level, box)} is outside {level.label} ({size})"
            raise InputError(place, cause, "Move it inside. Cells count from 0 at the top left.")
    if level.required_places and level.start:
        s = Episode(level, world=world).world.s
        # A start in the air may be let down to the ground, so only its column is sure.
        if abs(game.cells_at(np.array([s.x, s.y, s.z]))[0] - level.start.x) > 1:
            cause = f"{game.name} doesn't keep the player's position, so required places can't be checked"
            raise InputError(place, cause, "Have its rules set `w.s.x` and `w.s.y`, or remove the places.")


@dataclass(frozen=True)
class _Inspector:
    detours: Detours
    wins: Sequence[Route]

    def _other_win(self, forbidden: Cells, trespass: Callable[[Footprint], Cells]) -> Route | None:
        """A win without trespass: one of those that are known, or else one that a search finds."""
        game, level = self.detours.game, self.detours.level

        def routes() -> Iterator[Route]:
            yield from self.wins
            if not bar_the_way(game, level, forbidden):
                frames = min(max(_LEAST_FRAMES, _FRAMES_A_CELL * int(size_of(level).max())), _MOST_FRAMES)
                yield from islice(self.detours.around(forbidden, trespass, frames), _MOST_TRIES)

        return next((route for route in routes() if route[1].won and not len(trespass(route[1]))), None)

    def _past_obstacles(self) -> Cells:
        """The cells just outside the map whose neighbour inside would stop the player."""
        game, level = self.detours.game, self.detours.level
        size = size_of(level)
        tiles = np.full(size[::-1], EMPTY, np.uint8)
        for z, grid in enumerate(level.grids):
            tiles[z, : grid.shape[0], : grid.shape[1]] = grid
        stops = np.isin(tiles, [ord(tile.char) for tile in game.legend if tile.role in _OBSTACLES])
        # A level of cubes is only as high as its highest cube, so the air above it is part of it.
        past = np.pad(stops, ((0, 0), (1, 1), (1, 1)), "edge")
        past[:, 1:-1, 1:-1] = False
        cells, (low, high) = cells_where(past) - (1, 1, 0), open_ends(game)
        return np.asarray(cells[((cells >= -low) & (cells < size + high)).all(axis=1)])

    def leaving_the_map(self) -> Iterator[Flag]:
        """A route that is outside only where it could as well be inside gets round nothing."""
        level = self.detours.level
        size = size_of(level)
        if not any(
            ((each.cells[:, :2] < 0) | (each.cells[:, :2] >= size[:2])).any() for _, each in self.wins
        ):
            return
        past = self._past_obstacles()
        is_past = np.zeros(size + 2, bool)
        is_past[tuple((past + 1).T)] = True

        def trespass(footprint: Footprint) -> Cells:
            cells = footprint.cells.clip(-1, size)
            return np.asarray(cells[is_past[tuple((cells + 1).T)]])

        for agent, footprint in self.wins:
            if len(outside := trespass(footprint)):
                cells = sorted(set(map(Point._make, outside.clip(0, size - 1).tolist())))
                remark = f"a winning route leaves the map to get past {level.spelt(cells[0])}"
                if self._other_win(past, trespass):
                    remark += ", though another stays inside"
                else:
                    remark += ", and no win that stays inside was found"
                yield Flag("leaves_map", remark, cells, agent, footprint.way)
                return

    def skipping(self, box: Box) -> Iterator[Flag]:
        """A place that reaches an open side of the map goes on beyond it."""
        game, level = self.detours.game, self.detours.level
        cells, size = cells_of_box(level, box), size_of(level)
        if not len(cells):
            return
        low, high = cells.min(axis=0), cells.max(axis=0)
        before, after = open_ends(game) * [low == 0, high == size - 1]
        with_beyond = cells_where(np.ones((high - low + 1 + before + after)[::-1], bool)) + low - before

        def trespass(footprint: Footprint) -> Cells:
            places = footprint.touching_box(low - _FAR * before, high + _FAR * after)
            # The copy grows only once a route has shown that the level is open there.
            has_left = ((places < 0) | (places >= size)).any()
            return np.concatenate([places, with_beyond]) if has_left else places

        is_at_start = self.wins[0][1].begins_in_box(low, high)
        if not is_at_start and (route := self._other_win(cells, trespass)):
            remark = f"a winning route skips the required place {spelt_place(level, box)}"
            skipped = list(map(Point._make, cells.tolist()))
            yield Flag("skips_required", remark, skipped, route[0], route[1].way)


def find_flags(
    game: Game,
    level: Level,
    world: World,
    winners: Sequence[Agent],
    seed: int,
    jobs: int | None,
    deadline: Deadline,
) -> tuple[Flag, ...]:
    """Checks the `winners`, and searches for others. The work is fixed, so one level gets one answer."""

    def replay(agent: Agent) -> Footprint:
        return Footprint(level, world, agent, seed, deadline)

    if not (level.required_places or open_ends(game).any()):
        return ()
    if not (wins := [(agent, footprint) for agent in winners if (footprint := replay(agent)).won]):
        return ()
    inspector = _Inspector(Detours(game, level, replay, seed, jobs, deadline), wins)
    skips = (flag for box in level.required_places for flag in inspector.skipping(box))
    proof = wins[0][0]
    header = proof.header if isinstance(proof, Program) else ()
    # The proof's claim names the seed and the settings, and holds for these wins too.
    claim = next(filter(is_claim, header), f"Wins 1 of 1 level: {level.name}").strip()
    return tuple(
        replace(flag, agent=with_header(flag.agent, f"{claim}; {flag.remark}"))
        for flag in (*inspector.leaving_the_map(), *skips)
    )
