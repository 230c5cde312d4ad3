"""One language in one game: makes individuals, and varies them singly or a generation at a time."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.errors import InputError
from gpagents.games.records import dtype_of
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import Op
from gpagents.languages.program import MAX_TOKENS, Language
from gpagents.languages.tokens import Bundle, bundle, token
from gpagents.program_search.alphabet import Alphabet
from gpagents.program_search.individuals import Individual, Listing, Nodes, Tree
from gpagents.program_search.variation.listings import Listings
from gpagents.program_search.variation.offspring import NOBODY, Order, breed
from gpagents.program_search.variation.token_tables import Style
from gpagents.program_search.variation.trees import Trees

LANGUAGE_TABLES: dict[Language, type[Trees | Listings]] = {"lisp": Trees, "basic": Listings}
NO_MEMORY = np.zeros(0, np.int32)


class Recipe(NamedTuple):
    max_size: int = MAX_TOKENS
    again: int = 0
    """In percent: the chance that a mutation or crossover is followed by another mutation."""
    style: Style = Style.FREE
    seen: NDArray[np.int32] = NO_MEMORY
    """Fingerprints of programs that aren't worth making again."""


class Offspring(NamedTuple):
    programs: Bundle
    sizes: NDArray[np.int64]


class ProgramOperators:
    def __init__(
        self,
        language: Language,
        vocabulary: Vocabulary,
        sensors: Sequence[int],
        random: Random,
        idle: Collection[str] = (),
    ) -> None:
        self.language, self._random = language, random
        self.alphabet, self.nodes = Alphabet(vocabulary, sensors, idle), Nodes(vocabulary)
        self._kind: type[Individual] = Tree if language == "lisp" else Listing
        self._language = LANGUAGE_TABLES[language](self.alphabet.tables())

    def individual(self, tokens: Sequence[int]) -> Individual:
        """From tokens that are known to be a program."""
        return self._kind.of(map(self.nodes.__getitem__, tokens))

    def adopt(self, tokens: Sequence[int]) -> Individual:
        """From tokens of unknown origin. ValueError if they aren't a program."""
        individual = self.individual(tokens)
        individual.check()
        return individual

    def script(self, statements: Sequence[int]) -> tuple[int, ...]:
        """The tokens of a program that runs these statements in order."""
        grouped = self.language == "lisp" and len(statements) > 1
        return (token(Op.SEQUENCE, value=len(statements)), *statements) if grouped else tuple(statements)

    def brood(
        self,
        stock: Sequence[Sequence[int]],
        parents: ArrayLike,
        partners: ArrayLike,
        recipe: Recipe,
        focuses: ArrayLike = 0,
    ) -> Offspring:
        """A child for each of `parents`, which like `partners` are indices into `stock`: see `Order`."""
        orders = np.zeros(np.size(parents), dtype_of(Order))
        orders["parent"], orders["partner"], orders["focus"] = parents, partners, focuses
        self._language.tables.dice = self._random.getrandbits(60)
        max_size, again, self._language.tables.style, seen = recipe
        try:
            children = breed(self._language, bundle(stock), cast(list[Order], orders), again, max_size, seen)
        except ValueError:
            raise InputError(
                "--max-size", f"no program of size {max_size} was found", "Allow more."
            ) from None
        return Offspring(Bundle(*children), orders["child_size"])

    def tidy(self, programs: Sequence[Sequence[int]]) -> Offspring:
        """The same programs, without what plainly can't matter."""
        return self.brood(programs, range(len(programs)), range(len(programs)), Recipe())

    def _vary(self, recipe: Recipe, *parents: Individual) -> Individual:
        first, second = (*range(len(parents)), NOBODY, NOBODY)[:2]
        focus = parents[0].focus if parents else 0
        child = self.brood([one.nodes for one in parents], [first], second, recipe, focus)
        return self.individual(child.programs.program(0))

    def equip(self, toolbox: Any, recipe: Recipe) -> None:
        """Register the operators for single individuals. They change their arguments, as DEAP's do."""
        once = Recipe(recipe.max_size, style=recipe.style)

        def clone(individual: Individual) -> Individual:
            copy = self._kind(individual)
            copy.focus = individual.focus
            return copy

        def vary(*parents: Individual) -> tuple[Individual, ...]:
            list.__setitem__(parents[0], slice(None), self._vary(once, *parents))
            return parents

        toolbox.pset = self.nodes.primitive_set(self.alphabet)
        toolbox.register("individual", self._vary, once)
        toolbox.register("clone", clone)
        toolbox.register("mutate", vary)
        toolbox.register("mate", vary)
