"""Which method serves each kind of agent."""

from gpagents.evolution.method import Method, Problem
from gpagents.evolution.programs.auto import start_auto
from gpagents.evolution.programs.baselines import Classic, HillClimb, RandomSearch
from gpagents.networks.evolving.climbing import Mlp, NeatClimber
from gpagents.networks.evolving.neat import Neat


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
