"""The limits on programs that search options share. `--help` reads them, so this file imports nothing."""

MAX_TOKENS = 100_000
MAX_STEPS_PER_FRAME = 64
MAX_DECIDE_EVERY = 600
MAX_NESTING = 200
MAX_WAIT = 100_000
"""Also the most passes of a `repeat`."""
MAX_VARIABLES = 16
MAX_ROUTINES = 1000
MAX_DEPTH = 63
"""Of loops and calls that are under way at once."""
LARGEST_NUMBER = 1e100
"""Readings and results are clamped to this either way, so that no infinity or NaN can arise."""
