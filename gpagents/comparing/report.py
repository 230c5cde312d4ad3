"""The report of a comparison: one self-contained page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from gpagents.agents import Agent, brain_of, parse_agent
from gpagents.comparing.headline import headline
from gpagents.comparing.measuring import Run
from gpagents.comparing.plan import BASELINE, Entrant, Plan
from gpagents.comparing.results import Comparison
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.networks.diagram import network_svg
from gpagents.networks.network import Network
from gpagents.output_folder import OutputFolder
from gpagents.pages import render
from gpagents.pages.charts import Axis, Chart, Line, abbreviated, axis_around
from gpagents.wording import help_taken, percent, with_slip

_COLOURS = ("#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#5d3a9b")
_BASELINE_COLOUR = "#6b7280"
_CURVE_POINTS = 60
_PAGE_BYTES = 2_850_000
"""Replays share what the rest of the page leaves of this. It stays under 3 MB with their controls."""
_CHAMPIONS_BYTES = 1_000_000
"""For all programs and diagrams together. A champion that is past its share is left to its file."""
MAX_LEVELS = 300


@dataclass(frozen=True)
class Exhibit:
    """A champion as the page shows it."""

    entrant: Entrant
    run: Run
    agent: Agent
    shown: str | None
    """A program's text or a network's diagram, unless it is too large."""
    replay: dict[str, Any] | None = None
    caption: str = ""


def _curves_at(runs: Sequence[Run], frames: NDArray[np.float64]) -> NDArray[np.float64]:
    """The champion's point of each run's curve at each of `frames`, as `[field, moment, run]`."""
    curves = [np.array(run.curve) for run in runs]
    return np.array([curve[np.searchsorted(curve[:, 0], frames, "right") - 1] for curve in curves]).T


def _learning_curves(comparison: Comparison, colours: dict[str, str]) -> list[Chart]:
    runs, budget = [run for own in comparison.runs.values() for run in own], comparison.plan.frames
    last = max(budget, *(run.frames for run in runs))
    first = max(last / 10_000, min([last / 10, *(run.curve[1][0] for run in runs if len(run.curve) > 1)]))
    frames = np.geomspace(first, last, _CURVE_POINTS)
    wins, merit = list[Line](), list[Line]()
    for name, own in comparison.runs.items():
        _, rates, fitness = _curves_at(own, frames)
        rate, error = rates.mean(1), rates.std(1) / math.sqrt(max(1, len(own) - 1))
        for lines, rows in (
            (wins, np.clip([rate - error, rate, rate + error], 0, 1)),
            (merit, np.quantile(fitness, [0.25, 0.5, 0.75], 1)),
        ):
            low, middle, high = rows.tolist()
            lines.append(Line(name, colours[name], frames.tolist(), middle, (low, high), name == BASELINE))
    x = Axis("Simulated frames (logarithmic)", first, last * (last / first) ** 0.03, logarithmic=True)
    limit = budget, f"budget: {abbreviated(budget)}"
    spread = [value for line in merit for edge in line.band or () for value in edge]
    by_wins = Chart(x, Axis("Training win rate: mean and standard error", 0, 1, percent), wins, limit=limit)
    by_merit = Chart(
        x, axis_around("Fitness: median and middle half of the runs", spread), merit, limit=limit
    )
    return [by_wins] * comparison.plan.can_be_won + [by_merit]


def _exhibit(comparison: Comparison, entrant: Entrant) -> Exhibit:
    plan, run = comparison.plan, comparison.best_run(entrant)
    agent = parse_agent(run.champion, run.suffix, plan.game)
    shown = Markup(network_svg(agent)) if isinstance(agent, Network) else run.champion
    return Exhibit(entrant, run, agent, shown if len(shown) * len(plan.entrants) < _CHAMPIONS_BYTES else None)


def _with_replay(exhibit: Exhibit, plan: Plan, most_bytes: int) -> Exhibit:
    from gpagents.pages.film import film_of

    level = (plan.unseen or plan.training)[0]
    episode = Episode(level, brain_of([exhibit.agent]), slip=plan.slip)
    try:
        replay = film_of(episode, most_bytes)
    except InputError as error:
        return replace(exhibit, caption=f"No replay: {error.cause}. {error.remedy}")
    ending = f"{episode.outcome.name.lower()} after {episode.frame:,} frames"
    if cut := replay["cut"]:
        ending += ". The replay skips from frame {:,} to {:,}.".format(*cut)
    return replace(exhibit, replay=replay, caption=f"{level.name}{with_slip(plan.slip)}: {ending}")


def write_report(comparison: Comparison, folder: OutputFolder, replays: bool) -> None:
    plan = comparison.plan
    colours = {name: _COLOURS[index % len(_COLOURS)] for index, name in enumerate(comparison.runs)}
    colours[BASELINE] = _BASELINE_COLOUR
    page = partial(
        render,
        "compare.html",
        comparison=comparison,
        plan=plan,
        headline=headline(comparison),
        colours=colours,
        percent=percent,
        help_taken=help_taken,
        curves=_learning_curves(comparison, colours),
        levels=list(islice(comparison.by_level(), MAX_LEVELS)),
    )
    exhibits = [_exhibit(comparison, entrant) for entrant in plan.entrants]
    if replays:
        share = (_PAGE_BYTES - len(page(exhibits=exhibits).encode(errors="replace"))) // len(exhibits)
        exhibits = [_with_replay(exhibit, plan, share) for exhibit in exhibits]
    folder.write(comparison.report.name, page(exhibits=exhibits))
