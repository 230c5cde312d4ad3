"""Evolving networks: NEAT on arrays, and a hill-climbed layered network."""
