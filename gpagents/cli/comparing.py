"""`compare`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gpagents.cli.app import Force, Json, Levels, level_command, print_json, tuning_tables
from gpagents.wording import percent

if TYPE_CHECKING:
    from gpagents.comparing.measuring import Run
    from gpagents.comparing.results import Comparison
    from gpagents.levels.options import LevelOptions


def _show_run(run: "Run", done: int, total: int) -> None:
    wins = f"train {percent(run.train_rate)}, test {percent(run.test_rate)}, " * any(run.train + run.test)
    facts = f"{wins}test score {run.test_score:,.6g}, size {run.size}, {run.frames:,} frames"
    print(f"{done}/{total} {run.agent}, seed {run.seed}: {facts}", file=sys.stderr)


def _estimate(mean: float, interval: tuple[float, float] | None, text: Callable[[float], str]) -> str:
    return text(mean) + (f" ({text(interval[0])} to {text(interval[1])})" if interval else "")


def _cells(comparison: "Comparison", name: str) -> dict[str, str]:
    """An agent's row of the table, by heading."""
    own, plan, cells = comparison.agents[name], comparison.plan, {"agent": name}
    if plan.can_be_won:
        cells["train"] = _estimate(own.train_rate, own.train_interval, percent)
        cells["test"] = _estimate(own.test_rate, own.test_interval, percent)
        cells["frames to first win"] = "-" if own.first_win_frames is None else f"{own.first_win_frames:,.0f}"
    return cells | {
        f"test {plan.score_name}": _estimate(own.test_score, own.test_score_interval, comparison.score_text),
        "size": f"{own.size:g}",
        "frames used": " to ".join(f"{frames:,}" for frames in dict.fromkeys(own.frames_range)),
    }


def _print_comparison(comparison: "Comparison") -> None:
    agents = [_cells(comparison, name) for name in comparison.agents]
    rows = [list(agents[0]), *(list(cells.values()) for cells in agents)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    notes = (*comparison.conclusions, comparison.test_means, *comparison.cautions)
    print(*notes, f"Report: {comparison.report}", sep="\n")


@level_command
def compare(
    options: "LevelOptions",
    levels: Levels,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="For the report and the runs.")] = None,
    agents: Annotated[
        str, typer.Option(metavar="KIND[:METHOD],...", help="What to compare; random search is added.")
    ] = "lisp,basic,neat,mlp",
    seeds: Annotated[int, typer.Option(help="Runs of each agent.")] = 10,
    seed: Annotated[int, typer.Option(help="The first of their seeds.")] = 0,
    test: Annotated[
        list[str] | None, typer.Option(metavar="LEVEL", help="Unseen levels to test the champions on.")
    ] = None,
    frames: Annotated[
        int | None, typer.Option(help="Simulated frames a run; 20,000,000, or 1,000,000 for gym.")
    ] = None,
    sensors: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="The sensors or groups that every agent gets.")
    ] = None,
    decide_every: Annotated[int | None, typer.Option(help="Frames between every agent's decisions.")] = None,
    tune: Annotated[list[str] | None, typer.Option(metavar="TABLE.KEY=VALUE", help="Tune a method.")] = None,
    replays: Annotated[bool, typer.Option(help="Put each champion's replay in the report.")] = True,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Runs at a time; by default one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to work on.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Compare kinds of agent on equal terms. The same command goes on after an interruption."""
    from gpagents.commands import compare as command

    try:
        comparison = command.compare(
            levels,
            out=out,
            agents=agents,
            seeds=seeds,
            seed=seed,
            test=test,
            frames=frames,
            sensors=sensors,
            decide_every=decide_every,
            tuning=tuning_tables(tune),
            replays=replays,
            jobs=jobs,
            scheduler=scheduler,
            force=force,
            on_run=_show_run,
            **options,
        )
    except KeyboardInterrupt:
        again = "run the same command" + (" without --force" if force else "")
        print(f"Stopped. The finished runs are saved; to go on, {again}.", file=sys.stderr)
        raise
    if json:
        print_json(comparison.summary())
    else:
        _print_comparison(comparison)
