"""A mutation that gives a program memory: an action is done once, and another takes its place from then on.

That takes a light that is switched on and a branch that asks for it. Neither helps without the other, so
mutations that add one at a time seldom get there.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from gpagents.languages.operators import OPERATORS, Field, Op
from gpagents.languages.tokens import is_statement, op_of, token, value_of, with_value, word_of
from gpagents.program_search.individuals import Individual
from gpagents.program_search.operators import Offspring, ProgramOperators, with_programs
from gpagents.program_search.rewriting.soundness import is_too_deep
from gpagents.program_search.variation.listings import is_jump, moved_target

_SHARE = 0.1
"""Of the children."""


def latched_tree(tree: Sequence[int], at: int, later: int, light: int) -> list[int]:
    """The action at `at` becomes `(if light later (prog2 action (light_on light)))`."""
    once = token(Op.SEQUENCE, value=2), tree[at], token(Op.LIGHT_ON, light)
    return [*tree[:at], token(Op.IF), token(Op.LIGHT, light), later, *once, *tree[at + 1 :]]


def latched_listing(listing: Sequence[int], at: int, later: int, light: int) -> list[int]:
    """Like `latched_tree`. Jumps stay on their targets."""
    starts = [index for index, code in enumerate(listing) if is_statement(code)]
    line, check, lit = starts.index(at), token(Op.CHECK), token(Op.LIGHT, light)
    new = [check, lit, later, check, token(Op.NOT), lit, listing[at], token(Op.LIGHT_ON, light)]
    added = sum(map(is_statement, new))
    if op_of(listing[starts[line - 1]]) == Op.CHECK:
        # A check guards one line, so that line jumps into the new ones, and the next jumps past them.
        added += 2
        past = (line + added) % (len(starts) + added - 1)
        new = [token(Op.GOTO, value=line + 2), token(Op.GOTO, value=past), *new]
    moved = [
        with_value(code, moved_target(value_of(code), line, line + 1, added)) if is_jump(code) else code
        for code in listing
    ]
    return [*moved[:at], *new, *moved[at + 1 :]]


class Latching:
    def __init__(self, operators: ProgramOperators, random: Random, max_size: int) -> None:
        self._operators, self._random, self._max_size = operators, random, max_size
        alphabet, is_tree = operators.alphabet, operators.language == "lisp"
        self._words, self._actions = alphabet.vocabulary, alphabet.actions
        self._rewrite = latched_tree if is_tree else latched_listing
        self._asks_or_switches = {
            token(op, light): light
            for op, operator in OPERATORS.items()
            if operator.word == Field.LIGHT
            for light in range(self._words.lights)
        }
        needed = (Op.IF,) if is_tree else (Op.CHECK, Op.NOT, Op.GOTO)
        self.suits = bool(
            self._words.lights
            and len(self._actions) > 1
            and not self._words.controls
            and all(map(alphabet.allows, needed))
        )
        """Held controls are a memory of their own, so a game that has them goes without."""

    def _child(self, parent: Sequence[int]) -> list[int]:
        """Empty if the parent has no action, no light to spare, or no room to nest."""
        spots = [at for at, code in enumerate(parent) if op_of(code) == Op.ACT]
        spare = set(range(self._words.lights)).difference(map(self._asks_or_switches.get, parent))
        if not (spots and spare):
            return []
        at = self._random.choice(spots)
        others = [uses for uses in self._actions if word_of(uses[0]) != word_of(parent[at])]
        child = self._rewrite(parent, at, self._random.choice(self._random.choice(others)), min(spare))
        return [] if is_too_deep(child) else child

    def mixed_into(self, offspring: Offspring, parents: Sequence[Individual], first: int) -> Offspring:
        """Some children, of which the parents' begin at `first`, give way to their parent with a latch."""
        chosen = self._random.sample(range(len(parents)), int(_SHARE * len(parents)))
        children = {first + index: child for index in chosen if (child := self._child(parents[index].tokens))}
        if not children:
            return offspring
        tidy, tidy_sizes = self._operators.tidy(list(children.values()))
        changed, sizes = {}, np.array(offspring.sizes)
        for index, place in enumerate(children):
            if tidy_sizes[index] <= self._max_size:
                changed[place], sizes[place] = tidy.program(index), tidy_sizes[index]
        return Offspring(with_programs(offspring.programs, changed), sizes)
