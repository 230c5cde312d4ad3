"""Shows an environment's own picture where it offers one, and otherwise a gauge for each sensor."""

from typing import Any

import pygame

from gpagents.games.custom.view import GaugeView
from gpagents.games.gym.fleet import fleet_of, make, reporting
from gpagents.games.gym.world import World
from gpagents.levels.model import Level


class EnvironmentView(GaugeView):
    size = (600, 400)

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self._env: Any = None
        self._shown: tuple[int, list[Any]] = (-1, [])

    def draw_scene(self, surface: pygame.Surface, w: World) -> None:
        fleet = fleet_of(w)
        with reporting(fleet.env_id):
            self._env = self._env or make(fleet.env_id)
            if "rgb_array" not in self._env.metadata.get("render_modes", ()):
                return super().draw_scene(surface, w)
            if not self._env.render_mode:
                self._env = make(fleet.env_id, render_mode="rgb_array")
            self._catch_up(*fleet.history(w, int(w.s.node)))
            picture = pygame.surfarray.make_surface(self._env.render().swapaxes(0, 1))
        area = picture.get_rect().fit(surface.get_rect())
        surface.blit(pygame.transform.smoothscale(picture, area.size), area)

    def _catch_up(self, seed: int, actions: list[Any]) -> None:
        """Bring the view's own copy of the environment to the same step, from the start only if need be."""
        shown_seed, done = self._shown
        if seed != shown_seed or list(map(id, actions[: len(done)])) != list(map(id, done)):
            self._env.reset(seed=seed)
            done = []
        for action in actions[len(done) :]:
            self._env.step(action)
        self._shown = seed, actions


VIEW = EnvironmentView
