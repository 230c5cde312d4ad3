"""What playing and watching share: an episode on the stage, its live values, and a person's controls."""

from abc import abstractmethod
from collections.abc import Sequence

import pygame

from gpagents.editor.debugging.choices import ImaginedMove
from gpagents.editor.studio import theme
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.driver import Driver
from gpagents.editor.studio.panels.inspector import Inspector
from gpagents.editor.studio.screens.screen import Screen
from gpagents.engine.episode import Episode
from gpagents.games.drawing.shapes import Colour, badge
from gpagents.games.state import Outcome


class EpisodeScreen(Screen):
    def __init__(self, desk: Desk, senses: bool) -> None:
        super().__init__(desk)
        self.driver, self.inspector = Driver(desk), Inspector(desk)
        self._senses = senses
        self.senses_command = Command(
            "f8", "Draw what the sensors touch", self._toggle_senses, "Senses", lit=lambda: self._senses
        )
        self.seed_command = Command(
            "f9", "Start again with the next seed", self._next_seed, "Next seed", enabled=self.varies
        )
        slips = Command(
            "shift+f9",
            "Start again with slips, or without: presses may land late",
            self._toggle_slips,
            "Slips",
            lit=lambda: desk.slip > 0,
        )
        self.slip_commands = [slips] if desk.game.vocabulary.controls else []

    @property
    @abstractmethod
    def episode(self) -> Episode: ...

    @abstractmethod
    def restart(self) -> None:
        """With the desk's seed and slip."""

    @property
    def status(self) -> str:
        episode = self.episode
        dice = f"   seed {episode.seed}" * self.varies() + f"   slip {episode.slip:g}" * bool(episode.slip)
        return f"frame {episode.frame:,}{dice}"

    def varies(self) -> bool:
        return bool(self.episode.world.rules.varies or self.episode.slip)

    def handle(self, event: pygame.Event) -> bool:
        self.inspector.handle(event)
        self.desk.stage.handle(event, self.desk.ui.pointer, self.desk.host.captured)
        return False

    def draw_stage(
        self, surface: pygame.Surface, steered: bool, banner: str, moves: Sequence[ImaginedMove] = ()
    ) -> None:
        """Once the episode is over, its ending takes the banner's place."""
        episode = self.episode
        self.desk.stage.draw(
            surface, episode.level, episode.world, self._senses, steered=steered, moves=moves
        )
        colour: Colour = theme.TEXT
        if episode.over:
            banner = f"{episode.outcome.name.title()} in frame {episode.frame:,}"
            colour = theme.GREEN if episode.outcome == Outcome.WON else theme.RED
        if banner:
            badge(surface, banner, (self.area.centerx, self.area.top + 48), 16, colour, "midtop")

    def _toggle_senses(self) -> None:
        self._senses = not self._senses

    def _toggle_slips(self) -> None:
        self.desk.toggle_slips()
        self.restart()

    def _next_seed(self) -> None:
        self.desk.seed += 1
        self.restart()
