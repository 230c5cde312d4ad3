"""A finished comparison, and its CSV and JSON files."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from gpagents.comparing.measuring import Run
from gpagents.comparing.plan import Entrant, Plan, digest_of
from gpagents.comparing.summary import Difference, Summary, differences, summarise
from gpagents.levels.files import write_file
from gpagents.levels.model import Level

_RUN_COLUMNS = (
    *("agent", "seed", "frames", "evaluations", "train_rate", "test_rate", "test_score", "fitness", "size"),
    *("first_win_frames", "first_win_seconds", "search_ns", "play_ns"),
)
_WELL_USED = 0.9
_FORMULA_SIGNS = ("=", "+", "-", "@")


class LevelRates(NamedTuple):
    level: Level
    role: str
    """`train` or `test`."""
    rates: dict[str, float]
    """Each agent's mean win rate."""


@dataclass(frozen=True)
class Comparison:
    plan: Plan
    runs: Mapping[str, Sequence[Run]]
    """Each agent's, in the order of their seeds."""
    folder: Path

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @cached_property
    def agents(self) -> dict[str, Summary]:
        return {name: summarise(runs) for name, runs in self.runs.items()}

    @cached_property
    def differences(self) -> list[Difference]:
        return differences(self.runs)

    def best_run(self, entrant: Entrant) -> Run:
        """By training alone, since choosing by the test would make it part of the search."""
        return max(self.runs[entrant.name], key=lambda run: (run.train_rate, run.fitness, -run.size))

    def champion_file(self, entrant: Entrant) -> Path:
        return self.folder / "champions" / f"{entrant.file_stem}{self.best_run(entrant).suffix}"

    def by_level(self) -> Iterator[LevelRates]:
        for role, levels in (("train", self.plan.training), ("test", self.plan.unseen)):
            for index, level in enumerate(levels):
                rates = {
                    name: fmean(getattr(run, role)[index] for run in runs) for name, runs in self.runs.items()
                }
                yield LevelRates(level, role, rates)

    @property
    def test_means(self) -> str:
        plan = self.plan
        if plan.unseen:
            return "The test rate is on the test levels, which play no part in the search."
        if plan.varies:
            return (
                "The test rate is on the training levels, with seeds that no search saw; "
                "a level that doesn't vary with the seed is simply played again."
            )
        return (
            "There are no test levels, and no level varies with the seed: the test rate only repeats the "
            "training rate, and says nothing of unseen levels. Add --test LEVEL for that."
        )

    @cached_property
    def cautions(self) -> list[str]:
        """What a reader must know before drawing conclusions."""
        plan, game, found = self.plan, self.plan.game, []
        trained_on = {digest_of([level]) for level in plan.training}
        if seen := sum(digest_of([level]) in trained_on for level in plan.unseen):
            found.append(f"Of the test levels, {seen} also served for training.")
        if over := [
            name for name, runs in self.runs.items() if any(run.frames > plan.frames for run in runs)
        ]:
            found.append(
                f"The first generation of {', '.join(over)} alone overran the budget: raise --frames."
            )
        if short := [name for name, own in self.agents.items() if own.frames < _WELL_USED * plan.frames]:
            found.append(
                f"The generations of {', '.join(short)} are so large that over a tenth of the budget "
                "went unused: raise --frames."
            )
        if game.network_pace != plan.shared.decide_every and not all(one.is_program for one in plan.entrants):
            found.append(f"On their own, networks play this game with --decide-every {game.network_pace}.")
        single = len(plan.training) == 1 and not plan.varies and game.has_goal
        routes = "routes" not in plan.shared.tuning.get("auto", {})
        if single and routes and any(one.is_program and one.method == "auto" for one in plan.entrants):
            found.append(
                "On a single level, programs may also grow fixed routes from saved moments of play, "
                "which networks can't. --tune auto.routes=no leaves them only programs that sense."
            )
        return found

    def summary(self) -> dict[str, Any]:
        return {
            "report": str(self.report),
            "agents": {name: asdict(summary) for name, summary in self.agents.items()},
            "frames": self.plan.frames,
            "seeds": len(self.plan.seeds),
            "sensors": self.plan.shared.sensors,
            "decide_every": self.plan.shared.decide_every,
            "differences": list(map(asdict, self.differences)),
            "notes": [self.test_means, *self.cautions],
        }


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS) else cell


def _write_csv(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([rows[0].keys(), *(map(_as_text, row.values()) for row in rows)])
    write_file(path, text.getvalue())


def write_tables(comparison: Comparison) -> None:
    folder, runs = comparison.folder, [run for own in comparison.runs.values() for run in own]
    rows = [{name: getattr(run, name) for name in _RUN_COLUMNS} for run in runs]
    curves = [
        {"agent": run.agent, "seed": run.seed, "frames": frames, "train_rate": rate, "fitness": fitness}
        for run in runs
        for frames, rate, fitness in run.curve
    ]
    levels = [
        {"level": level.label, "name": level.name, "role": role, **rates}
        for level, role, rates in comparison.by_level()
    ]
    for name, table in (("results", rows), ("curves", curves), ("levels", levels)):
        _write_csv(folder / f"{name}.csv", table)
    everything = {**comparison.summary(), "runs": rows, "levels": levels}
    write_file(folder / "results.json", json.dumps(everything, indent=1) + "\n")
    for entrant in comparison.plan.entrants:
        write_file(comparison.champion_file(entrant), comparison.best_run(entrant).champion)
