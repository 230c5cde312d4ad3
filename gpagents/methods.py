"""Which method serves each kind of agent."""

from gpagents.evolution.method import Method, Problem
from gpagents.networks.evolving.climbing import Mlp, NeatClimber
from gpagents.networks.evolving.neat import Neat
from gpagents.program_search.auto import start_auto
from gpagents.program_search.baselines import Classic, HillClimb, RandomSearch


def start_method(problem: Problem) -> Method:
    match problem.settings.agent, problem.settings.method:
        case "mlp", _:
            return Mlp(problem)
        case "neat", "climb" | "random":
            return NeatClimber(problem)
        case "neat", _:
            return Neat(problem)
        case _, "classic":
            return Classic(problem)
        case _, "climb":
            return HillClimb(problem)
        case _, "random":
            return RandomSearch(problem)
    return start_auto(problem)
