"""All that the report shows of one level."""

from dataclasses import dataclass
from typing import Any, get_args

from gpagents.agents import agent_text
from gpagents.games import get_game
from gpagents.games.contract import Game
from gpagents.levels.limits import spelt_limit
from gpagents.pages.charts import Chart
from gpagents.playtesting.advice import Advice, Kind, what_to_fix
from gpagents.playtesting.limits import limits_of
from gpagents.playtesting.report.curve import difficulty_curve
from gpagents.playtesting.report.marks import Marks, layers_in, marks_on, place_of
from gpagents.playtesting.report.pictures import Picture, Pictures
from gpagents.playtesting.report.replays import Replays
from gpagents.playtesting.results import Playtested
from gpagents.playtesting.verdicts import assumed_physics


@dataclass(frozen=True)
class Sheet:
    """One map of a level, or a 3D level from above. Its units are cells."""

    picture: Picture
    cleared: Picture | None
    """Without the tiles that move or vanish in a replay. The page shows it in just those cells."""
    marks: Marks


@dataclass(frozen=True)
class Entry:
    result: Playtested
    number: int
    game: Game
    advice: list[Advice]
    sheets: list[Sheet]
    layers: dict[str, str]
    """The legend: a label for each kind of mark that the sheets have."""
    replays: dict[str, dict[str, Any]]
    """By the key of their program in `Playtested.files`, or else `proof`."""
    sprites: list[str]
    curve: Chart | None
    physics: str
    limits: dict[str, str]
    source: str | None

    place_of = staticmethod(place_of)

    @property
    def urgency(self) -> tuple[bool, int]:
        """Levels that fail come first."""
        return self.result.passed, get_args(Kind).index(self.advice[0].kind)

    @property
    def is_won(self) -> bool:
        """Without a win, a survey's difficulty and its coins say nothing about winning runs."""
        finding = self.result.finding
        return finding.verdict == "beatable" or finding.survey.par is not None

    @property
    def coins_reached(self) -> int:
        survey = self.result.finding.survey
        others = survey.coins_at_a_cost, survey.coins_missed, survey.coins_not_looked_for
        return survey.coins - sum(map(len, others))

    @property
    def death_shares(self) -> dict[str, float]:
        """By cause, the commonest first."""
        deaths = self.result.finding.survey.deaths
        losses = {cause: total for cause, by_cell in deaths.items() if (total := sum(by_cell.values()))}
        causes = sorted(losses, key=lambda cause: -losses[cause])
        return {cause: losses[cause] / sum(losses.values()) for cause in causes}


def entry_of(result: Playtested, number: int, seed: int) -> Entry:
    level, finding = result.level, result.finding
    game, advice = get_game(level.game), what_to_fix(level, finding)
    pictures = Pictures(game, level, finding)
    replays = Replays(level, pictures, seed)
    by_key = replays.of(finding, advice)
    sheets = [
        Sheet(pictures.of(z), pictures.without(replays.vanishing, z), marks_on(pictures, finding, z))
        for z in range(pictures.count)
    ]
    return Entry(
        result,
        number,
        game,
        advice,
        sheets,
        layers_in([sheet.marks for sheet in sheets]),
        by_key,
        list(map(pictures.sprite, replays.looks)),
        difficulty_curve(game, level, finding.survey),
        assumed_physics(level),
        {name: spelt_limit(limit) for name, limit in limits_of(level).items()},
        agent_text(finding.agent) if finding.agent else None,
    )
