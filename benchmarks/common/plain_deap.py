"""The peer for evolution: the artificial ant the textbook way, with closures, `gp.compile` and `eaSimple`."""

import random
import time
from collections.abc import Callable
from functools import partial

from deap import algorithms, base, creator, gp, tools

Routine = Callable[[], None]
MOVES = 600


class Ant:
    def __init__(self, food: set[tuple[int, int]], side: int) -> None:
        self.trail, self.side = food, side

    def run(self, routine: Routine) -> int:
        self.food, self.x, self.y, self.dx, self.dy, self.moves = set(self.trail), 0, 0, 1, 0, 0
        while self.moves < MOVES and self.food:
            routine()
        return len(self.trail) - len(self.food)

    def ahead(self) -> tuple[int, int]:
        return (self.x + self.dx) % self.side, (self.y + self.dy) % self.side

    def forward(self) -> None:
        if self.moves < MOVES:
            self.moves += 1
            self.x, self.y = self.ahead()
            self.food.discard((self.x, self.y))

    def left(self) -> None:
        self.moves += 1
        self.dx, self.dy = self.dy, -self.dx

    def right(self) -> None:
        self.moves += 1
        self.dx, self.dy = -self.dy, self.dx

    def if_food_ahead(self, yes: Routine, no: Routine) -> Routine:
        return lambda: yes() if self.ahead() in self.food else no()


def in_turn(*routines: Routine) -> Routine:
    def run() -> None:
        for routine in routines:
            routine()

    return run


def evaluations_a_second(food: set[tuple[int, int]], side: int, seeds: int = 3) -> float:
    ant, primitives = Ant(food, side), gp.PrimitiveSet("ant", 0)
    primitives.addPrimitive(ant.if_food_ahead, 2)
    primitives.addPrimitive(in_turn, 2, "prog2")
    primitives.addPrimitive(in_turn, 3, "prog3")
    for action in (ant.forward, ant.left, ant.right):
        primitives.addTerminal(action)
    creator.create("Eaten", base.Fitness, weights=(1.0,))
    creator.create("Forager", gp.PrimitiveTree, fitness=creator.Eaten)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda tree: (ant.run(gp.compile(tree, primitives)),))
    toolbox.register("select", tools.selTournament, tournsize=7)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("mutate", gp.mutUniform, expr=partial(gp.genFull, min_=0, max_=2), pset=primitives)

    evaluations, began = 0, time.perf_counter()
    for seed in range(seeds):
        random.seed(seed)
        population = [creator.Forager(gp.genFull(primitives, 1, 2)) for _ in range(300)]
        _, log = algorithms.eaSimple(population, toolbox, 0.5, 0.2, 20, verbose=False)
        evaluations += sum(log.select("nevals"))
    return evaluations / (time.perf_counter() - began)
