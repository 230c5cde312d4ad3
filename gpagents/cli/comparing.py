"""`compare`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gpagents.cli.app import Force, Json, Levels, level_command, print_json, tuning_tables

if TYPE_CHECKING:
    from gpagents.comparing.measuring import Run
    from gpagents.comparing.results import Comparison
    from gpagents.levels.options import LevelOptions


def _show_run(run: "Run", done: int, total: int) -> None:
    rates = f"train {run.train_rate:.0%}, test {run.test_rate:.0%}"
    print(f"{done}/{total} {run.agent}, seed {run.seed}: {rates}, size {run.size}", file=sys.stderr)


def _print_comparison(comparison: "Comparison") -> None:
    def rate(mean: float, interval: tuple[float, float]) -> str:
        return f"{mean:4.0%} ({interval[0]:.0%} to {interval[1]:.0%})"

    row = "{:<15}{:<21}{:<21}{:>20}{:>7}".format
    print(row("agent", "train", "test", "frames to first win", "size"))
    for name, own in comparison.agents.items():
        wait = "-" if own.first_win_frames is None else f"{own.first_win_frames:,.0f}"
        train, test = rate(own.train_rate, own.train_interval), rate(own.test_rate, own.test_interval)
        print(row(name, train, test, wait, f"{own.size:g}"))
    print(comparison.test_means, *comparison.cautions, f"Report: {comparison.report}", sep="\n")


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
    from gpagents.comparing import command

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
