"""A ready host, for an exported Python module that plays one of the games of gpagents."""

from typing import Any, NamedTuple

from gpagents.engine.episode import Episode
from gpagents.engine.runner import Snapshot
from gpagents.games import imagining
from gpagents.games.state import NO_ACTION, Outcome


class _Saved(NamedTuple):
    episode: Episode
    game: Snapshot


class EpisodeHost:
    """What an exported agent that looks ahead asks for. `step` plays the real frames of `episode` too."""

    def __init__(self, episode: Episode) -> None:
        self._real = self._episode = episode
        # Imagined frames are played on a copy, which doesn't slip.
        self._copy = Episode(episode.level, world=episode.world)
        self._words = words = episode.game.vocabulary
        self._bits = {word.name: 1 << index for index, word in enumerate(words.controls)}
        self._actions = {word.name: index for index, word in enumerate(words.actions)}

    def sensors(self) -> dict[str, float]:
        """Every sensor's reading, by name."""
        return dict(zip(self._words.sensor_ids, self._episode.sensors().tolist(), strict=True))

    def step(self, controls: Any) -> dict[str, float]:
        """Play one frame with what an agent's `act` returned, and return the new readings."""
        for index, word in enumerate(self._words.axes):
            self._episode.world.s.axis_values[index] = controls.axes[word.name]
        action = NO_ACTION if controls.action is None else self._actions[controls.action]
        self._episode.press(sum(self._bits[name] for name in controls.held), action, controls.argument)
        return self.sensors()

    def save(self) -> _Saved:
        """Begin to imagine, until the result is given to `restore`."""
        if self._episode is self._copy:
            return _Saved(self._copy, self._copy.save().game)
        # A snapshot that is taken while the engine imagines has the imagined dice.
        imagining.save(self._real.world)
        game = self._real.save().game
        imagining.restore(self._real.world)
        self._copy.take_over(game)
        self._episode = self._copy
        return _Saved(self._real, game)

    def restore(self, saved: _Saved) -> None:
        self._episode = saved.episode
        if saved.episode is self._copy:
            self._copy.take_over(saved.game)

    def outcome(self) -> str:
        """`playing`, `won` or `lost`."""
        return {Outcome.PLAYING: "playing", Outcome.WON: "won"}.get(self._episode.outcome, "lost")

    def place(self) -> int:
        return int(self._episode.world.s.place)

    def held(self) -> frozenset[str]:
        """The controls that the last frame held, which after a slip are not those that it was given."""
        held = int(self._episode.world.s.held)
        return frozenset(name for name, bit in self._bits.items() if held & bit)
