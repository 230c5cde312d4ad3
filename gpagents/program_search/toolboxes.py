"""The DEAP toolbox of a language: our operators as its defaults, and checks on what users' operators give."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any

from deap import base

from gpagents.agents import AgentSource, load_agent
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.languages.program import Program
from gpagents.program_search.individuals import Individual, ProgramFitness
from gpagents.program_search.operators import ProgramOperators, Recipe
from gpagents.program_search.primitive_sets import PrimitiveSet
from gpagents.program_search.variation.offspring import NOBODY

_GLOBAL_RANDOM = RLock()


@contextmanager
def seeded_global_random(seed: float) -> Iterator[None]:
    """DEAP's operators draw on the global generator. Seed it for them, and then leave it as it was."""
    with _GLOBAL_RANDOM:
        found = random.getstate()
        random.seed(seed)
        try:
            yield
        finally:
            random.setstate(found)


def checked(operators: ProgramOperators, individual: Any) -> tuple[list[int], int]:
    """The tokens and size of an individual that a user's code has made or touched."""
    try:
        if not isinstance(individual, list):
            raise ValueError(f"it is a {type(individual).__name__}, not a list")
        return operators.kind.checked(individual, operators.nodes.vocabulary)
    except ValueError as error:
        remedy = "Build it from `toolbox.pset` or `toolbox.individual`, with operators for its language."
        raise InputError(
            "toolbox", f"an individual is no {operators.language} program: {error}", remedy
        ) from None


def check_weights(individual: Any) -> None:
    """A search ranks by fitness of its own kind, so it can't honour other weights."""
    weights = getattr(individual, "fitness", ProgramFitness).weights
    if [weight > 0 for weight in weights] not in ([True], [True, False]):
        remedy = "Use the weights (1, -1), or run a DEAP algorithm yourself on `gpagents.toolbox`."
        raise InputError("toolbox", f"a search can't use the fitness weights {weights}", remedy)


def make_toolbox(
    operators: ProgramOperators, recipe: Recipe, program: Callable[[Sequence[int]], Program]
) -> Any:
    """All but `select`, `evaluate` and `map`. Like DEAP's, the operators change their arguments."""
    once, vocabulary = Recipe(recipe.max_size, style=recipe.style, rewrites=True), operators.nodes.vocabulary

    def bred(stock: Sequence[Any], parents: list[int], partners: list[int]) -> list[Individual]:
        tokens = [checked(operators, one)[0] for one in stock]
        focuses = [getattr(one, "focus", 0) for one in stock] or [0]
        children = operators.breed(tokens, parents, partners, once, focuses, random.getrandbits(60)).programs
        return [operators.individual(children.program(index)) for index in range(len(parents))]

    def vary(*parents: Any) -> tuple[Any, ...]:
        children = bred(parents, [0], [NOBODY]) if len(parents) == 1 else bred(parents, [0, 1], [1, 0])
        for parent, child in zip(parents, children, strict=True):
            list.__setitem__(parent, slice(None), child)
        return parents

    def from_agent(agent: AgentSource) -> Individual:
        found = load_agent(agent, get_game(vocabulary.game))
        if not isinstance(found, Program) or found.language != operators.language:
            remedy = "Make the toolbox with the agent's language as `agent`."
            raise InputError("from_agent", f"this is no {operators.language} program", remedy)
        return operators.individual(found.tokens)

    toolbox = base.Toolbox()
    toolbox.pset, toolbox.Individual = PrimitiveSet(operators.alphabet, operators.language), operators.kind
    toolbox.register("individual", lambda: bred([], [NOBODY], [NOBODY])[0])
    toolbox.register("population", lambda n: [toolbox.individual() for _ in range(n)])
    toolbox.register("mutate", lambda individual: vary(individual))
    toolbox.register("mate", lambda first, second: vary(first, second))
    toolbox.register("to_agent", lambda individual: program(checked(operators, individual)[0]))
    toolbox.register("from_agent", from_agent)
    return toolbox
