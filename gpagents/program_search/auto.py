"""`--method auto`: the mix of methods that suits the problem."""

from collections.abc import Mapping
from typing import Any, Protocol, cast

from gpagents.errors import InputError
from gpagents.evolution.method import Batch, Method, Problem, Scores
from gpagents.evolution.state import Count, Stored
from gpagents.games.settings import Setting
from gpagents.program_search.archive import Archive
from gpagents.program_search.breeding import Breeder
from gpagents.program_search.lexicase import Explorer
from gpagents.program_search.moves.search import MoveSearch
from gpagents.program_search.racing import Racing, RuleRacing
from gpagents.program_search.routes import Routes
from gpagents.program_search.slow_environments import SlowEnvironmentSearch
from gpagents.program_search.tuning import Tuner

SETTINGS = (
    Setting("lexicase", True, "On many levels or seeds, evolve a population on small samples of them."),
    Setting("racing", True, "On many levels or seeds, race children against their parents."),
    Setting("rules", True, "On many levels or seeds, also race rows of rules for held controls."),
    Setting("moves", True, "On many levels or seeds, also evolve the moves of a `choose`."),
    Setting("routes", True, "On a single level with a goal, also grow straight-line routes."),
    Setting("reflexes", True, "Beside routes, also evolve programs that sense and branch."),
    Setting("formulas", True, "Where a game has axes or is slow, also fit formulas and tune constants."),
)
_FAVOUR, _GRACE = 3, 40
_FRAMES_A_CANDIDATE = 100
"""About what breeding a candidate costs, in frames."""


class Part(Protocol):
    """The class of a method that `auto` may use."""

    def __call__(self, problem: Problem) -> Any: ...

    def share(self, problem: Problem) -> float:
        """How much of the work it should get beside the other parts, or 0 if it doesn't suit the problem."""


_FOR_MANY_CASES: Mapping[str, Part] = {
    "lexicase": Explorer,
    "racing": Racing,
    "rules": RuleRacing,
    "moves": MoveSearch,
}
_FOR_ONE_CASE: Mapping[str, Part] = {"reflexes": Archive, "routes": Routes}
_GROUPS: tuple[Mapping[str, Part], ...] = ({"slow": SlowEnvironmentSearch}, _FOR_MANY_CASES, _FOR_ONE_CASE)


class Portfolio:
    """Gives the next turn to the method that has done the least work for its share.

    For some turns after it breeds a champion, a method's share is `favour` times as large.
    """

    polishes = True
    _methods: Stored[dict[str, Method]]
    _work: Stored[dict[str, Count]]
    _grace: Stored[dict[str, Count]]

    def __init__(self, parts: Mapping[str, tuple[Method, float]], favour: int = 1, lead: int = 0) -> None:
        """`parts` has each method and its share, by name. The first starts with a `lead` in work."""
        self._methods = {name: method for name, (method, _) in parts.items()}
        self._shares = {name: share for name, (_, share) in parts.items()}
        self._favour, self._work, self._grace = favour, dict.fromkeys(parts, 0), dict.fromkeys(parts, 0)
        self._work |= dict.fromkeys(list(parts)[1:], lead)
        self.episodes = next(
            cast(Any, method).episodes for method in self._methods.values() if hasattr(method, "episodes")
        )

    @property
    def _turn(self) -> str:
        return min(self._methods, key=self._work.__getitem__)

    def ask(self) -> Batch:
        return Batch.of(self._methods[self._turn].ask())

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


def _lead_of_formulas(problem: Problem) -> int:
    """With slow frames and axes, one generation of breeding can cost as much as fitting a good formula."""
    if not problem.game.vocabulary.binned_actions:
        return 0
    episodes = SlowEnvironmentSearch.population_size * SlowEnvironmentSearch.episodes
    return episodes * int(problem.arena.world(0).rules.time_limit)


def start_auto(problem: Problem) -> Method:
    """The first group of parts that suits the problem. If all are turned off, its first part stays."""
    wanted = problem.settings.tuned("auto", SETTINGS)
    group = next(group for group in _GROUPS if any(part.share(problem) for part in group.values()))
    suited = [name for name, part in group.items() if part.share(problem)]
    chosen = [name for name in suited if wanted.get(name, True)] or suited[:1]
    parts: dict[str, tuple[Method, float]] = {}
    if wanted["formulas"] and (share := Tuner.share(problem)):
        parts["formulas"] = Tuner(problem), share
    parts |= {name: (group[name](problem), group[name].share(problem)) for name in chosen}
    if problem.customise and not any(isinstance(method, Breeder) for method, _ in parts.values()):
        raise InputError("toolbox", "routes alone use no toolbox", "Leave `reflexes` on.")
    if group is not _FOR_ONE_CASE or "formulas" in parts:
        return Portfolio(parts, _FAVOUR, _lead_of_formulas(problem) if "formulas" in parts else 0)
    return Portfolio(parts) if len(parts) > 1 else parts[chosen[0]][0]
