"""Telling the user what became of everything in a map."""

from collections import Counter, defaultdict

from gpagents.levels.advice import listed
from gpagents.levels.readers.maps.customs import GOAL, IGNORE, START
from gpagents.levels.readers.maps.palette import Palette


class Account:
    def __init__(self, palette: Palette) -> None:
        self._palette = palette
        self.things: dict[str | None, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.remarks: dict[str, None] = {}

    def count(self, role: str | None, name: str, unit: str, count: int = 1) -> None:
        self.things[role][name, unit] += count

    def remark(self, text: str) -> None:
        """Said once, however often it comes up."""
        self.remarks[text] = None

    def notes(self) -> tuple[str, ...]:
        roles = [*reversed(self._palette.codes), START, GOAL]
        headings: dict[str | None, str] = {role: f"Taken as {role}" for role in roles}
        headings |= {IGNORE: "Left out as scenery", None: "Left out"}
        lines = []
        for role, heading in headings.items():
            if things := self.things[role].items():
                shown = [f"{name[:60]!r} ({counted(count, unit)})" for (name, unit), count in things]
                lines.append(f"{heading}: {listed(shown)}.")
        if not self.things["solid"]:
            lines.append("Nothing was taken as solid.")
        if self.things[None] or not self.things["solid"]:
            choices = ", ".join([*reversed(self._palette.roles), START, GOAL, IGNORE])
            lines.append(f"Give a name a role with --map NAME=ROLE: {choices}.")
        return (*lines, *self.remarks)


def counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' * (count != 1)}"
