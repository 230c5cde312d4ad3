"""A finished comparison, and its CSV and JSON files."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from gpagents.agents import assists_of, looks_ahead, parse_agent
from gpagents.comparing.measuring import Run
from gpagents.comparing.plan import Entrant, Plan, digest_of
from gpagents.comparing.summary import Difference, Summary, differences, summarise
from gpagents.displayed import Displayed
from gpagents.levels.model import Level
from gpagents.output_folder import OutputFolder
from gpagents.tables import csv_text
from gpagents.wording import percent, with_slip

_RUN_COLUMNS = (
    *("agent", "seed", "frames", "evaluations", "train_rate", "test_rate", "test_score", "fitness", "size"),
    *("first_win_frames", "first_win_seconds", "search_ns", "play_ns"),
)
_WELL_USED = 0.9


class LevelRates(NamedTuple):
    level: Level
    role: str
    """`train` or `test`."""
    rates: dict[str, float]
    """Each agent's mean win rate."""


class Help(NamedTuple):
    """What the game does for a champion."""

    looks_ahead: bool
    assists: list[str]


@dataclass(frozen=True)
class Comparison(Displayed):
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
    def _help_by_champion(self) -> dict[str, Help]:
        texts = {run.champion: run.suffix for runs in self.runs.values() for run in runs}
        agents = ((text, parse_agent(text, suffix, self.plan.game)) for text, suffix in texts.items())
        return {text: Help(looks_ahead(agent), assists_of(agent)) for text, agent in agents}

    def help_of(self, run: Run) -> Help:
        return self._help_by_champion[run.champion]

    def _help_counts(self, name: str) -> dict[str, int]:
        helps = list(map(self.help_of, self.runs[name]))
        return {
            "runs_that_look_ahead": sum(one.looks_ahead for one in helps),
            "runs_with_assists": sum(bool(one.assists) for one in helps),
        }

    @property
    def help_notes(self) -> list[str]:
        """How many of each agent's champions look ahead, and how many use assists."""
        counts, notes = {name: self._help_counts(name) for name in self.runs}, []
        for key, what in (("runs_that_look_ahead", "look ahead"), ("runs_with_assists", "use assists")):
            shares = [
                f"{name} {own[key]} of {len(self.runs[name])}" for name, own in counts.items() if own[key]
            ]
            notes += [f"Champions that {what}: {', '.join(shares)}."] * bool(shares)
        return notes

    @property
    def measures(self) -> dict[str, str]:
        """What agents are tested on, each with the words for being ahead in it."""
        score = {"test_score": f"Higher test {self.plan.score_name}"}
        if not self.plan.can_be_won:
            return score
        return {
            "test_rate": "Higher test win rate",
            **score,
            "first_win_frames": "Fewer frames to a first win",
        }

    @cached_property
    def differences(self) -> list[Difference]:
        return differences(self.runs, self.measures)

    @property
    def conclusions(self) -> list[str]:
        """The significant differences, in a sentence for each measure that has any."""
        found = []
        for measure, heading in self.measures.items():
            clear = [pair for pair in self.differences if pair.measure == measure and pair.significant]
            if pairs := [f"{pair.ahead} over {pair.behind} (p = {pair.p:.2g})" for pair in clear]:
                found.append(f"{heading}: {', '.join(pairs)}.")
        return found or ["No difference is significant. More --seeds can show smaller ones."]

    def score_text(self, score: float) -> str:
        """With the decimals that suit the largest mean: returns may be hundredths, and points thousands."""
        largest = max(abs(own.test_score) for own in self.agents.values()) or 1
        return f"{score:z,.{max(1, 2 - math.floor(math.log10(largest)))}f}"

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
        slips = f" Rates and scores are of episodes{with_slip(plan.slip)}; a first win is one without slips."
        if plan.unseen:
            return "The test is on the test levels, which play no part in the search." + slips * bool(
                plan.slip
            )
        if plan.slip:
            return "The test is on the training levels, with seeds that no search saw." + slips
        if plan.varies:
            return (
                "The test is on the training levels, with seeds that no search saw; "
                "a level that doesn't vary with the seed is simply played again."
            )
        return (
            "There are no test levels, and no level varies with the seed: the test only repeats the "
            "training, and says nothing of unseen levels. Add --test LEVEL for that."
        )

    @cached_property
    def cautions(self) -> list[str]:
        """What a reader must know before drawing conclusions."""
        plan, game, found = self.plan, self.plan.game, []
        trained_on = {digest_of([level]) for level in plan.training}
        if seen := sum(digest_of([level]) in trained_on for level in plan.unseen):
            found.append(f"Of the test levels, {seen} also served for training.")
        used = {name: own.frames_range for name, own in self.agents.items()}
        if over := [name for name, (_, most) in used.items() if most > plan.frames]:
            found.append(
                f"Runs of {', '.join(over)} that an earlier version of gpagents stored went past the budget, "
                "so the terms aren't equal. Choose another --out to make them afresh."
            )
        if short := [name for name, (fewest, _) in used.items() if fewest < _WELL_USED * plan.frames]:
            found.append(
                f"Runs of {', '.join(short)} left over a tenth of the budget unused: raise --frames."
            )
        if plan.may_choose and not all(one.is_program for one in plan.entrants):
            found.append("Programs may look ahead with `choose`, which networks can't.")
        pace = game.hints.network_pace
        if pace != plan.shared.decide_every and not all(one.is_program for one in plan.entrants):
            found.append(f"On their own, networks play this game with --decide-every {pace}.")
        single = len(plan.training) == 1 and not (plan.varies or plan.slip) and game.has_goal
        routes = "routes" not in plan.shared.tuning.get("auto", {})
        if single and routes and any(one.is_program and one.method == "auto" for one in plan.entrants):
            found.append(
                "On a single level, programs may also grow fixed routes from saved moments of play, "
                "which networks can't. --tune auto.routes=no leaves them only programs that sense."
            )
        return found

    @property
    def notes(self) -> tuple[str, ...]:
        """What to read with the table."""
        return (*self.conclusions, self.test_means, *self.help_notes, *self.cautions)

    def table(self) -> list[dict[str, str]]:
        """A row for each agent, by heading."""
        return list(map(self._row, self.agents))

    def _row(self, name: str) -> dict[str, str]:
        def estimate(mean: float, interval: tuple[float, float] | None, text: Callable[[float], str]) -> str:
            return text(mean) + (f" ({text(interval[0])} to {text(interval[1])})" if interval else "")

        own, cells = self.agents[name], {"agent": name}
        if self.plan.can_be_won:
            cells["train"] = estimate(own.train_rate, own.train_interval, percent)
            cells["test"] = estimate(own.test_rate, own.test_interval, percent)
            first_win = own.first_win_frames
            cells["frames to first win"] = "-" if first_win is None else f"{first_win:,.0f}"
        return cells | {
            f"test {self.plan.score_name}": estimate(
                own.test_score, own.test_score_interval, self.score_text
            ),
            "size": f"{own.size:g}",
            "frames used": " to ".join(f"{frames:,}" for frames in dict.fromkeys(own.frames_range)),
        }

    def summary(self) -> dict[str, Any]:
        return {
            "report": str(self.report),
            "agents": {
                name: asdict(summary) | self._help_counts(name) for name, summary in self.agents.items()
            },
            "frames": self.plan.frames,
            "seeds": len(self.plan.seeds),
            "sensors": self.plan.shared.sensors,
            "decide_every": self.plan.shared.decide_every,
            "slip": self.plan.slip,
            "look_ahead": self.plan.may_choose,
            "can_be_won": self.plan.can_be_won,
            "differences": list(map(asdict, self.differences)),
            "notes": [self.test_means, *self.help_notes, *self.cautions],
        }


def _write_csv(folder: OutputFolder, name: str, rows: Sequence[Mapping[str, object]]) -> None:
    folder.write_table(name, csv_text([rows[0].keys(), *(row.values() for row in rows)]))


def write_tables(comparison: Comparison, folder: OutputFolder) -> None:
    runs = [run for own in comparison.runs.values() for run in own]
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
        _write_csv(folder, f"{name}.csv", table)
    described = [row | comparison.help_of(run)._asdict() for row, run in zip(rows, runs, strict=True)]
    everything = {**comparison.summary(), "runs": described, "levels": levels}
    folder.write("results.json", json.dumps(everything, indent=1) + "\n")
    for entrant in comparison.plan.entrants:
        name = comparison.champion_file(entrant).name
        folder.write(f"champions/{name}", comparison.best_run(entrant).champion)
