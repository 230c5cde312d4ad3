"""The limits on programs that search options share. `--help` reads them, so this file imports nothing."""

MAX_TOKENS = 100_000
MAX_STEPS_PER_FRAME = 64
MAX_DECIDE_EVERY = 600
