"""The graph of a level's safe places, and what follows from it: traps, timing windows and difficulty."""
