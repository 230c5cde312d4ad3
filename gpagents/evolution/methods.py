"""Which method serves each kind of agent."""

from gpagents.evolution.method import Method, Problem
from gpagents.evolution.programs.auto import start_auto
from gpagents.evolution.programs.baselines import Classic, HillClimb, RandomSearch


def start_method(problem: Problem) -> Method:
    match problem.settings.method:
        case "classic":
            return Classic(problem)
        case "climb":
            return HillClimb(problem)
        case "random":
            return RandomSearch(problem)
    return start_auto(problem)
