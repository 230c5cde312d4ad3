import pickle
from pathlib import Path

import numpy as np
import pytest

import gpagents
from gpagents.agents import agent_text
from gpagents.editor.documents.level_editor import LevelEditor
from gpagents.games import get_game
from gpagents.languages.claims import is_claim
from gpagents.levels.caveats import Caveat
from gpagents.levels.format import parse_level
from gpagents.loading import load_level
from gpagents.playtesting.dependence import possible_helps
from gpagents.playtesting.examining import examine


def caveat(name, *cells, hinder=False, kind="left out"):
    rows = np.array([(*cell, 0)[:3] for cell in cells]) if cells else None
    return Caveat(kind, name, rows, hinder, not hinder, f"'{name}' allows it", f"Say what '{name}' is.")


def level_of(game, grids, *caveats):
    text = "".join("[grid]\n" + "\n".join(grid.split()) + "\n" for grid in grids.split("/"))
    return parse_level(f"game = {game}\n{text}").with_origin(caveats=caveats)


def verdict_of(level, **options):
    finding = examine(level, **{"seconds": 10, "jobs": 1} | options)
    return finding.verdict, finding.depends_on


CORRIDORS = {
    "pathfinder": ("S.....G", (3, 0)),
    "platformer2d": ("####### S.....G #######", (3, 1)),
    "castle": ("####### #S...V# #######", (3, 1)),
    "platformer3d": ("####### ####### #######/####### #S...G# #######/####### ####### #######", (3, 1, 1)),
}
ROOMS = {
    "pathfinder": ("S.....G .......", (3, 0)),
    "platformer2d": ("......... ......... ......... S.......G #########", (4, 3)),
    "castle": ("####### #S...V# #.....# #.....# #######", (3, 1)),
    "platformer3d": ("####### ####### #######/S.....G ....... .......", (3, 0, 1)),
}


@pytest.mark.parametrize("game", CORRIDORS)
def test_a_win_through_a_caveat_is_conditional_and_one_around_it_is_a_proof(game):
    grids, cell = CORRIDORS[game]
    assert verdict_of(level_of(game, grids, caveat("door", cell, hinder=True))) == ("unproven", ["door"])
    grids, cell = ROOMS[game]
    straight = examine(level_of(game, grids), jobs=1).agent
    doubtful = level_of(game, grids, caveat("door", cell, hinder=True))
    assert verdict_of(doubtful, earlier=straight) == ("beatable", [])


@pytest.mark.parametrize(
    ("grids", "cells"),
    [
        ("####### S.....G #######", [(x, 2) for x in range(1, 6)]),
        ("S..#..G #######", [(x, -1) for x in range(7)]),
        ("S.....G #######", []),
    ],
    ids=["underfoot", "above the map", "everywhere"],
)
def test_what_is_stood_on_or_jumped_through_counts(grids, cells):
    level = level_of("platformer2d", grids, caveat("it", *cells, hinder=True))
    assert verdict_of(level, seconds=0.5) == ("unproven", ["it"])


def test_a_conditional_win_names_only_what_it_cannot_avoid(tmp_path):
    doubts = caveat("<door>", (5, 0), hinder=True), caveat("rug", (2, 0), hinder=True)
    level = level_of("pathfinder", "S.....G .....##", *doubts)
    tested = gpagents.playtest(pickle.loads(pickle.dumps(level)), out=tmp_path, jobs=1)
    facts = tested.results[0].summary()
    assert (facts["verdict"], facts["agent"], facts["depends_on"]) == ("unproven", None, ["<door>"])
    assert (facts["reason"], facts["assumed"]["stamina"]) == ("wins if '<door>' allows it", 100)
    (attempt,) = (tmp_path / "attempts").iterdir()
    header = tested.results[0].finding.agent.header[0]
    assert is_claim(header) and header.endswith("only if '<door>' allows it")
    assert attempt.read_text() == agent_text(tested.results[0].finding.agent)
    page = tested.report.read_text()
    assert "M5 0h1v1h-1z" in page and "stamina=100" in page and "<door>" not in page


