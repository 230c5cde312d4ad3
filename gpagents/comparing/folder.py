"""A comparison's folder: its terms, and a file for each finished run, from which it goes on."""

import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gpagents.comparing.measuring import Assignment, Run
from gpagents.comparing.plan import Plan
from gpagents.errors import InputError
from gpagents.levels.files import read_text
from gpagents.output_folder import FolderKind, OutputFolder, digest_of

FORMAT = 1
_TERMS, _RUNS = "terms.json", "runs/*.run.json"
_AFRESH = "Choose another --out, or add --force to discard it and start again."


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def default_folder(plan: Plan) -> Path:
    """Named after the terms, so that the same command finds its earlier work."""
    return Path("runs", f"compare-{_digest(plan.terms())[:8]}")


def _recognise(folder: Path) -> dict[str, list[str]] | None:
    """In a comparison with no ledger, a champion is ours if one of the runs holds the same text."""
    terms = folder / _TERMS
    if not (terms.is_file() and all(key in terms.read_bytes() for key in (b'"format"', b'"seeds"'))):
        return None
    ours, champions = [terms, *filter(Path.is_file, folder.glob(_RUNS))], []
    for path in ours[1:]:
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            champions.append(digest_of(json.loads(path.read_bytes())["run"]["champion"].encode()))
    ours += [
        path
        for path in folder.glob("champions/*")
        if path.is_file() and digest_of(path.read_bytes()) in champions
    ]
    return {path.relative_to(folder).as_posix(): [digest_of(path.read_bytes())] for path in ours}


_COMPARISON_FOLDER = FolderKind("comparison", _recognise, may_share=True)


class ComparisonFolder:
    def __init__(self, path: Path, plan: Plan) -> None:
        self.path, self._terms = path, {"format": FORMAT, **plan.terms(), "seeds": len(plan.seeds)}
        self._seal = _digest(plan.terms())
        self.files = OutputFolder(path, _COMPARISON_FOLDER)

    @contextmanager
    def opened(self, force: bool) -> Iterator[None]:
        """Hold the folder, which must be new or have been begun on the same terms."""
        with self.files.opened(force):
            for name in ("report.html", "results.json"):
                self.files.check_file(name)
            if force:
                self.files.clear()
            elif (self.path / _TERMS).exists():
                self._check_terms(has_runs=any(self.path.glob(_RUNS)))
            self.files.write(_TERMS, json.dumps(self._terms, indent=1) + "\n")
            yield

    def _check_terms(self, has_runs: bool) -> None:
        try:
            earlier = json.loads(read_text(self.path / _TERMS))
            if earlier["format"] > FORMAT:
                cause = (
                    f"this is comparison format {earlier['format']}, and this gpagents reads up to {FORMAT}"
                )
                raise InputError(self.path, cause, "Upgrade gpagents.")
            # More seeds only add runs.
            earlier["seeds"] = max(earlier["seeds"], self._terms["seeds"])
            changed = [name for name in earlier | self._terms if earlier.get(name) != self._terms.get(name)]
        except (ValueError, TypeError, KeyError, RecursionError):
            raise InputError(self.path / _TERMS, "is damaged, or isn't a comparison's", _AFRESH) from None
        if changed and has_runs:
            cause = f"holds a comparison that differs in: {', '.join(changed)} (see its {_TERMS})"
            raise InputError(self.path, cause, _AFRESH)

    def _name_of(self, assignment: Assignment) -> str:
        return f"runs/{assignment.entrant.file_stem}-{assignment.seed}.run.json"

    def _checksum(self, assignment: Assignment, values: Any) -> str:
        return _digest([self._seal, assignment.entrant.name, assignment.seed, values])

    def save(self, assignment: Assignment, run: Run) -> None:
        stored = {"sha256": self._checksum(assignment, asdict(run)), "run": asdict(run)}
        self.files.write(self._name_of(assignment), json.dumps(stored) + "\n")

    def load(self, assignment: Assignment) -> Run | None:
        """The run, if it was finished and its file is sound."""
        path = self.path / self._name_of(assignment)
        if not path.exists():
            return None
        try:
            stored = json.loads(read_text(path))
            if stored["sha256"] == self._checksum(assignment, values := stored["run"]):
                return Run(**{**values, "curve": list(map(tuple, values["curve"]))})
        except (InputError, ValueError, TypeError, KeyError, RecursionError):
            pass
        logging.getLogger("gpagents").warning("%s is damaged or was edited, so that run is made again.", path)
        return None
