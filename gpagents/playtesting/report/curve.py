"""The difficulty curve: where along its way the modelled player runs its risks."""

import numpy as np

from gpagents.games.contract import Game
from gpagents.levels.model import Level
from gpagents.pages.charts import Axis, Bar, Chart, Line
from gpagents.playtesting.findings import Survey
from gpagents.playtesting.report.marks import place_of
from gpagents.wording import percent

_LEAST_RISK = 1e-4
_LEAST_TOP = 0.05
"""So that a harmless level's curve looks flat."""
_LINE_COLOUR = "#1d2330"


def difficulty_curve(game: Game, level: Level, survey: Survey) -> Chart | None:
    """By column if the way only leads to the right, as in most side-scrollers, and otherwise by time."""
    risks = [risk for risk in survey.curve if risk.chance >= _LEAST_RISK]
    if not risks:
        return None
    columns = [risk.at.x for risk in survey.curve]
    if game.down == "+y" and columns == sorted(columns) and np.ptp([at[0] for at in survey.way] or [0]) > 8:
        x, places = Axis("Column", 0, level.grids[0].shape[1]), [float(risk.at.x) for risk in risks]
    else:
        end = 1.03 * max(survey.curve[-1].frame, game.frame_rate) / game.frame_rate
        x, places = Axis("Seconds of play", 0, end), [risk.frame / game.frame_rate for risk in risks]
    lost = 1 - np.cumprod([1, *(1 - risk.chance for risk in risks)])
    steps = np.repeat([0, *places, x.high], 2)[1:-1].tolist(), np.repeat(lost, 2).tolist()
    bars = [
        Bar(place, chance, f"{percent(chance)} at {level.spelt(at)}", place_of([at]))
        for place, (at, _, chance) in zip(places, risks, strict=True)
    ]
    y = Axis("Chance of losing", 0, min(1, max(_LEAST_TOP, 1.1 * lost[-1])), percent)
    return Chart(x, y, [Line("Has lost by here", _LINE_COLOUR, *steps)], bars)
