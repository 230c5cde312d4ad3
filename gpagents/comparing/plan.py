"""What a comparison runs: who takes part, and the terms that are the same for all."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gpagents.engine.arena import Arena
from gpagents.errors import InputError, Place, suggest
from gpagents.evolution.settings import COMPARE_FLAGS, SEARCH_FLAGS, SearchSettings, search_settings
from gpagents.games import get_game
from gpagents.games.contract import Game
from gpagents.games.settings import Setting
from gpagents.languages.program import SUFFIXES
from gpagents.levels.model import Level
from gpagents.methods import without_choose
from gpagents.slipping import checked_slip

_CHOICES = {name: flag.choices for name, flag in SEARCH_FLAGS.items()}
KINDS = _CHOICES["agent"]
BASELINE = "random"
DEFAULT_SEEDS = 10
DEFAULT_FRAMES = 20_000_000
_FEWEST_DEFAULT_FRAMES = 1_000_000
"""However dear its frames are, a game needs several generations."""
_SEEDS = Setting("seeds", DEFAULT_SEEDS, "Runs of each agent.", low=1, high=10_000)


class Entrant(NamedTuple):
    name: str
    """As typed: `KIND`, `KIND:METHOD` or `random`."""
    kind: str
    method: str

    @property
    def is_program(self) -> bool:
        return self.kind in SUFFIXES

    @property
    def file_stem(self) -> str:
        return self.name.replace(":", "-")


@dataclass(frozen=True)
class Plan:
    training: Sequence[Level]
    unseen: Sequence[Level]
    entrants: Sequence[Entrant]
    seeds: range
    shared: SearchSettings
    """With the budget, sensors and pace filled in, so that no kind falls back on a default of its own."""
    varies: bool
    """Whether any training level varies with the seed."""
    may_choose: bool
    """Whether programs may look ahead by `choose`."""

    @property
    def game(self) -> Game:
        return get_game(self.training[0].game)

    @property
    def frames(self) -> int:
        return self.shared.frames or 0

    @property
    def slip(self) -> float:
        return self.shared.slip or 0

    @property
    def can_be_won(self) -> bool:
        """An environment without a reward threshold can't: only returns tell its agents apart."""
        return self.game.winning_mean != math.inf

    @property
    def score_name(self) -> str:
        return "score" if self.game.winning_mean is None else "return"

    def settings_for(self, entrant: Entrant, seed: int) -> SearchSettings:
        settings = replace(self.shared, agent=entrant.kind, method=entrant.method, seed=seed)
        return settings if self.may_choose else without_choose(settings, self.game)

    def terms(self) -> dict[str, Any]:
        """All that decides the result of a run, as JSON values."""
        return {
            "game": self.game.name,
            "rules": getattr(self.game, "fingerprint", ""),
            "levels": digest_of(self.training),
            "test": digest_of(self.unseen),
            "agents": {entrant.name: f"{entrant.kind}:{entrant.method}" for entrant in self.entrants},
            "seed": self.seeds.start,
            **{name: value for name, value in self.shared.changed().items() if name in COMPARE_FLAGS},
            **({"look_ahead": True} if self.may_choose else {}),
            "sensors": list(self.shared.sensors or ()),
            "tuning": self.shared.tuning,
        }


def digest_of(levels: Sequence[Level]) -> str:
    """Of what is played, whatever the levels are called and wherever they are kept."""
    digest = hashlib.sha256()
    for level in levels:
        shapes = [grid.shape for grid in level.grids]
        digest.update(
            repr((level.game, level.start, level.goal, sorted(level.settings.items()), shapes)).encode()
        )
        for grid in level.grids:
            digest.update(grid.tobytes())
    return digest.hexdigest()[:16]


def _entrants(agents: Sequence[str] | str) -> list[Entrant]:
    """Those named, then random search over the first one's kind."""
    typed = agents if isinstance(agents, str) else ",".join(agents)
    names = dict.fromkeys(typed.lower().replace(",", " ").split())
    if not names:
        raise InputError("--agents", "no agent is named", suggest("", KINDS))
    entrants = []
    for name in (name for name in names if name != BASELINE):
        kind, colon, method = name.partition(":")
        entrant = Entrant(name, kind, method if colon else "auto")
        for what, word in (("agent", entrant.kind), ("method", entrant.method)):
            if word not in _CHOICES[what]:
                raise InputError("--agents", f"there is no {what} `{word}`", suggest(word, _CHOICES[what]))
        entrants.append(entrant)
    return [*entrants, Entrant(BASELINE, entrants[0].kind if entrants else KINDS[0], "random")]


def _usual_sensors(game: Game, levels: Sequence[Level], entrants: Sequence[Entrant]) -> set[int]:
    """Every sensor that `evolve` would give any of the entrants."""
    programs = game.search_sensors(levels, game.hints.reflex_sensors if len(levels) > 1 else None)
    networks = game.vocabulary.pick_sensors(game.vocabulary.network_inputs) or game.search_sensors(levels)
    return set().union(*(programs if entrant.is_program else networks for entrant in entrants))


def make_plan(
    training: Sequence[Level],
    unseen: Sequence[Level],
    agents: Sequence[str] | str,
    seeds: int,
    options: Mapping[str, Any],
) -> Plan:
    """Check everything, and settle the terms. `options` are search options."""
    entrants, given = _entrants(agents), search_settings(options)
    count = int(_SEEDS.read(str(seeds), Place("--seeds")))
    with Arena([*training, *unseen]) as arena:
        game, varies = arena.game, arena.varies()
    names = ["default"] if given.sensors is None else filter(str.strip, given.sensors)
    sensors = game.vocabulary.pick_sensors(names, _usual_sensors(game, training, entrants))
    words = [game.vocabulary.sensors[sensor] for sensor in sensors]
    usual_pace = 1 if any(entrant.is_program for entrant in entrants) else game.hints.network_pace
    shared = replace(
        given,
        frames=given.frames or max(DEFAULT_FRAMES // game.frame_cost, _FEWEST_DEFAULT_FRAMES),
        sensors=tuple(word.name for word in words if given.look_ahead or not word.expensive),
        decide_every=given.decide_every or usual_pace,
        slip=checked_slip(given.slip, game) or None,
        look_ahead=True,
        keep_going=True,
    )
    numbers = range(given.seed, given.seed + count)
    may_choose = given.look_ahead and options.get("look_ahead") is not None
    return Plan(training, unseen, entrants, numbers, shared, any(varies[: len(training)]), may_choose)
