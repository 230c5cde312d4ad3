"""`run` and `simplify`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import gpagents
from gpagents.cli.app import (
    AgentFile,
    Force,
    Jobs,
    Json,
    Levels,
    Seed,
    level_command,
    print_json,
    print_source,
)
from gpagents.levels.flags import LevelOptions
from gpagents.wording import help_taken, with_slip

if TYPE_CHECKING:
    from gpagents.engine.outcomes import EpisodeResult


def print_results(results: Sequence["EpisodeResult"], with_seeds: bool = False) -> None:
    names = [f"{result.level}{f', seed {result.seed}' if with_seeds else ''}" for result in results]
    width = max(map(len, names), default=0)
    for name, result in zip(names, results, strict=True):
        print(f"{name:<{width}}  {result}")


@level_command
def run(
    options: LevelOptions,
    agent: AgentFile,
    levels: Levels,
    seed: Seed = 0,
    seeds: Annotated[int, typer.Option(help="Play this many seeds, from --seed up.")] = 1,
    slip: Annotated[
        float,
        typer.Option(metavar="P", help="The chance in each frame that held controls stay as they were."),
    ] = 0,
    trace: Annotated[bool, typer.Option("--trace", help="Print every frame.")] = False,
    gif: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a film of the first level.")] = None,
    replay: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save positions and controls as .json or .csv, a row a frame."),
    ] = None,
    jobs: Jobs = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Play an agent on levels, without a window."""

    def write(line: str) -> None:
        print(line, file=sys.stderr if json else sys.stdout)

    played = gpagents.run(
        agent,
        levels,
        seed=seed,
        seeds=seeds,
        slip=slip,
        trace=write if trace else None,
        gif=gif,
        replay=replay,
        force=force,
        jobs=jobs,
        **options,
    )
    won, episodes = sum(result.won for result in played.results), len(played.results)
    mean = sum(result.score for result in played.results) / episodes
    if json:
        print_json({**asdict(played), "episodes": episodes, "won": won, "mean_score": mean})
        return
    print_results(played.results, seeds > 1)
    for line in help_taken("The agent", played.looks_ahead, played.assists):
        print(line)
    total = f"Won {won} of {episodes}{' episodes' * (seeds > 1)}{with_slip(played.slip)}"
    print(total + (f", with a mean score of {mean:.6g}." if seeds > 1 else "."))


@level_command
def simplify(
    options: LevelOptions,
    agent: AgentFile,
    levels: Levels,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the result, as well as print it.")
    ] = None,
    slip: Annotated[
        float | None,
        typer.Option(metavar="P", help="Also keep the wins under this slip; by default, the header's."),
    ] = None,
    jobs: Jobs = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Find a smaller program that wins the same levels."""
    found = gpagents.simplify(agent, levels, out=out, slip=slip, force=force, jobs=jobs, **options)
    if json:
        names = ("solved", "levels", "size", "size_before", "source")
        report = {"agent": out, **{name: getattr(found, name) for name in names}}
        print_json(report | {"steadiness": found.steadiness and found.steadiness._asdict()})
        return
    print_source(found.source)
    wins = f"{found.solved} of {found.levels}" + (f", and {found.steadiness}" if found.steadiness else "")
    print(f"Size {found.size_before} -> {found.size}; wins {wins}.", file=sys.stderr)
