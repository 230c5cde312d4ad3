"""The debugger: an agent beside its game."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

import pygame

from gpagents.editor.debugging.stack import StepEnd
from gpagents.editor.documents.source_editor import SourceEditor
from gpagents.editor.studio import theme
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.dialogs import Answer
from gpagents.editor.studio.pacing import Pace, Slice
from gpagents.editor.studio.panels import timeline_bar
from gpagents.editor.studio.panels.inspector import sensors_of
from gpagents.editor.studio.panels.network_panel import draw_network
from gpagents.editor.studio.panels.source_panel import SourcePanel
from gpagents.editor.studio.screens.episode import EpisodeScreen
from gpagents.editor.studio.screens.screen import split_off_bottom
from gpagents.engine.episode import Episode
from gpagents.languages.program import Program

SPEEDS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 16, 64, math.inf)
_HORIZON = 50_000
"""Frames past the present that the timeline learns of by itself."""
_RELOAD_SECONDS = 0.25
_LEAST_INSPECTOR = 124


class WatchScreen(EpisodeScreen):
    def __init__(self, desk: Desk, source: SourceEditor) -> None:
        super().__init__(desk, senses=True)
        self.source, self.debugger = source, source.debugger
        self.running = True
        self.driving = False
        self.shows_paths = True
        self.speed: float = 1
        self.panel, self.bar = SourcePanel(desk, source), timeline_bar.TimelineBar()
        self._seeking_end = self._awaiting_key = self._told_of_change = False
        self._step_end: StepEnd | None = None
        self._pace, self._playing, self._scouting, self._reloads = Pace(), Slice(), Slice(), Pace()
        self._agent, self._used = self.debugger.agent, sensors_of(self.debugger.agent)
        self.commands = self._commands()
        if self.debugger.program:
            widest = desk.host.surface.width * 3 // 5
            self.side_width = min(max(self.side_width, self.panel.wanted_width), widest)

    def _commands(self) -> list[Command]:
        debugger = self.debugger

        def stepper(keys: str, description: str, step: Callable[[], None], button: str, hint: str) -> Command:
            return Command(keys, description, lambda: self._step(step), button, hint, repeats=True)

        for_programs = [
            Command("return", "Edit the source", self._begin_typing, hint="edit source"),
            Command(
                "ctrl+return", "Apply the source", self._apply, "Apply", enabled=lambda: self.source.unapplied
            ),
            Command("Click", "Left of a line: set or clear a breakpoint"),
        ]
        by_instruction = stepper(
            "down", "Step one instruction", debugger.step_instruction, "Step", "instruction"
        )
        over = Command(
            "shift+down",
            "Step over a call, a loop, a choose or a wait",
            lambda: self._begin_long_step(debugger.begin_step_over),
            "Over",
            "over",
            repeats=True,
        )
        out = Command(
            "shift+up",
            "Step out of the innermost call",
            lambda: self._begin_long_step(debugger.begin_step_out),
            "Out",
            enabled=lambda: debugger.machine is not None and bool(debugger.machine.call_cell),
        )
        paths = Command(
            "shift+f8",
            "Show what the latest choose imagined",
            self._toggle_paths,
            "Paths",
            lit=lambda: self.shows_paths and bool(debugger.choices),
            enabled=lambda: bool(debugger.choices),
        )
        return [
            Command("space", "Run or pause", self._run, "▶ Run", "run, pause", lit=lambda: self.running),
            Command("home,r", "Start again", self.restart, "Restart"),
            stepper("left", "Step back a frame", debugger.step_back, "◀ Back", "back"),
            *([by_instruction, over, out] if debugger.program else []),
            stepper("right", "Step one frame", debugger.step_frame, "Frame", "frame"),
            Command(
                "end",
                "Jump to just before the death, or the win",
                self._seek_end,
                "Before end",
                "before the end",
            ),
            Command("-,[-]", "Slower", lambda: self._change_speed(-1), "Slower"),
            Command("=,+,[+],shift+=", "Faster, up to flat out", lambda: self._change_speed(1), "Faster"),
            Command(
                "t",
                "Take over, or hand back",
                self._take_over,
                "Take over",
                "take over",
                lambda: self.driving,
            ),
            self.senses_command,
            *([paths] if debugger.program else []),
            self.seed_command,
            *self.slip_commands,
            Command("escape", "Leave the source, or hand back", self._escape),
            *(for_programs if debugger.program else []),
            Command("ctrl+s", "Apply and save the source", self._save, "Save"),
            Command("ctrl+shift+s", "Save the source under another name", lambda: self._save(rename=True)),
            *self.desk.stage.commands,
        ]

    @property
    def hints(self) -> list[tuple[str, str]]:
        if self.panel.typing:
            return [
                ("Ctrl+Enter", "apply"),
                ("Ctrl+S", "save"),
                ("Ctrl+Z", "undo"),
                ("Esc", "leave the source"),
            ]
        return [("Esc", "hand back"), *self.driver.hints] if self.driving else super().hints

    @property
    def status(self) -> str:
        speed = "flat out" if self.speed == math.inf else f"speed {Fraction(self.speed)}"
        return f"{super().status}   {speed}"

    @property
    def episode(self) -> Episode:
        return self.debugger.episode

    def enter(self) -> None:
        if self.debugger.level is not (level := self.desk.editor.level):
            self.debugger.change_level(level, self.desk.rehearsal.world_of(level))
            self.running = True
        if (self.debugger.seed, self.debugger.slip) != (self.desk.seed, self.desk.slip):
            self.debugger.restart(self.desk.seed, self.desk.slip)

    def let_go(self) -> None:
        self.driver.let_go()
        self._awaiting_key = True

    def leave(self) -> None:
        self.let_go()
        self.driving = self.panel.typing = False
        self.running &= self._step_end is None
        self._step_end = None

    def lay_out(self, main: pygame.Rect, side: pygame.Rect) -> None:
        upper, self.inspector.area = split_off_bottom(
            main,
            self.inspector.height_for(
                main.width,
                max(_LEAST_INSPECTOR, main.height // 4),
                self.debugger.agent,
                len(self.debugger.variables),
            ),
        )
        self.area, self.bar.area = split_off_bottom(upper, timeline_bar.HEIGHT)
        self.desk.stage.area, self.panel.area = self.area, side

    def handle(self, event: pygame.Event) -> bool:
        super().handle(event)
        if self.debugger.program and not self.desk.host.captured and self.panel.handle(event):
            return True
        if self.driving and self.driver.handle(event):
            self._awaiting_key = False
            return True
        if (frame := self.bar.scrubbed_to(event, self.debugger.timeline)) is not None:
            self._step(lambda: self.debugger.seek(frame))
        return frame is not None

    def update(self, seconds: float) -> None:
        debugger, timeline = self.debugger, self.debugger.timeline
        if self._agent is not debugger.agent:
            self._agent, self._used, self._step_end = debugger.agent, sensors_of(debugger.agent), None
        if self.driving:
            for controls in () if self._awaiting_key else self.driver.frames(seconds, min(1, self.speed)):
                debugger.press(controls)
        elif self.running:
            self._play(seconds)
        busy = self.driving or (self.running and self.speed == math.inf)
        if not busy and (self._seeking_end or timeline.furthest < debugger.frame + _HORIZON):
            self._scouting.run(timeline.look_ahead)
        if self._seeking_end and timeline.ending:
            self._step(debugger.before_end)
        if self._reloads.frames(seconds, 1 / _RELOAD_SECONDS):
            self._mind_the_file()

    def draw(self, surface: pygame.Surface) -> None:
        debugger = self.debugger
        moves = debugger.imagined if self.shows_paths and not self.driving else []
        self.draw_stage(surface, self.driving, "You have the controls" * self.driving, moves)
        self.bar.draw(surface, debugger.timeline)
        self.inspector.draw(
            surface, debugger.episode, debugger.held, debugger.machine, self._used, debugger.variables
        )
        if isinstance(debugger.agent, Program):
            self.panel.draw(surface, moves)
        else:
            room = theme.heading(surface, Path(self.source.name).name, self.panel.area)
            draw_network(surface.subsurface(room), debugger.agent, debugger.episode.brain)

    def _play(self, seconds: float) -> None:
        rate = self.desk.game.frame_rate * self.speed
        frames = math.inf if rate == math.inf or self._step_end else self._pace.frames(seconds, rate)
        if frames and self._playing.run(partial(self.debugger.run, until=self._step_end), frames):
            self.running = False
            self.panel.follow()
        self.running &= not self.debugger.episode.over
        self._step_end = self._step_end if self.running else None

    def _step(self, step: Callable[[], None]) -> None:
        self.leave()
        self.running = self._seeking_end = False
        step()
        self.panel.follow()

    def _begin_long_step(self, begin: Callable[[], StepEnd | None]) -> None:
        """A long loop is played flat out between the window's frames, so it can be paused."""
        if not self._step_end:
            self._step(lambda: None)
            self._step_end = begin()
            self.running = self._step_end is not None

    def _run(self) -> None:
        running = not self.running
        self._step(lambda: self.debugger.seek(0) if self.debugger.episode.over else None)
        self.running = running

    def restart(self) -> None:
        running = self.running
        self._step(lambda: self.debugger.restart(self.desk.seed, self.desk.slip))
        self.running = running

    def _toggle_paths(self) -> None:
        self.shows_paths = not self.shows_paths

    def _seek_end(self) -> None:
        self._step(lambda: None)
        self._seeking_end = True

    def _change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def _take_over(self) -> None:
        driving = not self.driving
        self.leave()
        self.driving, self.running = driving, not driving

    def _begin_typing(self) -> None:
        self.leave()
        self.panel.typing = True
        self.panel.code.reveal(*self.source.buffer.caret)

    def _escape(self) -> None:
        if self.driving:
            self._take_over()
        self.panel.typing = False

    def _apply(self) -> None:
        was_over = self.debugger.episode.over
        if self.source.apply():
            self.running |= was_over
            self.desk.say("Applied.", theme.GREEN)
        elif line := self.source.error_line:
            self.panel.code.reveal(line - 1, margin=6)

    def _save(self, rename: bool = False) -> None:
        if self.source.unapplied:
            self._apply()
        self.desk.save(
            "program" if self.debugger.program else "network", self.source.home, self.source.save, rename
        )

    def _mind_the_file(self) -> None:
        """What another editor saves replaces unsaved changes only if the user says so."""
        changed = self.source.home.changed_outside
        if changed and not self.source.unsaved:
            self._reload()
        elif changed and not self._told_of_change:
            self.let_go()
            message = f"Another program has changed {self.source.name}, and you have changes here too."
            answers: dict[str, Answer] = {"Keep mine": lambda _: None, "Reload": lambda _: self._reload()}
            self.desk.ask("Reload the program?", message, answers)
        self._told_of_change = changed

    def _reload(self) -> None:
        had_changes, was_over = self.source.unsaved, self.debugger.episode.over
        if self.source.reload():
            self.running |= was_over and not self.source.error
            self.desk.say(
                f"Reloaded {self.source.name}." + " Ctrl+Z in the source brings yours back." * had_changes
            )
            if self.source.error and not self.debugger.program:
                self.desk.complain(self.source.error)
