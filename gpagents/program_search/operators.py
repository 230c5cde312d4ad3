"""One language in one game: makes individuals, and breeds a generation at a time in compiled code."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.errors import InputError
from gpagents.games.records import dtype_of
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.machine import are_programs
from gpagents.languages.operators import Op
from gpagents.languages.program import MAX_TOKENS, Language, Program
from gpagents.languages.tokens import Bundle, bundle, op_of, token
from gpagents.program_search.alphabet import Alphabet
from gpagents.program_search.individuals import Individual, Listing, Tree
from gpagents.program_search.nodes import nodes_for
from gpagents.program_search.rewriting.expressions import Expressions
from gpagents.program_search.rewriting.mutations import Rewriter
from gpagents.program_search.rewriting.soundness import canonical, is_too_deep, needs_a_look
from gpagents.program_search.variation.listings import Listings
from gpagents.program_search.variation.offspring import NOBODY, Order, breed
from gpagents.program_search.variation.token_tables import Style
from gpagents.program_search.variation.trees import Trees

LANGUAGE_TABLES: dict[Language, type[Trees | Listings]] = {"lisp": Trees, "basic": Listings}
NO_MEMORY = np.zeros(0, np.int32)
_TRIES = 30
"""After so many unsound children, an order gets its parent, or a single statement."""


class Recipe(NamedTuple):
    max_size: int = MAX_TOKENS
    extra_mutation_percent: int = 0
    """The chance that a mutation or crossover is followed by another mutation."""
    style: Style = Style.FREE
    seen: NDArray[np.int32] = NO_MEMORY
    """Fingerprints of programs that aren't worth making again."""
    rewrites: bool = False
    """Whether mutation also changes expressions, and brings in loops, variables and routines."""
    keeps_plain: bool = False
    """Whether it brings those three in only if the user has named them."""


class Offspring(NamedTuple):
    programs: Bundle
    sizes: NDArray[np.int64]


def with_programs(programs: Bundle, changed: Mapping[int, Sequence[int]]) -> Bundle:
    """The same programs, but for those whose index is in `changed`."""
    if not changed:
        return programs
    (tokens, starts), lengths = programs, np.diff(programs.starts)
    pieces: list[Any] = []
    done = 0
    for index, program in sorted(changed.items()):
        pieces += tokens[done : starts[index]], program
        done, lengths[index] = starts[index + 1], len(program)
    return Bundle(np.concatenate([*pieces, tokens[done:]]), np.cumsum(np.append(0, lengths)))


class ProgramOperators:
    def __init__(
        self,
        language: Language,
        vocabulary: Vocabulary,
        sensors: Sequence[int],
        random: Random,
        idle: Collection[str] = (),
        operators: Collection[str] | None = None,
        primitives: Mapping[str, str] | None = None,
        generalises: bool = False,
        favoured: Mapping[str, int] | None = None,
    ) -> None:
        """Only programs that must generalise over many episodes get expressions that nothing calls for."""
        self.language, self._random = language, random
        self.alphabet, self.nodes = (
            Alphabet(vocabulary, sensors, idle, operators, primitives, favoured),
            nodes_for(vocabulary),
        )
        self.kind: type[Individual] = Tree if language == "lisp" else Listing
        self._rewriter = Rewriter(self.alphabet, language)
        computes = generalises or self.alphabet.computes
        statements, tests = Expressions(self.alphabet, Random(0)).families() if computes else ([], [])
        self._language = LANGUAGE_TABLES[language](self.alphabet.tables(statements, tests))
        self._simplest = [
            *(family[:1] for family in self.alphabet.statements),
            *(family[0] for family in statements),
        ][:1]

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
        seed = self._random.getrandbits(60) if seed is None else seed
        self._language.tables.dice, self._language.tables.style = seed, recipe.style
        programs = bundle(stock)
        if recipe.rewrites and len(stock):
            programs = self._with_rewritten(programs, orders, seed, recipe)
        return self._sound_children(programs, orders, recipe, _TRIES)

    def _with_rewritten(self, stock: Bundle, orders: NDArray[Any], seed: int, recipe: Recipe) -> Bundle:
        """Adds children for some orders of mutations. Each becomes an order for a copy, to be tidied."""
        mutants = np.flatnonzero((orders["parent"] != NOBODY) & (orders["partner"] == NOBODY))
        restructures = recipe.style == Style.FREE and (self._rewriter.is_asked_for or not recipe.keeps_plain)
        children = self._rewriter.rewritten(stock, orders["parent"][mutants], seed, restructures)
        if not children:
            return stock
        added = bundle(list(children.values()))
        sound = np.flatnonzero(are_programs(added) & [not is_too_deep(child) for child in children.values()])
        served = mutants[list(children)][sound]
        orders["parent"][served] = orders["partner"][served] = len(stock.starts) - 1 + sound
        starts = np.concatenate([stock.starts[:-1], added.starts + len(stock.tokens)])
        return Bundle(np.concatenate([stock.tokens, added.tokens]), starts)

    def _sound_children(self, stock: Bundle, orders: NDArray[Any], recipe: Recipe, tries: int) -> Offspring:
        """Compiled operators keep to the types. What else a program must keep to is seen to here."""
        max_size, extra, _, seen, *_ = recipe
        try:
            bred = Bundle(*breed(self._language, stock, cast(list[Order], orders), extra, max_size, seen))
        except ValueError:
            raise InputError(
                "--max-size", f"no program of size {max_size} was found", "Allow more."
            ) from None
        sizes, vocabulary, forbidden = orders["child_size"], self.alphabet.vocabulary, self.alphabet.forbidden
        children = {index: bred.program(index) for index in needs_a_look(bred, forbidden)}
        links = are_programs(bundle(list(children.values()))).tolist() if children else []
        changed: dict[int, Sequence[int]] = {}
        unsound, parents = [], orders["parent"]
        for (index, child), is_linked in zip(children.items(), links, strict=True):
            parent = partial(stock.program, parents[index]) if parents[index] != NOBODY else list[int]
            gained = forbidden and forbidden.intersection(map(op_of, child)).difference(map(op_of, parent()))
            is_sound = is_linked and not gained and not is_too_deep(child)
            if not is_sound and tries:
                unsound.append(index)
            elif (
                better := canonical(child, vocabulary) if is_sound else parent() or self._simplest[0]
            ) != child:
                changed[index], sizes[index] = better, Program(self.language, vocabulary, tuple(better)).size
        if unsound:
            others, sizes[unsound] = self._sound_children(stock, orders[unsound], recipe, tries - 1)
            changed |= {index: others.program(at) for at, index in enumerate(unsound)}
        return Offspring(with_programs(bred, changed), sizes)

    def tidy(self, programs: Sequence[Sequence[int]]) -> Offspring:
        """The same programs, without what plainly can't matter."""
        return self.breed(programs, range(len(programs)), range(len(programs)), Recipe())
