"""`--method auto`: the mix of methods that suits the problem."""

from typing import Any

from gpagents.evolution.method import Batch, Method, Problem, Scores
from gpagents.evolution.programs.archive import Archive
from gpagents.evolution.programs.frugal import Frugal
from gpagents.evolution.programs.lexicase import Lexicase
from gpagents.evolution.programs.racing import Racing, RuleRacing
from gpagents.evolution.programs.routes import Routes
from gpagents.games.settings import Setting

SETTINGS = (
    Setting("lexicase", True, "On many levels or seeds, evolve a population on small samples of them."),
    Setting("racing", True, "On many levels or seeds, race children against their parents."),
    Setting("rules", True, "On many levels or seeds, also race rows of rules for held controls."),
    Setting("routes", True, "On a single level with a goal, also grow straight-line routes."),
    Setting("reflexes", True, "Beside routes, also evolve programs that sense and branch."),
)
_FAVOUR = 6
_FRAMES_A_CANDIDATE = 100
"""About what breeding a candidate costs, in frames."""


class Portfolio:
    """Gives the next turn to the method that has done the least work.

    The work of the one that bred the champion counts for less, by `favour`, so that it gets more turns.
    """

    def __init__(self, *methods: Method, favour: int = 1) -> None:
        self._favour, self._leader = favour, -1
        self.episodes = methods[0].episodes
        self._methods, self._work = methods, [0] * len(methods)

    @property
    def _turn(self) -> int:
        return self._work.index(min(self._work))

    def ask(self) -> Batch:
        return self._methods[self._turn].ask()

    def tell(self, scores: Scores) -> None:
        turn = self._turn
        self._methods[turn].tell(scores)
        self._leader = turn if scores.crowned else self._leader
        work = scores.frames + _FRAMES_A_CANDIDATE * scores.results.size
        self._work[turn] += work // self._favour if turn == self._leader else work

    def save(self) -> dict[str, Any]:
        return {
            "work": list(self._work),
            "leader": self._leader,
            "methods": [method.save() for method in self._methods],
        }

    def load(self, saved: dict[str, Any]) -> None:
        self._leader = int(saved["leader"])
        for index, method in enumerate(self._methods):
            method.load(saved["methods"][index])
            self._work[index] = int(saved["work"][index])


def start_auto(problem: Problem) -> Method:
    wanted = problem.settings.tuned("auto", SETTINGS)
    if problem.game.frame_cost > 1:
        return Frugal(problem)
    if not problem.single:
        kinds = [kind for name, kind in (("lexicase", Lexicase), ("racing", Racing)) if wanted[name]]
        if wanted["rules"] and problem.game.vocabulary.controls and problem.settings.agent == "lisp":
            kinds.append(RuleRacing)
        return Portfolio(*(kind(problem) for kind in kinds or [Lexicase]), favour=_FAVOUR)
    if not (wanted["routes"] and problem.game.has_goal and problem.game.vocabulary.waits):
        return Archive(problem)
    return Portfolio(Archive(problem), Routes(problem)) if wanted["reflexes"] else Routes(problem)
