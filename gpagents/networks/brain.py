"""Many networks packed for the rollout loop, and the compiled code that lets one of them play."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.brains import register_brain
from gpagents.games.compiling import as_int, by_reference, compiled, frame_kernel, kernel
from gpagents.games.records import Record, records
from gpagents.games.state import NO_ACTION, Controls, World, sense, set_axis
from gpagents.networks.genes import Frame, Gene, Genomes, Indices, list_hidden, slot_of
from gpagents.networks.interface import Input, Interface, Output, Role

STEEPNESS = 4.9
"""The slope of the sigmoid, as in the NEAT paper."""
_REACH, _SAMPLES = 4, 1024
_SIGMOID = np.round(
    1 / (1 + np.exp(-STEEPNESS * (np.arange(2 * _REACH * _SAMPLES + 2) / _SAMPLES - _REACH))), 10
)
"""Within 3e-7 when interpolated. A table is quicker than `exp`, and the same on every platform."""

Index = Annotated[int, np.uint32]
"""Unsigned, so that compiled code skips the test for a negative index."""
_NO_GENE = -1


class Wire(Record):
    weight: float
    source: Index


class Neuron(Record):
    node: Index
    first_wire: Index
    last_wire: Index


class Plan(Record):
    """One network's index ranges in `reads` and `neurons`."""

    first_read: Index
    last_read: Index
    first_neuron: Index
    last_neuron: Index


@by_reference
class Networks(NamedTuple):
    memory: NDArray[np.float64]
    """Each node's activation, then each node's summed input, then the index of the agent that plays."""
    plans: list[Plan]
    reads: NDArray[np.uint32]
    """The inputs that reach an output. The others are never sensed."""
    neurons: list[Neuron]
    """In firing order. A wire from one that hasn't fired yet carries its value from the last decision."""
    wires: list[Wire]
    inputs: list[Input]
    outputs: list[Output]
    least_bid: float
    default_action: int
    decide_every: int


@compiled
def _chain_links(
    genome: list[Gene], frame: Frame, hidden: Indices, sources: Indices, chain: Indices, heads: Indices
) -> int:
    """List the enabled genes into each node, from `heads[node]` along `chain`. Returns the node count."""
    count = list_hidden(genome, frame, hidden)
    for node in range(frame.bias + 1, frame.first_hidden + count):
        heads[node] = _NO_GENE
    for at in range(len(genome) - 1, -1, -1):
        if genome[at].enabled:
            target = slot_of(as_int(genome[at].target), frame, hidden, count)
            sources[at] = slot_of(as_int(genome[at].source), frame, hidden, count)
            chain[at], heads[target] = heads[target], at
    return frame.first_hidden + count


@kernel
def wire_up(pool: Genomes, frame: Frame, brain: Networks, longest: int) -> int:
    """Order each network depth first from its outputs. Returns the most nodes that any has."""
    room = frame.first_hidden + 2 * longest
    hidden, sources, chain = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int64)
    heads, cursors, stack = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int64)
    seen_by = np.zeros(room, np.int64)
    reads = neurons = wires = most = 0
    for agent in range(len(brain.plans)):
        genome, plan = pool.genes[pool.starts[agent] : pool.starts[agent + 1]], brain.plans[agent]
        most = max(most, _chain_links(genome, frame, hidden, sources, chain, heads))
        plan.first_read, plan.first_neuron = reads, neurons
        seen_by[frame.bias] = agent + 1
        for output in range(frame.bias + 1, frame.first_hidden):
            depth = int(seen_by[output] <= agent)
            stack[0], cursors[output], seen_by[output] = output, heads[output], agent + 1
            while depth > 0:
                node = stack[depth - 1]
                if cursors[node] == _NO_GENE:
                    neuron, at = brain.neurons[neurons], heads[node]
                    neuron.node, neuron.first_wire = node, wires
                    while at != _NO_GENE:
                        brain.wires[wires].source, brain.wires[wires].weight = sources[at], genome[at].weight
                        wires, at = wires + 1, chain[at]
                    neuron.last_wire, neurons, depth = wires, neurons + 1, depth - 1
                    continue
                source, cursors[node] = sources[cursors[node]], chain[cursors[node]]
                if seen_by[source] <= agent:
                    seen_by[source] = agent + 1
                    if source < frame.bias:
                        brain.reads[reads], reads = source, reads + 1
                    else:
                        stack[depth], cursors[source], depth = source, heads[source], depth + 1
        plan.last_read, plan.last_neuron = reads, neurons
    return most


