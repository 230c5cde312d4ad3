"""An environment as compiled rules: a walk down the tree of all the steps that it has been seen to take.

For a seed, the same actions lead to the same observations. So each step is kept as a node, and only a new one
calls back into Python. A node also stands for the whole episode up to it, which is what a snapshot needs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, by_reference, compiled
from gpagents.games.contract import Term
from gpagents.games.gym.spaces import Translation
from gpagents.games.marks import Marks, new_marks
from gpagents.games.numba_internals.callbacks import call_back
from gpagents.games.records import Int32, Record, record, records
from gpagents.games.state import NO_ACTION, BaseRules, BaseState, Controls, Outcome

TERMS = (Term("return", "The return, scaled so that random play gets 0 and the threshold 1.", 1),)
RETURN = 0

BUCKETS = 4096
"""The first nodes are a hash table. Their children start episodes, and have a seed's key as action."""
UNSEEN = 0
CUT_SHORT = Outcome.STUCK
"""The outcome of an episode whose step failed or was stopped. The runner never lets it out."""
_KEY_SHIFT = 20
_MOST_SIBLINGS = 64
"""Axes can give a node any number of children, so only the newest are searched."""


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


class Tree(Record):
    used: int
    """The number of nodes, and so the index of the one that the callback is asked to fill in."""
    standing: int
    """The node that the real environment is at."""
    callback: int
    """The address of the fleet's function."""


class Source(Record):
    """The fields of `spaces.Reading`."""

    element: int
    divisor: int
    modulus: int
    is_flag: bool
    state: int


class State(BaseState):
    node: int
    action: int


@by_reference
class World(NamedTuple):
    s: State
    rules: Rules
    marks: Marks
    tree: Tree
    nodes: list[Node]
    observations: NDArray[np.float64]
    sent: NDArray[np.float64]
    """These two have a row for each node: what was seen there, and the axes that led there."""
    sources: list[Source]
    bins: NDArray[np.float64]
    """The axes for each action, and in a last row those at the start."""


def new_world(rules: Rules, translation: Translation, room: int, width: int) -> World:
    room, axes = BUCKETS + room, len(translation.first_axes)
    sources = records(Source, len(translation.readings))
    np.asarray(sources)[:] = [tuple(reading) for reading in translation.readings]
    bins = np.array([*(translation.actions if axes else ()), translation.first_axes], float)
    tree = (
        record(Tree, used=BUCKETS, standing=-1),
        records(Node, room),
        np.zeros((room, width)),
        np.zeros((room, axes)),
    )
    return World(record(State), rules, new_marks(), *tree, sources, bins)


@compiled
def _known_child(w: World, node: int, action: int) -> int:
    child = as_int(w.nodes[node].first_child)
    for _ in range(_MOST_SIBLINGS):
        if child == UNSEEN:
            break
        is_same = w.nodes[child].action == action
        for axis in range(w.sent.shape[1]):
            is_same &= w.sent[child, axis] == w.s.axis_values[axis]
        if is_same:
            return child
        child = as_int(w.nodes[child].next_sibling)
    return UNSEEN


@compiled
def _go_down(w: World, node: int, action: int) -> bool:
    """Move to the child of `node` for this action and the axes, unless the environment can't give it."""
    child = _known_child(w, node, action)
    if child == UNSEEN:
        child = w.tree.used
        if child < len(w.nodes):
            new = w.nodes[child]
            new.parent, new.action, new.first_child, new.ending = node, action, UNSEEN, CUT_SHORT.value
            for axis in range(w.sent.shape[1]):
                w.sent[child, axis] = w.s.axis_values[axis]
            call_back(w.tree.callback)
        if child == len(w.nodes) or w.nodes[child].ending == CUT_SHORT:
            w.s.outcome, w.tree.standing = CUT_SHORT, -1
            return False
        w.nodes[child].next_sibling, w.nodes[node].first_child = w.nodes[node].first_child, child
        w.tree.used, w.tree.standing = child + 1, child
    w.s.node = child
    return True


@compiled
def _set_axes(w: World, row: int) -> None:
    for axis in range(w.bins.shape[1]):
        w.s.axis_values[axis] = w.bins[row, axis]


@compiled
def reset(w: World) -> None:
    # Half of the room is kept for episodes that are rewound and played differently.
    if 2 * w.tree.used > len(w.nodes) + BUCKETS:
        for bucket in range(BUCKETS):
            w.nodes[bucket].first_child = UNSEEN
        w.tree.used, w.tree.standing = BUCKETS, -1
    _set_axes(w, len(w.bins) - 1)
    key = w.s.random >> _KEY_SHIFT
    _go_down(w, key % BUCKETS, key)


@compiled
def step(w: World, controls: Controls) -> None:
    """An environment needs an action in every step, so a frame without one repeats the last."""
    s, rules = w.s, w.rules
    if controls.action != NO_ACTION:
        if w.bins.shape[1]:
            _set_axes(w, controls.action)
        else:
            s.action = controls.action
    if not _go_down(w, s.node, s.action):
        return
    s.score += w.nodes[s.node].reward
    s.tally[RETURN] = (s.score - rules.random_return) / rules.return_scale
    s.outcome = w.nodes[s.node].ending
    if s.outcome != Outcome.PLAYING or s.frame >= rules.time_limit:
        s.progress = min(1.0, s.tally[RETURN])
        if s.score >= rules.threshold:
            s.outcome = Outcome.WON


@compiled
def sense(w: World, sensor: int) -> float:
    source = w.sources[sensor]
    number = float(w.observations[w.s.node, source.element])
    if source.divisor:
        return number // source.divisor % source.modulus
    return (number == source.state) * 1.0 if source.is_flag else number
