import json
from graphlib import CycleError, TopologicalSorter

import numpy as np
import pytest

from gpagents.evolution.state import restore, state_of
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.networks.brain import pack, respond
from gpagents.networks.evolving.breeding import Breeder, Matings
from gpagents.networks.evolving.population import Population
from gpagents.networks.evolving.settings import neat_settings
from gpagents.networks.evolving.species import Yardstick, distance
from gpagents.networks.genes import Frame, genome_of, innovation_of, pool_of
from gpagents.networks.interface import Interface

FRAME = Frame(bias=4, first_hidden=7)
STILL = dict.fromkeys(
    ("mutate_weights", "add_link", "add_node", "disable_link", "enable_link", "delete_link"), 0
)


def genomes(population):
    return [population.pool.genome(index) for index in range(population.size)]


def has_loop(genome):
    graph = TopologicalSorter()
    for source, target in genome[["source", "target"]].tolist():
        graph.add(target, source)
    try:
        graph.prepare()
    except CycleError:
        return True
    return False


def children_of(parents, father, count=200, **changes):
    breeder = Breeder(FRAME, neat_settings(**{**STILL, **changes}), np.random.default_rng(0), 100)
    rates = np.tile(breeder.rates, (count, 1))
    matings = Matings(np.zeros(count, int), np.full(count, father), np.ones(count, bool), rates)
    children = breeder.breed(pool_of(parents), matings)
    return [children.genome(index) for index in range(count)]


def test_solves_xor_within_the_papers_mean():
    xor = Interface(Vocabulary("xor", (Word(""), Word("")), actions=(Word(""),)), (0, 1))
    truth, evaluations = np.array([0, 1, 1, 0]), 0
    for seed in range(20):
        population = Population(xor.frame, neat_settings(recurrent=0), np.random.default_rng(seed))
        while True:
            answers = respond(pack(population.pool, xor), [[0, 0], [0, 1], [1, 0], [1, 1]])[:, :, 0]
            evaluations += len(answers)
            assert evaluations <= 20 * 4755
            if ((answers >= 0.5) == truth).all(1).any():
                break
            population.advance((4 - abs(answers - truth).sum(1)) ** 2)


def test_innovation_numbers_are_unique_and_rise_with_the_younger_node():
    sources, targets = np.indices((30, 30)).reshape(2, -1)
    order = np.argsort(numbers := innovation_of(sources, targets))
    assert len(set(numbers)) == 900
    assert (np.diff(np.maximum(sources, targets)[order]) >= 0).all()


def test_the_start_is_minimal_and_sparse_for_many_inputs(grown):
    assert {len(genome) for genome in genomes(grown(FRAME, 0))} == {10}
    wide = grown(Frame(275, 285), 0)
    assert {len(genome) for genome in genomes(wide)} == {wide.settings["start_links"]}
    assert wide.pool.table["target"].max() < 285
    assert len(set(wide.pool.table["source"])) > 150


@pytest.mark.parametrize("frame", [FRAME, Frame(0, 2), Frame(275, 285)])
def test_genomes_stay_sorted_and_sound(grown, frame):
    for genome in genomes(grown(frame, recurrent=0.5, delete_link=0.5)):
        assert (np.diff(genome["innovation"]) > 0).all()
        assert (genome["innovation"] == innovation_of(genome["source"], genome["target"])).all()
        assert (genome["target"] > frame.bias).all()


def test_loops_arise_only_if_allowed(grown):
    assert not any(map(has_loop, genomes(grown(FRAME, recurrent=0))))
    assert any(map(has_loop, genomes(grown(FRAME, recurrent=0.5))))


def test_caps_on_links_hold(grown):
    for genome in genomes(grown(FRAME, max_links=9, max_fan=2)):
        live = genome[genome["enabled"]]
        assert len(live) <= 9
        assert max(np.bincount(live[end], minlength=1).max() for end in ("source", "target")) <= 2


def test_the_same_split_gets_the_same_node_and_keeps_the_weight():
    for child in children_of([genome_of([0], [5], [3.0])], 0, add_node=1):
        links = child[["source", "target", "weight", "enabled"]].tolist()
        assert links == [(0, 5, 3, False), (0, 7, 1, True), (7, 5, 3, True)]


def test_crossover_mixes_matching_genes_and_keeps_the_fitter_structure():
    mother, father = genome_of([0, 1, 2], [5, 5, 5], 1.0), genome_of([1, 2, 3], [5, 5, 5], 2.0)
    father["enabled"][1] = False
    children = np.array(children_of([mother, father], 1, extrapolate=0))
    assert (children["source"] == [0, 1, 2]).all()
    assert [set(column) for column in children["weight"].T] == [{1}, {1, 1.5, 2}, {1, 1.5, 2}]
    assert children["enabled"].mean(0) == pytest.approx([1, 1, 0.25], abs=0.08)


def test_distance_counts_excess_disjoint_and_weights():
    one, other = genome_of([0, 1, 0, 1], [5, 5, 6, 6], 1.0), genome_of([0, 2], [5, 5], 4.0)
    assert distance(one, other, Yardstick(100, 10, 1, 0)) == 2 * 100 + 2 * 10 + 3


def test_the_fittest_survives_unchanged(grown):
    population = grown(FRAME)
    for fittest in range(10):
        elite = population.pool.genome(fittest).tolist()
        population.advance(np.eye(40)[fittest] - 5)
        assert elite in [genome.tolist() for genome in genomes(population)]


def test_the_threshold_and_the_rates_adapt(grown):
    for threshold in (0.05, 300):
        population = grown(FRAME, 60, threshold=threshold, species=5)
        assert 2 <= len(population.species) <= 12
    assert population.rates.std(0).all()
    assert len(np.unique(grown(FRAME, rate_drift=0).rates, axis=0)) == 1


def test_stagnant_species_die_out(grown):
    population = grown(FRAME, 0, threshold=2.5, species=0, stagnation=3, crossover=0, **STILL)
    population.threshold = 0.01
    counts = []
    for _ in range(6):
        population.advance(np.zeros(40))
        counts.append(len(population.species))
    assert counts[1] > 2 == counts[-1]


@pytest.mark.parametrize(("key", "value"), [("source", -1), ("target", 0), ("starts", 3), ("weight", None)])
def test_an_unsound_checkpoint_is_refused(grown, key, value):
    population = grown(FRAME, 2)
    saved = json.loads(json.dumps(state_of(population)))
    saved["stored_pool"][key][0] = value
    with pytest.raises(ValueError, match=r"gene|Expected"):
        restore(population, saved)


def test_a_large_founder_is_not_eroded():
    frame = Frame(275, 285)
    founder = genome_of(np.tile(np.arange(276), 9), np.repeat(frame.outputs, 276), 1.0)
    population = Population(frame, neat_settings(), np.random.default_rng(0), 40, founder=founder)
    assert population.pool.table["enabled"].sum() / 40 == pytest.approx(len(founder), abs=1)
