"""`playtest`."""

import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

import gpagents
from gpagents.cli import status
from gpagents.cli.app import Force, Jobs, Json, Levels, Scheduler, Seed, level_command, pairs, print_json
from gpagents.levels.flags import LevelOptions

if TYPE_CHECKING:
    from gpagents.levels.model import Level
    from gpagents.playtesting.findings import Finding
    from gpagents.playtesting.results import Playtested

NOT_PASSED = 1
_MOST_REMEDIES, _MOST_OF_A_KIND = 3, 2
_INDENT = 11
_SAID_OTHERWISE = ("no_win", "guess", "tight_window")
"""The verdict's reason, the lines under it and the tightest window already give these."""


def _findings(result: "Playtested") -> list[str]:
    """The clauses that follow a verdict. Of a kind that has many, the rest are only counted."""
    from gpagents.playtesting.advice import figures, what_to_fix

    level, finding = result.level, result.finding
    advice = [each for each in what_to_fix(level, finding) if each.kind not in _SAID_OTHERWISE]
    clauses, seen, totals = [], Counter[str](), Counter(each.kind for each in advice)
    for each in advice:
        seen[each.kind] += 1
        if seen[each.kind] <= _MOST_OF_A_KIND or each.kind == "limit":
            clauses.append(each.clause)
        elif seen[each.kind] == totals[each.kind]:
            clauses[-1] += f" (and {totals[each.kind] - _MOST_OF_A_KIND:,} more in the report)"
    clauses = [clause for clause in clauses if clause not in finding.reason] + figures(level, finding)
    return clauses + [f"changed: {', '.join(result.changes or ())}"] * bool(result.changes)


class _Lines:
    """Prints a line a level. A verdict that is known early begins its line, and the findings end it."""

    def __init__(self, to_errors: bool) -> None:
        self._to_errors, self._is_begun = to_errors, False
        self._remedies: set[str] = set()
        self._physics = ""

    @property
    def _stream(self) -> TextIO:
        """The status line replaces the streams while it is shown."""
        return sys.stderr if self._to_errors else sys.stdout

    @staticmethod
    def _verdict(level: "Level", finding: "Finding") -> str:
        return f"{finding.verdict:<{_INDENT}}{level.label}:"

    def begin(self, level: "Level", finding: "Finding") -> None:
        # On a terminal, the status line would break a line that is half printed.
        is_shown = status.show(f"{finding.verdict}: {level.label}; looking for what to fix")
        # A later step may still win an unproven level, and a printed verdict can't be taken back.
        if finding.verdict != "unproven" and not (is_shown and self._stream.isatty()):
            self._print(self._verdict(level, finding), end="")
            self._is_begun = True

    def finish(self, result: "Playtested") -> None:
        from gpagents.playtesting.verdicts import assumed_physics

        status.show("Working")
        verdict = "" if self._is_begun else self._verdict(result.level, result.finding)
        verdict += f" {result.finding.reason}"
        # What many levels share is said once.
        details = [each for each in result.finding.remedies if each not in self._remedies][:_MOST_REMEDIES]
        self._remedies.update(details)
        if (physics := assumed_physics(result.level)) and physics != self._physics:
            details.append(f"Assumed: {physics}")
        self._physics, self._is_begun = physics, False
        self._print(f"\n{'':<{_INDENT}}".join(["; ".join([verdict, *_findings(result)]), *details]))

    def close(self) -> None:
        """An error or Ctrl-C may come in the middle of a line."""
        if self._is_begun:
            self._print("")

    def _print(self, text: str, end: str = "\n") -> None:
        print(text, end=end, file=self._stream, flush=True)


@level_command
def playtest(
    options: LevelOptions,
    levels: Levels,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the report and proofs; runs/playtest.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="The longest search for each level.")] = 20,
    seed: Seed = 0,
    limit: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Fail a level that breaks this, such as max_traps=0."),
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="X,Y[-X,Y]", help="Flag a win that skips this cell or box."),
    ] = None,
    scheduler: Scheduler = None,
    jobs: Jobs = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Say whether each level can be beaten, and what to fix. Exits with 1 unless all pass."""
    with closing(_Lines(to_errors=json)) as lines:
        tested = gpagents.playtest(
            levels,
            out=out,
            seconds=seconds,
            seed=seed,
            limits=pairs("--limit", limit),
            required_places=require or (),
            jobs=jobs,
            scheduler=scheduler,
            force=force,
            on_verdict=lines.begin,
            on_result=lines.finish,
            **options,
        )
    if json:
        print_json({"results": [result.summary() for result in tested.results], "report": tested.report})
    else:
        if all(result.changes == [] for result in tested.results):
            print("No change was found since the last playtest.")
        print(f"Report: {tested.report}")
    if not tested.passed:
        raise typer.Exit(NOT_PASSED)
