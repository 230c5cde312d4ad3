"""The level editor's playtest: a verdict in the background, and its deaths and route over the level."""

import math

from gpagents.editor.studio import theme
from gpagents.editor.studio.background import Job, spare_cores
from gpagents.editor.studio.canvas import Canvas
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.levels.model import Level
from gpagents.playtesting.examining import examine
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.verdicts import assumed_physics

_COLOURS = {"beatable": theme.GREEN, "unproven": theme.AMBER, "impossible": theme.RED}


class PlaytestOverlay:
    """It stays while the level is changed, and the next playtest starts from its proof."""

    def __init__(self, desk: Desk, canvas: Canvas) -> None:
        self._desk, self._canvas = desk, canvas
        self.finding: Finding | None = None
        self._tested: Level | None = None
        self._assumed = ""
        self.commands = [
            Command(
                "f6",
                "Playtest: can it be won, and where do agents die?",
                self._start_or_stop,
                "Playtest",
                "playtest",
                lambda: desk.playtest is not None,
            ),
            Command("shift+f6", "Hide the playtest's heat map", self.clear),
        ]

    @property
    def caption(self) -> tuple[str, tuple[int, int, int]] | None:
        """A line about the playtest, and its colour."""
        if self._desk.playtest:
            return "Playtesting… F6 stops.", theme.TEXT
        if (finding := self.finding) is None:
            return None
        text = f"{finding.verdict.title()}: {finding.reason}."
        if finding.agent:
            survey, deaths = finding.survey, sum(finding.survey.heat.values())
            difficulty = "" if survey.difficulty is None else f" Difficulty {survey.difficulty:.2f}."
            remarks = "; ".join([f"{deaths:,} deaths in the heat map", *survey.remarks])
            text += f"{difficulty} {remarks}."
        text = " ".join([text, *finding.remedies[:1], self._assumed]).rstrip()
        if self._tested is not self._desk.editor.level:
            return f"Before your changes. {text}", theme.DIM
        return text, _COLOURS[finding.verdict]

    def clear(self) -> None:
        self.finding, self._canvas.heat, self._canvas.route = None, {}, ()

    def update(self) -> None:
        job = self._desk.playtest
        if job is None or not job.done:
            return
        self._desk.playtest = None
        finding = job.outcome()
        if job.stop.is_set():
            return
        most = math.log1p(max(finding.survey.heat.values(), default=1))
        self._canvas.heat = {cell: math.log1p(count) / most for cell, count in finding.survey.heat.items()}
        self.finding, self._canvas.route = finding, finding.route
        if finding.agent and self._desk.source is None:
            self._desk.newcomer = finding.agent
            self._desk.say(f"F3 plays the {'proof' if finding.verdict == 'beatable' else 'best attempt'}.")

    def _start_or_stop(self) -> None:
        desk, level = self._desk, self._desk.editor.level
        if desk.playtest:
            desk.playtest.stop.set()
            return
        desk.game.check(level)
        earlier, seed = self.finding.agent if self.finding else None, desk.seed
        self.clear()
        physics = assumed_physics(level)
        self._tested, self._assumed = level, physics and f"Assumed: {physics}."
        desk.playtest = Job(
            "The playtest",
            lambda stop: examine(level, earlier=earlier, seed=seed, jobs=spare_cores(), stop=stop),
        )
