"""One level's playtest as its folder keeps it, and as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gpagents.levels.model import Level, Point
from gpagents.playtesting.advice import what_to_fix
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.limits import BrokenLimit, broken_limits, limits_of
from gpagents.playtesting.verdicts import game_with_goal


@dataclass(frozen=True)
class Playtested:
    level: Level
    finding: Finding
    agent: Path | None = None
    """The file of the proof, for a beatable level."""
    files: Mapping[str, Path] = field(default_factory=dict)
    """The others that it has: `attempt`, `par`, `trap-1`, `flag-1`, `repair` and the level `repaired`."""
    changes: Sequence[str] | None = None
    """A clause for each difference from the folder's last playtest of the level. None if there was none."""

    @property
    def broken_limits(self) -> list[BrokenLimit]:
        return broken_limits(self.level, self.finding)

    @property
    def passed(self) -> bool:
        """Whether the level is beatable, and is shown to keep all its limits."""
        return self.finding.verdict == "beatable" and not self.broken_limits

    def summary(self) -> dict[str, Any]:
        level, finding = self.level, self.finding
        return {
            "level": level.label,
            "verdict": finding.verdict,
            "passed": self.passed,
            "agent": self.agent and str(self.agent),
            "reason": finding.reason,
            "depends_on": finding.depends_on,
            "remedies": finding.remedies,
            "assumed": dict(game_with_goal(level).settings_of(level)),
            "progress": finding.progress,
            "furthest": finding.furthest and level.coordinates(finding.furthest),
            "seconds": finding.seconds,
            "to_fix": [{"kind": each.kind, "text": each.sentence} for each in what_to_fix(level, finding)],
            **self._diagnosis(),
            **self._routes(),
            **self._difficulty(),
            **self._coins(),
            "survey_complete": finding.survey.complete,
            "limits": limits_of(level),
            "broken_limits": [
                {"name": each.name, "limit": each.limit, "found": each.found} for each in self.broken_limits
            ],
            "changes": self.changes,
        }

    def _cells(self, cells: Iterable[Point]) -> list[tuple[int, ...]]:
        return list(map(self.level.coordinates, cells))

    def _file(self, key: str) -> str | None:
        return str(self.files[key]) if key in self.files else None

    def _diagnosis(self) -> dict[str, Any]:
        found = self.finding.diagnosis
        edits = found.repair if found else []
        return {
            "cause": found and found.cause,
            "cause_kind": found and found.kind,
            "cause_cells": self._cells(found.cells if found else ()),
            "repair": [{"at": self.level.coordinates(at), "tile": tile} for at, tile in edits],
            "repair_agent": self._file("repair"),
            "repaired_level": self._file("repaired"),
        }

    def _routes(self) -> dict[str, Any]:
        survey = self.finding.survey
        return {
            "traps": [self._cells(trap.cells) for trap in survey.traps],
            "trap_details": [
                {
                    "shown": trap.shown,
                    "reason": trap.reason,
                    "after_a_change": trap.after_a_change,
                    "agent": self._file(f"trap-{number}"),
                }
                for number, trap in enumerate(survey.traps, 1)
            ],
            "flags": [
                {
                    "kind": flag.kind,
                    "remark": flag.remark,
                    "cells": self._cells(flag.cells),
                    "agent": self._file(f"flag-{number}"),
                }
                for number, flag in enumerate(self.finding.flags, 1)
            ],
            "par_frames": survey.par_frames,
            "par_agent": self._file("par"),
        }

    def _difficulty(self) -> dict[str, Any]:
        survey, cell = self.finding.survey, self.level.coordinates
        tightest = survey.tightest
        return {
            "tightest": tightest and {"at": cell(tightest.at), "frames": tightest.frames},
            "windows": [
                {"at": cell(at), "frames": frames, "to": cell(to)} for at, frames, to in survey.windows
            ],
            "difficulty": survey.difficulty,
            "win_chance": survey.win_chance,
            "curve": [
                {"at": cell(at), "frame": frame, "chance": chance} for at, frame, chance in survey.curve
            ],
            "deaths": {
                cause: [{"at": cell(at), "losses": losses} for at, losses in sorted(by_cell.items())]
                for cause, by_cell in survey.deaths.items()
            },
        }

    def _coins(self) -> dict[str, Any]:
        survey = self.finding.survey
        others = {
            "coins_at_a_cost": self._cells(survey.coins_at_a_cost),
            "coins_missed": self._cells(survey.coins_missed),
            "coins_not_looked_for": self._cells(survey.coins_not_looked_for),
        }
        return {
            "coins": survey.coins,
            "coins_on_a_win": survey.coins - sum(map(len, others.values())),
            **others,
        }
