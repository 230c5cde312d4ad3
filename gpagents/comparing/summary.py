"""Statistics over runs. The run is the unit throughout: one champion's episodes aren't independent."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, median, stdev

from scipy import stats

from gpagents.comparing.measuring import Run

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Summary:
    """Of one agent's runs. Rates and the score are means; the rest are medians."""

    train_rate: float
    train_interval: tuple[float, float]
    test_rate: float
    test_interval: tuple[float, float]
    test_score: float
    runs: int
    winning_runs: int
    """Those that came to win every training level."""
    first_win_frames: float | None
    first_win_seconds: float | None
    """None unless more than half of the runs won."""
    frames: float
    size: float
    play_ns: float
    search_ns: float


@dataclass(frozen=True)
class Difference:
    measure: str
    ahead: str
    behind: str
    effect: float
    """Vargha and Delaney's A: the chance that a run of `ahead` beats one of `behind`, ties counting half."""
    p: float
    """Of a two-sided Mann-Whitney U test, with Holm's correction for the number of pairs."""

    @property
    def significant(self) -> bool:
        return self.p < 1 - CONFIDENCE


def interval(rates: Sequence[float]) -> tuple[float, float]:
    """For the mean rate: Wilson's where each run wins all or nothing, and otherwise Student's."""
    if set(rates) <= {0, 1}:
        low, high = stats.binomtest(round(sum(rates)), len(rates)).proportion_ci(CONFIDENCE, "wilson")
    elif len(rates) == 1:
        low, high = 0, 1
    else:
        reach = stats.t.ppf((1 + CONFIDENCE) / 2, len(rates) - 1) * stdev(rates) / math.sqrt(len(rates))
        low, high = fmean(rates) - reach, fmean(rates) + reach
    return max(0.0, float(low)), min(1.0, float(high))


def _or_never(wait: float | None) -> float:
    return math.inf if wait is None else wait


def _median_wait(waits: Iterable[float | None]) -> float | None:
    """Runs that never won count as the longest; leaving them out would flatter a method that often fails."""
    middle = median(map(_or_never, waits))
    return None if middle == math.inf else middle


def summarise(runs: Sequence[Run]) -> Summary:
    train, test = [run.train_rate for run in runs], [run.test_rate for run in runs]
    return Summary(
        train_rate=fmean(train),
        train_interval=interval(train),
        test_rate=fmean(test),
        test_interval=interval(test),
        test_score=fmean(run.test_score for run in runs),
        runs=len(runs),
        winning_runs=sum(run.first_win_frames is not None for run in runs),
        first_win_frames=_median_wait(run.first_win_frames for run in runs),
        first_win_seconds=_median_wait(run.first_win_seconds for run in runs),
        frames=median(run.frames for run in runs),
        size=median(run.size for run in runs),
        play_ns=median(run.play_ns for run in runs),
        search_ns=median(run.search_ns for run in runs),
    )


def rank_tests(measure: str, samples: Mapping[str, Sequence[float]]) -> list[Difference]:
    """Every pair of samples, in which more is better; the clearest difference first."""
    pairs = []
    for (first, ours), (second, theirs) in combinations(samples.items(), 2):
        p, effect = 1.0, 0.5
        if len({*ours, *theirs}) > 1:
            found = stats.mannwhitneyu(ours, theirs)
            p, effect = float(found.pvalue), float(found.statistic) / len(ours) / len(theirs)
        pairs.append((p, first, second, effect) if effect >= 0.5 else (p, second, first, 1 - effect))
    tests, corrected = [], 0.0
    for rank, (p, ahead, behind, effect) in enumerate(sorted(pairs, key=lambda pair: pair[0])):
        corrected = max(corrected, min(1.0, p * (len(pairs) - rank)))
        tests.append(Difference(measure, ahead, behind, effect, corrected))
    return tests


def differences(runs: Mapping[str, Sequence[Run]]) -> list[Difference]:
    measures: dict[str, Callable[[Run], float]] = {
        # Rounded, so that equal rates summed in another order still tie.
        "test_rate": lambda run: round(run.test_rate, 12),
        "first_win_frames": lambda run: -_or_never(run.first_win_frames),
    }
    return [
        difference
        for measure, value in measures.items()
        for difference in rank_tests(measure, {name: list(map(value, own)) for name, own in runs.items()})
    ]
