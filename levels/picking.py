"""Picking among the levels of a file or a folder: `FILE#3`, `FILE#1-50` and `FILE#NAME`."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache, partial

from gpagents.errors import InputError
from gpagents.levels.advice import listed
from gpagents.levels.model import Level
from gpagents.levels.readers import Contents

Read = Callable[[], Level]

_NUMBERS = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


def is_numbers(pick: str) -> bool:
    return bool(_NUMBERS.fullmatch(pick))


def numbered_address(file: str, number: int, count: int) -> str:
    return f"{file}#{number}" if count > 1 else file


def contents_of(levels: Sequence[Level]) -> Contents:
    """Of levels that are read already."""
    reads = [partial(levels.__getitem__, index) for index in range(len(levels))]
    return Contents(reads, [(level.name, read) for level, read in zip(levels, reads, strict=True)])


def addressed(contents: Contents, file: str, finish: Callable[[Level, str], Level]) -> Contents:
    """The same contents, with each level read once and handed to `finish` with its address."""

    def finished(read: Read, address: str) -> Read:
        return cache(lambda: finish(read(), address))

    count = len(contents.numbered)
    return Contents(
        [finished(read, numbered_address(file, n, count)) for n, read in enumerate(contents.numbered, 1)],
        [(name, finished(read, f"{file}#{name}")) for name, read in contents.named],
    )


def picked(contents: Contents, holder: str, pick: str) -> Sequence[Read]:
    """What `holder#pick` stands for."""
    if not (numbers := _NUMBERS.fullmatch(pick)):
        return [_named(contents, holder, pick)]
    first, last, count = int(numbers[1]), int(numbers[2] or numbers[1]), len(contents.numbered)
    if not 1 <= first <= last <= count:
        cause = f"{holder} holds {count} level{'s' * (count > 1)}, counted from 1"
        raise InputError(f"{holder}#{pick}", cause, f"Pick from #1 to #{count}.")
    return contents.numbered[first - 1 : last]


def _named(contents: Contents, holder: str, pick: str) -> Read:
    """Letter case counts only between names that differ in nothing else."""
    wanted = pick.strip()
    alike = [(name, read) for name, read in contents.named if name.casefold() == wanted.casefold()]
    found = [read for name, read in alike if name == wanted] or [read for _, read in alike]
    if len(found) == 1:
        return found[0]
    by_number = f"a number from #1 to #{len(contents.numbered)}"
    if found:
        cause = f"{holder} holds {len(found)} levels of that name"
        raise InputError(f"{holder}#{pick}", cause, f"Pick one by {by_number}.")
    names = {name.casefold(): name for name, _ in contents.named}
    nearest = get_close_matches(wanted.casefold()[:100], names, n=1)
    guess = f"Did you mean `{names[nearest[0]]}`? " if nearest else ""
    remedy = f"{guess}Pick {by_number}, or a name: {listed(list(names.values()))}."
    raise InputError(f"{holder}#{pick}", f"{holder} holds no level of that name", remedy)
