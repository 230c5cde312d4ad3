"""Mutation and crossover of both languages, compiled, so that a whole generation is bred in one call."""
