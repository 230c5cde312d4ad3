"""Reading a user's TOML file within limits, and finding the line of each key for messages."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from gpagents.errors import InputError, Place
from gpagents.levels.files import read_text

MAX_BYTES = 2**20
MAX_DOTS_IN_LINE, MAX_DOTS = 50, 50_000
"""Dots nest keys, and reading a dotted key takes memory by the square of its length."""

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+"""
_KEY_LINE = re.compile(rf"[ \t]*+(\[*+)({_KEY_PART}(?:\.{_KEY_PART})*+)[\]=]")
_ERROR_PLACE = re.compile(r" \(at line ([0-9]+), column ([0-9]+)\)$")


def plain_key(name: str) -> str:
    """`Jump-Height` and `jump height` as `jump_height`."""
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def as_table(value: object, place: Place) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        cause = f"`{str(value)[:60]}` isn't a table"
        raise InputError(place, cause, "Give NAME = VALUE lines under a [heading].")
    return value


def as_text(value: object) -> str:
    """A value as it would be typed after a flag."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@dataclass(frozen=True)
class TomlFile:
    path: Path
    text: str
    values: Mapping[str, Any]

    def place(self, *keys: str) -> Place:
        """The line of a key, given as it is spelt in the file. Inside an inline table, that table's line."""
        found = (self._lines.get(keys[:length]) for length in range(len(keys), 0, -1))
        return Place(self.path, next(filter(None, found), None))

    @cached_property
    def _lines(self) -> dict[tuple[str, ...], int]:
        lines: dict[tuple[str, ...], int] = {}
        heading: tuple[str, ...] = ()
        for number, line in enumerate(self.text.split("\n"), 1):
            if found := _KEY_LINE.match(line):
                keys = _parts_of(found[2])
                heading, keys = (keys, keys) if found[1] else (heading, heading + keys)
                for length in range(1, len(keys) + 1):
                    lines.setdefault(keys[:length], number)
        return lines


def _parts_of(dotted_key: str) -> tuple[str, ...]:
    parts: list[str] = []
    # A line inside a long string may only look like a key.
    with suppress(ValueError):
        table = tomllib.loads(f"{dotted_key} = 0")
        while table:
            [(part, table)] = table.items()
            parts.append(part)
    return tuple(parts)


def read_toml(path: Path, examples: str) -> TomlFile:
    """`examples` are lines that the file could hold, for the remedy if it isn't TOML."""
    text = read_text(path, MAX_BYTES)
    lines, total = text.split("\n"), 0
    for number, line in enumerate(lines, 1):
        dots = 0 if line.lstrip().startswith("#") else line.count(".")
        total += dots
        if dots > MAX_DOTS_IN_LINE or total > MAX_DOTS:
            cause = f"has over {MAX_DOTS_IN_LINE} dots in a line, or {MAX_DOTS:,} in all"
            raise InputError(Place(path, number), cause, "Give a file of settings only, with one on a line.")
    try:
        return TomlFile(path, text, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        place, cause = Place(path), f"isn't valid TOML: {_ERROR_PLACE.sub('', str(error))}"
        if at := _ERROR_PLACE.search(str(error)):
            place = Place(path, int(at[1]), int(at[2]), lines[int(at[1]) - 1])
            # Pasted text brings spaces and quotes that look just like the plain ones.
            if not (char := lines[int(at[1]) - 1][int(at[2]) - 1 :][:1]).isascii():
                cause += f"; the character here is a {unicodedata.name(char, 'special one').lower()}"
        remedy = (
            f"Write lines such as {examples}, each only once. Words go in straight quotes, "
            "true and false are in lower case, and a comment starts with #."
        )
        raise InputError(place, cause, remedy) from None
