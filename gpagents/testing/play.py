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
from gpagents.levels.model import Level
from gpagents.testing.failure import ContractError, made_up, on_each_level, require, showing
from gpagents.testing.random_programs import random_choice, random_program
from gpagents.testing.samples import scrambled

_FRAMES = 600
_PROGRAMS = 24
_SLIP = 0.5
_SCRAMBLED_LEVELS = 60


@on_each_level
def check_imagining(game: Game, level: Level, random: Random) -> None:
    """A frame in which a program imagines moves and then waits is the same as one in which it only waits."""
    if not game.vocabulary.can_imagine:
        return
    wait = token(Op.WAIT, value=1)
    world, seed = game.build(level), random.randrange(1000)
    programs = random_choice(game.vocabulary, random, wait), [wait]
    dreamer, idler = (Episode(level, pack([tokens]), seed, world) for tokens in programs)
    for turn in range(6):
        for episode in (dreamer, idler):
            episode.take_over(episode.save().game)
            episode.advance()
            _fidget(episode, Random(seed + turn), 20)
            values, log = episode.world.marks[:2]
            promise = "a mark is set by `mark(w, x, y, value)`, since a write to `w.marks` can't be undone"
            require(np.count_nonzero(values) == log[0], level.label, promise)
        require(_moment(dreamer) == _moment(idler), level.label, "imagining leaves no trace in the game")


@on_each_level
def check_determinism(game: Game, level: Level, random: Random) -> None:
    """An episode depends on its level, seed and agent alone, and not on what was played before."""
    brain = _random_brain(game, random)
    world, seed = game.build(level), random.randrange(1000)
    fixed = _fixed_parts(world)
    forwards = _play_all(world, brain, seed)
    require(_fixed_parts(world) == fixed, level.label, "play changes only the state and the marks")
    backwards = requests(np.arange(_PROGRAMS)[::-1], seed, _FRAMES)
    open_runner(game.build(level), brain).play(backwards)
    same = np.array_equal(forwards, backwards[::-1])
    require(same, level.label, "an episode plays the same whatever was played before it")


@on_each_level
def check_slips(game: Game, level: Level, random: Random) -> None:
    """The rules bear controls that change late, and such an episode repeats too."""
    if game.vocabulary.controls:
        world, brain, seed = game.build(level), _random_brain(game, random), random.randrange(1000)
        first, again = (_play_all(world, brain, seed, _SLIP) for _ in range(2))
        _check_results(game, level, world, first)
        require(np.array_equal(first, again), level.label, "an episode with slips follows its seed")


@on_each_level
def check_snapshots(game: Game, level: Level, random: Random) -> None:
    episode = _episode(game, level, random)
    _fidget(episode, random, 40)
    bookmark, label = episode.save(), episode.level.label
    first, end = episode.record(_FRAMES), _moment(episode)
    for again in (episode, Episode(episode.level, episode.brain, episode.seed + 1)):
        again.restore(bookmark)
        same = np.array_equal(again.record(_FRAMES), first) and _moment(again) == end
        require(same, label, "play from a restored snapshot repeats itself")


@on_each_level
def check_limits(game: Game, level: Level, random: Random) -> None:
    """Every episode has a time limit, and stops there."""
    brain = _random_brain(game, random)
    require(game.build(level).rules.time_limit > 0, level.label, "a level has a time limit")
    if any(setting.name == TIME_LIMIT.name for setting in game.settings):
        hurried = replace(level, settings={**level.settings, TIME_LIMIT.name: "9"})
        results = _play_all(game.build(hurried), brain, 0)
        ended = (results["frames"] <= 9) & (results["outcome"] != Outcome.PLAYING)
        require(ended.all(), level.label, "the setting `time_limit` ends every episode")


@on_each_level
def check_sensors(game: Game, level: Level, random: Random) -> None:
    episode = _episode(game, level, random)
    for _ in range(12):
        _read_sensors(episode)
        _fidget(episode, random, 10)


def check_random_programs(game: Game, levels: Sequence[Level], random: Random) -> None:
    """Any program is safe on any level that the game accepts."""
    brain = _random_brain(game, random)
    sources = [random.choice(levels) for _ in range(_SCRAMBLED_LEVELS)]
    damaged = [
        made_up(scrambled(game, one, random), f"{one.name}, cut down and scrambled") for one in sources
    ]
    for seed, level in enumerate([*levels, *damaged]):
        with showing(level):
            try:
                world = game.build(level)
            except InputError:
                if seed < len(levels):
                    raise
                continue
            _check_results(game, level, world, _play_all(world, brain, seed))
            episode = Episode(level, brain, seed, world)
            for _ in range(3):
                _read_sensors(episode)
                _fidget(episode, random, 20)


def check_view(game: Game, levels: Sequence[Level], random: Random) -> None:
    if game.view:
        _check_view(game, [levels[0], levels[-1]], random)


@on_each_level
def _check_view(game: Game, level: Level, random: Random) -> None:
    import pygame

    from gpagents.games.drawing.view import view_of

    episode, view = _episode(game, level, random), view_of(game, level)
    for size in (view.size, (97, 61)):
        surface, before, s = pygame.Surface(size), _moment(episode), episode.world.s
        view.draw(surface, episode.world, senses=True, ghosts=[(s.x, s.y, s.z)])
        require(_moment(episode) == before, level.label, "drawing changes nothing in the game")
        require(
            len(np.unique(pygame.surfarray.array2d(surface))) > 1, level.label, "the view draws something"
        )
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


def _play_all(world: World, brain: Programs, seed: int, slip: float = 0) -> Results:
    results = requests(np.arange(_PROGRAMS), seed, _FRAMES, slip=slip)
    open_runner(world, brain).play(results)
    return results


def _episode(game: Game, level: Level, random: Random) -> Episode:
    program = random_program(game.vocabulary, "lisp", random)
    return Episode(level, pack([program.tokens]), random.randrange(1000))


def _fidget(episode: Episode, random: Random, frames: int) -> None:
    for _ in fidgeting(episode, random, frames):
        pass


def fidgeting(episode: Episode, random: Random, frames: int) -> Iterator[None]:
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
        yield


def _moment(episode: Episode) -> tuple[bytes, bytes]:
    return bytes_of(episode.world.s).tobytes(), episode.world.marks.values.tobytes()


def _fixed_parts(world: World) -> list[bytes]:
    parts = cast(Any, world)._asdict()
    return [part.tobytes() for name, part in parts.items() if name != "s" and hasattr(part, "tobytes")]
