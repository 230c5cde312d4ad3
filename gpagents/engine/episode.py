"""One episode, played a frame or an instruction at a time: for windows, traces and pictures."""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.displayed import Displayed
from gpagents.engine.brains import Brain
from gpagents.engine.gym_runner import GymRunner
from gpagents.engine.rollout import Start
from gpagents.engine.runner import NO_TRAIL, EpisodeRunner, Snapshot, Trail, bytes_of, requests
from gpagents.engine.runners import open_runner
from gpagents.errors import InputError
from gpagents.games import choose_game, get_game, source_of
from gpagents.games.imagining import is_imagining
from gpagents.games.state import NEVER, NO_ACTION, Outcome, World
from gpagents.languages.limits import MAX_IMAGINED_FRAMES, MAX_MOVES
from gpagents.languages.machine import Programs, execute_one, idler
from gpagents.levels.model import Level

_TRAIL_CHUNK = 65_536


class Bookmark(NamedTuple):
    """The game and the agent's memory at one moment."""

    game: Snapshot
    memory: NDArray[np.uint8]
    level: Level
    agents: object
    """These two are checked on restoring: with another level or agent, the saved indices would be invalid."""


class Episode(Displayed):
    """Plays the first agent of `brain` (see `agents.brain_of`), or just what `press` is given."""

    def __init__(
        self,
        level: Level,
        brain: Brain | None = None,
        seed: int = 0,
        world: World | None = None,
        slip: float = 0,
    ) -> None:
        """Pass the `world` of an earlier episode on this level to skip preparing it again."""
        self.level, self.seed, self.slip = level, seed, slip
        # A brain's second field is a read-only array that its copies share, so it identifies the agents.
        self._agents = brain and cast(tuple[object, ...], brain)[1]
        self.game = get_game(level.game, level.label)
        self._runner = open_runner(world or self.game.build(level), brain or idler())
        self.world, self.brain = self._runner.world, self._runner.brain
        # A person's controls go through the same compiled loop, as a program that has already decided.
        self._manual = open_runner(self.world, idler())
        self._manual.world, self._manual.state = self.world, self._runner.state
        self._request = requests([0], seed, slip=slip)
        self.imagined: Trail = NO_TRAIL
        """The frames that were imagined for the last `choose` that `execute` ran."""
        self.restart()

    @property
    def frame(self) -> int:
        return int(self.world.s.frame)

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.world.s.outcome)

    @property
    def has_agent(self) -> bool:
        return self._agents is not None

    @property
    def over(self) -> bool:
        return self.outcome != Outcome.PLAYING

    def restart(self, seed: int | None = None) -> None:
        self.seed = self.seed if seed is None else seed
        self._request["seed"] = self.seed
        self._play(self._runner, 0, Start.RESET)

    def advance(self, frames: int = 1) -> None:
        """Let the agent play, up to the end of the episode."""
        self._play(self._runner, frames, Start.AS_IT_STANDS)

    def record(self, frames: int = NEVER) -> Trail:
        """Like `advance`, and return what happened in each frame."""
        parts, last = [NO_TRAIL], self.frame + frames
        while not self.over and self.frame < last:
            part = np.zeros(min(_TRAIL_CHUNK, last - self.frame), NO_TRAIL.dtype)
            self._play(self._runner, len(part), Start.AS_IT_STANDS, part)
            parts.append(part[: self._request["frames"][0]])
        return np.concatenate(parts).astype(NO_TRAIL.dtype, copy=False)

    def execute(self) -> bool:
        """Run one instruction of a program. False means that the frame is ready for `advance`."""
        ran = isinstance(self.brain, Programs) and not self.over and execute_one(self.world, self.brain)
        self.finish_choice()
        return ran

    def finish_choice(self) -> None:
        """If an instruction has begun to imagine, go on until a move is chosen."""
        if is_imagining(self.world):
            trail = np.zeros(MAX_IMAGINED_FRAMES + MAX_MOVES, NO_TRAIL.dtype)
            self._play(self._runner, 0, Start.AS_IT_STANDS, trail)
            self.imagined = trail[: self._request["moments"][0]].copy()

    def press(self, held: int = 0, action: int = NO_ACTION, argument: int = 0) -> None:
        """Play one frame with these controls, while the agent stands by."""
        words = self.game.vocabulary
        if not (0 <= held < 1 << len(words.controls) and NO_ACTION <= action < len(words.actions)):
            cause = f"{words.game} has {len(words.controls)} controls and {len(words.actions)} actions"
            raise InputError("press", cause, "Give a bit for each held control, and an action's index.")
        if action != NO_ACTION and (word := words.actions[action]).numeric:
            low, high = word.bounds
            if not low <= argument <= high:
                raise InputError(
                    "press", f"`{word.name}` can't take {argument}", f"Give {low:g} to {high:g}."
                )
        machine = cast(Programs, self._manual.brain).memory
        machine.held, machine.action, machine.argument, machine.steps = held, action, argument, 0
        self._play(self._manual, 1, Start.AS_IT_STANDS)

    def sensors(self) -> NDArray[np.float64]:
        """Every sensor's reading, in the vocabulary's order."""
        readings = np.empty(len(self.game.vocabulary.sensors))
        self._runner.read_sensors(readings)
        return readings

    def readings(self) -> NDArray[np.float64]:
        """Play on to the end. Returns `[frame, sensor]`, from now to the last frame, both included."""
        rows = [self.sensors()]
        while not self.over:
            self.advance()
            rows.append(self.sensors())
        return np.array(rows)

    def axes(self) -> dict[str, float]:
        """Each axis by name. One that was never set is 0, or the end of its range that is nearest 0."""
        pairs = zip(self.game.vocabulary.axes, self.world.s.axis_values, strict=False)
        return {word.name: float(min(max(value, word.bounds[0]), word.bounds[1])) for word, value in pairs}

    def save(self) -> Bookmark:
        return Bookmark(self._runner.snapshot(), bytes_of(self.brain.memory).copy(), self.level, self._agents)

    def restore(self, bookmark: Bookmark) -> None:
        if bookmark.agents is not self._agents or (
            bookmark.level is not self.level and bookmark.level != self.level
        ):
            cause = "this bookmark is of another level or agent"
            raise InputError("restore", cause, "Restore it in the episode that saved it.")
        self.take_over(bookmark.game)
        bytes_of(self.brain.memory)[:] = bookmark.memory

    def take_over(self, snapshot: Snapshot) -> None:
        """Start the agent afresh in the middle of a game on this level."""
        self._play(self._runner, 0, snapshot)

    def __reduce__(self) -> tuple[object, ...]:
        """Copied one by one, the views of a state would no longer share their memory."""
        if isinstance(self._runner, GymRunner):
            raise TypeError("an episode of a Gymnasium environment can't be copied; replay its seed")
        moment = self._runner.snapshot(), bytes_of(self.brain.memory)
        return _unpickle, (source_of(self.game), self.level, self.brain, self.seed, self.slip, *moment)

    def _play(
        self, runner: EpisodeRunner, frames: int, start: Start | Snapshot, trail: Trail = NO_TRAIL
    ) -> None:
        self._request["allowance"] = frames
        runner.play(self._request, start, trail=trail)


def _unpickle(
    source: str,
    level: Level,
    brain: Brain,
    seed: int,
    slip: float,
    snapshot: Snapshot,
    memory: NDArray[np.uint8],
) -> Episode:
    choose_game(source)  # Another process doesn't know a user's game yet.
    episode = Episode(level, brain, seed, slip=slip)
    episode.take_over(snapshot)
    bytes_of(episode.brain.memory)[:] = memory
    return episode
