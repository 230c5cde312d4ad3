"""The genome of BASIC-like programs: lists of lines, with operators that keep jumps on their targets."""

from collections.abc import Sequence
from itertools import chain

from gpagents.evolution.programs.alphabet import Alphabet, Condition, Node
from gpagents.evolution.programs.genome import Genome, Individual, Scored, weighted
from gpagents.languages.tokens import Op, split_trees, token, value_of

Line = tuple[Node, ...]

_GOTO, _CHECK = Op.GOTO, Op.CHECK
_POINT_RATE = 0.02


class Listing(Scored, list[Line]):
    pass


class Listings(Genome):
    language = "basic"

    def __init__(self, alphabet: Alphabet) -> None:
        super().__init__(alphabet)
        self._check = alphabet.nodes[token(_CHECK)]
        self._changes = weighted(
            (30, self._tweak), (8, self._replace), (34, self._insert), (20, self._delete), (8, self._move)
        )

    def adopt(self, tokens: Sequence[int]) -> Individual:
        listing = Listing(tuple(self.alphabet.nodes[code] for code in line) for line in split_trees(tokens))
        for head, *rest in listing:
            sound = head.ret is not Condition and head.op not in (Op.IF, Op.SEQUENCE)
            if not sound or any(node.ret is not Condition for node in rest):
                raise ValueError("these tokens aren't a BASIC-like program")
        return listing

    def tokens(self, individual: Individual) -> Sequence[int]:
        return tuple(chain.from_iterable(individual))

    def script(self, statements: Sequence[int]) -> tuple[int, ...]:
        return tuple(statements)

    def measure(self, individual: Individual) -> int:
        # Operators from elsewhere may leave a jump past the end. The linker wraps it, and so must the source.
        count = len(individual)
        for at, line in enumerate(individual):
            if line[0].op is _GOTO and line[0] >> 32 >= count:
                individual[at] = self.goto(value_of(line[0]) % count)
        return count

    def clone(self, individual: Individual) -> Individual:
        copy = Listing(individual)
        copy.focus = individual.focus
        return copy

    def goto(self, line: int) -> Line:
        return (self.alphabet.group(_GOTO, line),)

    def splice(self, listing: Individual, at: int, end: int, lines: Sequence[Line]) -> None:
        """Put `lines` in place of `listing[at:end]`. Jumps follow their targets; those in `lines` stay."""
        shift, count = len(lines) - (end - at), len(listing) + len(lines) - (end - at)
        if shift and count:
            for index, line in enumerate(listing):
                if line[0].op is _GOTO and (target := line[0] >> 32) >= at:
                    moved = target + shift if target >= end and target > at else min(target, at)
                    listing[index] = self.goto(moved % count)
        listing[at:end] = lines

    def individual(self, max_size: int) -> Individual:
        listing, length = Listing(), 1 + int(self.random() * min(max_size, 14))
        while len(listing) < length:
            listing += self._passage(len(listing), length)
        return listing

    def _question(self) -> Line:
        alphabet = self.alphabet
        negation = [alphabet.negation] if self.random() < 0.25 else []
        return (self._check, *negation, *alphabet.condition())

    def _line(self, length: int) -> Line:
        chance = self.random()
        if chance < 0.25 and self.alphabet.can_ask:
            return self._question()
        return self.goto(int(self.random() * length)) if chance > 0.88 else (self.alphabet.statement(),)

    def _passage(self, at: int, length: int) -> list[Line]:
        """A line, or a few that only work together, to stand from line `at` on."""
        alphabet, chance = self.alphabet, self.random()
        if chance < 0.45:
            return [self._line(length)]
        if alphabet.starts and self.random() < 0.4:
            body: list[Line] = [(node,) for node in alphabet.press()]
        else:
            body = [(alphabet.statement(),) for _ in range(self.pick((1, 1, 2)))]
        if chance < 0.6 or not alphabet.can_ask:
            return body
        if chance < 0.7:
            return [self._question(), self.goto(self.pick((at, int(self.random() * length))))]
        if len(body) == 1:
            return [self._question(), *body]
        return [self._question(), self.goto(at + 2 + len(body)), *body]

    def mutate(self, individual: Individual) -> tuple[Individual]:
        focus, tokens = 0, individual.focus
        while focus < len(individual) and tokens >= len(individual[focus]):
            focus, tokens = focus + 1, tokens - len(individual[focus])
        self._changes[int(self.random() * 100)](individual, self.spot(len(individual), focus))
        return (individual,)

    def _tweak(self, listing: Individual, at: int) -> None:
        line, alphabet = listing[at], self.alphabet
        if line[0].op is _GOTO:
            listing[at] = self.goto(int(self.random() * len(listing)))
        elif line[0].op is not _CHECK:
            listing[at] = (alphabet.tweak(line[0]),)
        elif not alphabet.can_ask:
            self._replace(listing, at)
        elif (chance := self.random()) < 0.15 and len(line) < 6:
            listing[at] = (
                self._check,
                alphabet.group(self.pick((Op.AND, Op.OR)), 2),
                alphabet.test(),
                *line[1:],
            )
        elif chance < 0.35:
            listing[at] = self._question()
        else:
            leaf = self.pick([index for index, node in enumerate(line) if not node.arity])
            listing[at] = (*line[:leaf], alphabet.tweak(line[leaf]), *line[leaf + 1 :])

    def _replace(self, listing: Individual, at: int) -> None:
        listing[at] = self._line(len(listing))

    def _insert(self, listing: Individual, at: int) -> None:
        at += self.random() < 0.5
        self.splice(listing, at, at, self._passage(at, len(listing)))

    def _delete(self, listing: Individual, at: int) -> None:
        end = min(at + self.pick((1, 1, 1, 2, 2, 3)), len(listing))
        if end - at < len(listing):
            self.splice(listing, at, end, [])

    def _move(self, listing: Individual, at: int) -> None:
        other = int(self.random() * len(listing))
        listing[at], listing[other] = listing[other], listing[at]

    def mate(self, first: Individual, second: Individual) -> tuple[Individual, Individual]:
        """The first takes in a run of the second's lines, whose jumps keep their distance."""
        start, at = int(self.random() * len(second)), int(self.random() * (len(first) + 1))
        lines = [
            self.goto(max(value_of(line[0]) + at - start, 0)) if line[0].op is _GOTO else line
            for line in second[start : start + 1 + int(self.random() * 6)]
        ]
        self.splice(first, at, min(at + int(self.random() * (len(lines) + 1)), len(first)), lines)
        return first, second

    def mate_classically(self, first: Individual, second: Individual) -> tuple[Individual, Individual]:
        """One-point crossover, at a point of its own in each parent."""
        first[1 + int(self.random() * len(first)) :] = second[int(self.random() * len(second)) :]
        return first, second

    def mutate_classically(self, individual: Individual) -> tuple[Individual]:
        for at in range(len(individual)):
            if self.random() < _POINT_RATE:
                self._replace(individual, at)
        return (individual,)
