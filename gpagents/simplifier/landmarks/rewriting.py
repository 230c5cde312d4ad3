"""Which programs are routes, and the steps that rewrite one to wait for landmarks."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

import numpy as np

from gpagents.engine.arena import Arena, Case
from gpagents.engine.runner import Stopped
from gpagents.evolution.judging import Judge
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.standing import Standing
from gpagents.evolution.steadying import DEFAULT_SLIP
from gpagents.languages.operator_words import forbidden_operators
from gpagents.languages.operators import CHOICES, Op
from gpagents.languages.program import MAX_TOKENS, Program
from gpagents.languages.tokens import op_of, reads_sensor, word_of
from gpagents.languages.words import hidden_operators
from gpagents.program_search import scripts
from gpagents.simplifier.landmarks.fillers import without_fillers
from gpagents.simplifier.landmarks.moves import NO_ACT, Move, as_played, pieces_of, program_of, timed_moves
from gpagents.simplifier.landmarks.nudging import Nudger
from gpagents.simplifier.landmarks.places import Guide, without_places
from gpagents.simplifier.landmarks.tidying import tidied
from gpagents.simplifier.landmarks.trials import RouteTrials
from gpagents.simplifier.landmarks.waits import Waits
from gpagents.simplifier.remarks import with_remarks

NUDGE_FRAMES = 20_000_000
_PRESSES = (Op.START, Op.STOP, Op.ACT, Op.ACT_BY)
_PRESSES_A_TEST, _MOST_REUSE = 6, 2
"""A route has over so many presses for each test of a sensor, and makes each press at most so often."""
_SHAKY = 0.8
"""A champion that wins under this share of its episodes with slips may give way to a route."""


def _presses_in(program: Program) -> int:
    """With those in its opening loops and routines counted as often as they run."""
    runs = (program.tokens, scripts.opening(program.tokens))
    return max(sum(op_of(code) in _PRESSES for code in tokens) for tokens in runs)


def _is_route(trials: RouteTrials) -> bool:
    """A short loop that hops all the way isn't one: written out, it would only be longer."""
    program, landmarks = trials.route, (*"xyz", *trials.arena.game.hints.landmarks)
    ops, presses = [op_of(code) for code in program.tokens], _presses_in(program)
    branches = sum(op in (Op.IF, Op.CHECK, Op.WHILE, Op.WHILE_LINE) for op in ops)
    read = [program.vocabulary.sensors[word_of(code)].name for code in program.tokens if reads_sensor(code)]
    # A route that was rewritten before reads a few other sensors too, so those count half.
    tests = max(branches, sum(name not in landmarks for name in read) / 2)
    if not CHOICES.isdisjoint(ops) or _PRESSES_A_TEST * tests >= presses:
        return False
    held, actions, _ = trials.replay(program)
    made = sum(map(int.bit_count, (held ^ np.append(0, held[:-1])).tolist())) + int((actions != NO_ACT).sum())
    return 1 < made <= _MOST_REUSE * presses


def _trials_of(program: Program, arena: Arena, case: Case) -> RouteTrials | None:
    """None unless the program wins, by presses and actions, in a game where it could wait for landmarks."""
    words = program.vocabulary
    can_wait = words.controls and words.waits and Op.WAIT_UNTIL not in hidden_operators(words)
    if not (arena.game.has_goal and can_wait) or Op.SET_AXIS in map(op_of, program.tokens):
        return None
    trials = RouteTrials(without_places(program), arena, case)
    return trials if trials.is_won else None


def _written(moves: Sequence[Move], trials: RouteTrials) -> Program:
    """With its comments, and with those of the user on what is left of the old route."""
    route, game, level = trials.route, trials.arena.game, trials.case.level
    readings = trials.readings(program_of(moves, route))
    moves = as_played(moves, readings)
    program = with_remarks(route, program_of(moves, route))
    firm = [at for name, at in route.vocabulary.sensor_ids.items() if name in game.hints.landmarks]
    guide = Guide(game, trials.arena.levels[level], trials.arena.world(level))
    places = guide.comments(
        moves, trials.replay(program).positions, np.asarray(readings[:, firm].all(axis=1))
    )
    comments, firsts = dict(program.comments), list(accumulate(map(len, pieces_of(moves, route.language))))
    for index, text in places.items():
        comments[firsts[index]] = (text, *comments.get(firsts[index], [""]))
    return replace(program, comments=comments)


