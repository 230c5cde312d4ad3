import heapq
from collections import Counter

import numpy as np
import pytest

from gpagents.agents import brain_of, parse_agent
from gpagents.engine.arena import Arena, Case
from gpagents.engine.runner import requests
from gpagents.games.pathfinder import GAME
from gpagents.games.pathfinder.fields import proportions
from gpagents.games.pathfinder.generator import generate
from gpagents.games.pathfinder.legend import FOOD, WALL
from gpagents.games.pathfinder.world import through
from gpagents.games.state import Outcome
from gpagents.levels.format import parse_level
from gpagents.loading import load_level, load_levels

LEAST_VISITED = "(if freshest_ahead move_forward turn_left)"


def steps_to_win(level):
    """The length of a walk that reaches the exit fed, without food that depends on the seed; or None."""
    w = GAME.build(level)
    rules, best = w.rules, {}
    frontier = [(0, 0, int(rules.start), int(rules.stamina), frozenset())]
    while frontier:
        _, steps, cell, stamina, eaten = heapq.heappop(frontier)
        if cell == rules.goal:
            return steps
        if stamina <= best.get((cell, len(eaten)), 0):
            continue
        best[cell, len(eaten)] = stamina
        for onto in (cell + rules.neighbours).tolist():
            if w.tiles[onto] != WALL:
                left = stamina - int(rules.costs[w.tiles[onto]]) * bool(rules.hunger)
                meal = {onto} - eaten if w.tiles[onto] == FOOD else set()
                left = min(left + len(meal) * rules.food_value, rules.stamina)
                to = through(w, onto)
                heapq.heappush(frontier, (steps + 2 * w.distance[to], steps + 1, to, left, eaten | meal))
    return None


def share_won(program, levels):
    brain = brain_of([parse_agent(program, ".lisp", GAME)])
    with Arena(levels, jobs=1) as arena:
        results = arena.play(brain, 1, [Case(index) for index in range(len(levels))], patience=0)
    return (results["outcome"] == Outcome.WON).mean()


@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_fields_have_exact_proportions_and_enough_food(difficulty):
    for seed in range(10):
        level = generate(seed, difficulty, "field")
        counts = Counter(level.grids[0].tobytes().decode())
        for char, share in proportions(difficulty).items():
            assert counts[char] == round(share * level.grids[0].size)
        assert steps_to_win(level)


def test_the_default_mix():
    levels = [generate(seed, 0.5) for seed in range(60)]
    assert {level.name.partition("-")[0] for level in levels} == {"field", "maze", "rooms", "caves"}
    assert len({level.grids[0].shape for level in levels}) > 15
    assert not any(GAME.settings_of(level)["compass"] for level in levels)
    fed = [level for level in levels if not GAME.settings_of(level)["hunger"]]
    assert len(fed) == 45
    assert all(map(steps_to_win, fed))
    assert share_won(LEAST_VISITED, fed) > 0.9


def test_a_least_visited_walker_has_time_on_imported_maps(data):
    names = ["maze-32-32-2-random-1.scen", "room-64-64-8-random-1.scen", "lak103d.map.scen"]
    assert share_won(LEAST_VISITED, load_levels([data / "movingai" / name for name in names])[::10]) == 1


@pytest.mark.parametrize("level", load_levels("pathfinder/"), ids=lambda level: level.name)
def test_built_in_levels_can_be_won(level):
    assert steps_to_win(level)


@pytest.mark.parametrize("name", ["larder", "expedition"])
def test_some_levels_need_backtracking(name):
    level = load_level(f"pathfinder/{name}")
    w = GAME.build(level)
    assert steps_to_win(level) > w.distance[w.rules.start] + 10


def test_classic_fitness_sums_distance_over_doors():
    w = GAME.build(parse_level("game = pathfinder\n[grid]\nS#.1\n[grid]\n1...\n...G"))
    results = requests(np.arange(6))
    results["reserve"] = [90, 90, 40, 90, 1, 1]
    results["z"], results["score"], results["frames"] = (
        [0, 1, 1, 1, 1, 1],
        [0, 0, 0, 1, 0, 0],
        [9, 9, 9, 9, 9, 8],
    )
    results["outcome"][4:] = Outcome.WON
    start, inside, tired, fed, slow, quick = GAME.hints.classic_fitness(w, results)
    assert (start, inside, tired) == pytest.approx((-3 - 10**0.5, -(10**0.5), -2 * 10**0.5))
    assert inside < fed < slow < quick
