"""`compare`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import gpagents
from gpagents.cli.app import Force, Json, Levels, Scheduler, level_command, print_json
from gpagents.evolution.settings import COMPARE_FLAGS
from gpagents.wording import percent

if TYPE_CHECKING:
    from gpagents.comparing.measuring import Run
    from gpagents.comparing.results import Comparison


def _show_run(run: "Run", done: int, total: int) -> None:
    wins = f"train {percent(run.train_rate)}, test {percent(run.test_rate)}, " * any(run.train + run.test)
    facts = f"{wins}test score {run.test_score:,.6g}, size {run.size}, {run.frames:,} frames"
    print(f"{done}/{total} {run.agent}, seed {run.seed}: {facts}", file=sys.stderr)


def _print_comparison(comparison: "Comparison") -> None:
    agents = comparison.table()
    rows = [list(agents[0]), *(list(cells.values()) for cells in agents)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(*comparison.notes, f"Report: {comparison.report}", sep="\n")


@partial(level_command, search=COMPARE_FLAGS)
def compare(
    options: dict[str, Any],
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
    replays: Annotated[bool, typer.Option(help="Put each champion's replay in the report.")] = True,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Runs at a time; by default one a core.")
    ] = None,
    scheduler: Scheduler = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Compare kinds of agent on equal terms. The same command goes on after an interruption."""
    try:
        comparison = gpagents.compare(
            levels,
            out=out,
            agents=agents,
            seeds=seeds,
            seed=seed,
            test=test,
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
