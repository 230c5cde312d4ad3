"""Neural networks as agents: their genes, their files, their compiled brain and their diagrams."""
