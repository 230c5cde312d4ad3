"""Doing beforehand, on any thread, all that is slow the first time that a level is played."""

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
        latest = self._latest
        if latest is None or latest[0] is not level or not level.grids:
            latest = self._latest = level, self._game.build(level)
        return latest[1]

    def run(self, level: Level, agent: Agent | None = None) -> World:
        """Prepare the level, to be played by hand and by agents of this one's kind."""
        with self._lock:
            world = self.world_of(level)
            if self.is_first(None):
                episode = Episode(level, world=world)
                episode.sensors()
                if not is_cubic(self._game):
                    view_of(self._game, level).draw(pygame.Surface((64, 64)), episode.world, senses=True)
                self._played.add(type(None))
            if agent and self.is_first(agent):
                Debugger(agent, level, world=world).step_instruction()
                self._played.add(type(agent))
            return world
