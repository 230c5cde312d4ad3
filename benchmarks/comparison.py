"""Programs, networks and random search across the games, at equal frames and with the same sensors."""

from tempfile import TemporaryDirectory

import gpagents
from gpagents.comparing.plan import BASELINE, KINDS
from gpagents.comparing.results import Comparison
from gpagents.games import get_game

SEEDS = 6
FRAMES = {
    "pathfinder": 6_000_000,
    "ant": 6_000_000,
    "platformer2d": 5_000_000,
    "platformer3d": 4_000_000,
    "castle": 1_000_000,
    "swimmy": 8_000_000,
    "flappy": 8_000_000,
    "asteroids": 2_000_000,
}
"""A run's budget, which is smaller where frames are dearer."""
TRAINING_LEVELS, TEST_LEVELS, DIFFICULTY = 16, 60, 0.3


def compare_on(name: str, frames: int, pace: int, seeds: int = SEEDS) -> Comparison:
    generate = get_game(name).generate
    assert generate
    levels = [generate(seed, DIFFICULTY) for seed in range(TRAINING_LEVELS + TEST_LEVELS)]
    training, test = levels[:TRAINING_LEVELS], levels[TRAINING_LEVELS:]
    with TemporaryDirectory() as out:
        return gpagents.compare(
            training, test=test, out=out, seeds=seeds, frames=frames, decide_every=pace, replays=False
        )


def row(comparison: Comparison) -> str:
    plan = comparison.plan
    clear = [pair for pair in comparison.differences if pair.measure == "test_rate" and pair.significant]
    stars = {pair.ahead: r"\*" for pair in clear if pair.behind == BASELINE}
    cells = [
        f"{own.test_rate:.0%}{stars.get(name, '')} ({100 * own.test_interval[0]:.0f}-"
        f"{100 * own.test_interval[1]:.0f}), {own.size:.0f}"
        for name, own in comparison.agents.items()
    ]
    return f"| {plan.game.name} | {plan.frames / 1e6:g}M | {plan.shared.decide_every} | {' | '.join(cells)} |"


def main() -> None:
    print(
        f"{SEEDS} runs each on {TRAINING_LEVELS} generated levels of difficulty {DIFFICULTY}. A cell gives "
        f"the win rate on {TEST_LEVELS} unseen levels, its 95% interval, and the median size. "
        "A star marks a significant lead over random search. "
        "Where networks prefer a slower pace, everyone plays at both.\n"
    )
    print(f"| Game | Frames | Decide every | {' | '.join((*KINDS, BASELINE))} |")
    print("|---" * (4 + len(KINDS)) + "|")
    for name, frames in FRAMES.items():
        for pace in sorted({1, get_game(name).network_pace}):
            print(row(compare_on(name, frames, pace)), flush=True)