@pytest.mark.parametrize(
    ("game", "grids", "cell", "matters"),
    [
        ("pathfinder", "S.##..G", (1, 0), True),
        ("pathfinder", "S.##..G", (2, 0), True),
        ("pathfinder", "S.##..G", (4, 0), False),
        ("pathfinder", "S1#1..##G", (5, 0), True),
        ("pathfinder", "S1#G/..1", (0, 0, 1), True),
        ("platformer2d", "S#..#### .#..#..G ########", (3, 1), True),
        ("platformer2d", "S#..#### .#..#..G ########", (6, 1), False),
        ("castle", "######## #S##..V# ########", (2, 1), True),
        ("castle", "######## #S##..V# ########", (5, 1), False),
        ("platformer3d", "###### ###### ######/..#### S.#.G# ..####/..#### ..#### ..####", (3, 1, 1), False),
        ("platformer3d", "###### ###### ######/..#### S.#.G# ..####/..#### ..#### ..####", (5, 1, 1), True),
    ],
)
def test_impossible_is_spoiled_only_by_a_caveat_within_reach(game, grids, cell, matters):
    level = level_of(game, grids, caveat("portal", cell), caveat("trap", cell, hinder=True))
    assert verdict_of(level) == (("unproven", ["portal"]) if matters else ("impossible", []))


def test_a_guessed_goal_may_be_on_this_side_of_the_seal():
    level = level_of("pathfinder", "S.##..G", caveat("flag", (6, 0), kind="guessed"))
    assert possible_helps(get_game("pathfinder"), level)


def test_without_a_win_the_caveats_that_may_help_are_named():
    level = level_of("platformer2d", f"S{'.' * 30}G ##{'.' * 29}#", caveat("spring", (1, 0)))
    assert verdict_of(level, seconds=0.2) == ("unproven", ["spring"])


def test_caveats_follow_their_cells_through_edits():
    editor = LevelEditor(
        level_of("pathfinder", "S../..G/...", caveat("door", (1, 0, 0), (1, -1, 0), (1, 0, 2)))
    )
    editor.paint((2, 0), "#")
    editor.resize(6, 3, shift=(2, 1))
    editor.remove_grid(1)
    assert editor.level.origin.caveats[0].cells.tolist() == [[3, 1, 0], [3, -1, 0], [1, 0, 1]]


@pytest.mark.parametrize(
    ("name", "text", "options", "expected"),
    [
        ("a.txt", "XXXXXX\n-MX-F-\nXXXXXX\n", {}, ("impossible", [])),
        ("a.txt", "XXXXXX\n-MS-F-\nXXXXXX\n", {}, ("unproven", ["bricks"])),
        ("a.txt", "XXXXXXX\n-M-1-F-\nXXXXXXX\n", {}, ("unproven", ["hidden blocks"])),
        ("a.txt", "------\n------\nDDDDDD\n", {}, ("unproven", ["Mario format"])),
        ("a.txt", "------\n------\nDDDDDD\n", {"game": "platformer2d"}, ("beatable", [])),
        ("a.map", ".@\n@.\n", {"start": (0, 0), "goal": (1, 1)}, ("unproven", ["diagonal moves"])),
        ("a.map", ".@.\n.@.\n", {"start": (0, 0), "goal": (2, 1)}, ("impossible", [])),
    ],
)
def test_text_formats_hand_on_their_caveats(tmp_path, name, text, options, expected):
    header = f"type octile\nheight 2\nwidth {text.index(chr(10))}\nmap\n" * name.endswith(".map")
    (tmp_path / name).write_text(header + text)
    assert verdict_of(load_level(tmp_path / name, **options)) == expected


def test_convert_lists_the_caveats(tmp_path):
    (tmp_path / "a.txt").write_text("--S-1--\n-M---F-\nXXXXXXX\n")
    (done,) = gpagents.convert(tmp_path / "a.txt", tmp_path / "a.level")
    assert (done.named("left out"), done.named("approximated")) == (["hidden blocks"], ["bricks"])
    assert Path(done.path).read_text().count("; Left out: 'hidden blocks' at 4,0.") == 1


@pytest.mark.parametrize("game", ["pathfinder", "platformer2d"])
def test_misreading_cells_under_a_caveat_never_flips_a_verdict(game):
    random, outcomes = np.random.default_rng(1), set()
    for _ in range(12):
        level = level_of(game, "######## #......# #......# #S....G# ########")
        level.grids[0][1:4, 2:6][random.random((3, 4)) < 0.35] = ord("#")
        known = verdict_of(level, seconds=0.3)[0]
        x, y = int(random.integers(2, 6)), int(random.integers(1, 4))
        level.grids[0][y, x] ^= ord("#") ^ ord(".")
        doubts = caveat("it", (x, y)), caveat("it", (x, y), hinder=True)
        outcomes.add((known, verdict_of(level.with_origin(caveats=doubts), seconds=0.3)[0]))
    assert not outcomes & {("beatable", "impossible"), ("impossible", "beatable")}
    assert {("beatable", "beatable"), ("impossible", "unproven")} <= outcomes
