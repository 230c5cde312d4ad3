"""What a playtest finds out about one level."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gpagents.agents import Agent
from gpagents.levels.caveats import Caveat, names_of
from gpagents.levels.model import Point

Verdict = Literal["beatable", "impossible", "unproven"]
Way = list[tuple[float, float, float]]
"""The player's positions in turn, in cells."""


@dataclass(frozen=True)
class Trap:
    """A connected region in which a player is alive and can no longer win."""

    cells: list[Point]
    shown: bool
    """True if no way out can exist. False if a thorough search only found none."""
    reason: str
    """Why there is no way out, as a clause."""
    after_a_change: bool
    """Whether the cells are safe until the player has changed something, such as crumbling a bridge."""
    agent: Agent
    """A program that walks in."""
    way: Way


class Window(NamedTuple):
    """A timed move on a route, which works if it starts in any of `frames` frames in a row."""

    at: Point
    """Where the player stands, or last stood, in the middle of those frames."""
    frames: int
    to: Point
    """Where the move then ends."""


class Risk(NamedTuple):
    """One move of the modelled player."""

    at: Point
    frame: int
    chance: float
    """Of losing by this move, for a player who has come so far."""


@dataclass(frozen=True)
class Survey:
    """What a level is like for a person. A part that wasn't measured is empty or None."""

    traps: list[Trap] = field(default_factory=list)
    windows: list[Window] = field(default_factory=list)
    """In order, along the route whose tightest window is widest."""
    difficulty: float | None = None
    """From 0 to 1."""
    win_chance: float | None = None
    """That the modelled player wins at one try."""
    curve: list[Risk] = field(default_factory=list)
    """In order, along `way`."""
    way: Way = field(default_factory=list)
    """The modelled player's."""
    deaths: dict[str, dict[Point, float]] = field(default_factory=dict)
    """By cause (`fell`, `killed`, `trapped`, ...) and cell: the losses for each time that a player passes."""
    coins: int = 0
    coins_at_a_cost: list[Point] = field(default_factory=list)
    """Those that were reached, but never on a run that could still be won."""
    coins_missed: list[Point] = field(default_factory=list)
    """Those that were looked for and not reached."""
    coins_not_looked_for: list[Point] = field(default_factory=list)
    """Those that the survey had no time or room for."""
    par_frames: int | None = None
    par: Agent | None = None
    """The quickest win found."""
    complete: bool = True
    """False if it was stopped, or ran out of time or work."""

    @property
    def tightest(self) -> Window | None:
        return min(self.windows, key=lambda window: window.frames, default=None)

    @property
    def heat(self) -> dict[Point, float]:
        """The deaths of every cause together."""
        cells = {cell for by_cell in self.deaths.values() for cell in by_cell}
        return {cell: sum(each.get(cell, 0) for each in self.deaths.values()) for cell in sorted(cells)}


class Edit(NamedTuple):
    at: Point
    tile: str
    """The character of the game's legend to put there."""


@dataclass(frozen=True)
class Diagnosis:
    """Why a level wasn't won, and what to change."""

    kind: str
    """One word for the cause: `gap`, `wall`, `sealed`, `time`, ..."""
    cause: str
    """As a clause, such as "the gap at 10,8 is 10 wide, and the jump clears 9"."""
    cells: list[Point] = field(default_factory=list)
    """Those that the cause is about: the gap, the wall or the seal."""
    repair: list[Edit] = field(default_factory=list)
    """Empty if none was proved."""
    proof: Agent | None = None
    """It wins the repaired level."""


@dataclass(frozen=True)
class Flag:
    """A win that the designer may not have meant."""

    kind: Literal["leaves_map", "skips_required"]
    remark: str
    cells: list[Point]
    """Where the route is outside the map, moved to the nearest cells, or the place that it skips."""
    agent: Agent
    way: Way


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str
    agent: Agent | None
    """The proof, or for an unproven level the best attempt, which may be a win that depends on caveats."""
    progress: float
    furthest: Point | None
    """The last safe cell of that agent's furthest reach."""
    route: Way
    """Its way there."""
    survey: Survey
    seconds: float
    """Spent on the search for a proof."""
    caveats: tuple[Caveat, ...] = ()
    """Those of the importer that could change the verdict."""
    diagnosis: Diagnosis | None = None
    """For a level on which no win was found."""
    flags: tuple[Flag, ...] = ()

    @property
    def depends_on(self) -> list[str]:
        return names_of(self.caveats)

    @property
    def remedies(self) -> list[str]:
        return list(dict.fromkeys(caveat.remedy for caveat in self.caveats if caveat.remedy))
