import json
import re
from dataclasses import replace

import gpagents
from gpagents.evolution.settings import SearchSettings
from gpagents.games import get_game
from gpagents.levels.model import Point
from gpagents.methods import open_search
from gpagents.playtesting import coins
from gpagents.playtesting.report import report_page
from gpagents.playtesting.survey import survey

# One coin is behind the start and up some steps, one is sealed in, and one is far beyond a wall.
DETOURS = """\
.........................................#....................
o........................................#....................
##.......................................#....................
.........................................#....................
...##......................###...........#....................
...........................#o#...........#....................
......##...................###...........#....................
....................S.............G......#..................o.
##############################################################
"""


def level_of(folder, grid):
    path = folder / "coins.level"
    path.write_text(f"game = platformer2d\n[grid]\n{grid}")
    return gpagents.load_level(path)


def test_a_coin_is_reached_or_missed_or_not_looked_for(tmp_path):
    tested = gpagents.playtest(level_of(tmp_path, DETOURS), out=tmp_path / "out")
    (result,) = json.loads((tmp_path / "out" / "results.json").read_text())["results"]
    assert (result["coins_missed"], result["coins_not_looked_for"]) == ([[28, 5]], [[60, 7]])
    assert result["survey_complete"]
    assert tested.results[0].finding.survey.remarks == [
        "1 of 3 coins never reached",
        "1 of 3 coins not looked for",
    ]
    assert re.search(r"<td>1 of 3</td>\s*<td>1</td>", tested.report.read_text())


def test_coins_that_the_search_did_not_finish_with_are_not_missed(tmp_path, monkeypatch):
    monkeypatch.setattr(coins, "_FRAMES", 1)
    found = survey(level_of(tmp_path, DETOURS), 0, 1, None)
    assert not found.coins_missed and Point(28, 5) in found.coins_not_looked_for


def test_with_no_time_the_proofs_coins_count_and_nothing_else_is_claimed(tmp_path):
    level = level_of(
        tmp_path, f"{'.' * 400}o.\n" + f"{'.' * 402}\n" * 8 + f"S{'.........o' * 40}G\n{'#' * 402}\n"
    )
    (tmp_path / "walk.bas").write_text("start_right\n")
    proof = gpagents.load_agent(tmp_path / "walk.bas", get_game(level.game))
    with open_search([level], SearchSettings(agent="basic"), 1, proof) as search:
        assert search.champion.solved
        found = survey(level, 0, 1, None, 1e-9, search.champion)
    assert (found.coins, found.coins_missed, found.coins_not_looked_for) == (41, [], [Point(400, 0)])
    assert (found.complete, found.difficulty) == (False, None)
    finding = gpagents.playtest("platformer2d/ladders", out=tmp_path / "out").results[0].finding
    page = report_page([(level, replace(finding, survey=found))])
    assert "not measured" in page and "ran out of time" in page
