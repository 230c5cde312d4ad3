"""`evolve`, `resume` and `demo`."""

import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import gpagents
from gpagents.cli import status
from gpagents.cli.agents import print_results
from gpagents.cli.app import Force, GameName, Jobs, Json, Levels, Seed, app, level_command, print_json
from gpagents.evolution.settings import SEARCH_FLAGS
from gpagents.shell import command_text
from gpagents.wording import percent, with_slip

if TYPE_CHECKING:
    from gpagents.evolution.progress import Progress
    from gpagents.training.interface import Evolved, FirstWin

Watch = Annotated[bool, typer.Option("--watch", help="Show the population as it evolves.")]

_MOST_LISTED = 30
_UPDATE_EVERY = 0.1
_LOG_EVERY = 5
"""Seconds between lines of progress, where there is no terminal for a bar."""


def _progress_shower() -> Callable[["Progress"], None]:
    next_line = next_update = slip = 0.0

    def show(now: "Progress") -> None:
        nonlocal next_line, next_update, slip
        if now.slip != slip:
            next_line, next_update, slip = 0, 0, now.slip
        if now.seconds < next_update:
            return
        next_update = now.seconds + _UPDATE_EVERY
        lesson = "" if now.difficulty is None else f", difficulty {now.difficulty:g}"
        text = f"{now.seconds:.0f} s, {now.evaluations:,} tried{lesson}: "
        won = f"won {now.solved} of {now.levels}{' sampled' * now.is_sample} in trials"
        if now.steadiness is None:
            text += f"{won}; {now.ending}"
        else:
            text += f"steadying; {won}, and {percent(now.steadiness)}{with_slip(slip)}"
        if not status.show(text, now.spent) and now.seconds >= next_line:
            print(text, file=sys.stderr)
            next_line = now.seconds + _LOG_EVERY

    return show


def _print_first_win(win: "FirstWin", json: bool) -> None:
    cost = f"{win.evaluations:,} evaluations in {win.seconds:.2f} s"
    line = f"First win{'' if win.is_sure else ' in trials'} after {cost}: {win.agent}"
    print(line, file=sys.stderr if json else sys.stdout, flush=True)


def _not_played(count: int) -> str:
    return f" Time ran out before {count:,} could be played to the end." if count else ""


def _print_evolved(evolved: "Evolved") -> None:
    from gpagents.training.notes import champion_notes

    if evolved.agent.suffix != ".json":
        print(evolved.source)
    lost = [result for result in evolved.results if not result.won]
    print_results(evolved.results if evolved.levels <= _MOST_LISTED else lost[:_MOST_LISTED])
    if len(lost) > _MOST_LISTED:
        print(f"... and {len(lost) - _MOST_LISTED} more not won; `gpagents run` lists them all.")
    print(
        f"Won {evolved.solved} of {evolved.levels} at size {evolved.size}, after {evolved.evaluations:,} "
        f"evaluations and {evolved.frames:,} frames in {evolved.seconds:.2f} s."
        + _not_played(evolved.not_played)
    )
    if evolved.validation:
        won = sum(evolved.results[index].won for index in evolved.validation)
        print(f"Of these, validation levels: won {won} of {len(evolved.validation)}.")
    if evolved.test_results:
        print(
            f"Unseen test levels: won {evolved.test_solved} of {len(evolved.test_results)}."
            + _not_played(evolved.test_not_played)
        )
    print(*champion_notes(evolved), f"Saved {evolved.agent}", sep="\n")


def _carry_out(start: Callable[..., "Evolved"], watch: bool, json: bool) -> "Evolved":
    start = partial(start, on_first_win=partial(_print_first_win, json=json))
    try:
        if watch:
            from gpagents.editor import watch_evolution

            status.hide()
            evolved = watch_evolution(lambda on_progress, stop: start(on_progress=on_progress, stop=stop))
        else:
            evolved = start(on_progress=_progress_shower())
    except KeyboardInterrupt as interruption:
        print(f"Stopped. {interruption}".strip(), file=sys.stderr)
        raise
    (_print_as_json if json else _print_evolved)(evolved)
    return evolved


def _print_as_json(evolved: "Evolved") -> None:
    names = (
        "agent",
        "solved",
        "levels",
        "size",
        "evaluations",
        "frames",
        "seconds",
        "mean_score",
        "not_played",
        "looks_ahead",
        "assists",
        "first_win_seconds",
        "first_win_evaluations",
    )
    report = {name: getattr(evolved, name) for name in names}
    report["steadiness"] = evolved.steadiness and evolved.steadiness._asdict()
    held_out = set(evolved.validation)
    report["results"] = [
        {**asdict(result), "validation": index in held_out} for index, result in enumerate(evolved.results)
    ]
    if tested := evolved.test_results:
        report["test"] = {
            "solved": evolved.test_solved,
            "levels": len(tested),
            "not_played": evolved.test_not_played,
            "results": list(map(asdict, tested)),
        }
    print_json(report)


@partial(level_command, search=SEARCH_FLAGS)
def evolve(
    options: dict[str, Any],
    levels: Levels,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run folder; a new one under runs/.")
    ] = None,
    test: Annotated[
        list[str] | None, typer.Option(metavar="LEVEL", help="Report on these unseen levels.")
    ] = None,
    start_from: Annotated[
        Path | None, typer.Option("--from", metavar="AGENT", help="Start from this.")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="Settings; flags override it.")
    ] = None,
    watch: Watch = False,
    jobs: Jobs = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Evolve an agent that wins the levels."""
    search = partial(
        gpagents.evolve,
        levels,
        out=out,
        test=test,
        start_from=start_from,
        config=config,
        force=force,
        jobs=jobs,
        **options,
    )
    _carry_out(search, watch, json)


@app.command()
def resume(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")],
    seconds: Annotated[float | None, typer.Option(help="Search for this much longer.")] = None,
    evaluations: Annotated[int | None, typer.Option(help="Search up to this many candidates in all.")] = None,
    frames: Annotated[int | None, typer.Option(help="Search up to this many frames in all.")] = None,
    watch: Watch = False,
    game: GameName = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Go on with a search from its checkpoint."""
    search = partial(
        gpagents.resume, folder, seconds=seconds, evaluations=evaluations, frames=frames, game=game, jobs=jobs
    )
    _carry_out(search, watch, json)


@app.command()
def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run folder; runs/demo by default.")
    ] = None,
    seed: Seed = 0,
    window: Annotated[bool, typer.Option(help="Open the debugger, if there is a display.")] = True,
    force: Force = False,
    json: Json = False,
) -> None:
    """Evolve a program for a built-in level, save a GIF, and step through it."""
    from gpagents.commands.demo import FILM, LEVEL

    evolved = _carry_out(partial(gpagents.demo, out=out, seed=seed, force=force), False, json)
    print(f"Saved {evolved.agent.with_name(FILM)}", file=sys.stderr if json else sys.stdout)
    if window and not json:
        from gpagents import editor

        if editor.has_display():
            status.hide()
            editor.watch(evolved.agent, LEVEL)
        else:
            watch = command_text(["gpagents", "watch", str(evolved.agent), LEVEL])
            print(f"With a display, step through it: {watch}")
