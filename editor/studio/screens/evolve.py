"""Watching a search: its population as ghosts, its fitness curve, and its champion."""

import textwrap
import time

import numpy as np
import pygame

from gpagents.agents import Agent, agent_text, assists_of, brain_of, looks_ahead
from gpagents.editor.studio import chrome, theme
from gpagents.editor.studio.background import Evolution, Job
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.pacing import Pace
from gpagents.editor.studio.panels import charts
from gpagents.editor.studio.panels.code_view import CodeView
from gpagents.editor.studio.panels.network_panel import draw_network
from gpagents.editor.studio.rehearsal import Rehearsal
from gpagents.editor.studio.screens.screen import Screen, split_off_bottom
from gpagents.engine.episode import Episode
from gpagents.engine.runner import NO_TRAIL, Trail
from gpagents.evolution.progress import Progress
from gpagents.games.drawing.shapes import badge
from gpagents.games.drawing.view import Position
from gpagents.languages.program import Program
from gpagents.wording import help_taken, percent, with_slip

_SPEED = 2
_WAVE_SECONDS = (2, 8)
"""The least and the most that a generation is shown for, if a newer one is waiting."""
_LEAST_SECONDS = 2.5
_CHOICES_HEIGHT = 68
_GHOST_SECONDS, _LEADER_SECONDS = 0.03, 0.005
"""An agent that looks ahead can be slow. A ghost's trail then ends early, and the champion plays slower."""
_GHOST_FRAMES = 60
"""Between two looks at the clock."""


def traits_of(agent: Agent) -> list[str]:
    return help_taken("It", looks_ahead(agent), assists_of(agent))


def _trail_of(ghost: Episode, frames: int) -> Trail:
    parts, deadline = [NO_TRAIL], time.thread_time() + _GHOST_SECONDS
    while not ghost.over and ghost.frame < frames and time.thread_time() < deadline:
        parts.append(ghost.record(_GHOST_FRAMES))
    return np.concatenate(parts)[["x", "y", "z"]]


def _standing(progress: Progress) -> str:
    won = f"wins {progress.solved} of {progress.levels}"
    if progress.slip and progress.steadiness is not None:
        return f"{won}, and {percent(progress.steadiness)} under slips"
    return won if progress.levels > 1 else str(progress.ending)


