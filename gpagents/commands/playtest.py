"""`playtest`: verdicts on many levels, kept in a folder from one run to the next."""

import hashlib
import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

from gpagents.agents import Agent, agent_text, load_agent
from gpagents.displayed import Displayed
from gpagents.errors import InputError
from gpagents.evolution.settings import search_settings
from gpagents.levels.files import noting_reads
from gpagents.levels.model import Level
from gpagents.levels.names import valid_text
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.loading import load_levels
from gpagents.output_folder import FolderKind, OutputFolder, digest_of
from gpagents.parallel import spread
from gpagents.playtesting.examining import examine
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.report import report_page
from gpagents.playtesting.results import Playtested as Playtested
from gpagents.playtesting.verdicts import DEFAULT_SECONDS, game_with_goal

DEFAULT_FOLDER = Path("runs", "playtest")
_PROOFS, _ATTEMPTS = "proofs", "attempts"
_REPORT, _RESULTS, _README = "report.html", "results.json", f"{_PROOFS}/README.txt"
_README_TEXT = b"Programs that win a level each. The next playtest replays them.\n"


def _recognise(folder: Path) -> dict[str, list[str]] | None:
    """In a playtest with no ledger, nothing shows whether a proof or the report was edited."""
    readme, digest = folder / _README, digest_of(_README_TEXT)
    return {_README: [digest]} if readme.is_file() and digest_of(readme.read_bytes()) == digest else None


_PLAYTEST_FOLDER = FolderKind("playtest", _recognise, may_share=True)


@dataclass(frozen=True)
class Playtest(Displayed):
    results: list[Playtested]
    report: Path

    @property
    def all_beatable(self) -> bool:
        return all(result.finding.verdict == "beatable" for result in self.results)


def _file_stem(level: Level) -> str:
    """It follows the level's address, so that it outlasts edits and a move of the whole project."""
    path, mark, number = level.label.partition("#")
    if Path(path).is_file():
        whole = Path(path).resolve()
        path = (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole).as_posix()
    readable = re.sub(r"\W+", "-", f"{Path(path).stem} {number}").strip("-")[:60]
    return f"{readable}-{hashlib.sha256(valid_text(f'{path}{mark}{number}').encode()).hexdigest()[:6]}"


def _file_names(levels: Sequence[Level]) -> list[str]:
    """Levels made in Python may share an address. Those after the first are numbered in their order."""
    names, seen = [], Counter[str]()
    for stem in map(_file_stem, levels):
        seen[stem.casefold()] += 1
        number = seen[stem.casefold()]
        names.append(f"{stem}.bas" if number == 1 else f"{stem}.{number}.bas")
    return names


def _earlier(folder: Path, name: str, level: Level) -> Agent | None:
    for path in (folder / kind / name for kind in (_PROOFS, _ATTEMPTS)):
        if path.exists():
            try:
                return load_agent(path, game_with_goal(level))
            except InputError as error:
                logging.getLogger("gpagents").warning("Passing over an earlier proof: %s", error)
    return None


def _examine(task: tuple[Level, Agent | None], threads: int, seconds: float, seed: int) -> Finding:
    return examine(task[0], earlier=task[1], seconds=seconds, seed=seed, jobs=threads)


def _holds(path: Path, level: Level, text: str) -> bool:
    """Whether the file is this program, in any layout."""
    try:
        return agent_text(load_agent(path, game_with_goal(level))) == text
    except InputError:
        return False


def _keep(folder: OutputFolder, name: str, level: Level, finding: Finding) -> Playtested:
    """An earlier proof stays until there is a new one, in case the edit that broke it is undone."""
    proven = finding.verdict == "beatable"
    file = f"{_PROOFS if proven else _ATTEMPTS}/{name}"
    path = folder.path / file
    # A proof that still wins stays as it is, with whatever layout the user gave it.
    if finding.agent and not _holds(path, level, text := agent_text(finding.agent)):
        folder.write(file, text)
    return Playtested(level, finding, path if proven else None)


@noting_reads()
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
    loaded = load_levels(levels, **options)
    search_settings({"seconds": seconds, "seed": seed})
    for level in loaded:
        game_with_goal(level).build(level)
    names, found = _file_names(loaded), dict[int, Playtested]()
    with OutputFolder(Path(out or DEFAULT_FOLDER), _PLAYTEST_FOLDER).opened(force) as folder:
        for name in (_REPORT, _RESULTS):
            folder.check_file(name)
        folder.write(_README, _README_TEXT)
        tasks = [
            (level, _earlier(folder.path, name, level)) for name, level in zip(names, loaded, strict=True)
        ]
        work = partial(_examine, seconds=seconds, seed=seed)
        with spread(work, tasks, (level.game for level in loaded), jobs, scheduler) as findings:
            for index, finding in findings:
                found[index] = _keep(folder, names[index], loaded[index], finding)
                if on_result:
                    on_result(found[index])
        results = [found[index] for index in range(len(loaded))]
        folder.write(_RESULTS, json.dumps({"results": [one.summary() for one in results]}, indent=1))
        report = folder.write(_REPORT, report_page([(one.level, one.finding) for one in results]))
    return Playtest(results, report)
