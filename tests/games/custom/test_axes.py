from pathlib import Path

import pytest

import gpagents
from gpagents.agents import brain_of
from gpagents.commands.catalogue import list_games
from gpagents.commands.check import check
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games import choose_game
from gpagents.games.custom.options import MAX_STEPS
from gpagents.languages.program import MAX_STEPS_PER_FRAME
from gpagents.reference import tables_of

CRUISE = Path(__file__).with_name("cruise.py")


def agent(text):
    return gpagents.parse_agent(text, game=str(CRUISE))


@pytest.mark.parametrize(
    ("text", "speed"),
    [
        ("(set throttle 0.25)", 1),
        ("(set throttle -7)", -2),
        ("(progn (set gear 9) (set throttle 0.25) (wait 9))", 1.5),
    ],
)
def test_an_axis_starts_in_its_range_is_clamped_and_is_held(text, speed):
    episode = Episode(gpagents.load_level("cruise", game=str(CRUISE)), brain_of([agent(text)]))
    episode.advance(4)
    assert episode.world.s.speed == speed


def test_a_goal_of_score_decides_the_win_and_search_climbs_the_score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    level = gpagents.load_level("cruise", game=str(CRUISE))
    agents = [agent("(set throttle too_slow_by)"), agent("(set throttle 0)")]
    assert [gpagents.run(one, level, seeds=50).solved for one in agents] == [1, 0]
    evolved = gpagents.evolve(level, evaluations=2, simplify=False, method=lambda problem: Asks(agents[::-1]))
    assert gpagents.run(evolved.agent, level, seeds=50).solved == 1


class Asks:
    def __init__(self, agents):
        self.ask, self.tell = lambda: agents, lambda scores: None


def test_a_game_of_axes_alone_keeps_the_contract_and_lists_them():
    assert "random_programs" in check(CRUISE)
    axes = next(table for table in tables_of(list_games(str(CRUISE))[0]) if table.title == "Axes")
    assert axes.rows[0] == ("throttle", "-0.5 to 0.5", "Speed up or slow down.")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (", -0.5, 0.5", "", "the axis `throttle` has the range None to None"),
        (", -0.5, 0.5", ", 1, -1", "the axis `throttle` has the range 1 to -1"),
        (", -0.5, 0.5", ", 0, float('inf')", "the axis `throttle` has the range 0 to inf"),
        ("GEAR =", "TOO_SLOW_BY =", "`too_slow_by` is declared 2 times"),
        ("GEAR =", "WAIT =", "`wait` is a word of the languages"),
        ("axes=Axis", "axes=['throttle']", "`axes` isn't a class of words"),
        ("axes=Axis", "axes=None", "no controls, actions or axes"),
        ("winning_mean=-15", "winning_mean='high'", "`winning_mean` isn't a number"),
        ("winning_mean=-15", "weights={'score': 'much'}", "`weights` isn't a table of numbers"),
        ("winning_mean=-15", "board=['##', '#']", "`board` isn't a list of equally long rows"),
        ("winning_mean=-15", "reflex_steps={'lisp': 0}", "`reflex_steps` isn't a table"),
    ],
)
def test_a_wrong_declaration_is_named(tmp_path, old, new, cause):
    (tmp_path / "wrong.py").write_text(CRUISE.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        choose_game(tmp_path / "wrong.py")


def test_the_kit_allows_as_many_steps_as_the_languages():
    assert MAX_STEPS == MAX_STEPS_PER_FRAME


def test_a_trace_and_the_debugger_show_the_axes():
    level, lines = gpagents.load_level("cruise", game=str(CRUISE)), []
    program = agent("(prog2 (set throttle 0.25) (set gear 9))")
    gpagents.run(program, level, trace=lines.append)
    assert [line.split("  ")[-1] for line in lines[2:4]] == ["throttle 0.25, gear 1", "throttle 0.25, gear 2"]
    debugger = gpagents.Debugger(program, level)
    debugger.seek(5)
    debugger.seek(1)
    assert debugger.axes == {"throttle": 0.25, "gear": 1}
