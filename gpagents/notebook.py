"""Agents, levels, episodes and results as HTML, for notebooks. The template escapes all text."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gpagents.commands.playtest import Playtest
from gpagents.commands.run import RunResult
from gpagents.comparing.results import Comparison
from gpagents.engine.episode import Episode
from gpagents.engine.outcomes import EpisodeResult
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.languages.highlighting import pieces_of, word_kinds
from gpagents.languages.program import Program
from gpagents.levels.model import Level
from gpagents.networks.diagram import network_svg
from gpagents.networks.network import Network
from gpagents.pages import data_url, render
from gpagents.training.interface import Evolved
from gpagents.training.notes import champion_notes
from gpagents.wording import help_taken, with_slip

MOST_ROWS = 100
_MOST_GRIDS = 8
_PICTURE_SIZE = (2400, 480)

Block = tuple[str, Any]
"""A part of the output: its kind in `notebook.html`, and its content."""


def html_of(thing: object) -> str:
    try:
        blocks = list(_blocks(thing))
    except InputError as error:
        # A level that is still being built may be unplayable. Looking at it isn't a mistake.
        blocks = [("text", str(error))]
    return render("notebook.html", blocks=blocks)


def _blocks(thing: object) -> Iterator[Block]:
    match thing:
        case Program():
            yield "source", list(pieces_of(str(thing), word_kinds(thing.vocabulary)))
        case Network():
            yield "svg", network_svg(thing)
        case Level():
            yield "text", f"{thing.name} ({thing.game})"
            yield from _level_pictures(thing)
        case Episode():
            yield from _episode(thing)
        case RunResult():
            yield "text", f"Won {thing.solved} of {thing.levels} levels{with_slip(thing.slip)}."
            yield from (("text", line) for line in help_taken("The agent", thing.looks_ahead, thing.assists))
            yield from _results(thing.results)
        case Evolved():
            cost = f"{thing.evaluations:,} evaluations in {thing.seconds:.2f} s"
            yield "text", f"Won {thing.solved} of {thing.levels} at size {thing.size}, after {cost}."
            yield from (("text", line) for line in champion_notes(thing))
            yield from _blocks(thing.champion)
            yield from _results(thing.results)
            if thing.test_results:
                yield "text", f"Unseen test levels: won {thing.test_solved} of {len(thing.test_results)}."
                yield from _results(thing.test_results)
        case Playtest():
            found = [(result.level.label, result.finding) for result in thing.results]
            yield from _table(
                [{"level": name, "verdict": one.verdict, "reason": one.reason} for name, one in found]
            )
            yield "text", f"The report has the assumed physics and the routes: {thing.report}"
        case Comparison():
            yield from _table(thing.table())
            yield from (("text", note) for note in thing.notes)


def _table(rows: Sequence[Mapping[str, object]]) -> Iterator[Block]:
    if rows:
        yield "table", rows[:MOST_ROWS]
    if len(rows) > MOST_ROWS:
        yield "text", f"These are the first {MOST_ROWS} rows of {len(rows):,}."


def _results(results: Sequence[EpisodeResult]) -> Iterator[Block]:
    """In the command line's words, which cover every episode behind a result."""
    return _table([{"level": result.level, "seed": result.seed, "result": str(result)} for result in results])


def _png(surface: Any) -> Block:
    from gpagents.editor.gif import image_of

    file = io.BytesIO()
    image_of(surface).save(file, "PNG")
    return "picture", data_url(file.getvalue())


def _present_frame(episode: Episode) -> Block:
    import pygame

    from gpagents.games.drawing.view import view_of

    view = view_of(episode.game, episode.level)
    surface = pygame.Surface(view.size, depth=32)
    view.draw(surface, episode.world)
    return _png(surface)


def _level_pictures(level: Level) -> Iterator[Block]:
    """Flat levels are drawn whole, and the others as an episode on them begins."""
    from gpagents.games.drawing.tile_view import map_of

    game = get_game(level.game, level.label)
    if not level.grids or game.grids_are == "layers":
        yield _present_frame(Episode(level))
        return
    view = map_of(game, level)
    yield from (_png(view.picture(z, _PICTURE_SIZE)) for z in range(min(len(level.grids), _MOST_GRIDS)))
    if len(level.grids) > _MOST_GRIDS:
        yield "text", f"These are the first {_MOST_GRIDS} maps of {len(level.grids):,}."


def _episode(episode: Episode) -> Iterator[Block]:
    """An agent's episode is filmed on a copy, so that showing it doesn't move it."""
    from gpagents.editor.gif import gif_of

    if episode.has_agent:
        episode = Episode(episode.level, episode.brain, episode.seed, slip=episode.slip)
        yield "picture", data_url(gif_of(episode), "image/gif")
    else:
        yield _present_frame(episode)
    state = f"{episode.outcome.name.lower()} in frame {episode.frame:,}"
    yield "text", f"{episode.level.name}, seed {episode.seed}{with_slip(episode.slip)}: {state}"
