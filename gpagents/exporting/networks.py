"""A network as plain tables, taken from its packed form so that sums are made in the same order."""

import math
from typing import Any, NamedTuple

import numpy as np

from gpagents.games.state import NO_ACTION
from gpagents.networks import brain
from gpagents.networks.interface import BIAS_NAME, Role
from gpagents.networks.network import Network, pack_networks


class _Output(NamedTuple):
    node: str
    role: str
    word: str
    choices: int
    low: int
    step: int
    least: float
    span: float


def network_parts(network: Network) -> dict[str, Any]:
    """What a template needs to know about a network."""
    packed, interface, words = pack_networks([network]), network.interface, network.vocabulary
    plan, name_of = packed.plans[0], interface.name_of
    reads = sorted(packed.reads[: plan.last_read].tolist())
    links = [(name_of(int(wire.source)), float(wire.weight)) for wire in packed.wires]
    neurons = np.asarray(packed.neurons)[: plan.last_neuron].tolist()
    outputs = []
    for node, output in zip(interface.frame.outputs, packed.outputs, strict=True):
        role = Role(output.role)
        word = {Role.HOLD: words.controls, Role.AXIS: words.axes}.get(role, words.actions)[output.word]
        choices = int(output.choices), int(output.low), int(output.step)
        ends = float(output.least), float(output.span)
        outputs.append(_Output(name_of(node), role.name.lower(), word.name, *choices, *ends))
    return {
        "network": network,
        "sensors": [words.sensors[interface.sensors[node]] for node in reads],
        "inputs": {
            name_of(node): (float(packed.inputs[node].zero), float(packed.inputs[node].gain))
            for node in reads
        },
        "bias": BIAS_NAME,
        "neurons": {name_of(node): links[first:last] for node, first, last in neurons},
        "outputs": outputs,
        "roles": {output.role for output in outputs},
        "actions": [word.name for word in words.actions],
        "chosen_actions": {
            word.name for word in words.actions if any(one.role in ("do", "choose") for one in outputs)
        },
        "first_action": None
        if packed.default_action == NO_ACTION
        else words.actions[packed.default_action].name,
        "needs_bid": math.isfinite(packed.least_bid),
        "sigmoid": {"steepness": brain.STEEPNESS, "reach": brain._REACH, "samples": brain._SAMPLES},
    }
