"""Options are declared once, and what `Made by` writes is what the command line reads."""

import pytest

import gpagents
from gpagents.cli import main
from gpagents.evolution.settings import COMPARE_FLAGS, SEARCH_FLAGS, SearchSettings, search_settings
from gpagents.levels.flags import LEVEL_FLAGS

LEVEL = {
    "game": "ant",
    "settings": {"a": "1", "b": "2"},
    "start": (1, 2, 0),
    "goal": (3, 4, 5),
    "roles": {"c": "d"},
}
SEARCH = {
    "agent": "basic",
    "seconds": 1.5,
    "max_size": 9,
    "sensors": ("-a", "b"),
    "slip": 0.0,
    "look_ahead": False,
    "decide_every": 3,
    "keep_going": True,
    "simplify": False,
    "weights": {"size": -0.25},
    "tuning": {"neat": {"a": "1", "b": "2"}},
}


@pytest.mark.parametrize(("command", "flags"), [("evolve", SEARCH_FLAGS), ("compare", COMPARE_FLAGS)])
def test_written_flags_reach_the_keywords(command, flags, monkeypatch):
    given, search = {}, {name: value for name, value in SEARCH.items() if name in flags}

    def note(levels, **options):
        given.update(options)
        raise SystemExit

    monkeypatch.setitem(vars(gpagents), command, note)
    words = [
        word
        for name, flag in (flags | LEVEL_FLAGS).items()
        for word in flag.words((search | LEVEL).get(name))
    ]
    with pytest.raises(SystemExit):
        main([command, "ant/", *words])
    assert search_settings(given) == SearchSettings(**search)
    assert {name: given[name] for name in LEVEL} == LEVEL
