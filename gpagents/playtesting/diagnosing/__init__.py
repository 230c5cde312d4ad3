"""Why a level wasn't won, and the fewest edits after which it is."""

from gpagents.playtesting.diagnosing.edits import repaired
from gpagents.playtesting.diagnosing.repairing import diagnose

__all__ = ["diagnose", "repaired"]
