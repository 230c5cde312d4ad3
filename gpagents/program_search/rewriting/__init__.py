"""Writing expressions, loops and routines, in plain Python, so that no first run waits for it."""
