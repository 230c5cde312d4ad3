"""Programs, networks and random search across the games, at equal frames and with the same sensors."""

from tempfile import TemporaryDirectory

import gpagents
from gpagents.comparing.plan import BASELINE
from gpagents.comparing.results import Comparison
from gpagents.games import get_game
from gpagents.wording import percent

AGENTS = ("lisp", "neat")
SEEDS = 5
FRAMES = {
    "pathfinder": 20_000_000,
    "ant": 20_000_000,
    "platformer2d": 16_000_000,
    "platformer3d": 12_000_000,
    "castle": 5_000_000,
    "swimmy": 20_000_000,
    "flappy": 20_000_000,
    "asteroids": 8_000_000,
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
            training,
            test=test,
            out=out,
            agents=AGENTS,
            seeds=seeds,
            frames=frames,
            decide_every=pace,
            replays=False,
        )


def row(comparison: Comparison) -> str:
    plan = comparison.plan
    clear = [pair for pair in comparison.differences if pair.measure == "test_rate" and pair.significant]
    stars = {pair.ahead: r"\*" for pair in clear if pair.behind == BASELINE}
    cells = [
        f"{percent(own.test_rate)}{stars.get(name, '')} ({100 * own.test_interval[0]:.0f}-"
        f"{100 * own.test_interval[1]:.0f}), {own.size:.0f}"
        for name, own in comparison.agents.items()
    ]
    used = sorted(own.frames / 1e6 for own in comparison.agents.values())
    frames = f"{plan.frames / 1e6:g}M ({used[0]:.1f}-{used[-1]:.1f})"
    return f"| {plan.game.name} | {frames} | {plan.shared.decide_every} | {' | '.join(cells)} |"


def main() -> None:
    print(
        f"{SEEDS} runs each on {TRAINING_LEVELS} generated levels of difficulty {DIFFICULTY}. A cell gives "
        f"the win rate on {TEST_LEVELS} unseen levels, its 95% interval, and the median size. "
        "A star marks a significant lead over random search. "
        "Where networks prefer a slower pace, everyone plays at both.\n"
    )
    print(f"| Game | Frames (counted) | Decide every | {' | '.join((*AGENTS, BASELINE))} |")
    print("|---" * (4 + len(AGENTS)) + "|")
    for name, frames in FRAMES.items():
        for pace in sorted({1, get_game(name).hints.network_pace}):
            print(row(compare_on(name, frames, pace)), flush=True)
