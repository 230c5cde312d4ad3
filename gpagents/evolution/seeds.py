"""Which seeds serve which purpose. The three ranges never meet, and each follows the run's seed.

Breeding scores candidates, trials choose the champion among them, and the exam says how good it is.
"""

BREEDING = range(2**29, 2**30)
_SHARED, _FEWEST = 200, 5
_SHARED_IF_SLOW, _SLOW_FRAMES = 60, 20_000
_SPACING = 10_000
"""Between the first seeds of two runs, and so the most that one run may use."""


def seeds_a_level(varying_levels: int, slow_frames: int = 0) -> int:
    """The levels that vary share 200 seeds, and get at least 5 each.

    They share fewer where an episode may take many `slow_frames`, or trials would use up the search's time.
    """
    shared = min(_SHARED, max(_SHARED_IF_SLOW, _SLOW_FRAMES // max(1, slow_frames)))
    return max(_FEWEST, shared // max(1, varying_levels))


def extra_seeds_a_level(levels: int) -> int:
    """All levels share 200 seeds with slips, or with a handicap, and get at least one each."""
    return max(1, _SHARED // levels)


def exam_seeds(seed: int) -> range:
    """For the seed 0 they start at 0, so that `run` with no options shows one of the exam's episodes."""
    first = seed % (BREEDING.start // _SPACING) * _SPACING
    return range(first, first + _SPACING)


def trial_seeds(seed: int) -> range:
    first = BREEDING.stop + exam_seeds(seed).start
    return range(first, first + _SPACING)
