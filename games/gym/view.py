"""Shows an environment's own picture where it offers one, and otherwise a gauge for each sensor."""

import weakref
from copy import copy
from functools import cache
from typing import Any

import numpy as np
import pygame

from gpagents.games.custom.view import GaugeView
from gpagents.games.gym.fleet import fleet_of, reporting
from gpagents.games.gym.pool import Pool
from gpagents.games.gym.world import World
from gpagents.levels.model import Level


@cache
def _renderers(pool: Pool) -> Pool | None:
    """Copies that draw, if any can. They stay open until exit, because closing one may shut pygame down."""
    env = pool.take()
    pool.give_back([env])
    can_draw = "rgb_array" in env.metadata.get("render_modes", ())
    return Pool(pool.env_id, render_mode="rgb_array") if can_draw else None


class EnvironmentView(GaugeView):
    size = (600, 400)

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self._env: Any = None
        self._shown: tuple[int, list[Any]] = (-1, [])

    def draw_scene(self, surface: pygame.Surface, w: World) -> None:
        fleet = fleet_of(w)
        with reporting(fleet.env_id):
            if not (renderers := _renderers(fleet.pool)):
                return super().draw_scene(surface, w)
            if self._env is None:
                self._env = renderers.take()
                weakref.finalize(self, renderers.give_back, [self._env])
            self._catch_up(*fleet.history(w, int(w.s.node)))
            picture = pygame.surfarray.make_surface(self._env.render().swapaxes(0, 1))
        area = picture.get_rect().fit(surface.get_rect())
        surface.blit(pygame.transform.smoothscale(picture, area.size), area)

    def _catch_up(self, seed: int, actions: list[Any]) -> None:
        """Bring the view's own copy of the environment to the same step, from the start only if need be."""
        shown_seed, done = self._shown
        if seed != shown_seed or not np.array_equal(actions[: len(done)], done):
            self._env.reset(seed=seed)
            done = []
        for action in actions[len(done) :]:
            self._env.step(copy(action))
        self._shown = seed, actions


VIEW = EnvironmentView
