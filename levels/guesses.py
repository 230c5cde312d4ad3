"""Telling the user which formats were only guessed. Many games' text levels use the same characters."""

import logging
from collections import Counter
from collections.abc import Sequence

from gpagents.levels.model import Level

log = logging.getLogger(__name__)


def name_guesses(address: str, levels: Sequence[Level]) -> None:
    """One line for each guessed format, however many files of a folder have it."""
    counts = Counter(level.origin.guessed_format for level in levels if level.origin.guessed_format)
    for guessed, count in counts.items():
        files = "" if len(levels) == 1 else f"{count:,} file{'s' * (count > 1)} "
        log.warning("%s: %sread as %s, which is a guess from the characters.", address, files, guessed)
