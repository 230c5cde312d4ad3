"""Random moves, and random changes to a set of them."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from random import Random

from gpagents.languages.limits import MAX_MOVES
from gpagents.languages.operators import Op
from gpagents.languages.tokens import op_of, token, value_of, word_of
from gpagents.program_search.alphabet import Alphabet
from gpagents.program_search.moves.repertoire import Move, Phase, Phrase, Repertoire

_LONGEST_WAIT, _MOST_PHASES = 120, 6
_LATE_FRAMES = (0, 1, 2, 2, 2, 3, 4)


def _frames(pause: Phrase) -> int:
    return value_of(pause[0]) if op_of(pause[0]) == Op.WAIT else 0


def _wait(frames: int) -> Phrase:
    return (token(Op.WAIT, value=min(max(frames, 1), _LONGEST_WAIT)),)


def _tidy(move: Move) -> Move:
    """Two waits in a row under the same controls become one, and a repeated `wait_until` is dropped."""
    phases = list(move[:1])
    for before, phase in pairwise(move):
        if before.held == phase.held and _frames(before.pause) and _frames(phase.pause):
            phases[-1] = Phase(phase.held, _wait(_frames(phases[-1].pause) + _frames(phase.pause)))
        elif before.pause != phase.pause or op_of(phase.pause[0]) != Op.WAIT_UNTIL:
            phases.append(phase)
    return tuple(phases[:_MOST_PHASES])


class MoveMutator:
    def __init__(self, alphabet: Alphabet, landmarks: Collection[str], slips: bool, random: Random) -> None:
        """`landmarks` names the sensors that a move most often waits for."""
        self._random, self._pick, self._chance = random, random.choice, random.random
        self._controls = [1 << word_of(code) for code in alphabet.starts]
        self._waits, self._actions = alphabet.waits, alphabet.actions
        words, may_wait = alphabet.vocabulary.sensors, alphabet.allows(Op.WAIT_UNTIL) and self._controls
        plain = [one for one in alphabet.sensors if may_wait and not words[one].assist]
        self._tests = [alphabet.tests_of(sensor) for sensor in plain]
        self._landmarks = [token(Op.SENSOR, one) for one in plain if words[one].name in landmarks]
        self._negates, self._late_frames = alphabet.allows(Op.NOT), _LATE_FRAMES if slips else (0,)

    def _toggled(self, held: int) -> int:
        return held ^ self._pick(self._controls) if self._controls else held

    def _landmark(self, usual: float) -> Phrase:
        """A `wait_until`, with the chance `usual` for one that the game suggests."""
        if self._landmarks and self._chance() < usual:
            return token(Op.WAIT_UNTIL), self._pick(self._landmarks)
        test = self._pick(self._pick(self._tests))
        negated = self._negates and op_of(test) == Op.SENSOR and self._chance() < 0.3
        return token(Op.WAIT_UNTIL), *[token(Op.NOT)] * negated, test

    def _pause(self) -> Phrase:
        draw = self._chance()
        if self._actions and (draw < 0.3 or not self._controls or not self._waits):
            return (self._pick(self._pick(self._actions)),)
        if self._tests and (draw > 0.85 or not self._waits):
            return self._landmark(0.3)
        return (self._pick(self._waits),)

    def _plain_pause(self) -> Phrase:
        if not (self._controls and self._waits):
            return self._pause()
        return (max(self._pick(self._waits), self._pick(self._waits), key=value_of),)

    def _move(self, resting: int, ending: Phrase) -> Move:
        phases, held = [], resting
        if self._actions and self._chance() < 0.3:
            phases.append(Phase(held, (self._pick(self._pick(self._actions)),)))
        for _ in range(self._pick((1, 1, 1, 2))):
            for _ in range(self._pick((0, 1, 1, 1, 2) if not phases else (0, 1, 1))):
                held = self._toggled(held)
            phases.append(Phase(held, self._plain_pause()))
        if ending:
            phases.append(Phase(resting if self._chance() < 0.7 else self._toggled(held), ending))
        return _tidy(tuple(phases))

    def _varied(self, moves: Sequence[Move], resting: int) -> list[Move]:
        """The same moves in another direction: after an action, or with one control in place of another."""
        if self._actions and (self._chance() < 0.6 or not resting):
            action = (self._pick(self._pick(self._actions)),)
            rest = [move[op_of(move[0].pause[0]) == Op.ACT :] or move for move in moves]
            return [_tidy((Phase(move[0].held, action), *move)) for move in rest]
        old, new = self._pick([bit for bit in self._controls if bit & resting] or [0]), self._toggled(0)
        return [
            _tidy(
                tuple(
                    Phase(held & ~old | new if held & old or not old else held, pause) for held, pause in move
                )
            )
            for move in moves
        ]

    def newcomer(self) -> Repertoire:
        resting = self._toggled(0) if self._chance() < 0.9 else 0
        ending = self._landmark(0.9) if self._tests and self._chance() < 0.9 else ()
        moves = [self._move(resting, ending) for _ in range(self._random.randint(2, 5))]
        if self._chance() < 0.7:
            # Going on as before and one departure from that, in several directions, gets a player far.
            onward = (Phase(resting, self._plain_pause()), *[Phase(resting, ending)] * bool(ending))
            basic = [onward, *moves[: self._pick((1, 1, 2))]]
            moves = basic + [
                move for _ in range(self._pick((1, 2, 2))) for move in self._varied(basic, resting)
            ]
        return Repertoire(tuple(dict.fromkeys(moves)), self._pick(self._late_frames))

    def _retimed(self, pause: Phrase) -> Phrase:
        """Another of its kind, and mostly a near one."""
        if frames := _frames(pause):
            change = round(self._random.gauss(0, 1 + frames * self._pick((0.1, 0.4)))) or self._pick((-1, 1))
            return _wait(frames + change)
        if op_of(pause[0]) == Op.ACT:
            return (self._pick(self._actions[word_of(pause[0])]),)
        family = next((tests for tests in self._tests if pause[-1] in tests), pause[-1:])
        return (*pause[:-1], family[(family.index(pause[-1]) + self._pick((-2, -1, 1, 2))) % len(family)])

    def _changed(self, move: Move, resting: int) -> Move:
        phases, draw = list(move), self._chance()
        at = self._random.randrange(len(phases))
        held, pause = phases[at]
        if draw < 0.45:
            at = self._pick(
                [at for at, one in enumerate(phases) if one.pause[1:] == () or len(phases) == 1] or [at]
            )
            phases[at] = phases[at]._replace(pause=self._retimed(phases[at].pause))
        elif draw < 0.6:
            phases[at] = Phase(self._toggled(held), pause)
        elif draw < 0.68:
            off, on = self._toggled(0) & (held | resting), self._toggled(0)
            span = range(at * (self._chance() < 0.5), len(phases))
            for index in span:
                phases[index] = phases[index]._replace(held=phases[index].held & ~off | on)
        elif draw < 0.76 and _frames(pause) > 1:
            cut = self._random.randrange(1, _frames(pause))
            halves = self._pick(((held, self._toggled(held)), (self._toggled(held), held)))
            phases[at : at + 1] = map(Phase, halves, (_wait(cut), _wait(_frames(pause) - cut)))
        elif draw < 0.87:
            base = self._pick((held, resting))
            added = Phase(self._toggled(base) if self._chance() < 0.7 else base, self._pause())
            phases.insert(at + (self._chance() < 0.3), added)
        elif draw < 0.95 and len(phases) > 1:
            del phases[at]
        else:
            phases[at] = Phase(held, self._pause())
        return _tidy(tuple(phases))

    def _once(self, parent: Repertoire, partner: Repertoire) -> Repertoire:
        moves, draw, spot = list(parent.moves), self._chance(), self._random.randrange
        at, anywhere = spot(len(moves)), max(spot(len(moves) + 1), spot(len(moves) + 1))
        if draw < 0.04:
            moves += self._varied(moves[at : at + 2], parent.resting)
        elif draw < 0.1:
            old = self._pick(moves[at]).pause
            new = self._retimed(old)
            moves = [
                tuple(Phase(held, new if pause == old else pause) for held, pause in one) for one in moves
            ]
        elif draw < 0.13:
            moves.insert(anywhere, *self._varied(moves[at : at + 1], parent.resting))
        elif draw < 0.45:
            moves[at] = self._changed(moves[at], parent.resting)
        elif draw < 0.6:
            copy = self._changed(moves[at], parent.resting)
            moves.insert(anywhere, self._changed(copy, parent.resting) if self._chance() < 0.4 else copy)
        elif draw < 0.8:
            ending = last if op_of((last := moves[at][-1].pause)[0]) == Op.WAIT_UNTIL else ()
            added = self._move(parent.resting, ending) if draw < 0.73 else self._pick(partner.moves)
            if self._chance() < 0.3:
                del moves[at]
            moves.insert(anywhere, added)
        elif draw < 0.86 and len(moves) > 2:
            del moves[at]
        elif draw < 0.97 or len(self._late_frames) == 1:
            moves.insert(spot(len(moves)), moves.pop(at))
        else:
            return parent._replace(late_frames=self._pick(self._late_frames))
        return parent._replace(moves=tuple(dict.fromkeys(moves))[:MAX_MOVES])

    def child(self, parent: Repertoire, partner: Repertoire) -> Repertoire:
        """A mutant of `parent`, which may take a move from `partner`."""
        child = self._once(parent, partner)
        while self._chance() < 0.3:
            child = self._once(child, partner)
        return child

    def without_a_move(self, repertoire: Repertoire) -> Repertoire:
        at = self._random.randrange(len(repertoire.moves))
        return repertoire._replace(moves=repertoire.moves[:at] + repertoire.moves[at + 1 :])
