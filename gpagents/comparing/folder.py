"""A comparison's folder: its terms, and a file for each finished run, from which it goes on."""

import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gpagents.comparing.measuring import Assignment, Run
from gpagents.comparing.plan import Plan
from gpagents.errors import InputError
from gpagents.evolution.folder import RunFolder
from gpagents.levels.files import read_text, refuse_overwrite, write_file

FORMAT = 1
_TERMS = "terms.json"
_AFRESH = "Choose another --out, or add --force to discard it and start again."


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def default_folder(plan: Plan) -> Path:
    """Named after the terms, so that the same command finds its earlier work."""
    return Path("runs", f"compare-{_digest(plan.terms())[:8]}")


class ComparisonFolder:
    def __init__(self, path: Path, plan: Plan) -> None:
        self.path, self._terms = path, {"format": FORMAT, **plan.terms(), "seeds": len(plan.seeds)}
        self._seal = _digest(plan.terms())

    @contextmanager
    def opened(self, force: bool) -> Iterator[None]:
        """Hold the folder, which must be new or have been begun on the same terms."""
        if not (self.path / _TERMS).is_file():
            refuse_overwrite(self.path, force)
            self._write_terms()
        with RunFolder(self.path).locked():
            kept = list(self.path.glob("runs/*.run.json"))
            if force:
                for path in kept:
                    path.unlink()
            else:
                self._check_terms(has_runs=bool(kept))
            self._write_terms()
            yield

    def _write_terms(self) -> None:
        write_file(self.path / _TERMS, json.dumps(self._terms, indent=1) + "\n")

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
            changed = [name for name, value in self._terms.items() if earlier[name] != value]
        except (ValueError, TypeError, KeyError, RecursionError):
            raise InputError(self.path / _TERMS, "is damaged, or isn't a comparison's", _AFRESH) from None
        if changed and has_runs:
            cause = f"holds a comparison that differs in: {', '.join(changed)} (see its {_TERMS})"
            raise InputError(self.path, cause, _AFRESH)

    def _path_of(self, assignment: Assignment) -> Path:
        return self.path / "runs" / f"{assignment.entrant.file_stem}-{assignment.seed}.run.json"

    def _checksum(self, assignment: Assignment, values: Any) -> str:
        return _digest([self._seal, assignment.entrant.name, assignment.seed, values])

    def save(self, assignment: Assignment, run: Run) -> None:
        stored = {"sha256": self._checksum(assignment, asdict(run)), "run": asdict(run)}
        write_file(self._path_of(assignment), json.dumps(stored) + "\n")

    def load(self, assignment: Assignment) -> Run | None:
        """The run, if it was finished and its file is sound."""
        path = self._path_of(assignment)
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
