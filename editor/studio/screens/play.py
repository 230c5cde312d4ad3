"""Playing by hand, and keeping the run as a program."""

from pathlib import Path

import pygame

from gpagents.agents import agent_text
from gpagents.editor.documents.saving import Home
from gpagents.editor.studio import theme
from gpagents.editor.studio.commands import Command, key_name
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.screens.episode import EpisodeScreen
from gpagents.editor.studio.screens.screen import split_off_bottom
from gpagents.engine.episode import Episode
from gpagents.games.drawing.shapes import write
from gpagents.games.state import Controls
from gpagents.languages.program import SUFFIXES, Program
from gpagents.languages.recording import program_of_run
from gpagents.levels.model import Level

_KEY_ROW = 24


class PlayScreen(EpisodeScreen):
    side_width = 250

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, senses=False)
        self._episode = self._new_episode()
        self.frames: list[Controls] = []
        self.paused = False
        self.begun = False
        """Time stands still until the first key."""
        self.commands = [
            *(
                Command(key_name(keys[0]), label.replace("_", " ").capitalize())
                for keys, label, _ in self.driver.hands.bindings
            ),
            Command("p", "Pause or go on", self._pause, "Pause", "pause", lit=lambda: self.paused),
            Command("r", "Start again", self.restart, "Reset", "reset"),
            self.seed_command,
            *self.slip_commands,
            self.senses_command,
            Command(
                "ctrl+s", "Save this run as a program that replays it", self._save, "Save run", "save run"
            ),
            *desk.stage.commands,
        ]

    @property
    def hints(self) -> list[tuple[str, str]]:
        if self.episode.over:
            return [*super().hints[1:], ("F4", "edit the level"), ("F5", "evolve an agent")]
        mouse = [("Esc", "free the mouse") if self.desk.host.captured else ("Click", "look with the mouse")]
        return [*mouse * self.driver.hands.looks, *super().hints]

    @property
    def status(self) -> str:
        trial = self.desk.trial
        here = f"from {trial.spelt(trial.start)}; F2 plays from the start   " if trial and trial.start else ""
        return here + super().status

    @property
    def episode(self) -> Episode:
        return self._episode

    def program(self) -> Program:
        """The run so far."""
        level, outcome = self.episode.level, self.episode.outcome.name.lower()
        header = [f"Played by hand on {level.name}: {outcome} at frame {self.episode.frame}."]
        flags = [f"--seed {self.episode.seed}"] * self.varies()
        flags += [f"--slip {self.episode.slip:g}"] * bool(self.episode.slip)
        if self.desk.trial and level.start:
            changed = level.settings.items() - self.desk.editor.level.settings.items()
            flags += [
                f"--start {level.spelt(level.start)}",
                *(f"--set {key}={value}" for key, value in changed),
            ]
        header += [f"It replays with {' '.join(flags)}."] * bool(flags)
        return program_of_run(self.frames, self.desk.game.vocabulary, header)

    def enter(self) -> None:
        desk, episode = self.desk, self.episode
        if episode.level is not self._level or (episode.seed, episode.slip) != (desk.seed, desk.slip):
            self.restart()

    def let_go(self) -> None:
        self.driver.let_go()
        self.begun = False

    def restart(self) -> None:
        if self.episode.level is self._level and self.episode.slip == self.desk.slip:
            self.episode.restart(self.desk.seed)
        else:
            self._episode = self._new_episode()
        self.driver.hands.let_go()
        self.frames, self.paused, self.begun = [], False, False

    def lay_out(self, main: pygame.Rect, side: pygame.Rect) -> None:
        self.area = self.desk.stage.area = main
        height = theme.ROW + theme.GAP + _KEY_ROW * len(self.driver.hands.bindings)
        self._keys_area, self.inspector.area = split_off_bottom(side, max(120, side.height - height))

    def handle(self, event: pygame.Event) -> bool:
        super().handle(event)
        moved = not (self.paused or self.episode.over) and self.driver.handle(event)
        self.begun |= moved
        return moved

    def update(self, seconds: float) -> None:
        if self.begun and not self.paused:
            for controls in self.driver.frames(seconds):
                if not self.episode.over:
                    self.episode.press(*controls)
                    self.frames.append(controls)
        if self.episode.over:
            self.let_go()

    def draw(self, surface: pygame.Surface) -> None:
        invitation = "" if self.begun else "Press one of the game's keys to play"
        self.draw_stage(surface, True, "Paused" if self.paused else invitation)
        room = theme.heading(surface, "KEYS", self._keys_area)
        for row, binding in enumerate(self.driver.hands.bindings):
            left, middle = room.left + theme.GAP + 2, room.top + _KEY_ROW * row + _KEY_ROW // 2
            for key in dict.fromkeys(map(key_name, binding.keys[:2])):
                left = theme.keycap(surface, key, (left, middle)).right + 4
            at = (max(left + 4, room.left + 104), middle)
            write(surface, binding.label.replace("_", " "), at, theme.NORMAL, theme.TEXT, "midleft")
        self.inspector.draw(surface, self.episode, int(self.episode.world.s.held))

    @property
    def _level(self) -> Level:
        return self.desk.trial or self.desk.editor.level

    def _new_episode(self) -> Episode:
        level = self._level
        return Episode(
            level, seed=self.desk.seed, world=self.desk.rehearsal.world_of(level), slip=self.desk.slip
        )

    def _pause(self) -> None:
        self.driver.let_go()
        self.paused = not self.paused

    def _save(self) -> None:
        text, home = agent_text(self.program()), Home(None, SUFFIXES["basic"])

        def write_run(path: Path | None, force: bool) -> Path:
            return home.write(text, path, force)

        self.desk.save("run", home, write_run)
