"""The Python side of a world: it takes the steps that the compiled rules ask of the real environment."""

import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.gym.pool import Environment, Pool, without_checks
from gpagents.games.gym.spaces import Translation
from gpagents.games.gym.world import BUCKETS, World
from gpagents.games.numba_internals.callbacks import Callback, address_of
from gpagents.games.state import Outcome, scramble

POLL_SECONDS = 0.01

_PLAYING, _LOST, _TIMEOUT = Outcome.PLAYING.value, Outcome.LOST.value, Outcome.TIMEOUT.value
_FLEETS: dict[int, "Fleet"] = {}


@contextmanager
def reporting(env_id: str) -> Iterator[None]:
    """For calls into an environment, which is somebody else's code."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = f"the environment failed with {type(error).__name__}: {error}"
        raise InputError(f"gym:{env_id}", cause, "Check that it runs under gymnasium.make alone.") from None


class _Halt(BaseException):
    """Not an `Exception`, so that it isn't reported as the environment's."""


class Fleet:
    def __init__(self, pool: Pool, translation: Translation, w: World) -> None:
        self.pool, self.env_id, self._translation = pool, pool.env_id, translation
        self.steps = 0
        """Taken by the real environment, replays included."""
        self._seeds: dict[int, int] = {}
        self._borrowed: list[Environment] = []
        self._next_poll = 0.0
        self._failure: BaseException | None = None
        pool.serve(self, self._borrowed)
        # A world may hold only what Numba can type, so its fleet is found by its array.
        _FLEETS[id(w.nodes)] = self
        weakref.finalize(w.nodes, _FLEETS.pop, id(w.nodes))

    @contextmanager
    def serving(self, w: World, seeds: Iterable[int], should_stop: Callable[[], bool]) -> Iterator[None]:
        """Compiled code may play on these seeds inside the block, which then raises what a step raised.

        After a failure, or once `should_stop`, every episode that needs a new step is `CUT_SHORT`.
        """
        self._seeds |= {scramble(seed): seed for seed in seeds}
        steps = self._take_steps(w, should_stop)
        next(steps)
        # A generator resumes inside its `try`, where a function could meet Ctrl-C before it got there.
        callback = Callback(steps.__next__)
        w.tree.callback = address_of(callback)
        try:
            yield
        finally:
            failure, self._failure = self._failure, None
        if failure and not isinstance(failure, _Halt):
            raise failure
        if w.tree.used == len(w.nodes):
            raise InputError(f"gym:{self.env_id}", "this episode has run out of memory", "Restart it.")

    def path(self, w: World, node: int) -> list[int]:
        """The nodes from an episode's start to `node`."""
        parent_of, path = cast(NDArray[Any], w.nodes)["parent"].item, []
        while node >= BUCKETS:
            path.append(node)
            node = parent_of(node)
        return path[::-1]

    def history(self, w: World, node: int) -> tuple[int, list[Any]]:
        """The seed, and then the actions, that lead to a node."""
        start, *path = self.path(w, node)
        return self._seeds[int(w.nodes[start].action)], list(map(self._sender(w), path))

    def _sender(self, w: World) -> Callable[[int], Any]:
        """Gives the action that leads to a node. An array is new each time, as many scale it in place."""
        actions, action_of = self._translation.actions, cast(NDArray[Any], w.nodes)["action"].item
        if not self._translation.dtype:
            return lambda node: actions[action_of(node)]
        dtype, sent = np.dtype(self._translation.dtype), w.sent.reshape(-1, *self._translation.shape)
        if dtype.kind == "f":
            return lambda node: sent[node, ...].astype(dtype)
        return lambda node: np.array(np.rint(sent[node]), dtype)

    def _take_steps(self, w: World, should_stop: Callable[[], bool]) -> Iterator[None]:
        """Fills in the tree's next node each time that it is resumed."""
        nodes, observations, action_for = cast(NDArray[Any], w.nodes), w.observations, self._sender(w)
        parent_of, rewards, endings = nodes["parent"].item, nodes["reward"], nodes["ending"]
        tree, clock = cast(Any, w.tree).base.item, time.perf_counter
        try:
            with reporting(self.env_id):
                while True:
                    yield
                    if clock() > self._next_poll:
                        self._poll(should_stop)
                    node, standing, _ = tree(0)
                    if (parent := parent_of(node)) < BUCKETS:
                        observation, reward, ending = self._reset(self.history(w, node)[0]), 0.0, _PLAYING
                    else:
                        if parent != standing:
                            self._replay(w, parent, should_stop)
                        observation, reward, terminated, truncated, _ = self._step(action_for(node))
                        ending = _LOST if terminated else _TIMEOUT if truncated else _PLAYING
                    try:
                        observations[node], rewards[node] = observation, reward
                    except ValueError:
                        observations[node], rewards[node] = np.ravel(observation), float(reward)
                    endings[node] = ending
                    self.steps += 1
        except GeneratorExit:
            raise
        except BaseException as error:
            self._failure = error
        while True:
            yield

    def _poll(self, should_stop: Callable[[], bool]) -> None:
        if should_stop():
            raise _Halt
        self._next_poll = time.perf_counter() + POLL_SECONDS

    def _reset(self, seed: int) -> Any:
        if not self._borrowed:
            self._borrowed.append(env := self.pool.take())
            self._step = without_checks(env).step
        return self._borrowed[0].reset(seed=seed)[0]

    def _replay(self, w: World, node: int, should_stop: Callable[[], bool]) -> None:
        """Environments can't be copied in general, so a fork is reached by playing up to it again."""
        seed, actions = self.history(w, node)
        observation = self._reset(seed)
        for action in actions:
            if time.perf_counter() > self._next_poll:
                self._poll(should_stop)
            observation = self._step(action)[0]
        self.steps += len(actions)
        if not np.array_equal(np.ravel(observation), w.observations[node], equal_nan=True):
            raise InputError(
                f"gym:{self.env_id}",
                "the same seed and actions gave a different episode",
                "Draw all its random numbers from `self.np_random`, and let `reset` clear all its state.",
            )


def fleet_of(w: World) -> Fleet:
    return _FLEETS[id(w.nodes)]
