"""When a line of search has stood still for long enough to start afresh."""

import sys
from dataclasses import dataclass


@dataclass
class Stall:
    record: float = -sys.float_info.max
    age: int = 0
    age_at_record: int = 0

    def is_over(self, best: float, least_gain: float, patience: float) -> bool:
        """Note a generation's best. A start that kept gaining for long has earned as long again."""
        self.age += 1
        if best > self.record + least_gain:
            self.record, self.age_at_record = best, self.age
        return self.age - self.age_at_record >= max(patience, self.age_at_record)
