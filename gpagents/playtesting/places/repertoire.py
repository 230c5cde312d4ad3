"""The manoeuvres that a level's player is tried with: those that a person would think of, and random ones."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from random import Random

import numpy as np

from gpagents.playtesting.moves.playing import REACTION_FRAMES, Kind, Move, Phase
from gpagents.playtesting.places.player import Arrivals, Manoeuvre, Moves, Phases, as_moves
from gpagents.playtesting.places.probing import Button, Handling
from gpagents.playtesting.places.sweeps import Lanes, lanes_of

LANE_FRAMES = 72
"""The longest run-up that is looked at from one state."""
LONGEST_WALK = 200
STEP_FRAMES = 24
"""Of a walk that ends in the middle of a lane, so that later run-ups overlap it."""
_LAST = 4
"""A last phase can be short, since its controls stay held until the player lands."""
_TAP_FRAMES = (1, 4)
_STRIDES = (6, 4, 3, 2, 1)
_RANDOM_MANOEUVRES, _MOST_SEQUENCES = 1500, 64
_ASKEW = 0.3
"""Directions whose cosine is nearer 0 than this are at right angles."""

Listed = tuple[Kind, Sequence[Phase]]


def _directions(handling: Handling) -> dict[int, np.ndarray]:
    """The steering controls, and the pairs of them that go diagonally."""
    directions = dict(handling.steers)
    for (one, way), (other, other_way) in combinations(handling.steers.items(), 2):
        if abs(way @ other_way) < _ASKEW:
            directions[one | other] = (way + other_way) / np.linalg.norm(way + other_way)
    return directions


def _jumps(
    handling: Handling, jump: Button, ahead: int, back: int, sides: list[int]
) -> Iterator[list[Phase]]:
    """The longest comes first."""
    airtime, held = handling.airtime, jump.held
    yield [jump.pressed(_LAST, ahead)]
    for count, share in product(range(handling.air_jumps, 0, -1), (0.85, 0.5)):
        chain = [jump.pressed(share * airtime, ahead), Phase(ahead, 1)] * count
        yield [*chain, jump.pressed(_LAST, ahead)]
        if ahead:
            yield [*chain, jump.pressed(airtime / 3, ahead), Phase(held, _LAST)]
            yield [*chain, jump.pressed(_LAST, back)]
            yield [*[jump.pressed(share * airtime), Phase(0, 1)] * count, jump.pressed(_LAST, ahead)]
    for share in (0.25, 0.1) * handling.has_hops:
        yield [jump.pressed(share * airtime, ahead), Phase(ahead, _LAST)]
    for other, share in product(handling.others, (0.5, 0.85)):
        if other.held:
            yield [jump.pressed(share * airtime, ahead), other.pressed(_LAST, ahead | held)]
    if not ahead:
        return
    for share, then in (
        (0.2, 0),
        (0.4, 0),
        (0.6, 0),
        (0.8, 0),
        (0.12, back),
        (0.4, back),
        *((0.4, side) for side in sides),
    ):
        yield [jump.pressed(share * airtime, ahead), Phase(held | then, _LAST)]
    if handling.has_hops:
        yield [jump.pressed(airtime / 5, ahead), Phase(0, _LAST)]
    yield [jump.pressed(_LAST)]
    yield [jump.pressed(0.3 * airtime), Phase(held | ahead, _LAST)]
    if not sides:
        yield [jump.pressed(_LAST, back)]


def _sequences(buttons: Sequence[Button]) -> Iterator[list[Phase]]:
    """Every way to take a few turns, since a turn on the spot leads to no new place."""
    for length in range(1, 4):
        if length == 1 or len(buttons) ** length <= _MOST_SEQUENCES:
            yield from ([button.pressed(1) for button in row] for row in product(buttons, repeat=length))


def _random(handling: Handling, steers: Sequence[int], random: Random) -> list[Phase]:
    buttons, phases, steer = (
        [*handling.jumps * 3, *handling.others],
        list[Phase](),
        random.choice([*steers, 0]),
    )
    for _ in range(random.randint(1, 7)):
        if random.random() < 0.35:
            steer = random.choice([*steers, 0])
        button = random.choice(buttons) if buttons and random.random() < 0.7 else Button()
        longest = (
            random.choice((4, handling.airtime // 2, handling.airtime)) if steers or handling.jumps else 1
        )
        if phases and phases[-1].held & button.held and random.random() < 0.6:
            phases.append(Phase(steer, 1))
        # A jump stays held while another button is pressed, or it would be cut short.
        kept = phases[-1].held & sum(jump.held for jump in handling.jumps) if phases and button.held else 0
        phases.append(button.pressed(random.randint(1, max(longest, 1)), steer | kept))
    return phases


class Repertoire:
    def __init__(self, handling: Handling, phases: Phases) -> None:
        self._handling, self._phases, self._directions = handling, phases, _directions(handling)
        steers = list(self._directions)
        self.steering = sum(handling.steers)
        self.lasting = self.steering * handling.has_inertia
        """The controls whose effect outlasts them, so that two arrivals differ if these do."""
        self.longest_leap = 2 * handling.airtime * (1 + handling.air_jumps)
        """In frames. A longer flight has had help, as from a spring."""
        self.takes_turns = not (steers or handling.jumps)
        """Whether timing plays no part, as in a game of actions on a grid."""
        self.stride = next(each for each in _STRIDES if each * handling.speed <= 1 or each == 1)
        """The frames between leads that are tried first. It skips no cell."""
        self.lanes = [0, *steers, *(button.held for button in handling.others if button.held and steers)]
        self._only_helps = np.arange(len(self.lanes)) > len(steers)
        self.walks = self._walks(LANE_FRAMES)
        self.long_walks = {lane: phases.add(Kind.WALK, [Phase(lane, LONGEST_WALK)]) for lane in self.lanes}
        self.steps = self._walks(STEP_FRAMES)
        self.steps[0] = (*phases.add(Kind.WALK, [Phase(0, REACTION_FRAMES)]), 0, 0, 0, 0)
        self.rows = as_moves(
            Move(*manoeuvre, lane=lane) for lane in self.lanes for manoeuvre in self._add(self._along(lane))
        )
        """Each manoeuvre of each lane, as a move that lacks only its lead."""
        self.lane_of_row = np.array([self.lanes.index(lane) for lane in self.rows["lane"].tolist()], np.intp)
        longest = self._add(self._longest_jumps(steers))
        self.is_longest = np.isin(self.rows["first_phase"], [each.first_phase for each in longest])
        """For each row, whether it is a jump for distance, which is tried in every frame at an edge."""
        first_held = phases.array["held"][self.rows["first_phase"]] & self.steering
        self.turns_back = (
            (first_held != 0)
            & (first_held & self.rows["lane"] == 0)
            & (self.rows["lane"] & self.steering != 0)
        )
        """For each row, whether it leaves its lane another way, as a jump off a wall does."""
        self.from_rest = self._moves(self._from_rest(steers))
        """What is tried after a wait."""
        taps = product([0, *steers], [Button(), *handling.jumps], _TAP_FRAMES)
        self.taps = self._moves(
            (Kind.EXACT, [button.pressed(frames, steer)]) for steer, button, frames in taps
        )
        """The shortest moves. They may end in the air, so that a flight can be steered to the frame."""
        random = Random(0)
        self.random = self._moves(
            (Kind.RANDOM, _random(handling, steers, random)) for _ in range(_RANDOM_MANOEUVRES)
        )

    def lanes_of(self, ends: Arrivals, began: int) -> Lanes:
        """From arrivals that begin with those of `walks`. A lane that does nothing gets no lead."""
        lanes = lanes_of(ends := ends[: len(self.lanes)], began)
        is_idle = self._only_helps & (ends["x"] == ends["x"][0]) & (ends["y"] == ends["y"][0])
        return lanes._replace(longest_lead=np.where(is_idle, -1, lanes.longest_lead))

    def lanes_towards(self, move: Move) -> list[int]:
        """Those from which a manoeuvre of a known run is worth trying."""
        steers = [move.lane, *(phase.held for phase in self._phases.of(move))]
        lanes = [held & self.steering for held in steers if held & self.steering in self._directions]
        return list(dict.fromkeys(lanes[:2])) or [0] * (not self._directions)

    def _add(self, listed: Iterable[Listed]) -> list[Manoeuvre]:
        return list(dict.fromkeys(self._phases.add(kind, phases) for kind, phases in listed))

    def _moves(self, listed: Iterable[Listed]) -> Moves:
        return as_moves(Move(*manoeuvre) for manoeuvre in self._add(listed))

    def _walks(self, frames: int) -> Moves:
        return self._moves((Kind.WALK, [Phase(lane, frames)]) for lane in self.lanes)

    def _jumps_towards(self, ahead: int) -> list[list[list[Phase]]]:
        """For each jump button, its manoeuvres."""
        turns = {held: way @ self._directions[ahead] for held, way in self._directions.items() if ahead}
        back = min(turns, key=turns.__getitem__, default=0)
        sides = [held for held, cosine in turns.items() if abs(cosine) < _ASKEW]
        return [list(_jumps(self._handling, jump, ahead, back, sides)) for jump in self._handling.jumps]

    def _longest_jumps(self, steers: Sequence[int]) -> Iterator[Listed]:
        for jumps in (jumps for ahead in steers or [0] for jumps in self._jumps_towards(ahead)):
            yield from ((Kind.PRESS, phases) for phases in jumps[: 1 + bool(self._handling.air_jumps)])

    def _along(self, lane: int) -> Iterator[Listed]:
        handling, steers = self._handling, list(self._directions)
        if self.takes_turns:
            yield from ((Kind.RELEASE, phases) for phases in _sequences(handling.others))
        elif lane in steers or not steers:
            if lane:
                yield Kind.RELEASE, [Phase(0, REACTION_FRAMES)]
            yield from ((Kind.PRESS, phases) for jumps in self._jumps_towards(lane) for phases in jumps)
            for other in handling.others:
                if other.held or not steers:
                    yield Kind.PRESS, [other.pressed(REACTION_FRAMES, lane)]
                    yield from (
                        (Kind.PRESS, [jump.pressed(_LAST, lane | other.held)]) for jump in handling.jumps
                    )
        elif lane:
            # This lane may be a ladder's.
            yield Kind.RELEASE, [Phase(0, REACTION_FRAMES)]
            yield from self._longest_jumps(steers) if len(steers) <= 2 else ()

    def _from_rest(self, steers: Sequence[int]) -> Iterator[Listed]:
        handling = self._handling
        yield Kind.WALK, [Phase(0, 1)]
        yield from ((Kind.WALK, [Phase(ahead, STEP_FRAMES)]) for ahead in handling.steers)
        for jump, ahead in product(handling.jumps, [0, *handling.steers]):
            yield Kind.PRESS, [jump.pressed(_LAST, ahead)]
        if not steers:
            yield from ((Kind.RELEASE, [other.pressed(1)]) for other in handling.others)
