"""The report of a comparison: one self-contained page."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from numpy.typing import NDArray

from gpagents.agents import Agent, brain_of, parse_agent
from gpagents.comparing.measuring import Run
from gpagents.comparing.plan import BASELINE, Entrant
from gpagents.comparing.results import Comparison
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.levels.model import Level
from gpagents.networks.diagram import network_svg
from gpagents.networks.network import Network
from gpagents.output_folder import OutputFolder
from gpagents.pages import data_url, render
from gpagents.wording import help_taken, percent, with_slip

_COLOURS = ("#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#5d3a9b")
_BASELINE_COLOUR = "#6b7280"
_CURVE_POINTS = 60


@dataclass(frozen=True)
class Exhibit:
    """A champion as the page shows it."""

    entrant: Entrant
    run: Run
    diagram: Markup | None
    replay: str | None
    caption: str


def _curves_at(runs: Sequence[Run], frames: NDArray[np.float64]) -> NDArray[np.float64]:
    """The champion's point of each run's curve at each of `frames`, as `[field, moment, run]`."""
    curves = [np.array(run.curve) for run in runs]
    return np.array([curve[np.searchsorted(curve[:, 0], frames, "right") - 1] for curve in curves]).T


def _learning_curves(comparison: Comparison, colours: dict[str, str]) -> str:
    runs = [run for own in comparison.runs.values() for run in own]
    last = max(comparison.plan.frames, *(run.frames for run in runs))
    first = min([last / 10, *(run.curve[1][0] for run in runs if len(run.curve) > 1)])
    frames = np.geomspace(max(first, last / 10_000), last, _CURVE_POINTS)
    figure = Figure((11.5, 3.9), layout="constrained")
    halves = figure.add_gridspec(1, 2)
    wins, merit = figure.add_subplot(halves[0]), figure.add_subplot(halves[1])
    for name, own in comparison.runs.items():
        _, rates, fitness = _curves_at(own, frames)
        error = rates.std(1) / math.sqrt(max(1, len(own) - 1))
        bands = (
            (wins, rates.mean(1), (rates.mean(1) - error, rates.mean(1) + error)),
            (merit, np.median(fitness, 1), np.quantile(fitness, [0.25, 0.75], 1)),
        )
        for axes, middle, (low, high) in bands:
            axes.fill_between(frames, low, high, color=colours[name], alpha=0.13, linewidth=0)
            axes.plot(frames, middle, "--" if name == BASELINE else "-", color=colours[name], label=name)
    wins.set(title="Training win rate: mean and standard error", ylim=(-0.02, 1.02))
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    merit.set(title="Fitness: median and middle half of the runs")
    for axes in (wins, merit):
        axes.set(xscale="log", xlabel="simulated frames", xlim=(frames[0], last))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.tick_params(which="minor", labelbottom=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    if not comparison.plan.can_be_won:
        wins.remove()
        merit.set_subplotspec(halves[:])
    figure.legend(handles=merit.lines, loc="outside right center", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return data_url(picture.getvalue(), "image/svg+xml")


def _replay(agent: Agent, level: Level, slip: float) -> tuple[str | None, str]:
    """A GIF and its caption, or else why there is none."""
    from gpagents.editor.gif import gif_of

    episode = Episode(level, brain_of([agent]), slip=slip)
    try:
        replay = data_url(gif_of(episode), "image/gif")
    except InputError as error:
        return None, f"No replay: {error.cause}. {error.remedy}"
    return (
        replay,
        f"{level.name}{with_slip(slip)}: {episode.outcome.name.lower()} after {episode.frame:,} frames",
    )


def _exhibit(comparison: Comparison, entrant: Entrant, replays: bool) -> Exhibit:
    plan, run = comparison.plan, comparison.best_run(entrant)
    agent = parse_agent(run.champion, run.suffix, plan.game)
    replay, caption = _replay(agent, (plan.unseen or plan.training)[0], plan.slip) if replays else (None, "")
    diagram = Markup(network_svg(agent)) if isinstance(agent, Network) else None
    return Exhibit(entrant, run, diagram, replay, caption)


def write_report(comparison: Comparison, folder: OutputFolder, replays: bool) -> None:
    colours = {name: _COLOURS[index % len(_COLOURS)] for index, name in enumerate(comparison.runs)}
    colours[BASELINE] = _BASELINE_COLOUR
    page = render(
        "compare.html",
        comparison=comparison,
        plan=comparison.plan,
        colours=colours,
        percent=percent,
        help_taken=help_taken,
        curves=_learning_curves(comparison, colours),
        exhibits=[_exhibit(comparison, entrant, replays) for entrant in comparison.plan.entrants],
    )
    folder.write(comparison.report.name, page)
