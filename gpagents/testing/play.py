"""Checks of a game in play."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any, cast, get_args

import numpy as np

from gpagents.engine.episode import Episode
from gpagents.engine.runner import Results, bytes_of, requests
from gpagents.engine.runners import open_runner
from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.games.settings import TIME_LIMIT
from gpagents.games.state import NO_ACTION, Outcome, World, set_axis
from gpagents.languages.machine import Programs, pack
from gpagents.languages.operators import Op
from gpagents.languages.program import Language
from gpagents.languages.tokens import token
from gpagents.levels.format import format_level
from gpagents.levels.model import Level
from gpagents.testing.failure import ContractError, require
from gpagents.testing.random_programs import random_choice, random_program
from gpagents.testing.samples import scrambled

_FRAMES = 600
_PROGRAMS = 24
_SCRAMBLED_LEVELS = 60


def check_imagining(game: Game, levels: Sequence[Level], random: Random) -> None:
    """A frame in which a program imagines moves and then waits is the same as one in which it only waits."""
    if not game.vocabulary.can_imagine:
        return
    wait = token(Op.WAIT, value=1)
    for level in levels:
        world, seed = game.build(level), random.randrange(1000)
        programs = random_choice(game.vocabulary, random, wait), [wait]
        dreamer, idler = (Episode(level, pack([tokens]), seed, world) for tokens in programs)
        for turn in range(6):
            for episode in (dreamer, idler):
                episode.take_over(episode.save().game)
                episode.advance()
                _fidget(episode, Random(seed + turn), 20)
                values, log = episode.world.marks[:2]
                promise = (
                    "a mark is set by `mark(w, x, y, value)`, since a write to `w.marks` can't be undone"
                )
                require(np.count_nonzero(values) == log[0], level.label, promise)
            require(_moment(dreamer) == _moment(idler), level.label, "imagining leaves no trace in the game")


def check_determinism(game: Game, levels: Sequence[Level], random: Random) -> None:
    """An episode depends on its level, seed and agent alone, and not on what was played before."""
    brain = _random_brain(game, random)
    for level in levels:
        world, seed = game.build(level), random.randrange(1000)
        fixed = _fixed_parts(world)
        forwards = _play_all(world, brain, seed)
        require(_fixed_parts(world) == fixed, level.label, "play changes only the state and the marks")
        backwards = requests(np.arange(_PROGRAMS)[::-1], seed, _FRAMES)
        open_runner(game.build(level), brain).play(backwards)
        same = np.array_equal(forwards, backwards[::-1])
        require(same, level.label, "an episode plays the same whatever was played before it")


def check_snapshots(game: Game, levels: Sequence[Level], random: Random) -> None:
    for episode in _episodes(game, levels, random):
        _fidget(episode, random, 40)
        bookmark, label = episode.save(), episode.level.label
        first, end = episode.record(_FRAMES), _moment(episode)
        for again in (episode, Episode(episode.level, episode.brain, episode.seed + 1)):
            again.restore(bookmark)
            same = np.array_equal(again.record(_FRAMES), first) and _moment(again) == end
            require(same, label, "play from a restored snapshot repeats itself")


def check_limits(game: Game, levels: Sequence[Level], random: Random) -> None:
    """Every episode has a time limit, and stops there."""
    brain = _random_brain(game, random)
    for level in levels:
        require(game.build(level).rules.time_limit > 0, level.label, "a level has a time limit")
        if any(setting.name == TIME_LIMIT.name for setting in game.settings):
            hurried = replace(level, settings={**level.settings, TIME_LIMIT.name: "9"})
            results = _play_all(game.build(hurried), brain, 0)
            ended = (results["frames"] <= 9) & (results["outcome"] != Outcome.PLAYING)
            require(ended.all(), level.label, "the setting `time_limit` ends every episode")


def check_sensors(game: Game, levels: Sequence[Level], random: Random) -> None:
    for episode in _episodes(game, levels, random):
        for _ in range(12):
            _read_sensors(episode)
            _fidget(episode, random, 10)


def check_random_programs(game: Game, levels: Sequence[Level], random: Random) -> None:
    """Any program is safe on any level that the game accepts."""
    brain = _random_brain(game, random)
    damaged = [scrambled(game, random.choice(levels), random) for _ in range(_SCRAMBLED_LEVELS)]
    for seed, level in enumerate([*levels, *damaged]):
        world = None
        try:
            world = game.build(level)
            _check_results(game, level, world, _play_all(world, brain, seed))
            episode = Episode(level, brain, seed, world)
            for _ in range(3):
                _read_sensors(episode)
                _fidget(episode, random, 20)
        except Exception as error:
            is_refusal = isinstance(error, InputError) and world is None and seed >= len(levels)
            if not is_refusal:
                cause = f"{type(error).__name__}: {error}"
                raise ContractError(f"{cause}\n\nThe level was:\n{format_level(level)}") from error


def check_view(game: Game, levels: Sequence[Level], random: Random) -> None:
    if not game.view:
        return
    import pygame

    from gpagents.games.drawing.view import view_of

    for episode in _episodes(game, [levels[0], levels[-1]], random):
        view, label = view_of(game, episode.level), episode.level.label
        for size in (view.size, (97, 61)):
            surface, before, s = pygame.Surface(size), _moment(episode), episode.world.s
            view.draw(surface, episode.world, senses=True, ghosts=[(s.x, s.y, s.z)])
            require(_moment(episode) == before, label, "drawing changes nothing in the game")
            require(len(np.unique(pygame.surfarray.array2d(surface))) > 1, label, "the view draws something")
            _fidget(episode, random, 60)


def check_map(game: Game, levels: Sequence[Level], random: Random) -> None:
    """Levels and tiles can be drawn flat, as the editors and the playtest report draw them."""
    if not game.legend:
        return
    from gpagents.games.drawing.tile_view import GOAL, START, map_of

    for level in (levels[0], levels[-1]):
        flat = map_of(game, level)
        require(min(flat.picture().size) > 0, level.label, "the level has a picture")
        for tile in (*game.legend, START, GOAL):
            require(
                flat.sprite(tile, 16).size == (16, 16), f"{game.name}, `{tile.char}`", "a tile fills a cell"
            )


def _check_results(game: Game, level: Level, world: World, results: Results) -> None:
    require(np.isin(results["outcome"], list(Outcome)).all(), level.label, "an outcome is an `Outcome`")
    for name in ("score", "x", "y", "z", "progress", "reserve", "tally"):
        require(np.isfinite(results[name]).all(), level.label, f"`{name}` is finite")
    require((results["progress"] <= 1).all(), level.label, "progress is at most 1")
    if game.why_impossible and (results["outcome"] == Outcome.WON).any():
        reason = game.why_impossible(level, world)
        require(not reason, level.label, f"a level that was won isn't impossible because {reason}")
    if game.hints.classic_fitness:
        fitness = game.hints.classic_fitness(world, results)
        usable = fitness.shape == results.shape and np.isfinite(fitness).all()
        require(usable, level.label, "the classic fitness is a finite number for each episode")


def _read_sensors(episode: Episode) -> None:
    before, label = _moment(episode), episode.level.label
    for word, reading in zip(episode.game.vocabulary.sensors, episode.sensors().tolist(), strict=True):
        if not (math.isfinite(reading) if word.numeric else reading in (0, 1)):
            wanted = "finite" if word.numeric else "0 or 1"
            raise ContractError(f"{label}: `{word.name}` must be {wanted}, but reads {reading}")
    require(_moment(episode) == before, label, "sensing changes nothing")


def _random_brain(game: Game, random: Random) -> Programs:
    languages = get_args(Language) * (_PROGRAMS // 2)
    return pack([random_program(game.vocabulary, language, random).tokens for language in languages], 2)


def _play_all(world: World, brain: Programs, seed: int) -> Results:
    results = requests(np.arange(_PROGRAMS), seed, _FRAMES)
    open_runner(world, brain).play(results)
    return results


def _episodes(game: Game, levels: Sequence[Level], random: Random) -> Iterator[Episode]:
    for level in levels:
        program = random_program(game.vocabulary, "lisp", random)
        yield Episode(level, pack([program.tokens]), random.randrange(1000))


def _fidget(episode: Episode, random: Random, frames: int) -> None:
    """Press keys and move axes at random, which gets about more than most random programs do."""
    vocabulary, held = episode.game.vocabulary, 0
    for frame in range(frames):
        if frame % 10 == 0:
            held = random.getrandbits(len(vocabulary.controls))
            for index, axis in enumerate(vocabulary.axes):
                set_axis(episode.world, index, random.choice([*axis.bounds, random.uniform(*axis.bounds)]))
        action = random.randrange(NO_ACTION, len(vocabulary.actions))
        word = vocabulary.actions[action] if action != NO_ACTION else None
        episode.press(held, action, random.randint(*map(int, word.bounds)) if word and word.numeric else 0)


def _moment(episode: Episode) -> tuple[bytes, bytes]:
    return bytes_of(episode.world.s).tobytes(), episode.world.marks.values.tobytes()


def _fixed_parts(world: World) -> list[bytes]:
    parts = cast(Any, world)._asdict()
    return [part.tobytes() for name, part in parts.items() if name != "s" and hasattr(part, "tobytes")]
