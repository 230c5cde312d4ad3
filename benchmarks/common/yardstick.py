"""The yardstick for frame rates: gymnax's FourRooms, vmapped and scanned under random actions."""

import time
from functools import cache, partial

from benchmarks.common import one_core
from benchmarks.common.process import in_new_process

_STEPS = 100


def _measure(environments: int) -> float:
    import gymnax
    import jax

    env, params = gymnax.make("FourRooms-misc")

    # Keys and actions are drawn beforehand, so that only the stepping is timed.
    keys = jax.random.split(jax.random.key(0), (_STEPS, environments))
    actions = jax.random.randint(jax.random.key(1), (_STEPS, environments), 0, env.num_actions)
    _, first = jax.vmap(env.reset, (0, None))(keys[0], params)

    def step(state: object, inputs: tuple[jax.Array, jax.Array]) -> tuple[object, jax.Array]:
        seen, state, reward, *_ = jax.vmap(env.step, (0, 0, 0, None))(inputs[0], state, inputs[1], params)
        return state, reward.sum() + seen.sum()

    play = jax.jit(partial(jax.lax.scan, step))
    jax.block_until_ready(play(first, (keys, actions)))
    times = []
    for _ in range(5):
        began = time.perf_counter()
        jax.block_until_ready(play(first, (keys, actions)))
        times.append(time.perf_counter() - began)
    return environments * _STEPS / min(times)


def _best_rate() -> float:
    return max(map(_measure, (1024, 4096, 16384)))


@cache
def yardstick() -> float:
    """Steps a second on one core, at gymnax's best batch size. JAX gets a process of its own."""
    with one_core():
        return in_new_process(_best_rate, imports=())
