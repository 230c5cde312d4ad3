"""DEAP's textbook artificial ant. Only the primitives and the evaluation come from gpagents."""

import random
from functools import partial

from deap import algorithms, gp, tools

import gpagents


def evolve(trail="ant/faint", generations=40, seed=0):
    random.seed(seed)
    toolbox = gpagents.toolbox(trail)
    toolbox.register("select", tools.selTournament, tournsize=7)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("mutate", gp.mutUniform, expr=partial(gp.genFull, min_=0, max_=2), pset=toolbox.pset)
    population = [toolbox.Individual(gp.genFull(toolbox.pset, 1, 2)) for _ in range(300)]
    return algorithms.eaSimple(population, toolbox, 0.5, 0.2, generations, verbose=False)


if __name__ == "__main__":
    best = tools.selBest(evolve()[0], 1)[0]
    print(best.fitness, best)
