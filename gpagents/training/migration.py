"""Bringing run folders at format 1 up to date."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gpagents.evolution.search import LONG_PATIENCE
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.state import require
from gpagents.games.contract import Game
from gpagents.games.gym.naming import with_numbered_words
from gpagents.languages.program import SUFFIXES
from gpagents.levels.model import Level
from gpagents.methods import without_choose

_TELLTALES = {"places": "reflexes", "waypoints": "routes", "lineage": "lexicase", "pool": "racing"}
"""A key that only one part of `auto` stored, with that part's name."""


def from_format_1(search: dict[str, Any], settings: dict[str, Any], game: str) -> dict[str, Any]:
    """Counts towards a restart aren't carried over, since the rule for restarts is another."""
    patience = 0 if search["impatient"] else LONG_PATIENCE
    sample = {"picked": search["roster"]} if "roster" in search else {}
    method = _method(search["method"], settings)
    if game.startswith("gym:") and settings["method"] == "auto" and settings["agent"] in ("lisp", "basic"):
        # The one method of such a run is now a part among others.
        method = {"methods": {"slow": method}, "work": {"slow": 0}, "grace": {"slow": 0}}
    elif "places" in search["method"]:
        # In a user's game with a goal, routes now grow beside the archive.
        method = method | {"methods": {"reflexes": method}}
    return {
        "tally": search["tally"],
        "sampler": {"climb": search["climb"]},
        "best": [search["champion"], patience],
        "method": method,
        "sample": sample,
    }


def settings_from_format_1(settings: SearchSettings, game: Game) -> SearchSettings:
    """Such a run has no slips and no `choose`, and its programs have the same sensors on any levels."""
    if settings.sensors is None and settings.agent in SUFFIXES and game.hints.reflex_sensors:
        settings = replace(settings, sensors=("default",))
    return without_choose(replace(settings, slip=0), game)


def level_from_format_1(level: Level, settings: Mapping[str, Any]) -> Level:
    """Such a run knows an environment by its bins, and its networks have only the numbered sensors."""
    if not level.game.startswith("gym:"):
        return level
    return with_numbered_words(level, sensors_too=settings["agent"] not in ("lisp", "basic"))


def _method(saved: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    if "methods" in saved:
        names = [next(_TELLTALES[key] for key in _TELLTALES if key in part) for part in saved["methods"]]
        has_racing = settings["tuning"].get("auto", {}).get("racing", "yes").lower() in (
            "yes",
            "true",
            "on",
            "1",
        )
        if names[-1] == "racing" and (names.count("racing") == 2 or not has_racing):
            names[-1] = "rules"
        require(len(names) == len(saved["work"]) == len(saved["grace"]), "its parts don't match their shares")
        return {
            "methods": {
                name: _method(part, settings) for name, part in zip(names, saved["methods"], strict=True)
            },
            **{key: dict(zip(names, saved[key], strict=True)) for key in ("work", "grace")},
        }
    state = {key: value for key, value in saved.items() if key != "restarts"}
    if "kept" in saved:
        scores = saved.get("scores") or [[]] * len(saved["kept"])
        state["elites"] = [[*elite, own] for elite, own in zip(saved["kept"], scores, strict=True)]
        state["candidates"] = list(zip(saved["population"], saved["sizes"], strict=True))
        state["race"] = {key: saved[key] for key in ("pool", "order", "parents") if key in saved}
    elif "waypoints" in saved:
        tree = saved["waypoints"]
        state["waypoints"] = {
            "tree": [tree["rows"], tree["filed"], tree["also"]],
            "serial": tree["counters"][0],
            "record": tree["counters"][1],
        }
    elif "population" in saved:
        own = saved["population"]
        state["population"] = {
            **own,
            "stored_pool": own["pool"],
            "stored_species": [own["species"], own["membership"], own["rates"]],
            "breeder": {"next_node": own["next_node"]},
        }
        state["ending_counts"] = saved["endings"]
    elif "pool" in saved:
        state["stored_pool"] = saved["pool"]
    return state
