"""Statistics over runs. The run is the unit throughout: one champion's episodes aren't independent."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, median, variance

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
    """For a Gymnasium environment, the return."""
    test_score_interval: tuple[float, float] | None
    runs: int
    winning_runs: int
    """Those that came to win every training level."""
    first_win_frames: float | None
    first_win_seconds: float | None
    """None unless more than half of the runs won."""
    frames: float
    frames_range: tuple[int, int]
    """The fewest and the most that a run used."""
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


def _students_t(count: int) -> float:
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, count - 1))


def rate_interval(rates: Sequence[float], levels: int) -> tuple[float, float]:
    """Wilson's interval for the mean of runs' win rates, on Korn and Graubard's effective sample size.

    Runs that differ as much as they can count as one trial each, and runs that agree as one for each level.
    So no wins at all get the narrowest interval.
    """
    runs, mean, z = len(rates), fmean(rates), float(stats.norm.ppf((1 + CONFIDENCE) / 2))
    trials: float = runs * levels if runs > 1 else 1
    if runs > 1 and (squared_error := variance(rates) / runs):
        trials = max(runs, min(trials, mean * (1 - mean) / squared_error * (z / _students_t(runs)) ** 2))
    pull = z**2 / trials
    middle = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return max(0.0, round(middle - reach, 12)), min(1.0, round(middle + reach, 12))


def score_interval(scores: Sequence[float]) -> tuple[float, float] | None:
    """Student's interval for the mean. One run gives none."""
    if len(scores) == 1:
        return None
    reach = _students_t(len(scores)) * math.sqrt(variance(scores) / len(scores))
    return fmean(scores) - reach, fmean(scores) + reach


def _or_never(wait: float | None) -> float:
    return math.inf if wait is None else wait


def _median_wait(waits: Iterable[float | None]) -> float | None:
    """Runs that never won count as the longest; leaving them out would flatter a method that often fails."""
    middle = median(map(_or_never, waits))
    return None if middle == math.inf else middle


def summarise(runs: Sequence[Run]) -> Summary:
    train, test = [run.train_rate for run in runs], [run.test_rate for run in runs]
    scores, frames = [run.test_score for run in runs], [run.frames for run in runs]
    return Summary(
        train_rate=fmean(train),
        train_interval=rate_interval(train, len(runs[0].train)),
        test_rate=fmean(test),
        test_interval=rate_interval(test, len(runs[0].test)),
        test_score=fmean(scores),
        test_score_interval=score_interval(scores),
        runs=len(runs),
        winning_runs=sum(run.first_win_frames is not None for run in runs),
        first_win_frames=_median_wait(run.first_win_frames for run in runs),
        first_win_seconds=_median_wait(run.first_win_seconds for run in runs),
        frames=median(frames),
        frames_range=(min(frames), max(frames)),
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


_MEASURES: dict[str, Callable[[Run | Summary], float]] = {
    # Rounded, so that equal values summed in another order still tie.
    "test_rate": lambda own: round(own.test_rate, 12),
    "test_score": lambda own: round(own.test_score, 9),
    "first_win_frames": lambda own: -_or_never(own.first_win_frames),
}


def standing(own: Run | Summary, measure: str) -> float:
    """More is better."""
    return _MEASURES[measure](own)


def differences(runs: Mapping[str, Sequence[Run]], measures: Iterable[str]) -> list[Difference]:
    return [
        difference
        for measure in measures
        for difference in rank_tests(
            measure, {name: [standing(run, measure) for run in own] for name, own in runs.items()}
        )
    ]
