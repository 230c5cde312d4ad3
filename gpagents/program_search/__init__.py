"""Evolving programs with DEAP: the two genomes and their operators, and the methods built on them."""
