"""`compare`: every agent on every seed, and the files that tell how they did."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from gpagents.comparing.folder import ComparisonFolder, default_folder
from gpagents.comparing.measuring import Assignment, Run, measure
from gpagents.comparing.plan import DEFAULT_SEEDS, KINDS, make_plan
from gpagents.comparing.report import write_report
from gpagents.comparing.results import Comparison, write_tables
from gpagents.evolution.settings import COMPARE_FLAGS
from gpagents.levels.files import noting_reads
from gpagents.levels.options import LevelSources
from gpagents.loading import load_levels
from gpagents.parallel import spread


@noting_reads()
def compare(
    levels: LevelSources,
    *,
    out: str | PathLike[str] | None = None,
    agents: Sequence[str] | str = KINDS,
    seeds: int = DEFAULT_SEEDS,
    seed: int = 0,
    test: LevelSources | None = None,
    replays: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    on_run: Callable[[Run, int, int], None] | None = None,
    **options: Any,
) -> Comparison:
    """Evolve each of `agents`, and random search, on `seeds` seeds from `seed`, for `frames` frames a run.

    Runs that `out` already holds aren't made again. `on_run` gets each new run, how many are done,
    and how many there are in all. `options` are `LevelOptions` and the search options that all agents share.
    """
    shared = {"seed": seed} | {name: options.pop(name, None) for name in COMPARE_FLAGS}
    training, unseen = load_levels(levels, **options), load_levels(test, **options) if test else []
    plan = make_plan(training, unseen, agents, seeds, shared)
    folder = ComparisonFolder(Path(out) if out else default_folder(plan), plan)
    assignments = [Assignment(plan, entrant, number) for number in plan.seeds for entrant in plan.entrants]
    with folder.opened(force):
        kept = list(map(folder.load, assignments))
        done = [run for run in kept if run]
        missing = [assignment for assignment, run in zip(assignments, kept, strict=True) if not run]
        with spread(measure, missing, [plan.game.name], jobs, scheduler) as finished:
            for index, run in finished:
                folder.save(missing[index], run)
                done.append(run)
                if on_run:
                    on_run(run, len(done), len(assignments))
        done.sort(key=lambda run: run.seed)
        runs = {entrant.name: [run for run in done if run.agent == entrant.name] for entrant in plan.entrants}
        comparison = Comparison(plan, runs, folder.path)
        write_tables(comparison, folder.files)
        write_report(comparison, folder.files, replays)
    return comparison
