"""`playtest`: verdicts on many levels, kept in a folder from one run to the next."""

import hashlib
import json
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from gpagents.agents import Agent, load_agent, save_agent
from gpagents.errors import InputError
from gpagents.evolution.settings import search_settings
from gpagents.levels.files import refuse_overwrite, write_file
from gpagents.levels.model import Level
from gpagents.levels.names import valid_text
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.loading import load_levels
from gpagents.playtesting.report import report_page
from gpagents.playtesting.verdicts import DEFAULT_SECONDS, Finding, examine, game_with_goal
from gpagents.spreading import spread

DEFAULT_FOLDER = Path("runs", "playtest")
_PROOFS, _ATTEMPTS = "proofs", "attempts"


@dataclass(frozen=True)
class Playtested:
    level: Level
    finding: Finding
    agent: Path | None
    """The file of the proof, for a beatable level."""

    def summary(self) -> dict[str, Any]:
        finding, coordinates = self.finding, self.level.coordinates
        return {
            "level": self.level.label,
            "verdict": finding.verdict,
            "agent": self.agent and str(self.agent),
            "reason": finding.reason,
            "progress": finding.progress,
            "furthest": finding.furthest and coordinates(finding.furthest),
            "difficulty": finding.survey.difficulty,
            "coins_missed": list(map(coordinates, finding.survey.coins_missed)),
            "seconds": finding.seconds,
        }


@dataclass(frozen=True)
class Playtest:
    results: list[Playtested]
    report: Path

    @property
    def all_beatable(self) -> bool:
        return all(result.finding.verdict == "beatable" for result in self.results)


def _file_name(level: Level) -> str:
    """It follows the level's address, so that it outlasts edits and a move of the whole project."""
    path, mark, number = level.label.partition("#")
    if Path(path).is_file():
        whole = Path(path).resolve()
        path = (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole).as_posix()
    readable = re.sub(r"\W+", "-", f"{Path(path).stem} {number}").strip("-")[:60]
    return f"{readable}-{hashlib.sha256(valid_text(f'{path}{mark}{number}').encode()).hexdigest()[:6]}.bas"


def _earlier(folder: Path, level: Level) -> Agent | None:
    for path in (folder / kind / _file_name(level) for kind in (_PROOFS, _ATTEMPTS)):
        if path.exists():
            try:
                return load_agent(path, game_with_goal(level))
            except InputError as error:
                logging.getLogger("gpagents").warning("Passing over an earlier proof: %s", error)
    return None


def _examine(task: tuple[Level, Agent | None], threads: int, seconds: float, seed: int) -> Finding:
    return examine(task[0], earlier=task[1], seconds=seconds, seed=seed, jobs=threads)


def _keep(folder: Path, level: Level, finding: Finding) -> Playtested:
    """An earlier proof stays until there is a new one, in case the edit that broke it is undone."""
    proven = finding.verdict == "beatable"
    path = folder / (_PROOFS if proven else _ATTEMPTS) / _file_name(level)
    if finding.agent:
        save_agent(finding.agent, path)
    return Playtested(level, finding, path if proven else None)


def playtest(
    levels: LevelSources,
    *,
    out: str | PathLike[str] | None = None,
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    on_result: Callable[[Playtested], None] | None = None,
    **options: Unpack[LevelOptions],
) -> Playtest:
    """Find out whether each level can be beaten, searching for up to `seconds` a level."""
    loaded, folder = load_levels(levels, **options), Path(out or DEFAULT_FOLDER)
    search_settings({"seconds": seconds, "seed": seed})
    for level in loaded:
        game_with_goal(level).build(level)
    if not (folder / _PROOFS).is_dir():
        refuse_overwrite(folder, force)
    write_file(
        folder / _PROOFS / "README.txt", "Programs that win a level each. The next playtest replays them.\n"
    )

    found: dict[int, Playtested] = {}
    tasks = [(level, _earlier(folder, level)) for level in loaded]
    work = partial(_examine, seconds=seconds, seed=seed)
    with spread(work, tasks, (level.game for level in loaded), jobs, scheduler) as findings:
        for index, finding in findings:
            found[index] = _keep(folder, loaded[index], finding)
            if on_result:
                on_result(found[index])
    results = [found[index] for index in range(len(loaded))]
    write_file(folder / "results.json", json.dumps({"results": [one.summary() for one in results]}, indent=1))
    write_file(folder / "report.html", report_page([(one.level, one.finding) for one in results]))
    return Playtest(results, folder / "report.html")
