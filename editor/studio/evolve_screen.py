"""Watching a search: its population as ghosts, its fitness curve, and its champion."""

import pygame

from gpagents.agents import Agent, agent_text, brain_of
from gpagents.editor.background import Evolution
from gpagents.editor.network_panel import draw_network
from gpagents.editor.studio import charts, theme
from gpagents.editor.studio.code_view import CodeView
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.pacing import Pace
from gpagents.editor.studio.screen import Screen, split_off_bottom
from gpagents.engine.episode import Episode
from gpagents.evolution.search import Progress
from gpagents.games.drawing.view import Position
from gpagents.languages.program import Program

_SPEED = 2
_WAVE_SECONDS = (1.5, 8)
"""The least and the most that a generation is shown for, if a newer one is waiting."""
_SOURCE_SECONDS = 0.5
_LEAST_SECONDS = 2.5


def _standing(progress: Progress) -> str:
    return f"wins {progress.solved} of {progress.levels}" if progress.levels > 1 else str(progress.ending)


class Wave:
    """One generation playing at once, led by the champion."""

    def __init__(self, progress: Progress, earlier: "Wave | None") -> None:
        self.progress, self.seconds = progress, 0.0
        world = earlier.leader.world if earlier and earlier.leader.level is progress.level else None
        self.leader: Episode = Episode(progress.level, brain_of([progress.champion]), progress.seed, world)
        self._waiting = list(progress.ghosts)
        self._ghosts: list[Episode] = []

    @property
    def ghosts(self) -> list[Position]:
        states = (ghost.world.s for ghost in self._ghosts)
        return [(s.x, s.y, s.z) for s in states]

    def advance(self, frames: int) -> None:
        # Ghosts join a few at a time, so that no frame of the window is late.
        for agent in self._waiting[-4:]:
            self._ghosts.append(
                Episode(self.leader.level, brain_of([agent]), self.leader.seed, self.leader.world)
            )
        if self._waiting:
            del self._waiting[-4:]
        elif frames:
            for episode in (self.leader, *self._ghosts):
                episode.advance(frames)
            self._ghosts = [ghost for ghost in self._ghosts if not ghost.over]


class EvolveScreen(Screen):
    side_width = 480

    def __init__(self, desk: Desk, evolution: Evolution) -> None:
        super().__init__(desk)
        self.evolution = evolution
        self.wave: Wave | None = None
        self._code = CodeView(desk.game.vocabulary)
        self._champion: Agent | None = None
        self._seconds = 0.0
        self._pace, self._printing = Pace(), Pace()
        self.commands = [
            Command("escape", "Stop, and keep the best agent so far", evolution.stop.set, "Stop", "stop"),
            *desk.stage.commands,
        ]

    @property
    def seen_enough(self) -> bool:
        """Many searches end in a blink, and their ghosts should still be seen."""
        return self._seconds > _LEAST_SECONDS or self.evolution.latest is None or self.evolution.stop.is_set()

    @property
    def status(self) -> str:
        if (progress := self.evolution.latest) is None:
            return ""
        work = f"generation {progress.generation:,}   {progress.evaluations:,} evaluations"
        return f"{work}   {progress.seconds:.0f} s"

    def lay_out(self, main: pygame.Rect, side: pygame.Rect) -> None:
        self.area, self._charts = split_off_bottom(main, main.height // 4)
        self.desk.stage.area, self._side = self.area, side

    def handle(self, event: pygame.Event) -> bool:
        self.desk.stage.handle(event, self.desk.ui.pointer, False)
        return self._code.scroll(event, self.desk.ui.pointer)

    def update(self, seconds: float) -> None:
        if (progress := self.evolution.latest) is None:
            return
        wave = self.wave
        if wave is None or wave.seconds > _WAVE_SECONDS[not wave.leader.over]:
            wave = self.wave = wave if wave and wave.progress is progress else Wave(progress, wave)
        wave.seconds += seconds
        self._seconds += seconds
        wave.advance(self._pace.frames(seconds, _SPEED * self.desk.game.frame_rate))
        due = self._printing.frames(seconds, 1 / _SOURCE_SECONDS) or self._champion is None
        if due and progress.champion is not self._champion and isinstance(progress.champion, Program):
            self._champion = progress.champion
            self._code.lines = agent_text(progress.champion).splitlines()

    def draw(self, surface: pygame.Surface) -> None:
        wave, progress, species = self.wave, self.evolution.latest, self.evolution.species
        curve_area = self._charts.copy()
        if species and species[-1]:
            curve_area.width = curve_area.width * 3 // 5
            rest = pygame.Rect(
                curve_area.topright, (self._charts.right - curve_area.right, curve_area.height)
            )
            charts.draw_species(surface, rest, species)
        charts.draw_curve(surface, curve_area, self.evolution.curve)
        if wave is None or progress is None:
            surface.fill(theme.BACK, self.area)
            theme.heading(surface, "CHAMPION", self._side)
            self.banner(surface, "Starting the search. A game is compiled when it is first used.")
            return
        self.desk.stage.draw(surface, wave.leader.level, wave.leader.world, ghosts=wave.ghosts)
        if isinstance(champion := wave.progress.champion, Program):
            self._code.area = theme.heading(surface, "CHAMPION", self._side, _standing(progress))
            self._code.draw(surface)
        else:
            room = theme.heading(surface, "CHAMPION", self._side, _standing(wave.progress))
            draw_network(surface.subsurface(room), champion, wave.leader.brain)
