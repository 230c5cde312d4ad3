"""Checks of what a game declares, and of the levels that it makes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from gpagents.games.contract import Game
from gpagents.games.state import MAX_AXES, MAX_TERMS
from gpagents.games.vocabulary import MAX_CONTROLS
from gpagents.languages.words import RESERVED, instruction_words, light_words
from gpagents.levels.format import format_level, parse_level
from gpagents.levels.model import Level
from gpagents.testing.failure import made_up, on_each_level, require, showing


def check_vocabulary(game: Game, levels: Sequence[Level], random: Random) -> None:
    """Words are described, and can be written in programs."""
    vocabulary = game.vocabulary
    inputs = (*vocabulary.controls, *vocabulary.actions, *vocabulary.axes)
    require(inputs, game.name, "a game needs a control, an action or an axis")
    require(len(vocabulary.axes) <= MAX_AXES, game.name, f"at most {MAX_AXES} axes fit")
    require(all(axis.numeric for axis in vocabulary.axes), game.name, "every axis has a range")
    require(len(vocabulary.controls) <= MAX_CONTROLS, game.name, f"at most {MAX_CONTROLS} controls fit")
    require(len(game.terms) <= MAX_TERMS, game.name, f"at most {MAX_TERMS} fitness terms fit")
    for word in (*vocabulary.sensors, *inputs):
        subject = f"{game.name}, `{word.name}`"
        require(re.fullmatch(r"[a-z_][a-z0-9_]*", word.name), subject, "a word is a lower-case identifier")
        require(word.description, subject, "every word has a description")
        require((word.low is None) == (word.high is None), subject, "a range has two ends")
        require(word.bounds[0] <= word.bounds[1] and word.step > 0, subject, "a range runs upwards")
    numbers = [word.name for word in (*vocabulary.sensors, *vocabulary.axes)]
    names = Counter([*RESERVED, *instruction_words(vocabulary), *light_words(vocabulary), *numbers])
    for name, count in names.items():
        require(count == 1, f"{game.name}, `{name}`", "a word has one meaning")


def check_legend(game: Game, levels: Sequence[Level], random: Random) -> None:
    """Tiles and settings can be written in level files."""
    chars = Counter(tile.char for tile in game.legend)
    for char, count in chars.items():
        usable = count == 1 and re.fullmatch(r"[!-~]", char) and char not in "SG;[]"
        require(usable, f"{game.name}, `{char}`", "a tile has its own ASCII character, and none of SG;[]")
    require(not chars or "." in chars, game.name, "`.` is the empty tile")
    for setting in game.settings:
        if not isinstance(setting.default, bool | str):
            subject = f"{game.name}, `{setting.name}`"
            require(setting.low <= setting.default <= setting.high, subject, "a default is within its range")


@on_each_level
def check_level_format(game: Game, level: Level, random: Random) -> None:
    require(parse_level(format_level(level)) == level, level.label, "a saved level reads back the same")


def check_generator(game: Game, levels: Sequence[Level], random: Random) -> None:
    """A seed and a difficulty give one playable level, and other seeds give others."""
    if game.generate is None:
        return
    made = set()
    for difficulty in (0.0, 0.5, 1.0):
        seed = random.randrange(2**31)
        level, subject = game.generate(seed, difficulty), f"{game.name}, seed {seed}, difficulty {difficulty}"
        require(level == game.generate(seed, difficulty), subject, "the generator repeats itself")
        with showing(shown := made_up(level, f"by generate({seed}, {difficulty})")):
            world = game.build(shown)
            reason = game.why_impossible and game.why_impossible(level, world)
            require(not reason, subject, f"a generated level can be won, but {reason}")
        made.add(format_level(replace(level, name="", description="")))
    require(len(made) > 1, game.name, "other seeds and difficulties give other levels")
