"""Finds out what a game's controls do by trying them, so that no game has to declare it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.state import NO_ACTION
from gpagents.playtesting.moves.playing import Kind, Move, Phase
from gpagents.playtesting.places.player import PLAYING, Arrivals, Node, Player, as_moves

_SPOTS, _WANDERS = 6, 120
_SETTLING, _TRIAL, _TAP = 20, 12, 3
"""Frames in which the player comes to rest, and then for which a button is held or only tapped."""
_USUAL_AIRTIME, _LONGEST_AIRTIME = 40, 150
_MOST_AIR_JUMPS, _CLEARLY_LONGER, _LONGER_BY_AIR_JUMPS = 4, 1.5, 1.15


class Button(NamedTuple):
    """A control as its bit, or an action."""

    held: int = 0
    action: int = NO_ACTION
    argument: int = 0

    def pressed(self, frames: float, besides: int = 0) -> Phase:
        return Phase(self.held | besides, max(1, round(frames)), self.action, self.argument)


@dataclass
class Handling:
    steers: dict[int, NDArray[np.float64]] = field(default_factory=dict)
    """The controls that move the player along the ground while they are held, each with its direction."""
    jumps: list[Button] = field(default_factory=list)
    others: list[Button] = field(default_factory=list)
    speed: float = 0
    """In cells a frame, from rest."""
    has_inertia: bool = False
    """Whether the player slides on after letting go."""
    airtime: int = _USUAL_AIRTIME
    """The frames of a full jump."""
    has_hops: bool = False
    """Whether a jump that is let go is lower."""
    air_jumps: int = 0
    spends_reserve: bool = False

    def adds_to(self, other: "Handling") -> bool:
        """Whether it shows something that the other, found where there was less room, has missed."""
        if (gain := len(self.steers) + len(self.jumps) - len(other.steers) - len(other.jumps)) != 0:
            return gain > 0
        return self.air_jumps > other.air_jumps or self.airtime > _CLEARLY_LONGER * other.airtime


def _buttons(player: Player) -> list[Button]:
    words, idle = player.game.vocabulary, player.game.idle_words([player.level])
    buttons = [Button(1 << index) for index, word in enumerate(words.controls) if word.name not in idle]
    for index, word in enumerate(words.actions):
        low, high = word.bounds
        arguments = {round(value) for value in (low / 2, high / 2, high)} if word.numeric else {0}
        buttons += [Button(0, index, min(max(value, int(low)), int(high))) for value in sorted(arguments)]
    return buttons


def _ends(player: Player, spots: Sequence[Node], kind: Kind, trials: Sequence[Sequence[Phase]]) -> Arrivals:
    """Arrivals by spot and trial."""
    moves = as_moves(Move(*player.phases.add(kind, phases), wait=_SETTLING) for phases in trials)
    return np.stack([player.play(spot, moves) for spot in spots])


def _spots(player: Player, legs: Sequence[Node], buttons: Sequence[Button]) -> list[Node]:
    """Several, since a wall or a low ceiling at one hides what a control does."""
    safe = [leg for leg in legs if leg.end.is_safe and leg.end.outcome == PLAYING] or [legs[0]]
    spots, random = safe[:: -(-len(safe) // _SPOTS)], Random(0)
    for _ in range(_WANDERS if buttons else 0):
        phase = random.choice(buttons).pressed(random.randint(1, _TRIAL), random.choice(buttons).held)
        spot = player.follow(random.choice(spots), Move(*player.phases.add(Kind.WALK, [phase])))
        if spot.end.is_safe and spot.end.outcome == PLAYING:
            spots.append(spot)
    return list({spot.end.place: spot for spot in spots}.values())[: 3 * _SPOTS]


def _measure_jump(player: Player, spots: Sequence[Node], handling: Handling) -> None:
    jump = handling.jumps[0]

    def airtimes(*trials: Sequence[Phase]) -> list[int]:
        ends = _ends(player, spots, Kind.PRESS, trials)
        flights = (ends["frame"] - ends["took_off"]) * (ends["stands"] & (ends["took_off"] > 0))
        # A low ceiling shortens a few jumps, and a spring or an enemy lengthens a few.
        return list(np.sort(flights, axis=0)[3 * len(flights) // 4].tolist())

    full, tap = airtimes([jump.pressed(1)], [jump.pressed(1), Phase(0, 1)])
    handling.airtime, handling.has_hops = min(full or _USUAL_AIRTIME, _LONGEST_AIRTIME), tap < full
    again = [jump.pressed(0.7 * handling.airtime), Phase(0, 1)]
    chains = airtimes(*([*again * count, jump.pressed(1)] for count in range(_MOST_AIR_JUMPS + 1)))
    handling.air_jumps = int(np.argmax(chains)) * (max(chains) > _LONGER_BY_AIR_JUMPS * chains[0])


def _jumps(idle: Arrivals, held: Arrivals, tapped: Arrivals) -> bool:
    """It must lift the player at most spots, since steering does so too next to a spring or an enemy."""
    is_at_rest = (idle["outcome"] == PLAYING) & (idle["took_off"] == 0) & idle["stands"]
    lifts = held["has_flown_up"] & tapped["has_flown_up"] & is_at_rest
    return bool(2 * lifts.sum() > is_at_rest.sum())


def _try_button(player: Player, spots: Sequence[Node], button: Button, handling: Handling) -> None:
    up = np.array([0, -(player.game.down == "+y"), player.game.down == "-z"], float)
    # Where there is little room, only a short trial tells a hold from a tap.
    for frames, tap in ((_TRIAL, _TAP), (_TAP, 1), (2, 1)):
        trials = [[Phase(0, frames)], [button.pressed(frames)], [button.pressed(tap), Phase(0, frames - tap)]]
        idle, held, tapped = ends = _ends(player, spots, Kind.EXACT, trials).T
        still, far, near = np.stack([ends[axis] for axis in "xyz"], axis=-1) / player.game.scale
        counts = (ends["outcome"] == PLAYING).all(0)[:, None]
        # A dash goes as far however long it is held, and so doesn't steer.
        shifts, further = (far - still) * counts, (far - near) * counts * (up == 0)
        best = int(np.abs(further).sum(1).argmax())
        if _jumps(idle, held, tapped):
            handling.jumps.append(button)
            return
        if button.held and further[best].any():
            handling.steers[button.held] = further[best] / np.linalg.norm(further[best])
            handling.has_inertia |= bool(tapped["last_moved"][best] > tapped["frame"][best] - frames + tap)
            handling.speed = max(handling.speed, float(np.linalg.norm(shifts[best])) / frames)
            return
    handling.others.append(button)


def probe(player: Player, legs: Sequence[Node]) -> Handling:
    """`legs` are states that the player can reach, from the start on."""
    buttons, handling = _buttons(player), Handling()
    spots = _spots(player, legs, buttons)
    for button in buttons:
        _try_button(player, spots, button, handling)
    handling.spends_reserve = len({node.end.reserve for node in (*legs, *spots)}) > 1
    if handling.jumps:
        _measure_jump(player, spots, handling)
    return handling
