"""How an episode ended, in the terms that users see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gpagents.games.contract import Game
from gpagents.games.state import Outcome
from gpagents.levels.model import Level
from gpagents.wording import percent

NOT_PLAYED = "not played"


@dataclass(frozen=True)
class EpisodeResult:
    level: str
    outcome: str
    """`won`, or the cause: `fell`, `killed`, `starved`, `stuck`, `timeout` or `lost`.

    It is `not played` if time ran out first.
    """
    frames: int
    score: float
    """The game's own count: food, pipes, points."""
    progress: float
    """From 0 at the start to 1 for a win, at the best safe place reached."""
    position: tuple[float, float, float]
    """At the end, in cells."""
    seed: int
    terms: Mapping[str, float]
    """The game's own fitness terms."""
    imagined: int = field(default=0, kw_only=True)
    """Frames that the agent imagined to look ahead, besides the real `frames`."""

    @property
    def won(self) -> bool:
        return self.outcome == "won"

    def __str__(self) -> str:
        if self.outcome == NOT_PLAYED:
            return f"{NOT_PLAYED}{' to its end' * bool(self.frames)}: time ran out"
        reached = "" if self.won else f" at {percent(max(self.progress, 0))}"
        imagined = f" (and {self.imagined:,} imagined)" if self.imagined else ""
        return f"{self.outcome}{reached} after {self.frames:,} frames{imagined}, score {self.score:.10g}"


def describe(game: Game, level: Level, result: Any) -> EpisodeResult:
    """From one row of `Results`."""
    score, outcome = float(result["score"]), Outcome(result["outcome"])
    x, y, z = (round(float(result[axis]) / game.scale, 3) for axis in "xyz")
    return EpisodeResult(
        level=level.label,
        outcome=NOT_PLAYED if outcome == Outcome.PLAYING else outcome.name.lower(),
        frames=int(result["frames"]),
        score=int(score) if score.is_integer() else score,
        progress=float(result["progress"]),
        position=(x, y, z),
        seed=int(result["seed"]),
        terms={term.name: float(value) for term, value in zip(game.terms, result["tally"], strict=False)},
        imagined=int(result["imagined"]),
    )
