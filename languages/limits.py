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
MAX_MOVES = 32
"""Of one `choose`."""
MAX_MOVE_FRAMES = 600
"""A move that hasn't ended after so many imagined frames is out."""
MAX_IMAGINED_FRAMES = 10_000
"""In one real frame. Moves for which none are left are out."""
MAX_PLACES = 3000
"""Having visited so many places, a program forgets them all."""
MAX_LATE_FRAMES = 30
RISK_IN_VISITS = 8
"""A move that fails if a press lands late counts as ending at a place with so many more visits."""
LARGEST_NUMBER = 1e100
"""Readings and results are clamped to this either way, so that no infinity or NaN can arise."""
