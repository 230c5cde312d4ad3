"""The parts of the reports that need no browser."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gpagents
from gpagents.agents import brain_of
from gpagents.comparing import report
from gpagents.comparing.headline import headline
from gpagents.games import get_game
from gpagents.games.drawing.moving_things import moving_things_of
from gpagents.pages.charts import Axis, axis_around
from gpagents.pages.film import film_of
from gpagents.playtesting.findings import Finding, Survey
from gpagents.playtesting.report import report_page
from gpagents.playtesting.results import Playtested


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    level = gpagents.parse_level("game = pathfinder\ntime_limit = 60\n[grid]\nS.........#G\n")
    options = {"agents": "lisp,neat", "seeds": 1, "frames": 2000, "jobs": 1, "replays": False}
    return gpagents.compare(level, out=tmp_path_factory.mktemp("out"), **options)


def test_a_playtest_report_tells_kept_limits_from_broken_ones():
    level = gpagents.parse_level("game = pathfinder\n[grid]\nS..G\n")
    level = replace(level, limits={"max_traps": 0, "max_difficulty": 0.1})
    finding = Finding("beatable", "won", None, 1, None, [], Survey(difficulty=0.5), 0)
    page = report_page([Playtested(level, finding)])
    assert "keeps max_traps = 0" in page and "keeps max_difficulty" not in page


def headline_of(compared, **agents):
    """Each agent has a test rate, and a mean score over eight runs."""
    run = replace(compared.runs["lisp"][0], first_win_frames=None)
    runs = {
        name: [replace(run, test=[rate], test_score=score + luck - 3.5) for luck in range(8)]
        for name, (rate, score) in agents.items()
    }
    return " ".join(headline(replace(compared, runs=runs)))


def test_the_headline_names_the_leader_and_claims_only_significant_leads(compared):
    assert headline_of(compared, lisp=(0.5, 9), neat=(0.75, 1), random=(0, 1)).startswith(
        "neat leads on test win rate, with 75% against 50% for lisp. The lead is significant over lisp (p = "
    )
    close = headline_of(compared, lisp=(1, 21), neat=(1, 20), random=(0, 90))
    assert close.startswith("lisp leads on test score, with 21.0 against 20.0 for neat.")
    assert close.endswith("lisp and neat tie on test win rate (100%).")
    assert "is significant over random (p = " in close and "but not over neat (p = " in close
    assert "isn't significant over neat (p = 0." in headline_of(compared, lisp=(1, 21), neat=(1, 20))
    tied = headline_of(compared, lisp=(1, 5), neat=(1, 5), random=(0, 5))
    assert tied.startswith("No agent leads: lisp and neat tie on test win rate (100%)")


@given(st.floats(1, 1e12), st.floats(10, 12_000))
def test_a_logarithmic_axis_always_has_several_ticks(high, ratio):
    axis = Axis("", high / ratio, high, logarithmic=True)
    assert 3 <= len(set(map(axis.text, axis.ticks))) == len(axis.ticks) <= 7


@given(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
def test_any_values_get_an_axis_with_distinct_ticks(one, other):
    axis = axis_around("", [one, other])
    assert 3 <= len(set(map(axis.text, axis.ticks))) == len(axis.ticks) <= 7
    assert all(0 <= axis.at(value) <= 100 for value in (one, other, *axis.ticks))


def test_a_film_spans_its_episode_in_the_bytes_that_it_gets():
    level = gpagents.load_level("asteroids/standard")
    agent = gpagents.parse_agent("start_fire", ".bas", get_game("asteroids"))
    episode = gpagents.Episode(level, brain_of([agent]))
    film = film_of(episode, 60_000)
    assert 40_000 < len(json.dumps(film)) < 61_000 and episode.over
    assert sum(film["frames"]) == episode.frame and len(film["frames"]) == len(film["pictures"])
    steps, (before, after) = film["frames"], film["cut"]
    assert max(steps) == after - before and sorted(steps)[-2] <= episode.game.frame_rate / 2
    with pytest.raises(gpagents.InputError, match="don't fit"):
        film_of(gpagents.Episode(level, brain_of([agent])), 100)


def test_replays_share_what_the_page_has_left(compared, monkeypatch, tmp_path):
    class Folder:
        write = staticmethod(lambda name, text: (tmp_path / name).write_text(text, encoding="utf-8"))

    most = compared.report.stat().st_size + 45_000
    monkeypatch.setattr(report, "_PAGE_BYTES", most)
    report.write_report(compared, Folder, replays=True)
    page = (tmp_path / "report.html").read_bytes()
    assert page.count(b"<canvas") == 3 and len(page) < most + 5000


@pytest.mark.parametrize("game", ["platformer2d", "platformer3d", "castle"])
def test_enemies_begin_on_the_tiles_that_a_replay_hides(game):
    moving = moving_things_of(get_game(game))
    grids = {
        "platformer2d": ["S.....e..G\n##########"],
        "platformer3d": ["##########", "S.....e..G"],
        "castle": ["##########\n#S....g.V#\n##########"],
    }[game]
    level = gpagents.parse_level(f"game = {game}\n" + "".join(f"[grid]\n{grid}\n" for grid in grids))
    world = gpagents.Episode(level).world
    (thing,) = moving.watch(world, 20)()
    x, y = int(thing.left + thing.width / 2), int(thing.top + thing.height / 2)
    assert x == 6 and level.grids[-1][y, x] in moving.tiles
