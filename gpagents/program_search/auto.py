"""`--method auto`: the mix of methods that suits the problem."""

from collections.abc import Mapping

from gpagents.evolution.method import Batch, Method, Problem, Scores
from gpagents.evolution.state import Count, Stored
from gpagents.games.settings import Setting
from gpagents.program_search.archive import Archive
from gpagents.program_search.lexicase import Explorer
from gpagents.program_search.racing import Racing, RuleRacing
from gpagents.program_search.routes import Routes
from gpagents.program_search.slow_environments import SlowEnvironmentSearch

SETTINGS = (
    Setting("lexicase", True, "On many levels or seeds, evolve a population on small samples of them."),
    Setting("racing", True, "On many levels or seeds, race children against their parents."),
    Setting("rules", True, "On many levels or seeds, also race rows of rules for held controls."),
    Setting("routes", True, "On a single level with a goal, also grow straight-line routes."),
    Setting("reflexes", True, "Beside routes, also evolve programs that sense and branch."),
)
_FAVOUR, _GRACE = 3, 40
_RULES_SHARES = (0.25, 6)
"""Rules pay where a player reaches a goal by held controls alone, and seldom elsewhere."""
_FRAMES_A_CANDIDATE = 100
"""About what breeding a candidate costs, in frames."""


class Portfolio:
    """Gives the next turn to the method that has done the least work for its share.

    For some turns after it breeds a champion, a method's share is `favour` times as large.
    """

    _methods: Stored[dict[str, Method]]
    _work: Stored[dict[str, Count]]
    _grace: Stored[dict[str, Count]]

    def __init__(self, parts: Mapping[str, tuple[Method, float]], favour: int = 1) -> None:
        """`parts` has each method and its share, by name."""
        self._methods = {name: method for name, (method, _) in parts.items()}
        self._shares = {name: share for name, (_, share) in parts.items()}
        self._favour, self._work, self._grace = favour, dict.fromkeys(parts, 0), dict.fromkeys(parts, 0)
        self.episodes = self._methods[self._turn].episodes

    @property
    def _turn(self) -> str:
        return min(self._methods, key=self._work.__getitem__)

    def ask(self) -> Batch:
        return self._methods[self._turn].ask()

    def tell(self, scores: Scores) -> None:
        turn = self._turn
        self._methods[turn].tell(scores)
        self._grace[turn] = _GRACE if scores.crowned else max(0, self._grace[turn] - 1)
        work = scores.frames + _FRAMES_A_CANDIDATE * scores.results.size
        self._work[turn] += int(work / self._shares[turn] / (self._favour if self._grace[turn] else 1))

    def check_state(self) -> None:
        """A part that a stored run didn't have joins in as if it had kept up."""
        self._work = dict.fromkeys(self._methods, min(self._work.values())) | self._work
        self._grace = dict.fromkeys(self._methods, 0) | self._grace


def start_auto(problem: Problem) -> Method:
    wanted = problem.settings.tuned("auto", SETTINGS)
    if problem.game.frame_cost > 1:
        return SlowEnvironmentSearch(problem)
    if not problem.single:
        words, kinds = problem.game.vocabulary, (("lexicase", Explorer), ("racing", Racing))
        parts: dict[str, tuple[Method, float]] = {
            name: (kind(problem), 1) for name, kind in kinds if wanted[name]
        }
        if wanted["rules"] and words.controls and problem.settings.agent == "lisp":
            parts["rules"] = RuleRacing(problem), _RULES_SHARES[problem.game.has_goal and not words.actions]
        return Portfolio(parts or {"lexicase": (Explorer(problem), 1)}, _FAVOUR)
    if not (wanted["routes"] and problem.game.has_goal and problem.game.vocabulary.waits):
        return Archive(problem)
    return (
        Portfolio({"reflexes": (Archive(problem), 1), "routes": (Routes(problem), 1)})
        if wanted["reflexes"]
        else Routes(problem)
    )
