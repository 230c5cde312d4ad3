"""An episode frame by frame: as the lines of `run --trace`, and as the files of `run --replay`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gpagents.agents import Agent
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.games.state import NO_ACTION, is_held
from gpagents.languages.program import Program
from gpagents.levels.files import write_file
from gpagents.levels.guard import FileKind
from gpagents.tables import csv_text
from gpagents.wording import with_slip

REPLAY_FILE = FileKind("a replay", (".json", ".csv"))
MAX_REPLAY_FRAMES = 1_000_000

_FORMAT = 1
_CHUNK = 4096
_DECIMALS = 4


class Frame(NamedTuple):
    """The controls that the game got in a frame, and where they left the player, in cells."""

    frame: int
    x: float
    y: float
    z: float
    held: list[str]
    action: str | None
    argument: int
    axes: dict[str, float]


def frames_of(episode: Episode) -> Iterator[tuple[int, Frame]]:
    """Play on to the end. Each frame comes with the token at which a program stood before it."""
    words, scale = episode.game.vocabulary, episode.game.scale
    # A trail holds no axes, so they are read from the game after each frame.
    chunk = 1 if words.axes else _CHUNK
    while not episode.over:
        first = episode.frame + 1
        moments = episode.record(chunk)[["x", "y", "z", "position", "held", "action", "argument"]]
        for number, (x, y, z, token, bits, action, argument) in enumerate(moments.tolist(), first):
            held = [word.name for index, word in enumerate(words.controls) if is_held(bits, index)]
            name = None if action == NO_ACTION else words.actions[action].name
            argument = argument if name and words.takes_argument[action] else 0
            yield token, Frame(number, x / scale, y / scale, z / scale, held, name, argument, episode.axes())


def trace_lines(episode: Episode, agent: Agent) -> Iterator[str]:
    spans = agent.spans if isinstance(agent, Program) else ()
    with_argument = {word.name for word in episode.game.vocabulary.actions if word.numeric}
    yield f"{episode.level.label}, seed {episode.seed}{with_slip(episode.slip)}"
    yield f"{'frame':>7}  {'source':<8}{'x':>9}{'y':>9}{'z':>7}  controls"
    for token, (frame, x, y, z, held, action, argument, axes) in frames_of(episode):
        done = [f"{action} {argument}" if action in with_argument else action] if action else []
        doing = [*held, *done, *(f"{name} {value:.6g}" for name, value in axes.items())]
        source = f"{spans[token].line}:{spans[token].column}" if spans else "-"
        yield f"{frame:>7}  {source:<8}{x:>9.2f}{y:>9.2f}{z:>7.2f}  {', '.join(doing)}"


def check_replay_size(frames: int) -> None:
    if frames > MAX_REPLAY_FRAMES:
        cause = f"these episodes have {frames:,} frames, and a replay holds at most {MAX_REPLAY_FRAMES:,}"
        raise InputError("--replay", cause, "Play fewer levels or seeds, or lower the level's time_limit.")


def save_replay(game: Game, episodes: Iterable[Episode], path: Path) -> None:
    """Play each episode from its first frame, and write all of them in the format of the path's suffix."""
    is_table = path.suffix.lower() == ".csv"
    write_file(path, csv_text(_rows(game, episodes)) if is_table else "".join(_json_parts(game, episodes)))


def _rounded_frames(episode: Episode) -> Iterator[Frame]:
    for _, frame in frames_of(episode):
        x, y, z = (round(at, _DECIMALS) for at in (frame.x, frame.y, frame.z))
        yield frame._replace(x=x, y=y, z=z)


def _rows(game: Game, episodes: Iterable[Episode]) -> Iterator[list[object]]:
    yield ["level", "seed", *Frame._fields[:-1], *(f"axis_{word.name}" for word in game.vocabulary.axes)]
    for episode in episodes:
        for *where, held, action, argument, axes in _rounded_frames(episode):
            yield [
                episode.level.label,
                episode.seed,
                *where,
                " ".join(held),
                action,
                argument,
                *axes.values(),
            ]


def _json_parts(game: Game, episodes: Iterable[Episode]) -> Iterator[str]:
    """A frame takes a line, so that the file can be read and compared."""
    yield _opened({"format": _FORMAT, "game": game.name, "frame_rate": game.frame_rate}, "episodes")
    for number, episode in enumerate(episodes):
        state = episode.world.s
        start = {axis: round(float(getattr(state, axis)) / game.scale, _DECIMALS) for axis in "xyz"}
        frames = ",\n".join(json.dumps(frame._asdict()) for frame in _rounded_frames(episode))
        about = {"level": episode.level.label, "seed": episode.seed, "slip": episode.slip, "start": start}
        yield ",\n" * bool(number) + _opened({**about, "outcome": episode.outcome.name.lower()}, "frames")
        yield f"{frames}\n]}}"
    yield "]}\n"


def _opened(fields: dict[str, Any], list_name: str) -> str:
    """The start of a JSON object that ends in a list, up to that list's opening bracket."""
    return json.dumps({**fields, list_name: []}).removesuffix("]}") + "\n"
