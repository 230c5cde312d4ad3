import json

import gpagents
from gpagents.engine.clock import Deadline
from gpagents.games import get_game
from gpagents.levels.model import Point
from gpagents.playtesting.survey import survey

# One coin is behind the start and up some steps, one is sealed in, one lies in a pit, and one is beyond a wall.
DETOURS = """\
.........................................#....................
o........................................#....................
##.......................................#....................
.........................................#....................
...##......................###...........#....................
...........................#o#...........#....................
......##...................###...........#....................
....................S.............G......#..................o.
#############..###############################################
#############..###############################################
#############..###############################################
#############..###############################################
#############..###############################################
#############o.###############################################
##############################################################
"""


def level_of(folder, grid):
    path = folder / "coins.level"
    path.write_text(f"game = platformer2d\n[grid]\n{grid}")
    return gpagents.load_level(path)


def test_a_coin_is_had_on_a_win_or_at_its_cost_or_not_at_all(tmp_path):
    tested = gpagents.playtest(level_of(tmp_path, DETOURS), out=tmp_path / "out")
    (result,) = json.loads((tmp_path / "out" / "results.json").read_text())["results"]
    assert (result["coins_missed"], result["coins_not_looked_for"]) == ([[28, 5], [60, 7]], [])
    assert tested.results[0].finding.survey.coins_at_a_cost == [Point(13, 13)]
    assert result["survey_complete"] and result["traps"] == [[[13, 13], [14, 13]]]
    assert "2 never reached" in tested.report.read_text()


def test_with_no_time_the_proofs_coins_count_and_nothing_else_is_claimed(tmp_path):
    grid = f"{'.' * 400}o.\n" + f"{'.' * 402}\n" * 8 + f"S{'.........o' * 40}G\n{'#' * 402}\n"
    level, game = level_of(tmp_path, grid), get_game("platformer2d")
    (tmp_path / "walk.bas").write_text("start_right\n")
    found = survey(level, game.build(level), gpagents.load_agent(tmp_path / "walk.bas", game), 0, Deadline(0))
    assert (found.coins, found.coins_missed, found.coins_not_looked_for) == (41, [], [Point(400, 0)])
    assert (found.complete, found.difficulty, found.traps) == (False, None, [])
