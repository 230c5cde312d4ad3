import json
from dataclasses import replace
from random import Random

import pytest

import gpagents
from gpagents.cli import main
from gpagents.games import get_game
from gpagents.levels.model import Level, Point, grid_of

COURSE = """\
game = platformer2d
name = <b>course</b>

[grid]
.....................o
......................
......................
......................
......................
......................
......................
S...o....{0}...........G
######..###{1}####
"""
OPEN, WALLED = COURSE.format(".", "#" * 7), "game = pathfinder\n[grid]\nS.#.G\n"


def playtest(folder, *texts, **options):
    paths = [folder / f"{index}.level" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return gpagents.playtest(paths, out=folder / "out", **options)


def test_each_verdict_comes_with_its_evidence(tmp_path):
    starving = "game = pathfinder\nstamina = 9\n[grid]\nS.......f.G\n"
    tested = playtest(tmp_path, OPEN, WALLED, starving, seconds=1)
    beatable, impossible, unproven = (result.summary() for result in tested.results)
    assert beatable["verdict"] == "beatable"
    assert gpagents.run(beatable["agent"], tmp_path / "0.level").solved == 1
    assert beatable["coins_missed"] == [(21, 0)]
    assert any(cell.x in (6, 7) for cell in tested.results[0].finding.survey.heat)
    assert (impossible["verdict"], impossible["agent"]) == ("impossible", None)
    assert (unproven["verdict"], unproven["agent"], unproven["furthest"]) == ("unproven", None, (5, 0))
    page = tested.report.read_text()
    assert "&lt;b&gt;course" in page and "<b>" not in page


def test_an_earlier_proof_is_replayed_first_and_searched_on_from(tmp_path):
    first = playtest(tmp_path, OPEN).results[0]
    source = first.agent.read_text()
    again = playtest(tmp_path, OPEN).results[0]
    assert "earlier proof" in again.finding.reason
    assert (again.agent.read_text(), again.finding.survey) == (source, first.finding.survey)
    edited = playtest(tmp_path, COURSE.format("^", "......#")).results[0]
    assert (edited.finding.verdict, edited.agent) == ("beatable", first.agent)
    assert gpagents.run(edited.agent, tmp_path / "0.level").solved == 1


def test_a_level_that_varies_is_proved_on_the_seed_given(tmp_path):
    result = gpagents.playtest("pathfinder/lucky-harvest", out=tmp_path, seed=5).results[0]
    assert "on seed 5" in result.finding.reason
    assert gpagents.run(result.agent, "pathfinder/lucky-harvest", seed=5).solved == 1


@pytest.mark.parametrize(("text", "status"), [(OPEN, 0), (WALLED, 1), ("game = flappy\n", 2)])
def test_the_exit_status_fits_a_build_script(tmp_path, capsys, text, status):
    (tmp_path / "a.level").write_text(text)
    with pytest.raises(SystemExit) as end:
        main(["playtest", str(tmp_path / "a.level"), "--out", str(tmp_path / "out"), "--json"])
    assert (end.value.code or 0) == status
    if status < 2:
        assert {"level", "verdict", "agent"} <= json.loads(capsys.readouterr().out)["results"][0].keys()


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(gpagents.InputError, match="--force"):
        gpagents.playtest("pathfinder/first-steps", out=tmp_path)


def can_be_won(level, moves, key):
    """Tries every move from every state that `key` tells apart."""
    episode = gpagents.Episode(level)
    waiting, seen = [episode.save()], set()
    while waiting:
        bookmark = waiting.pop()
        for frames in moves:
            episode.restore(bookmark)
            for controls in frames:
                episode.press(*controls)
            if episode.outcome.name == "WON":
                return True
            if not episode.over and (state := key(episode.world.s)) not in seen:
                seen.add(state)
                waiting.append(episode.save())
    return False


def holding(game, *choices, frames=6):
    names = [word.name for word in get_game(game).vocabulary.controls]
    return [[(sum(1 << names.index(name) for name in choice.split()),)] * frames for choice in choices]


SMALL_GAMES = {
    "pathfinder": ("...###f", 1, [[(0, action)] for action in range(3)], lambda s: (s.cell, s.heading)),
    "platformer2d": (
        "...###-^H",
        1,
        holding("platformer2d", "left", "right", "left jumping", "right jumping", "up", "down"),
        lambda s: (s.x >> 14, s.y >> 14, s.rise > 0, s.held),
    ),
    "platformer3d": (
        "..###^+",
        3,
        holding("platformer3d", "up", "down", "left", "right", "up jumping", "left jumping", "right jumping"),
        lambda s: (s.x >> 15, s.y >> 15, s.z >> 15, s.rise > 0),
    ),
}


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_no_level_that_exhaustive_search_wins_is_called_impossible(name):
    (tiles, depth, moves, key), game, random = SMALL_GAMES[name], get_game(name), Random(1)
    refused = 0
    for _ in range(40 if depth == 1 else 8):
        grids = [grid_of(["".join(random.choices(tiles, k=5)) for _ in range(4)]) for _ in range(depth)]
        start, goal = Point(0, random.randrange(4), depth // 2), Point(4, random.randrange(4), depth // 2)
        for x, y, z in (start, goal):
            grids[z][y, x] = ord(".")
        if depth > 1:
            # A floor under the start, and a shell round the goal that sometimes has a hole.
            goal = Point(3, random.choice((1, 2)), 1)
            for grid in grids:
                grid[goal.y - 1 : goal.y + 2, 2:] = ord("#")
            grids[0][start.y, start.x], grids[1][goal.y, goal.x] = ord("#"), ord(".")
            random.choice(grids)[goal.y + random.choice((-1, 0, 0, 1)), random.choice((2, 3))] = ord(".")
        level = replace(Level(name, "small", tuple(grids)), start=start, goal=goal)
        if game.why_impossible(level, game.build(level)):
            refused += 1
            assert not can_be_won(level, moves, key), gpagents.format_level(level)
    assert refused
