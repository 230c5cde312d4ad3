import math
from types import SimpleNamespace

import neat
import numpy as np
import pytest

import gpagents
from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.games.swimmy import GAME as SWIMMY
from gpagents.games.swimmy.rules import Action
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.networks.brain import STEEPNESS, begin, decide, pack, respond
from gpagents.networks.interface import Interface
from gpagents.networks.network import Link, Network

FISH = Interface(SWIMMY.vocabulary, SWIMMY.vocabulary.pick_sensors(["classic"]))
Y, PIPE_X, PIPE_Y, BIAS, CHOICE, HIDDEN = range(6)

LEFT, JUMP, FIRE, USE = (Word("", name=name) for name in ("left", "jump", "fire", "use"))
TURN = Word("", -90, 90, 45, name="turn")


def interface(inputs=0, **words):
    sensors = tuple(Word("", name=f"s{index}") for index in range(inputs))
    return Interface(Vocabulary("test", sensors, **words), tuple(range(inputs)))


def in_neat_python(network):
    frame, fed = network.interface.frame, {link.target for link in network.links}
    # It gives 0 for a node without links, so those get one of no weight.
    neurons = [*frame.outputs, *network.hidden]
    links = [*network.links, *(Link(frame.bias, node, 0) for node in neurons if node not in fed)]
    node = SimpleNamespace(bias=0, response=STEEPNESS / 5, activation="sigmoid", aggregation="sum")
    genome = SimpleNamespace(
        nodes=dict.fromkeys(neurons, node),
        connections={(a, b): SimpleNamespace(key=(a, b), weight=w, enabled=True) for a, b, w in links},
    )
    config = SimpleNamespace(
        input_keys=list(range(frame.bias + 1)),
        output_keys=list(frame.outputs),
        activation_defs=neat.activations.ActivationFunctionSet(),
        aggregation_function_defs=neat.aggregations.AggregationFunctionSet(),
    )
    return neat.nn.FeedForwardNetwork.create(genome, SimpleNamespace(genome_config=config))


def test_agrees_with_neat_python(grown):
    wiring = interface(5, controls=(LEFT, JUMP))
    pool, patterns = grown(wiring.frame, recurrent=0).pool, np.random.default_rng(0).uniform(-1, 1, (20, 5))
    networks = [Network.expressed_by(pool.genome(index), wiring) for index in range(40)]
    assert max(len(network.hidden) for network in networks) >= 5
    theirs = [[peer.activate([*row, 1]) for row in patterns] for peer in map(in_neat_python, networks)]
    np.testing.assert_allclose(respond(pack(pool, wiring), patterns), theirs, atol=1e-4)


def test_a_saved_network_answers_exactly_as_its_genome(grown):
    wiring = interface(30, controls=(LEFT, JUMP))
    pool, patterns = grown(wiring.frame, recurrent=1).pool, np.random.default_rng(0).random((5, 30))
    networks = [Network.expressed_by(pool.genome(index), wiring) for index in range(40)]
    assert np.array_equal(respond(pack(pool, wiring), patterns), respond(brain_of(networks), patterns))


@pytest.mark.parametrize(
    ("words", "totals", "controls"),
    [
        ({"controls": (LEFT, JUMP)}, [-1, 1], (2, -1, 0)),
        ({"controls": (LEFT,), "actions": (FIRE, USE)}, [0, -2, -1], (0, -1, 0)),
        ({"actions": (LEFT, FIRE, USE)}, [-3, -1, -2], (0, 1, 0)),
        ({"actions": (LEFT, FIRE, USE)}, [20, 25, 30], (0, 2, 0)),
        ({"actions": (FIRE,)}, [-1], (0, -1, 0)),
        ({"actions": (FIRE, USE)}, [1], (0, 1, 0)),
        ({"actions": (TURN,)}, [30], (0, 0, 90)),
        ({"actions": (TURN,)}, [math.nan], (0, 0, -90)),
        ({"actions": (FIRE, TURN)}, [1, -0.2], (0, 1, -45)),
        ({"controls": (LEFT,), "actions": (TURN,)}, [1, 1, 0], (1, 0, 0)),
        ({"controls": (LEFT,), "actions": (TURN,)}, [1, -1, 5], (1, -1, 0)),
    ],
)
def test_outputs_follow_from_the_vocabulary(words, totals, controls):
    wiring = interface(**words)
    links = tuple(Link(0, node, total) for node, total in zip(wiring.frame.outputs, totals, strict=True))
    brain = brain_of([Network(wiring, links)])
    begin(brain, 0, 0)
    assert decide(brain, None) == controls


def swim(links, frames=1, decide_every=1):
    brain = brain_of([Network(FISH, tuple(links), decide_every)])
    episode = Episode(gpagents.load_level("swimmy/standard"), brain)
    return episode.record(frames)["action"].tolist(), episode.brain.memory


@pytest.mark.parametrize(
    ("output", "action"),
    [(0.33, Action.SWIM), (0.34, Action.DRIFT), (0.66, Action.DRIFT), (0.67, Action.DIVE)],
)
def test_swimmy_splits_one_output_in_thirds(output, action):
    assert swim([Link(BIAS, CHOICE, math.log(output / (1 - output)) / STEEPNESS)])[0] == [action]


def test_only_linked_sensors_are_read_and_they_are_scaled():
    _, activations = swim([Link(Y, CHOICE, 1), Link(PIPE_X, HIDDEN, 1)])
    assert activations[:BIAS].tolist() == [0.5, 0, 0]


def test_a_loop_remembers_the_last_decision():
    flip_flop = [Link(BIAS, CHOICE, 2), Link(CHOICE, CHOICE, -4)]
    assert swim(flip_flop, 4)[0] == [Action.DIVE, Action.SWIM] * 2
    assert swim(flip_flop, 4, decide_every=2)[0] == [Action.DIVE, -1, Action.SWIM, -1]


def test_networks_with_different_sensors_play_together():
    narrow = Network(Interface(SWIMMY.vocabulary, (0,)), (Link(0, 2, 9),))
    brain = brain_of([narrow, Network(FISH, (Link(PIPE_Y, CHOICE, -9),))])
    assert respond(brain, [[1, 0, 0, 1]]).round().ravel().tolist() == [1, 0]
