"""`playtest`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import gpagents
from gpagents.cli.app import Force, Jobs, Json, Levels, Scheduler, Seed, level_command, print_json
from gpagents.levels.flags import LevelOptions

if TYPE_CHECKING:
    from gpagents.commands.playtest import Playtested

NOT_SHOWN_BEATABLE = 1
_MOST_REMEDIES = 3


@level_command
def playtest(
    options: LevelOptions,
    levels: Levels,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the report and proofs; runs/playtest.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="The longest search for each level.")] = 20,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    jobs: Jobs = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Say whether each level can be beaten. Exits with 1 unless all are shown to be."""
    from gpagents.playtesting.verdicts import assumed_physics

    said: set[str] = set()
    physics_before = ""

    def show(result: "Playtested") -> None:
        nonlocal physics_before
        facts = "; ".join([result.finding.reason, *result.finding.survey.remarks])
        # What many levels share is said once.
        details = [each for each in result.finding.remedies if each not in said][:_MOST_REMEDIES]
        said.update(details)
        if (physics := assumed_physics(result.level)) and physics != physics_before:
            details.append(f"Assumed: {physics}")
        physics_before = physics
        lines = [f"{result.finding.verdict:<11}{result.level.label}: {facts}", *details]
        print(f"\n{'':<11}".join(lines), file=sys.stderr if json else sys.stdout, flush=True)

    tested = gpagents.playtest(
        levels,
        out=out,
        seconds=seconds,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        force=force,
        on_result=show,
        **options,
    )
    if json:
        print_json({"results": [result.summary() for result in tested.results], "report": tested.report})
    else:
        print(f"Report: {tested.report}")
    if not tested.all_beatable:
        raise typer.Exit(NOT_SHOWN_BEATABLE)
