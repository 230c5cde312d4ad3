"""NSGA-II on fitness against size. It prints the best program of each size that is worth its nodes."""

import random

from deap import algorithms, tools

import gpagents

random.seed(0)
toolbox = gpagents.toolbox("ant/faint")
toolbox.register("select", tools.selNSGA2)
front = tools.ParetoFront(similar=lambda one, other: one.fitness == other.fitness)
algorithms.eaMuPlusLambda(toolbox.population(n=100), toolbox, 100, 100, 0.3, 0.7, 30, None, front, False)
for individual in front:
    fitness, size = individual.fitness.values
    print(f"fitness {fitness:.3f}, size {size:.0f}: {individual}")
