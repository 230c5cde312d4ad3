"""Each kind of agent and both baselines on 200 unseen seeds of asteroids/standard."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gpagents
from benchmarks.common import searched
from gpagents.agents import AgentSource

_LEVEL, _SEEDS = "asteroids/standard", 200


def _wins(agent: AgentSource) -> str:
    return f"{sum(result.won for result in gpagents.run(agent, _LEVEL, seeds=_SEEDS).results) / _SEEDS:6.1%}"


def evolved(agents: Sequence[str], **options: Any) -> None:
    for agent in agents:
        search = searched(gpagents.load_levels(_LEVEL), agent=agent, look_ahead=False, **options)
        tally = search.tally
        print(
            f"{agent:<14}{_wins(search.champion.agent)} at size {search.champion.size}, "
            f"after {tally.seconds:.0f} s and {tally.frames / 1e6:,.0f}M frames {options}",
            flush=True,
        )


def main() -> None:
    for baseline in sorted((Path(__file__).parents[1] / "examples" / "asteroids").glob("*.lisp")):
        print(f"{baseline.stem:<14}{_wins(baseline)}")
    evolved(["lisp", "basic", "neat"], seconds=300)
    evolved(["lisp"], seconds=60, method="random")
    evolved(["neat"], seconds=300, sensors="whiskers,nearest_rocks")