def _nudger(timed: Sequence[Move], trials: RouteTrials, sensors: Sequence[int]) -> Nudger:
    readings = trials.readings(program_of(timed, trials.route))
    return Nudger(Waits(as_played(timed, readings), readings, trials.arena.game, sensors), trials)


def _rewritings(
    trials: RouteTrials, sensors: Sequence[int], slip: float, nudge_frames: int
) -> Iterator[Program]:
    """The path in waits for these sensors: tidied and steadied, and then with every press as it was."""
    replay = trials.replay(trials.route)
    nudger = _nudger(tidied(replay, trials), trials, sensors)
    nudger.round()
    nudger.steady(slip, nudge_frames)
    yield _written(nudger.moves, trials)
    yield _written(_nudger(timed_moves(replay.held, replay.actions), trials, sensors).moves, trials)


def _sensors(arena: Arena, case: Case, names: Sequence[str] | None = None) -> tuple[int, ...]:
    usual = ["default", *arena.game.vocabulary.position]
    return arena.game.search_sensors([arena.levels[case.level]], usual if names is None else names)


def landmark_route(route: Program, arena: Arena, case: Case, nudge_frames: int = 0) -> Program:
    """A route that wins this case, in its landmark form. Any other program comes back as it is."""
    if not ((trials := _trials_of(route, arena, case)) and _is_route(trials)):
        return route
    rewritings = _rewritings(trials, _sensors(arena, case), DEFAULT_SLIP, nudge_frames)
    return next((one for one in rewritings if RouteTrials(one, arena, case).is_won), route)


def _is_allowed(program: Program, route: Program, settings: SearchSettings) -> bool:
    added = set(map(op_of, program.tokens)) - set(map(op_of, route.tokens))
    return (
        len(program.tokens) <= MAX_TOKENS
        and program.size <= (settings.max_size or program.size)
        and settings.steps_per_frame in (None, program.steps_per_frame)
        and added.isdisjoint(forbidden_operators(settings.operators))
    )


def _better(
    standing: Standing, judge: Judge, trials: RouteTrials, settings: SearchSettings | None
) -> Standing | None:
    route, limits = trials.route, settings or SearchSettings()
    before = standing if standing.cases == judge.cases else judge.try_agent(route, standing.patience)

    def first_as_good(programs: Iterable[Program]) -> Standing | None:
        for program in (one for one in programs if one is not route and _is_allowed(one, route, limits)):
            tried = judge.try_agent(program, standing.patience)
            is_fit = not judge.fitness.shaped or tried.fitness.mean() >= before.fitness.mean() - 1e-9
            is_steady = tried.played.all() and tried.wins.sum() >= before.wins.sum()
            if tried.wins_all_levels and is_steady and is_fit:
                return tried
        return None

    if not before.played.all():
        return None
    is_route, found = _is_route(trials), None
    if is_route or (settings and before.steadiness is not None and before.steadiness < _SHAKY):
        sensors = _sensors(judge.arena, trials.case, limits.sensors)
        found = first_as_good(_rewritings(trials, sensors, judge.slip or DEFAULT_SLIP, NUDGE_FRAMES))
    if found and (is_route or judge.merit(found) > judge.merit(before)):
        return found
    return first_as_good([without_fillers(trials)])


def readable(standing: Standing, judge: Judge, settings: SearchSettings | None = None) -> Standing:
    """The winner of a lone episode in its most readable form that is no less steady.

    Give the `settings` of a search for its champion: they set limits, and let a steadier route replace it.
    Any other program only loses the comments on places that it may have inherited.
    """
    if not isinstance(program := standing.agent, Program):
        return standing
    plain = [case for case in judge.cases if not case.slip]
    with suppress(Stopped):
        trials = _trials_of(program, judge.arena, plain[0]) if len(plain) == 1 and standing.solved else None
        if trials and (found := _better(standing, judge, trials, settings)):
            return found
    bare = without_places(program)
    return standing if bare.comments == program.comments else replace(standing, agent=bare)
