from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.levels.format import format_level, parse_level
from gpagents.levels.model import Level, Point, grid_of
from gpagents.loading import load_level

HEAD = "game = pathfinder\n"


def test_frozen_sample_of_format_1(samples, rows):
    level = load_level("format-1.level")
    assert (level.game, level.name, level.order) == ("pathfinder", "Two rooms; one door", 3)
    assert level.description == "Through the door, past the food."
    assert (level.start, level.goal) == (Point(1, 1, 0), Point(2, 0, 1))
    assert level.settings == {"stamina": "30", "facing": "south"}
    assert (rows(level, 0), rows(level, 1)) == (["#####", "#.:1#", "#.f~#"], ["1._"])
    assert format_level(level) == (samples / "format-1.level").read_text()


def test_comments_outlive_what_they_stood_above():
    level = parse_level(HEAD + "hunger = no ; a stroll\n[grid]\nS.G\n; the end")
    assert "; a stroll\nhunger = no" in format_level(level)
    assert format_level(replace(level, settings={})).endswith("; a stroll\n; the end\n")


def test_a_title_is_kept_as_a_comment(caplog):
    assert format_level(parse_level(f"My cave\n\n{HEAD}")).startswith("; My cave\nformat = 1\n")
    assert "taken as a title: 'My cave'" in caplog.text


def test_a_start_on_the_goal_is_written_as_lines():
    level = Level("pathfinder", "here", (grid_of([".."]),), Point(1, 0), Point(1, 0))
    assert "start = 1,0\ngoal = 1,0\n" in format_level(level)


def test_a_line_break_in_a_name_adds_no_setting():
    assert parse_level(format_level(Level("ant", "a\nmax_moves = 1"))).settings == {}


def test_only_real_line_ends_are_taken_out_of_a_name():
    assert parse_level(format_level(Level("ant", "a\u2028b\fc"))).name == "a\u2028b\fc"


def test_grids_of_different_sizes_count_by_their_total(monkeypatch):
    text = HEAD + "[grid]\n" + ("." * 120 + "\n") * 90 + "[grid]\nS.G"
    monkeypatch.setattr("gpagents.levels.model.MAX_CELLS", 10_803)
    assert [grid.shape for grid in parse_level(text).grids] == [(90, 120), (1, 3)]
    with pytest.raises(InputError, match=r":93:1: a level of 4 x 1 cells, and 10,800 more"):
        parse_level(text + ".")


def test_errors_of_the_game_point_into_the_file():
    level = parse_level(HEAD + "[grid]\nS.G\n; between rows\n.!.", "a.level")
    with pytest.raises(InputError, match=r"a\.level:5:2: `!`"):
        get_game("pathfinder").check(level)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "doesn't name its game"),
        ("format = 2\nnew syntax!", r":1:10: level format 2 is newer"),
        ("format = one", "isn't a whole number"),
        (HEAD + "My level", r":2:1: this line isn't `key = value`"),
        ("stamina: 30\n" + HEAD, r":1:1: this line isn't `key = value`"),
        (HEAD + "Game = ant", "already set on line 1"),
        (HEAD + "[grid]\n[grid]\n.", r":2:1: this grid has no rows"),
        (HEAD + "[grid]\n...\n..", r":4:3: this row has 2 cells"),
        (HEAD + "[grid]\n...\n\n...", r":5:1: a blank line splits"),
        (HEAD + "[grid]\n. .", r":3:2: ' ' isn't a tile"),
        (HEAD + "[grid]\n.é.", r":3:2: 'é' isn't a tile"),
        (HEAD + "[grid]\nS.\n[grid]\n.S", r":5:2: this is a second start"),
        (HEAD + "start = 1,0\n[grid]\nS.", "drawn as `S` too"),
        (HEAD + "goal = left", "isn't a cell"),
        (HEAD + "[grid]\n..\nhunger = no", "can't follow a grid"),
        pytest.param(HEAD + "[grid]\n" + "." * 16_385, "too large", id="wide"),
        pytest.param(HEAD + "[grid]\n.\n" * 513, "too large", id="deep"),
        pytest.param("".join(f"k{n} = 1\n" for n in range(1001)), "over 1,000 keys", id="keys"),
        pytest.param("\n" * 1_000_001, "over 1,000,000 lines", id="long"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        parse_level(text)


cells = st.none() | st.builds(Point, st.integers(-1, 4), st.integers(0, 3), st.integers(0, 2))
grids = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.text(".#=w-", min_size=width, max_size=width), min_size=1, max_size=3)
)


@given(st.lists(grids, max_size=3), cells, cells, st.dictionaries(st.sampled_from("abc"), st.text("1x=,")))
def test_round_trip(drawn, start, goal, settings):
    level = Level("any", "A name", tuple(map(grid_of, drawn)), start, goal, settings)
    assert parse_level(format_level(level)) == level


@given(st.lists(st.sampled_from(["[grid]", "game=x", "start=", "1,", "S", "G.", ";", "=", " ", "\n", "\0"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        level = parse_level(HEAD + "".join(pieces))
    except InputError as error:
        assert error.place.line
    else:
        assert parse_level(format_level(level)) == level