def _wrapped(line: str, columns: int) -> list[str]:
    indent = " " * min(len(line) - len(line.lstrip()) + 2, columns // 2)
    return textwrap.wrap(line, columns, subsequent_indent=indent, break_on_hyphens=False)


class Wave:
    """One generation playing at once, led by the champion. It is made in the background."""

    def __init__(self, progress: Progress, rehearsal: Rehearsal, columns: int) -> None:
        self.progress, self.seconds = progress, 0.0
        world = rehearsal.run(progress.level)

        def episode_of(agent: Agent) -> Episode:
            return Episode(progress.level, brain_of([agent]), progress.seed, world, progress.slip)

        self.leader = episode_of(progress.champion)
        self._frame, frames = 0, _WAVE_SECONDS[1] * _SPEED * self.leader.game.frame_rate
        # Kept as episodes, each ghost would hold marks for the whole level.
        self._trails = [_trail_of(episode_of(agent), frames) for agent in progress.ghosts]
        self.traits = " ".join(traits_of(progress.champion))
        text = agent_text(progress.champion) if isinstance(progress.champion, Program) else ""
        self.lines = [part for line in text.splitlines() for part in _wrapped(line, columns)]

    @property
    def ghosts(self) -> list[Position]:
        return [trail[self._frame].item() for trail in self._trails if self._frame < len(trail)]

    def gives_way_to(self, progress: Progress) -> bool:
        if self.progress.solved < progress.solved == progress.levels:
            return True
        ended = self.leader.over or progress.champion is not self.progress.champion
        return progress is not self.progress and self.seconds > _WAVE_SECONDS[not ended]

    def advance(self, frames: int) -> None:
        last, deadline = self._frame + frames, time.thread_time() + _LEADER_SECONDS
        while self._frame < last and time.thread_time() < deadline:
            self.leader.advance()
            self._frame += 1


class EvolveScreen(Screen):
    side_width = 480

    def __init__(self, desk: Desk, evolution: Evolution) -> None:
        super().__init__(desk)
        self.evolution = evolution
        self.wave: Wave | None = None
        self._code = CodeView(desk.game.vocabulary)
        self._coming: Job[Wave] | None = None
        self._seconds = 0.0
        self._pace = Pace()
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

    @property
    def banner(self) -> str:
        """From the first win on. It follows the search itself, which may be ahead of the wave in sight."""
        first, latest = self.evolution.first_win, self.evolution.latest
        if not (first and latest):
            return ""
        rate = "" if latest.steadiness is None else f": wins {percent(latest.steadiness)}"
        steadying = f" Steadying{rate}{with_slip(latest.slip)}." * bool(latest.slip)
        sample = " on a sample of the levels" * first.is_sample
        return f"First win{sample} after {first.seconds:.2f} s.{steadying}"

    def lay_out(self, main: pygame.Rect, side: pygame.Rect) -> None:
        self.area, self._charts = split_off_bottom(main, main.height // 4)
        self._side, self._choices_area = split_off_bottom(
            side, _CHOICES_HEIGHT * bool(self.evolution.choices)
        )
        self.desk.stage.area, self._code.area = self.area, self._side

    def handle(self, event: pygame.Event) -> bool:
        self.desk.stage.handle(event, self.desk.ui.pointer, False)
        return self._code.scroll(event, self.desk.ui.pointer)

    def update(self, seconds: float) -> None:
        if (progress := self.evolution.latest) is None:
            return
        if self._coming and self._coming.done:
            self.wave, self._coming = self._coming.result(), None
            self._code.lines = self.wave.lines
        wave = self.wave
        if self._coming is None and (wave is None or wave.gives_way_to(progress)):
            self._coming = Job(
                "Showing the search", lambda _: Wave(progress, self.desk.rehearsal, self._code.columns - 2)
            )
        if wave:
            wave.seconds += seconds
            self._seconds += seconds
            wave.advance(self._pace.frames(seconds, _SPEED * self.desk.game.frame_rate))

    def draw(self, surface: pygame.Surface) -> None:
        wave, species = self.wave, self.evolution.species
        curve_area = self._charts.copy()
        if species and species[-1]:
            curve_area.width = curve_area.width * 3 // 5
            rest = pygame.Rect(
                curve_area.topright, (self._charts.right - curve_area.right, curve_area.height)
            )
            charts.draw_species(surface, rest, species)
        charts.draw_curve(surface, curve_area, self.evolution.curve)
        if choices := self.evolution.choices:
            room = theme.heading(surface, "CHOICES", self._choices_area, "Shift+F5 changes them")
            text = theme.paragraph(choices.capitalize(), room.width - 2 * theme.GAP)
            surface.blit(text, room.move(theme.GAP + 2, 0))
        if wave is None:
            surface.fill(theme.BACK, self.area)
            theme.heading(surface, "CHAMPION", self._side)
            chrome.draw_waiting(surface, self.area, f"Starting. {chrome.COMPILING}", self.evolution.seconds)
            return
        self.desk.stage.draw(surface, wave.leader.level, wave.leader.world, ghosts=wave.ghosts)
        if banner := self.banner:
            badge(surface, banner, (self.area.centerx, self.area.top + 48), 14, theme.GREEN, "midtop")
        room = theme.heading(surface, "CHAMPION", self._side, _standing(wave.progress))
        if wave.traits:
            traits = theme.paragraph(wave.traits, room.width - 2 * theme.GAP, theme.AMBER)
            surface.blit(traits, room.move(theme.GAP + 2, 0))
            room = split_off_bottom(room, room.height - traits.height - theme.GAP)[1]
        if isinstance(champion := wave.progress.champion, Program):
            self._code.area = room
            self._code.draw(surface)
        else:
            draw_network(surface.subsurface(room), champion, wave.leader.brain)
