"""The one policy by which every method decides to start afresh."""

import sys
from dataclasses import dataclass

from gpagents.evolution.state import Count


@dataclass
class Restarts:
    count: Count = 0
    record: float = -sys.float_info.max
    age: Count = 0
    age_at_record: Count = 0
    """Both in generations since the last restart."""

    def is_due(self, best: float, patience: float, least_gain: float = 0, crowned: bool = False) -> bool:
        """Note a generation's best fitness. True, and counted, after `patience` generations without a gain.

        A start that kept gaining for longer gets as long again. Every fourth start gets more patience, and
        ever more, since some problems are slow to get going. Breeding the champion counts as a gain.
        """
        self.age += 1
        if crowned or best > self.record + least_gain:
            self.record, self.age_at_record = best, self.age
        start = self.count + 1
        if self.age - self.age_at_record < max(patience * (1 if start % 4 else start), self.age_at_record):
            return False
        self.count, self.record, self.age, self.age_at_record = start, Restarts.record, 0, 0
        return True
