"""The programs and results that a playtest's folder keeps from one run to the next."""

import hashlib
import json
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gpagents.agents import Agent, agent_text, load_agent
from gpagents.errors import InputError
from gpagents.levels.files import REPAIRED_LEVEL
from gpagents.levels.format import format_level
from gpagents.levels.model import Level
from gpagents.levels.names import valid_text
from gpagents.output_folder import FolderKind, OutputFolder, digest_of
from gpagents.playtesting.advice import what_to_fix
from gpagents.playtesting.changes import NOT_RERUN, Summary, changes_between, read_earlier
from gpagents.playtesting.diagnosing import repaired
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.results import Playtested
from gpagents.playtesting.verdicts import game_with_goal

_PROOFS, _ATTEMPTS, _EVIDENCE = "proofs", "attempts", "evidence"
RESULTS, _README = "results.json", f"{_PROOFS}/README.txt"
_README_TEXT = b"Programs that win a level each. The next playtest replays them.\n"


def _recognise(folder: Path) -> dict[str, list[str]] | None:
    """In a playtest with no ledger, nothing shows whether a proof or the report was edited."""
    readme, digest = folder / _README, digest_of(_README_TEXT)
    return {_README: [digest]} if readme.is_file() and digest_of(readme.read_bytes()) == digest else None


PLAYTEST_FOLDER = FolderKind("playtest", _recognise, may_share=True)


def _file_stem(level: Level) -> str:
    """It follows the level's address, so that it outlasts edits and a move of the whole project."""
    path, mark, number = level.label.partition("#")
    if Path(path).is_file():
        whole = Path(path).resolve()
        path = (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole).as_posix()
    readable = re.sub(r"\W+", "-", f"{Path(path).stem} {number}").strip("-")[:60]
    return f"{readable}-{hashlib.sha256(valid_text(f'{path}{mark}{number}').encode()).hexdigest()[:6]}"


def _file_stems(levels: Sequence[Level]) -> list[str]:
    """Levels made in Python may share an address. Those after the first are numbered in their order."""
    stems, seen = [], Counter[str]()
    for stem in map(_file_stem, levels):
        seen[stem.casefold()] += 1
        number = seen[stem.casefold()]
        stems.append(stem if number == 1 else f"{stem}.{number}")
    return stems


def _holds(path: Path, level: Level, text: str) -> bool:
    """Whether the file is this program, in any layout."""
    try:
        return agent_text(load_agent(path, game_with_goal(level))) == text
    except InputError:
        return False


def _evidence(level: Level, finding: Finding) -> Iterator[tuple[str, str, str]]:
    """For each file that shows a finding: its key in `Playtested.files`, its name and its text."""
    programs = {"par": finding.survey.par} | {each.file: each.agent for each in what_to_fix(level, finding)}
    for key, agent in programs.items():
        if key and agent:
            yield key, f"{key}.bas", agent_text(agent)
    if finding.diagnosis and finding.diagnosis.repair:
        yield "repaired", REPAIRED_LEVEL, format_level(repaired(level, finding.diagnosis.repair))


class Keeper:
    """Writes what is found about `levels` to an opened folder. A level is given by its index."""

    def __init__(self, folder: OutputFolder, levels: Sequence[Level]) -> None:
        self._folder, self._levels, self._stems = folder, levels, _file_stems(levels)
        folder.check_file(RESULTS)
        folder.write(_README, _README_TEXT)
        # Results without an `id` know a level only by its address as it was typed.
        stems = {level.label: stem for level, stem in zip(levels, self._stems, strict=True)}
        self._earlier: dict[str, Summary] = {
            str(entry.get("id") or stems.get(entry["level"], entry["level"])): entry
            for entry in reversed(read_earlier(folder.path / RESULTS))
        }

    def earlier_agent(self, index: int) -> Agent | None:
        for path in (self._folder.path / kind / f"{self._stems[index]}.bas" for kind in (_PROOFS, _ATTEMPTS)):
            if path.exists():
                try:
                    return load_agent(path, game_with_goal(self._levels[index]))
                except InputError as error:
                    logging.getLogger("gpagents").warning("Passing over an earlier proof: %s", error)
        return None

    def keep(self, index: int, finding: Finding) -> Playtested:
        """An earlier proof stays until there is a new one, in case the edit that broke it is undone."""
        level, stem, is_proven = self._levels[index], self._stems[index], finding.verdict == "beatable"
        name = f"{_PROOFS if is_proven else _ATTEMPTS}/{stem}.bas"
        path = self._folder.path / name
        # A proof that still wins stays as it is, with whatever layout the user gave it.
        if finding.agent and not _holds(path, level, text := agent_text(finding.agent)):
            self._folder.write(name, text)
        files = self._renew_evidence(f"{_EVIDENCE}/{stem}", level, finding)
        if finding.agent and not is_proven:
            files["attempt"] = path
        result = Playtested(level, finding, path if is_proven else None, files)
        if earlier := self._earlier.get(stem):
            return replace(result, changes=changes_between(earlier, result.summary()))
        return result

    def _renew_evidence(self, subfolder: str, level: Level, finding: Finding) -> dict[str, Path]:
        folder = self._folder
        files = {
            key: folder.write(f"{subfolder}/{name}", text) for key, name, text in _evidence(level, finding)
        }
        for outdated in set((folder.path / subfolder).glob("*")) - set(files.values()):
            name = f"{subfolder}/{outdated.name}"
            try:
                folder.check_file(name)
            except InputError:
                continue  # This playtest reads it.
            folder.remove(name)
        with suppress(OSError):  # It is removed only if it is empty.
            (folder.path / subfolder).rmdir()
        return files

    def write_results(self, results: Sequence[Playtested]) -> None:
        summaries = [{**one.summary(), "id": stem} for one, stem in zip(results, self._stems, strict=True)]
        rerun = set(self._stems)
        others = [entry for stem, entry in self._earlier.items() if stem not in rerun]
        self._folder.write(RESULTS, json.dumps({"results": summaries, NOT_RERUN: others}, indent=1))
