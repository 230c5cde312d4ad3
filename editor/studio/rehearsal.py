"""Doing beforehand, on any thread, all that is slow the first time that a level is played."""

import gc
import threading

import pygame

from gpagents.agents import Agent
from gpagents.editor.debugging.debugger import Debugger
from gpagents.editor.documents.level_editor import is_cubic
from gpagents.engine.episode import Episode
from gpagents.games.contract import Game
from gpagents.games.drawing.view import view_of
from gpagents.games.state import World
from gpagents.levels.model import Level


class Rehearsal:
    """The window's thread must never be first to call a kernel: even loading one waits for any compiler."""

    def __init__(self, game: Game, debugger: Debugger | None = None) -> None:
        self._game, self._lock = game, threading.Lock()
        self._latest = (debugger.level, debugger.episode.world) if debugger else None
        self._played: set[type] = set()

    def is_first(self, agent: Agent | None) -> bool:
        """Whether `run` may have to compile."""
        return type(agent) not in self._played

    def world_of(self, level: Level) -> World:
        """Quick after `run`. A world without grids costs little, and Gymnasium's can't be shared."""
        if level.grids and (latest := self._latest) and latest[0] is level:
            return latest[1]
        # A large world is let go of before the next is made.
        latest = self._latest = None
        world = self._game.build(level)
        self._latest = level, world
        return world

    def run(self, level: Level, agent: Agent | None = None) -> World:
        """Prepare the level, to be played by hand and by agents of this one's kind."""
        with self._lock:
            world = self.world_of(level)
            if self.is_first(None):
                episode = Episode(level, world=world)
                episode.sensors()
                if not is_cubic(self._game):
                    view_of(self._game, level).draw(pygame.Surface((64, 64)), episode.world, senses=True)
                self._note_played(None)
            if agent and self.is_first(agent):
                Debugger(agent, level, world=world).step_instruction()
                self._note_played(agent)
            return world

    def _note_played(self, agent: Agent | None) -> None:
        self._played.add(type(agent))
        # Numba has now made so many lasting objects that each scan of them would stall the window.
        gc.freeze()
