"""The limits that a designer sets on what a playtest may find. A level that breaks one fails the build."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from gpagents.errors import InputError, Place, suggest
from gpagents.levels.toml_files import as_text, plain_key

Limits = Mapping[str, float | None]
"""By name. None lifts a limit that the level's folder sets."""

_NO_LIMIT = "none"
MAX_COUNT = 1_000_000


class Limit(NamedTuple):
    example: float
    """Its type is the limit's: a count, or a figure from 0 to 1."""
    description: str


LIMITS = {
    "max_traps": Limit(0, "Places from which a player can no longer win."),
    "min_window": Limit(6, "Frames in the tightest timing window that a player can't avoid."),
    "min_difficulty": Limit(0.1, "From 0 to 1."),
    "max_difficulty": Limit(0.7, "From 0 to 1."),
    "max_flags": Limit(0, "Wins that leave the map or skip a required place."),
    "max_lost_coins": Limit(0, "Coins that can't be had on a winning run."),
}


def spelt_limit(value: float | None) -> str:
    return _NO_LIMIT if value is None else f"{value:.12g}"


def _read_value(name: str, value: object, place: Place) -> float | None:
    text, is_count = as_text(value).strip().lower(), isinstance(LIMITS[name].example, int)
    if text == _NO_LIMIT:
        return None
    with suppress(ValueError):
        if 0 <= (number := int(text) if is_count else float(text)) <= (MAX_COUNT if is_count else 1):
            return number
    expected = f"a whole number from 0 to {MAX_COUNT:,}" if is_count else "a number from 0 to 1"
    remedy = f'Give {expected}, such as {LIMITS[name].example}, or "{_NO_LIMIT}" for no limit.'
    raise InputError(place, f"`{name}` can't be `{text[:40]}`", remedy)


def read_limits(given: Mapping[str, tuple[object, Place]]) -> Limits:
    """Checked limits, from each name's value as typed and the place where it stands."""
    limits: dict[str, float | None] = {}
    for typed, (value, place) in given.items():
        if (name := plain_key(typed)) not in LIMITS:
            raise InputError(place, f"there is no limit `{typed[:60]}`", suggest(name, LIMITS))
        if name in limits:
            raise InputError(place, f"`{name}` is given twice", "Keep one of them.")
        limits[name] = _read_value(name, value, place)
        check_range(limits, place)
    return limits


def check_range(limits: Limits, place: Place | str) -> None:
    low, high = limits.get("min_difficulty"), limits.get("max_difficulty")
    if low is not None and high is not None and low > high:
        cause = f"`min_difficulty` ({low:g}) is above `max_difficulty` ({high:g}), so no level could pass"
        raise InputError(place, cause, f'Change one of them, or lift it with "{_NO_LIMIT}".')
