"""What changed since a level's last playtest, by comparing its results as `results.json` has them."""

import json
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from gpagents.games.settings import spelt
from gpagents.wording import counted

Summary = Mapping[str, Any]

NOT_RERUN = "not_rerun"
"""The key of `results.json` that keeps the last figures of the levels which this playtest left out."""
_COINS = {"coins_at_a_cost": "coins at the cost of the run", "coins_missed": "coins never reached"}
_MOST_NAMED = 3

log = logging.getLogger("gpagents")


def _is_cells(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(cell, list) and all(isinstance(part, int) for part in cell) for cell in value
    )


def _is_sound(key: str, value: object) -> bool:
    """Whether this is a key that is compared, with a value of the right form."""
    match key, value:
        case ("id" | "level" | "verdict", str()) | ("survey_complete", bool()) | ("coins", int()):
            return True
        case ("tightest", None | {"frames": int()}) | ("par_frames", None | int()):
            return True
        case "difficulty", None | int() | float():
            return value is None or 0 <= value <= 1
        case "assumed", dict():
            return all(
                isinstance(each, str | float) or (isinstance(each, int) and abs(each) < 2**53)
                for each in value.values()
            )
        case "traps", list():
            return all(cells and _is_cells(cells) for cells in value)
        case "flags", list():
            return True
    return key in _COINS and _is_cells(value)


def read_earlier(path: Path) -> list[Summary]:
    """The figures to compare with. What is missing or damaged is left out."""
    if not path.is_file():
        return []
    try:
        stored = json.loads(path.read_bytes())
        entries = [*stored["results"], *stored.get(NOT_RERUN, ())]
    except (OSError, ValueError, RecursionError, LookupError, TypeError):
        log.warning("%s can't be read, so this playtest can't say what changed.", path)
        return []
    sound = (
        {key: value for key, value in entry.items() if _is_sound(key, value)}
        for entry in entries
        if isinstance(entry, dict)
    )
    return [entry for entry in sound if {"level", "verdict"} <= entry.keys()]


def _from_to(name: str, old: object, new: object) -> list[str]:
    old, new = ("none" if value is None else value for value in (old, new))
    return [f"{name} {old} -> {new}"] * (old != new)


def _on_settings(old: Summary, new: Summary) -> list[str]:
    shared = [name for name in new if name in old]
    changed = [each for name in shared for each in _from_to(name, spelt(old[name]), spelt(new[name]))]
    more = len(changed) - _MOST_NAMED
    return changed[:_MOST_NAMED] + [counted(more, "more setting")] * (more > 0)


def _on_traps(old: list[list[list[int]]], new: list[list[list[int]]]) -> Iterator[str]:
    """A trap that shares a cell with an earlier one is the same trap."""
    for traps, others, how in ((new, old, "new"), (old, new, "gone")):
        known = {tuple(cell) for cells in others for cell in cells}
        if firsts := [cells[0] for cells in traps if known.isdisjoint(map(tuple, cells))]:
            named = " ".join(",".join(map(str, cell)) for cell in firsts[:_MOST_NAMED])
            yield f"{counted(len(firsts), 'trap')} {how} at {named}{' ...' * (len(firsts) > _MOST_NAMED)}"


def _figures(summary: Summary) -> dict[str, object]:
    """By the name that a change gives it, each figure that the summary has."""
    found: dict[str, object] = {}
    if "tightest" in summary:
        found["tightest window"] = summary["tightest"] and summary["tightest"]["frames"]
    # In results from before there was a par, difficulty was a search's effort, and coins counted otherwise.
    if "par_frames" not in summary:
        return found
    if summary.get("difficulty") is not None:
        found["difficulty"] = f"{summary['difficulty']:.2f}"
    if summary["par_frames"] is not None:
        found["par"] = summary["par_frames"]
    if "coins" in summary:
        found["coins"] = summary["coins"]
    return found | {
        name: len(summary[key]) for key, name in {**_COINS, "flags": "flags"}.items() if key in summary
    }


def changes_between(old: Summary, new: Summary) -> list[str]:
    """A clause for each difference. Figures are compared only between two whole surveys of a win."""
    changes = _from_to("verdict", old["verdict"], new["verdict"])
    if all(each["verdict"] == "beatable" and each.get("survey_complete") for each in (old, new)):
        if "traps" in old:
            changes += _on_traps(old["traps"], new["traps"])
        was, now = _figures(old), _figures(new)
        changes += [each for name in now if name in was for each in _from_to(name, was[name], now[name])]
    return changes + _on_settings(old.get("assumed", {}), new["assumed"])
