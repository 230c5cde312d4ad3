"""The copies of an environment that grow a world's tree, each standing at one of its nodes."""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.gym.pool import Environment, Pool
from gpagents.games.gym.world import BUCKETS, UNSEEN, World
from gpagents.games.state import Outcome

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


def send(env: Environment, action: Any) -> Any:
    """Take a step. The environment gets a copy of the action, since many scale or clip it in place."""
    return env.step(copy(action))


class Fleet:
    def __init__(self, pool: Pool, actions: Sequence[Any], w: World) -> None:
        """`actions` holds what the environment is sent for each of the game's actions."""
        self.pool, self.env_id, self.actions = pool, pool.env_id, actions
        self.size = BUCKETS
        """Nodes in use."""
        self.steps = 0
        """Taken by real environments, replays included."""
        self._seeds: dict[int, int] = {}
        self._standing: dict[int, Environment] = {}
        pool.serve(self, self._standing)
        # A world may hold only what Numba can type, so its fleet is found by its array.
        _FLEETS[id(w.nodes)] = self
        weakref.finalize(w.nodes, _FLEETS.pop, id(w.nodes))

    def forget(self, w: World) -> None:
        cast(NDArray[Any], w.nodes)["first_child"][:BUCKETS] = UNSEEN
        self.size, self._seeds = BUCKETS, {}
        self._keep_only(set())

    def history(self, w: World, node: int) -> tuple[int, list[Any]]:
        """The seed, and then the actions, that lead to a node."""
        nodes = cast(NDArray[Any], w.nodes)
        parents, actions, path = nodes["parent"], nodes["action"], []
        while node not in self._seeds:
            path.append(self.actions[actions.item(node)])
            node = parents.item(node)
        return self._seeds[node], path[::-1]

    def grow(self, w: World, wanted: Mapping[tuple[int, int], int]) -> None:
        """Add a node, still unlinked, for each (parent, action). Its value is the seed, if it is a start."""
        self._keep_only({parent for parent, _ in wanted})
        standing = self._standing
        rows, observations = [], []
        with reporting(self.env_id):
            for node, ((parent, action), seed) in enumerate(wanted.items(), self.size):
                if parent < BUCKETS:
                    self._seeds[node], env = seed, self.pool.take()
                    observation, reward, ending = env.reset(seed=seed)[0], 0.0, _PLAYING
                else:
                    env = standing.pop(parent) if parent in standing else self._replay(w, parent)
                    observation, reward, terminated, truncated, _ = send(env, self.actions[action])
                    ending = _LOST if terminated else _TIMEOUT if truncated else _PLAYING
                rows.append((parent, action, ending, UNSEEN, UNSEEN, float(reward)))
                # Copies of an environment may all return the same buffer.
                observations.append(np.array(observation))
                standing[node] = env
            added = slice(self.size, self.size + len(rows))
            if added.stop > len(w.nodes):
                raise InputError(f"gym:{self.env_id}", "this episode has run out of memory", "Restart it.")
            w.observations[added] = np.array(observations).reshape(len(rows), -1)
        cast(NDArray[Any], w.nodes)[added] = rows
        self.size, self.steps = added.stop, self.steps + len(rows)

    def _keep_only(self, nodes: set[int]) -> None:
        self.pool.give_back([self._standing.pop(node) for node in self._standing.keys() - nodes])

    def _replay(self, w: World, node: int) -> Environment:
        """Environments can't be copied in general, so a fork is reached by playing up to it again."""
        env, (seed, actions) = self.pool.take(), self.history(w, node)
        observation = env.reset(seed=seed)[0]
        for action in actions:
            observation = send(env, action)[0]
        self.steps += len(actions)
        if not np.array_equal(np.ravel(observation), w.observations[node], equal_nan=True):
            raise InputError(
                f"gym:{self.env_id}",
                "the same seed and actions gave a different episode",
                "Draw all its random numbers from `self.np_random`, and let `reset` clear all its state.",
            )
        return env


def fleet_of(w: World) -> Fleet:
    return _FLEETS[id(w.nodes)]
