"""An environment as compiled rules: a walk down the tree of all the steps that it has been seen to take.

For a seed, the same actions lead to the same observations. So each step is asked of Gymnasium once, and
kept as a node. `engine.gym_runner` grows the tree ahead of every episode, which then plays as in any game.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled
from gpagents.games.contract import Term
from gpagents.games.marks import Marks
from gpagents.games.records import Int32, Record
from gpagents.games.state import NO_ACTION, BaseRules, BaseState, Controls, Outcome

TERMS = (Term("return", "The return, scaled so that random play gets 0 and the threshold 1.", 1),)
RETURN = 0

BUCKETS = 4096
"""The first nodes are a hash table. Their children start episodes, and have a seed's key as action."""
UNSEEN = 0
_KEY_SHIFT = 20


class Node(Record):
    parent: Int32
    action: Int32
    """What leads here from the parent."""
    ending: Int32
    """The outcome, short of a win, of an episode that gets here."""
    first_child: Int32
    next_sibling: Int32
    reward: float


class Rules(BaseRules):
    threshold: float
    random_return: float
    return_scale: float
    resting_action: int
    """Taken until the agent first acts."""
    first_state: int
    """Of a Discrete observation."""
    width: int
    """The numbers in an observation. Sensors past them say whether a Discrete one is in some state."""


class State(BaseState):
    node: int
    action: int


class World(NamedTuple):
    s: State
    rules: Rules
    marks: Marks
    nodes: list[Node]
    observations: NDArray[np.float64]
    """A row for each node."""


@compiled
def child_of(w: World, node: int, action: int) -> int:
    child = as_int(w.nodes[node].first_child)
    while child != UNSEEN and w.nodes[child].action != action:
        child = as_int(w.nodes[child].next_sibling)
    return child


@compiled
def action_for(controls: Controls, previous: int) -> int:
    """An environment needs an action in every step, so a frame without one repeats the last."""
    return previous if controls.action == NO_ACTION else controls.action


@compiled
def reset(w: World) -> None:
    key = w.s.random >> _KEY_SHIFT
    w.s.node, w.s.action = child_of(w, key % BUCKETS, key), w.rules.resting_action


@compiled
def step(w: World, controls: Controls) -> None:
    s, rules = w.s, w.rules
    s.action = action_for(controls, s.action)
    s.node = child_of(w, s.node, s.action)
    s.score += w.nodes[s.node].reward
    s.tally[RETURN] = (s.score - rules.random_return) / rules.return_scale
    s.outcome = w.nodes[s.node].ending
    if s.outcome != Outcome.PLAYING or s.frame >= rules.time_limit:
        s.progress = min(1.0, s.tally[RETURN])
        if s.score >= rules.threshold:
            s.outcome = Outcome.WON


@compiled
def sense(w: World, sensor: int) -> float:
    observation = w.observations[w.s.node]
    if sensor < w.rules.width:
        return float(observation[sensor])
    return bool(observation[0] == w.rules.first_state + sensor - w.rules.width)
