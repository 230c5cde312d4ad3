"""Our games as Gymnasium environments. Importing this registers `gpagents/Pathfinder-v0` and the rest."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games import game_names, get_game
from gpagents.games.gym import gymnasium as import_gymnasium
from gpagents.games.state import NO_ACTION, Outcome, set_axis
from gpagents.games.vocabulary import Vocabulary
from gpagents.levels.builtin import builtin_levels
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.loading import load_levels

if TYPE_CHECKING:
    import gymnasium

    from gpagents.games.drawing.view import View
else:
    gymnasium = import_gymnasium("gpagents.gym")

Observation = NDArray[np.float32]

_FARTHEST = 1e9
"""A sensor's declared range is where its useful constants lie; its readings may go beyond."""


def _deeds(vocabulary: Vocabulary) -> list[tuple[int, int]]:
    """Each (action, argument) that a step may take. Doing nothing comes first, where that is a move."""
    deeds = [(NO_ACTION, 0)] if vocabulary.waits or vocabulary.controls or vocabulary.axes else []
    for index, word in enumerate(vocabulary.actions):
        low, high = map(int, word.bounds)
        deeds += [
            (index, value) for value in (range(low, high + 1, math.ceil(word.step)) if word.numeric else [0])
        ]
    return deeds


class GameEnv(gymnasium.Env[Observation, Any]):
    """Any levels of one game. `reset(seed=n)` starts the episode that `gpagents run --seed n` plays."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}  # noqa: RUF012

    def __init__(
        self,
        level: LevelSources,
        sensors: Sequence[str] | str | None = None,
        reward: Literal["progress", "score"] = "progress",
        frame_skip: int = 1,
        render_mode: str | None = None,
        **options: Unpack[LevelOptions],
    ) -> None:
        if reward not in ("progress", "score"):
            raise InputError("reward", f"can't be {reward!r}", 'Give "progress" or "score".')
        if not isinstance(frame_skip, int | np.integer) or frame_skip < 1:
            raise InputError("frame_skip", f"can't be {frame_skip!r}", "Give a whole number from 1 up.")
        if render_mode not in (None, "rgb_array"):
            raise InputError("render_mode", f"can't be {render_mode!r}", 'Give "rgb_array".')
        self._levels, self._reward, self._frame_skip = load_levels(level, **options), reward, frame_skip
        game = get_game(self._levels[0].game)
        self._levels = load_levels(self._levels, game=game.name)
        vocabulary, self.render_mode = game.vocabulary, render_mode
        self.metadata = {**self.metadata, "render_fps": max(1, game.frame_rate // frame_skip)}
        usual = vocabulary.pick_sensors(vocabulary.network_inputs) or game.default_sensors(self._levels[0])
        usual += game.optional_in_use(vocabulary.sensors, self._levels)
        names = sensors.split(",") if isinstance(sensors, str) else sensors or ["default"]
        self._sensors = np.array(vocabulary.pick_sensors(names, usual), np.int64)
        self.sensor_names = [vocabulary.sensors[index].name for index in self._sensors]
        numeric = np.array([vocabulary.sensors[index].numeric for index in self._sensors])
        low, high = (
            np.where(numeric, *ends).astype(np.float32) for ends in ((-_FARTHEST, 0), (_FARTHEST, 1))
        )
        self.observation_space = gymnasium.spaces.Box(low, high)
        in_use = game.optional_in_use(vocabulary.controls, self._levels)
        self._controls = [
            at for at, word in enumerate(vocabulary.controls) if not word.optional or at in in_use
        ]
        self._buttons, self._deeds = len(self._controls), _deeds(vocabulary)
        if not vocabulary.controls:
            self.action_space = gymnasium.spaces.Discrete(len(self._deeds))
        elif not vocabulary.actions:
            self.action_space = gymnasium.spaces.MultiBinary(self._buttons)
        else:
            self.action_space = gymnasium.spaces.MultiDiscrete([2] * self._buttons + [len(self._deeds)])
        self._axes = len(vocabulary.axes)
        if self._axes:
            box = gymnasium.spaces.Box(*np.array([axis.bounds for axis in vocabulary.axes], np.float32).T)
            has_more = vocabulary.controls or (vocabulary.actions and not vocabulary.binned_actions)
            self.action_space = gymnasium.spaces.Tuple((self.action_space, box)) if has_more else box
        self._episode = Episode(self._levels[0])
        self._view: View | None = None
        self._picture_size: tuple[int, int] | None = None
        self._earned = 0.0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        level = self._levels[self.np_random.integers(len(self._levels))]
        if level is not self._episode.level:
            self._episode, self._view = Episode(level), None
        self._episode.restart(int(self.np_random.integers(2**31)) if seed is None else seed % 2**31)
        self._earned = 0.0
        return self._observe(), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode, (held, deed, axes) = self._episode, self._read(action)
        for axis, value in enumerate(axes):
            set_axis(episode.world, axis, value)
        episode.press(held, *self._deeds[deed])
        for _ in range(self._frame_skip - 1):
            episode.press(held)
        outcome, before, s = episode.outcome, self._earned, episode.world.s
        if self._reward == "score":
            self._earned = float(s.score)
        else:
            self._earned = 2.0 if outcome == Outcome.WON else max(before, float(s.progress))
        truncated = outcome == Outcome.TIMEOUT
        return self._observe(), self._earned - before, episode.over and not truncated, truncated, self._info()

    def render(self) -> Any:
        if not self.render_mode:
            return None
        from gpagents.games.drawing.view import pygame, view_of  # type: ignore[attr-defined]

        self._view = self._view or view_of(self._episode.game, self._episode.level)
        # Video recorders need one size, whichever level is being played.
        self._picture_size = self._picture_size or self._view.size
        surface = pygame.Surface(self._picture_size)
        self._view.draw(surface, self._episode.world)
        return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1))

    def __getstate__(self) -> dict[str, Any]:
        """A view holds pygame's surfaces, which can't be pickled. It is made again when needed."""
        return {**self.__dict__, "_view": None}

    def _read(self, action: Any) -> tuple[int, int, list[float]]:
        """The controls to hold, the index of the deed, and the axes."""
        space = self.action_space
        spaces = space.spaces if isinstance(space, gymnasium.spaces.Tuple) else (space,)
        try:
            given = zip(action if len(spaces) > 1 else [action], spaces, strict=True)
            parts = [n for part, own in given for n in np.array(part, float).reshape(own.shape or ()).flat]
        except (TypeError, ValueError):
            raise self._refusal(action) from None
        whole, axes = parts[: len(parts) - self._axes], parts[len(parts) - self._axes :]
        buttons, deed = whole[: self._buttons], whole[-1] if len(whole) > self._buttons else 0
        if not {*buttons} <= {0, 1} or deed not in range(len(self._deeds)) or any(map(math.isnan, axes)):
            raise self._refusal(action)
        return sum(int(down) << at for at, down in zip(self._controls, buttons, strict=True)), int(deed), axes

    def _refusal(self, action: Any) -> InputError:
        return InputError("action", f"can't be {action!r}", f"Give one in {self.action_space}.")

    def _observe(self) -> Observation:
        return np.asarray(self._episode.sensors()[self._sensors].clip(-_FARTHEST, _FARTHEST), np.float32)

    def _info(self) -> dict[str, Any]:
        episode = self._episode
        return {"outcome": episode.outcome.name.lower(), "score": float(episode.world.s.score)}


def _register(game: str) -> None:
    labels = [level.label for level in builtin_levels(game)]
    level = f"{game}/standard" if f"{game}/standard" in labels else labels[0]
    options = {"level": level, "game": game}
    gymnasium.register(f"gpagents/{game.capitalize()}-v0", f"{__name__}:GameEnv", kwargs=options)


for _game in game_names():
    _register(_game)
