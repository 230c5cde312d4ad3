"""Can this level be beaten? Verdicts with proofs, and a report for the level's designer."""
