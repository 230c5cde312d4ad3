"""A run from start to end: its folder, its checkpoints, simplifying and the final exam."""
