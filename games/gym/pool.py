"""Making, lending and closing the copies of an environment."""

import atexit
import logging
import weakref
from collections.abc import Iterable
from threading import RLock
from typing import Any

from gpagents.games.gym import gymnasium

Environment = Any

log = logging.getLogger(__name__)


def without_checks(env: Environment) -> Environment:
    """Less the wrapper that only checks that `reset` comes before `step`."""
    return env.env if type(env) is gymnasium().wrappers.OrderEnforcing else env


class Pool:
    """A copy may hold a process or a file, so each is reused, and all are closed by the time Python exits."""

    def __init__(self, env_id: str, **options: object) -> None:
        self.env_id, self._options = env_id, options
        self._made: list[Environment] = []
        self._spare: list[Environment] = []
        self._users = 0
        # The garbage collector lets users go on any thread, at any moment.
        self._lock = RLock()

    def take(self) -> Environment:
        with self._lock:
            if self._spare:
                return self._spare.pop()
            # The level's setting takes the place of Gymnasium's time limit.
            env = gymnasium().make(
                self.env_id, max_episode_steps=-1, disable_env_checker=True, **self._options
            )
            if not self._made:
                # Registered this late, it runs before the exit handlers of the environment's own module.
                atexit.register(self.close)
            self._made.append(env)
            return env

    def give_back(self, envs: Iterable[Environment]) -> None:
        self._spare += envs

    def serve(self, user: object, borrowed: list[Environment]) -> None:
        """When `user` is gone, take back what it has borrowed. When the last user is gone, close."""
        with self._lock:
            self._users += 1
        weakref.finalize(user, self._release, borrowed)

    def close(self) -> None:
        with self._lock:
            made, self._made, self._spare = self._made, [], []
            atexit.unregister(self.close)
        for env in made:
            try:
                env.close()
            except Exception as error:
                log.warning("gym:%s: closing failed with %s: %s", self.env_id, type(error).__name__, error)

    def _release(self, borrowed: list[Environment]) -> None:
        with self._lock:
            self.give_back(borrowed)
            self._users -= 1
            if not self._users:
                self.close()
