"""`--method auto`: the mix of methods that suits the problem."""

from typing import Any

from gpagents.evolution.method import Batch, Method, Problem, Scores
from gpagents.evolution.programs.archive import Archive
from gpagents.evolution.programs.frugal import Frugal
from gpagents.evolution.programs.lexicase import Explorer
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
_FAVOUR, _GRACE = 6, 40
_FRAMES_A_CANDIDATE = 100
"""About what breeding a candidate costs, in frames."""


class Portfolio:
    """Gives the next turn to the method that has done the least work.

    For some turns after it breeds a champion, a method's work counts for less, by `favour`.
    """

    def __init__(self, *methods: Method, favour: int = 1) -> None:
        self._favour, self._grace = favour, [0] * len(methods)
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
        self._grace[turn] = _GRACE if scores.crowned else max(0, self._grace[turn] - 1)
        work = scores.frames + _FRAMES_A_CANDIDATE * scores.results.size
        self._work[turn] += work // self._favour if self._grace[turn] else work

    def save(self) -> dict[str, Any]:
        return {
            "work": list(self._work),
            "grace": list(self._grace),
            "methods": [method.save() for method in self._methods],
        }

    def load(self, saved: dict[str, Any]) -> None:
        for index, method in enumerate(self._methods):
            method.load(saved["methods"][index])
            self._work[index], self._grace[index] = int(saved["work"][index]), int(saved["grace"][index])


def start_auto(problem: Problem) -> Method:
    wanted = problem.settings.tuned("auto", SETTINGS)
    if problem.game.frame_cost > 1:
        return Frugal(problem)
    if not problem.single:
        kinds = [kind for name, kind in (("lexicase", Explorer), ("racing", Racing)) if wanted[name]]
        if wanted["rules"] and problem.game.vocabulary.controls and problem.settings.agent == "lisp":
            kinds.append(RuleRacing)
        return Portfolio(*(kind(problem) for kind in kinds or [Explorer]), favour=_FAVOUR)
    if not (wanted["routes"] and problem.game.has_goal and problem.game.vocabulary.waits):
        return Archive(problem)
    return Portfolio(Archive(problem), Routes(problem)) if wanted["reflexes"] else Routes(problem)
