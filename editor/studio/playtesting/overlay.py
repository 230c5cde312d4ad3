"""A playtest's findings as a list to step through, and as markings over the level."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gpagents.agents import Agent
from gpagents.editor.studio import theme
from gpagents.editor.studio.markings import Label, Line, Markings
from gpagents.games import get_game
from gpagents.games.drawing.shapes import WHITE, Colour
from gpagents.levels.model import Level
from gpagents.playtesting.advice import Advice, what_to_fix
from gpagents.playtesting.findings import Finding, Way
from gpagents.wording import counted

_ORANGE, _YELLOW, _PINK = (255, 138, 36), (250, 224, 70), (255, 90, 210)
_DEATH_COLOURS = {"fell": _ORANGE, "killed": (240, 40, 60), "trapped": theme.VIOLET}
_WAIST = 0.4
"""In cubes. A route at the height of the feet would lie in the floor."""


class _Style(NamedTuple):
    label: str
    colour: Colour
    opacity: int = 0
    """Of its cells. With none, they get rings."""


_STYLES = {
    "cause": _Style("cause", _PINK, 130),
    "repair": _Style("repair", theme.GREEN, 200),
    "no_win": _Style("furthest", theme.AMBER),
    "guess": _Style("guess", theme.AMBER, 90),
    "limit": _Style("limit", theme.RED),
    "trap": _Style("trap", theme.VIOLET, 160),
    "leaves_map": _Style("leaves the map", theme.AMBER, 130),
    "skips_required": _Style("skipped", theme.AMBER, 130),
    "tight_window": _Style("", theme.RED),
    "coins_at_a_cost": _Style("costs the run", theme.VIOLET),
    "coins_missed": _Style("never reached", theme.RED),
    "coins_not_looked_for": _Style("not looked for", theme.DIM),
}
_PLAIN = _Style("", theme.DIM)


class Entry(NamedTuple):
    advice: Advice
    style: _Style


def death_colour(cause: str) -> Colour:
    return _DEATH_COLOURS.get(cause, _YELLOW)


def entries_of(level: Level, finding: Finding) -> list[Entry]:
    """What to fix, the most important first."""
    doubted = [trap.cells for trap in finding.survey.traps if not trap.shown]
    entries = []
    for advice in what_to_fix(level, finding):
        style = _STYLES.get(advice.kind, _PLAIN)
        is_doubted = advice.kind == "trap" and advice.cells in doubted
        entries.append(
            Entry(advice, style._replace(label="likely trap", opacity=80) if is_doubted else style)
        )
    return entries


def program_of(finding: Finding, entry: Entry | None) -> tuple[Agent, str] | None:
    """What shows an entry on the level as it was tested, or else the quickest win. With a name for it."""
    if entry and entry.advice.agent and entry.advice.kind != "repair":
        return entry.advice.agent, entry.advice.file or "attempt"
    if finding.survey.par:
        return finding.survey.par, "par"
    name = "proof" if finding.verdict == "beatable" else "attempt"
    return (finding.agent, name) if finding.agent else None


def markings_of(level: Level, finding: Finding, entries: Sequence[Entry], chosen: int | None) -> Markings:
    """Entries are numbered from 1. The chosen one stands out, with the way that leads to it."""
    markings, survey = Markings(), finding.survey
    _add_heat(markings, finding)
    _add_way(markings, level, survey.way or finding.route, theme.BLUE, 2)
    for index, (advice, style) in enumerate(entries):
        if style.opacity:
            markings.tint(advice.cells, style.colour, style.opacity)
        else:
            markings.labels += [Label(cell, "", style.colour) for cell in advice.cells]
        if index == chosen or advice.kind == "leaves_map":
            _add_way(markings, level, advice.way, WHITE if index == chosen else style.colour, 3)
        if advice.cells:
            label = Label(
                advice.cells[0], f"{index + 1} {style.label}".strip(), style.colour, index == chosen
            )
            markings.labels.insert(0 if index == chosen else len(markings.labels), label)
    for window in sorted(survey.windows, key=lambda window: window.frames):
        is_tightest = window is survey.tightest
        text = counted(window.frames, "frame") + ", the tightest" * is_tightest
        markings.labels.append(Label(window.at, text, theme.AMBER if is_tightest else theme.TEXT))
    return markings


def _add_heat(markings: Markings, finding: Finding) -> None:
    """A cell has the colour of its commonest cause, and is stronger the more often players die there."""
    deaths, heat = finding.survey.deaths, finding.survey.heat
    most = max(heat.values(), default=0)
    for cell, losses in heat.items():
        if losses:
            _, cause = max((cells.get(cell, 0), cause) for cause, cells in deaths.items())
            markings.tint([cell], death_colour(cause), round(70 + 150 * math.sqrt(losses / most)))


def _add_way(markings: Markings, level: Level, way: Way, colour: Colour, width: int) -> None:
    game = get_game(level.game)
    if way:
        markings.lines.append(Line(np.add(way, (*game.to_middle[:2], _WAIST)), colour, width))
