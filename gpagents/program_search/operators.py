"""One language in one game: makes individuals, and breeds a generation at a time in compiled code."""

from collections.abc import Collection, Sequence
from random import Random
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.errors import InputError
from gpagents.games.records import dtype_of
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import Op
from gpagents.languages.program import MAX_TOKENS, Language
from gpagents.languages.tokens import Bundle, bundle, token
from gpagents.program_search.alphabet import Alphabet
from gpagents.program_search.individuals import Individual, Listing, Tree
from gpagents.program_search.nodes import nodes_for
from gpagents.program_search.variation.listings import Listings
from gpagents.program_search.variation.offspring import Order, breed
from gpagents.program_search.variation.token_tables import Style
from gpagents.program_search.variation.trees import Trees

LANGUAGE_TABLES: dict[Language, type[Trees | Listings]] = {"lisp": Trees, "basic": Listings}
NO_MEMORY = np.zeros(0, np.int32)


class Recipe(NamedTuple):
    max_size: int = MAX_TOKENS
    extra_mutation_percent: int = 0
    """The chance that a mutation or crossover is followed by another mutation."""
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
        self.alphabet, self.nodes = Alphabet(vocabulary, sensors, idle), nodes_for(vocabulary)
        self.kind: type[Individual] = Tree if language == "lisp" else Listing
        self._language = LANGUAGE_TABLES[language](self.alphabet.tables())

    def individual(self, tokens: Sequence[int]) -> Individual:
        """From tokens that are known to be a program."""
        return self.kind.of(map(self.nodes.__getitem__, tokens))

    def adopt(self, tokens: Sequence[int]) -> Individual:
        """From tokens of unknown origin. ValueError if they aren't a program."""
        return self.individual(self.kind.checked(self.individual(tokens), self.nodes.vocabulary)[0])

    def script(self, statements: Sequence[int]) -> tuple[int, ...]:
        """The tokens of a program that runs these statements in order."""
        grouped = self.language == "lisp" and len(statements) > 1
        return (token(Op.SEQUENCE, value=len(statements)), *statements) if grouped else tuple(statements)

    def breed(
        self,
        stock: Sequence[Sequence[int]],
        parents: ArrayLike,
        partners: ArrayLike,
        recipe: Recipe,
        focuses: ArrayLike = 0,
        seed: int | None = None,
    ) -> Offspring:
        """A child for each of `parents`, which like `partners` are indices into `stock`: see `Order`."""
        orders = np.zeros(np.size(parents), dtype_of(Order))
        orders["parent"], orders["partner"], orders["focus"] = parents, partners, focuses
        self._language.tables.dice = self._random.getrandbits(60) if seed is None else seed
        max_size, extra, self._language.tables.style, seen = recipe
        try:
            children = breed(self._language, bundle(stock), cast(list[Order], orders), extra, max_size, seen)
        except ValueError:
            raise InputError(
                "--max-size", f"no program of size {max_size} was found", "Allow more."
            ) from None
        return Offspring(Bundle(*children), orders["child_size"])

    def tidy(self, programs: Sequence[Sequence[int]]) -> Offspring:
        """The same programs, without what plainly can't matter."""
        return self.breed(programs, range(len(programs)), range(len(programs)), Recipe())
