"""`init`."""

from dataclasses import asdict
from typing import Annotated

import typer

import gpagents
from gpagents.cli.app import Force, Json, level_command, print_json
from gpagents.levels.flags import LevelOptions


@level_command
def init(
    options: LevelOptions,
    levels: Annotated[list[str], typer.Argument(metavar="LEVEL...", help="Your maps, or their folder.")],
    force: Force = False,
    json: Json = False,
) -> None:
    """Write a gpagents.toml for a folder of maps."""
    from gpagents.levels.advice import listed
    from gpagents.shell import command_text

    done = gpagents.init(levels, force=force, **options)
    if json:
        print_json(asdict(done))
        return
    count = len(done.levels)
    print(f"Wrote {done.path} for {count:,} level{'s' * (count > 1)}.")
    if done.needed:
        print("Still needed, at the lines marked `Needed`:")
        for level, lacked in done.needed.items():
            print(f"  {level}: {', '.join(lacked)}")
    if done.guesses:
        guesses = [f"{name[:60]!r} ({role or 'left out'})" for name, role in done.guesses.items()]
        print(f"To confirm under [roles], if a verdict depends on them: {listed(guesses)}.")
    print("Set your game's physics under [settings].")
    print(f"Then run: {command_text(['gpagents', 'playtest', *levels])}")
