"""Random programs and damaged levels, which reach corners that sensible ones never do."""

from dataclasses import replace
from decimal import Decimal
from random import Random

import numpy as np

from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.settings import Setting
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import Op
from gpagents.languages.program import Language, Program
from gpagents.languages.tokens import Relation, op_of, threshold, token, word_of
from gpagents.languages.words import condition_words, instruction_words
from gpagents.levels.model import EMPTY, Grid, Level, Origin, Point


def random_program(vocabulary: Vocabulary, language: Language, random: Random) -> Program:
    """A valid program, which may use every word and construct of its language."""
    if language == "lisp":
        tokens = _tree(vocabulary, random, random.randint(1, 5))
    else:
        count = random.randint(1, 16)
        tokens = [code for _ in range(count) for code in _line(vocabulary, random, count)]
    return Program(
        language, vocabulary, tuple(tokens), random.choice([1, 1, 2, 5]), random.choice([1, 1, 1, 3])
    )


def _tree(vocabulary: Vocabulary, random: Random, depth: int) -> list[int]:
    if depth == 0 or random.random() < 0.2:
        return [_instruction(vocabulary, random)]
    if vocabulary.sensors and random.random() < 0.5:
        count, root = 2, [token(Op.IF), *_condition(vocabulary, random)]
    else:
        count = random.randint(1, 4)
        root = [token(Op.SEQUENCE, value=count)]
    return root + [code for _ in range(count) for code in _tree(vocabulary, random, depth - 1)]


def _line(vocabulary: Vocabulary, random: Random, lines: int) -> list[int]:
    draw = random.random()
    if draw < 0.25 and vocabulary.sensors:
        return [token(Op.CHECK), *_condition(vocabulary, random)]
    if draw < 0.35:
        return [token(Op.GOTO, value=random.randrange(lines))]
    return [token(Op.END) if draw < 0.37 else _instruction(vocabulary, random)]


def _instruction(vocabulary: Vocabulary, random: Random) -> int:
    code = random.choice(list(instruction_words(vocabulary).values()))
    op, word = op_of(code), word_of(code)
    if op in (Op.LIGHT_ON, Op.LIGHT_OFF):
        return token(op, random.randrange(vocabulary.lights))
    if op == Op.WAIT:
        return token(op, value=random.randint(1, 20))
    if op == Op.ACT and vocabulary.actions[word].numeric:
        low, high = map(int, vocabulary.actions[word].bounds)
        return token(op, word, random.choice([low, high, random.randint(low, high)]))
    return code


def _condition(vocabulary: Vocabulary, random: Random, depth: int = 3) -> list[int]:
    if depth and random.random() < 0.3:
        op = random.choice([Op.NOT, Op.AND, Op.OR])
        count = 1 if op == Op.NOT else random.randint(2, 3)
        children = [code for _ in range(count) for code in _condition(vocabulary, random, depth - 1)]
        return [token(op, value=0 if op == Op.NOT else count), *children]
    code = random.choice(list(condition_words(vocabulary).values()))
    if op_of(code) == Op.LIGHT or not (sensor := vocabulary.sensors[word_of(code)]).numeric:
        return [code]
    relation = random.choice(list(Relation))
    if random.random() < 0.25:
        other = random.choice([index for index, word in enumerate(vocabulary.sensors) if word.numeric])
        return [token(Op.COMPARE, word_of(code), other, relation)]
    constant = min(max(random.uniform(*sensor.bounds), -1e6), 1e6)
    return [threshold(word_of(code), relation, round(Decimal(constant), random.randint(0, 2)))]


def scrambled(game: Game, level: Level, random: Random) -> Level:
    """A corner of `level` with no border, stray tiles, moved marks and extreme settings.

    A game may refuse it with an `InputError`, but must otherwise play it safely.
    """
    share = random.choice([0, 0.2, 1])
    changed = {
        setting.name: _extreme(setting, random) for setting in game.settings if random.random() < share
    }
    level = replace(level, name=f"{level.name}, scrambled", settings={**level.settings, **changed})
    if not level.grids:
        return level
    height, width = (random.choice([1, 2, 6, 24]) for _ in range(2))
    top, left = (random.randint(0, max(0, side - 6)) for side in level.grids[0].shape)
    stray = [ord(tile.char) for tile in random.choices(game.legend, k=random.randint(1, 5))]
    noise = np.random.default_rng(random.getrandbits(32))
    grids = [grid[top : top + height, left : left + width].copy() for grid in level.grids]
    grids = [grid for grid in grids if grid.size]
    for grid in grids:
        spots = noise.random(grid.shape) < random.choice([0.05, 0.3, 0.9])
        grid[spots] = noise.choice(stray, np.count_nonzero(spots))
    start, goal = (mark and _open_cell(game, grids, random) for mark in (level.start, level.goal))
    return replace(level, grids=tuple(grids), start=start, goal=goal, origin=Origin())


def _extreme(setting: Setting, random: Random) -> str:
    if isinstance(setting.default, bool):
        return random.choice(["yes", "no"])
    if isinstance(setting.default, str):
        return random.choice(setting.choices or [setting.default])
    return str(type(setting.default)(random.choice([setting.low, setting.high])))


def _open_cell(game: Game, grids: list[Grid], random: Random) -> Point:
    z = random.randrange(len(grids))
    y, x = map(random.randrange, grids[z].shape)
    if any(ord(tile.char) == grids[z][y, x] and tile.role == BLOCKING_ROLE for tile in game.legend):
        grids[z][y, x] = EMPTY
    return Point(x, y, z)
