"""A run's `log.csv`, which has a row for each generation."""

import csv
import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from deap.tools import Logbook

from gpagents.evolution.progress import LOG_COLUMNS
from gpagents.output_folder import OutputFolder

LOG = "log.csv"


def _as_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    csv.DictWriter(text, LOG_COLUMNS, lineterminator="\n", extrasaction="ignore").writerows(rows)
    return text.getvalue()


def _number(text: str) -> float | None:
    """None for a cell that is empty, or that was edited into something else."""
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return None


def has_only_our_columns(content: bytes) -> bool:
    return set(content.partition(b"\n")[0].decode(errors="replace").split(",")) <= set(LOG_COLUMNS)


class RunLog:
    """It keeps the whole text, so that the file can be made whole after it was held or edited."""

    def __init__(self) -> None:
        self._text = ",".join(LOG_COLUMNS) + "\n"

    def load(self, folder: OutputFolder, generations: int) -> None:
        """Take up the stored rows as far as the checkpoint got. Columns that they lack stay empty."""
        stored, rows = folder.read_table(LOG).decode("utf-8-sig", errors="replace"), []
        # What can't be understood here was edited, so the folder keeps it as a copy.
        with suppress(csv.Error):
            for row in csv.DictReader(io.StringIO(stored, newline="")):
                with suppress(KeyError, TypeError, ValueError):
                    if int(row["generation"]) <= generations and None not in row.values():
                        rows.append(row)
        self._text += _as_csv(rows)

    def logbook(self) -> Logbook:
        logbook = Logbook()
        logbook.header = LOG_COLUMNS
        for row in csv.DictReader(io.StringIO(self._text)):
            logbook.record(**{name: _number(text) for name, text in row.items()})
        return logbook

    def extend(self, folder: OutputFolder, rows: Iterable[Mapping[str, Any]]) -> None:
        self._text += _as_csv(rows)
        folder.write_table(LOG, self._text)