def pack(pool: Genomes, interface: Interface, decide_every: int = 1) -> Networks:
    count, links = len(pool.starts) - 1, len(pool.genes)
    brain = Networks(
        np.zeros(0),
        records(Plan, count),
        np.zeros(links, np.uint32),
        records(Neuron, links + count * len(interface.outputs)),
        records(Wire, links),
        interface.inputs,
        interface.outputs,
        interface.least_bid,
        0 if interface.always_acts else NO_ACTION,
        decide_every,
    )
    nodes = wire_up(pool, interface.frame, brain, int(np.diff(pool.starts).max()))
    return brain._replace(memory=np.zeros(2 * nodes + 1))


@compiled
def begin(brain: Networks, agent: int, held: int) -> None:
    for node in range(len(brain.memory)):
        brain.memory[node] = 0
    brain.memory[len(brain.inputs)], brain.memory[-1] = 1, agent


@compiled
def _sigmoid(total: float) -> float:
    # In this order the tests also keep a NaN, from a user's sensor, inside the table.
    at = (total if total < _REACH else _REACH) * _SAMPLES + _REACH * _SAMPLES if total > -_REACH else 0.0
    sample = np.uint32(at)
    return float(_SIGMOID[sample] + (at - sample) * (_SIGMOID[sample + np.uint32(1)] - _SIGMOID[sample]))


@compiled
def _fire(brain: Networks, plan: Plan) -> None:
    for at in range(plan.first_neuron, plan.last_neuron):
        neuron, total = brain.neurons[at], 0.0
        for wire in range(neuron.first_wire, neuron.last_wire):
            total += brain.wires[wire].weight * brain.memory[brain.wires[wire].source]
        brain.memory[neuron.node] = _sigmoid(total)
        brain.memory[np.uint64(len(brain.memory) // 2 + neuron.node)] = total


@compiled
def _choice(output: Output, activation: float) -> int:
    """The sigmoid never quite reaches 1, so this is never past the last choice."""
    return output.low + output.step * int(activation * output.choices)


@compiled
def decide(brain: Networks, w: World) -> Controls:
    plan = brain.plans[np.uint64(brain.memory[-1])]
    for read in range(plan.first_read, plan.last_read):
        scaled = brain.inputs[brain.reads[read]]
        brain.memory[brain.reads[read]] = (sense(w, scaled.sensor) - scaled.zero) * scaled.gain
    _fire(brain, plan)
    held, action, argument, best_bid = 0, brain.default_action, 0, brain.least_bid
    for at in range(len(brain.outputs)):
        output, node = brain.outputs[at], len(brain.inputs) + 1 + at
        # Actions compete by summed input, which tells two outputs apart even where the sigmoid is flat.
        activation, bid = brain.memory[node], brain.memory[len(brain.memory) // 2 + node]
        if output.role == Role.HOLD:
            held |= (bid > 0) << output.word
        elif output.role == Role.DO:
            if bid > best_bid:
                action, best_bid = output.word, bid
        elif output.role == Role.CHOOSE:
            action = _choice(output, activation)
        elif output.role == Role.AXIS:
            set_axis(w, output.word, output.least + output.span * activation)
        elif output.word == action:
            argument = _choice(output, activation)
    return Controls(held, action, argument)


@compiled
def position(brain: Networks, agent: int) -> int:
    """A network has no current instruction."""
    return 0


@frame_kernel
def _respond(brain: Networks, patterns: NDArray[np.float64], answers: NDArray[np.float64]) -> None:
    for agent in range(len(answers)):
        for row in range(len(patterns)):
            begin(brain, agent, 0)
            for node in range(len(brain.inputs)):
                brain.memory[node] = patterns[row, node]
            _fire(brain, brain.plans[agent])
            for at in range(len(brain.outputs)):
                answers[agent, row, at] = brain.memory[len(brain.inputs) + 1 + at]


def respond(brain: Networks, patterns: NDArray[np.float64]) -> NDArray[np.float64]:
    """`answers[agent, row, output]` for rows of inputs, each met with a clean memory: for tasks like XOR."""
    answers = np.empty((len(brain.plans), len(patterns), len(brain.outputs)))
    _respond(brain, np.asarray(patterns, float).reshape(len(patterns), len(brain.inputs)), answers)
    return answers


register_brain(Networks, begin, decide, position)
