"""Stepping an agent through a level, forwards and backwards. Nothing here draws."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from gpagents.agents import Agent, brain_of
from gpagents.editor.debugging.choices import ImaginedMove, imagined_moves
from gpagents.editor.debugging.listing import Listing
from gpagents.editor.debugging.stack import StackEntry, StepEnd, end_of_call, end_of_step, stack_of
from gpagents.editor.debugging.timeline import Timeline
from gpagents.engine.episode import Episode
from gpagents.engine.runner import NO_TRAIL
from gpagents.games.state import NEVER, Controls, World
from gpagents.languages import counting
from gpagents.languages.bytecode import MOVE_END, PASS_END
from gpagents.languages.counting import LAST_FRAME, RUNS, Counted
from gpagents.languages.machine import Machine, pack
from gpagents.languages.operators import CHOICES, OPERATORS, Field, Op
from gpagents.languages.parser import parse
from gpagents.languages.printer import print_program
from gpagents.languages.program import Program, Span
from gpagents.languages.tokens import arity_of, op_of, word_of
from gpagents.languages.words import field_text
from gpagents.levels.model import Level


def _variables_of(program: Program) -> dict[str, int]:
    numbers = {word_of(code) for code in program.tokens if OPERATORS[op_of(code)].word == Field.VARIABLE}
    return {field_text(Field.VARIABLE, n, 0, program.vocabulary, program.names): n for n in sorted(numbers)}


class Debugger:
    """Plays through the same compiled loop as `run`, so it shows exactly what happens there.

    Lines count from 1, in the source that the program was parsed from, or else in its printed form.
    A network has no lines, and steps by frames.
    """

    def __init__(
        self, agent: Agent, level: Level, seed: int = 0, world: World | None = None, slip: float = 0
    ) -> None:
        """Pass the level's `world` to skip preparing it again."""
        self.level, self.seed, self.slip = level, seed, slip
        self.breakpoints: set[int] = set()
        """Lines before which `run` stops."""
        self._world = world
        self.load(agent)

    def load(self, agent: Agent) -> None:
        """Start again with another agent."""
        if isinstance(agent, Program) and not agent.spans:
            agent = replace(agent, spans=parse(print_program(agent), agent.language, agent.vocabulary).spans)
        self.agent = agent
        self.program = agent if isinstance(agent, Program) else None
        self.listing = Listing(self.program) if self.program else None
        self._variables = _variables_of(self.program) if self.program else {}
        tokens = self.program.tokens if self.program else ()
        self.choices = [at for at, code in enumerate(tokens) if op_of(code) in CHOICES]
        """The token of each `choose`."""
        self.restart()

    def change_level(self, level: Level, world: World | None = None) -> None:
        """Start again on another level of the same game."""
        self._world = world or self.episode.game.build(level)
        self.level = level
        self.restart()

    def restart(self, seed: int | None = None, slip: float | None = None) -> None:
        """Go back to the start, and forget what was played by hand."""
        self.seed = self.seed if seed is None else seed
        self.slip = self.slip if slip is None else slip
        program = self.program
        brain = (
            counting.counted(pack([program.tokens], program.steps_per_frame, program.decide_every))
            if program
            else brain_of([self.agent])
        )
        self.timeline = Timeline(self.level, brain, self.seed, self._world, self.slip)
        self._imagined: tuple[int, list[ImaginedMove]] = 0, []
        """The moves of the choice with this number in the run."""
        self._world = self.episode.world
        self._within_frame = False
        self._at_breakpoint = False

    @property
    def episode(self) -> Episode:
        return self.timeline.episode

    @property
    def frame(self) -> int:
        return self.timeline.frame

    @property
    def machine(self) -> Machine | None:
        """A program's position, wait counter, held controls and lights."""
        brain = self.episode.brain
        return brain.memory if isinstance(brain, Counted) else None

    @property
    def held(self) -> int:
        """A bit for each control that is held."""
        return int(
            self.machine.held
            if self.machine is not None and self._within_frame
            else self.episode.world.s.held
        )

    @property
    def variables(self) -> dict[str, float]:
        """The value of each of the program's variables, by name."""
        values = [] if self.machine is None else self.machine.variables
        return {name: float(values[number]) for name, number in self._variables.items()}

    @property
    def axes(self) -> dict[str, float]:
        """The value of each of the game's axes, by name."""
        return self.episode.axes()

    @property
    def stack(self) -> list[StackEntry]:
        """The calls and loops that are under way, the outermost first."""
        brain = self.episode.brain
        if not (self.program and self.listing and isinstance(brain, Counted)):
            return []
        return stack_of(self.program, self.listing, brain, self._instruction(brain))

    @property
    def imagined(self) -> list[ImaginedMove]:
        """The moves of the latest `choose`. Play keeps no paths, so that choice is made again to get them."""
        made, brain = self._hits(self.choices), self.episode.brain
        if not (made and self.program and isinstance(brain, Counted)):
            return []
        if made != self._imagined[0]:
            episode, s = self.episode, self.episode.world.s
            with self.timeline.revisiting(int(brain.memory.choice.frame)):
                while self._hits(self.choices) < made:
                    episode.imagined = NO_TRAIL
                    self._execute_in(brain)
                start = np.array([s.x, s.y, s.z], float)
                self._imagined = made, imagined_moves(self.program, brain, episode.imagined, start)
        return self._imagined[1]

    @property
    def position(self) -> int | None:
        """The token that runs next, or the `wait` that is running out."""
        brain = self.episode.brain
        return int(brain.code[self._instruction(brain)].source) if isinstance(brain, Counted) else None

    @property
    def span(self) -> Span | None:
        """Where `position` stands in the source."""
        brain = self.episode.brain
        return self.span_of(self._instruction(brain)) if isinstance(brain, Counted) else None

    @property
    def latest(self) -> list[int]:
        """The instructions that ran in the latest frame in which any did. A token's has the token's index."""
        frames = self.timeline.tally[LAST_FRAME]
        return np.flatnonzero(frames == frames.max(initial=1)).tolist()

    def span_of(self, instruction: int) -> Span:
        """A Lisp-like loop or `choose` begins at its word and, like a routine, ends at its bracket."""
        brain, program = self.episode.brain, self.program
        assert program and isinstance(brain, Counted)
        own = brain.code[instruction]
        span = program.spans[own.source]
        if own.op in (Op.WHILE, Op.REPEAT, Op.CHOOSE):
            return span._replace(end_line=span.line, end_column=span.column + 1 + len(Op(own.op).name))
        if (
            own.op in (PASS_END, MOVE_END, Op.DEFINE)
            and program.language == "lisp"
            and arity_of(program.tokens[own.source])
        ):
            return span._replace(line=span.end_line, column=span.end_column - 1)
        return span

    def runs(self, line: int) -> int | None:
        """How often the line has run so far, or None if it holds no code."""
        entries = self.listing.entries.get(line) if self.listing else None
        return int(self.timeline.tally[RUNS, entries].max()) if entries else None

    def toggle_breakpoint(self, line: int) -> None:
        """Set or clear a breakpoint on the first line from here on that holds code."""
        lines = sorted(self.listing.entries if self.listing else ())
        self.breakpoints ^= set(lines[bisect_left(lines, line) :][:1])

    def seek(self, frame: int) -> None:
        """Go to the moment when so many frames have been played, or to the end if that comes first."""
        self.timeline.seek(frame)
        self._within_frame = self._at_breakpoint = False

    def step_frame(self) -> None:
        self.seek(self.frame + 1)

    def step_back(self) -> None:
        """Go to the start of this frame, or from there to the start of the one before."""
        self.seek(self.frame - (not self._within_frame))

    def step_instruction(self) -> None:
        """Run one instruction, and then play the frame if that completes it."""
        if not (self._execute() and self.machine is not None and self.machine.steps > 0):
            self.step_frame()

    def step_over(self) -> None:
        """Finish the statement: all of an expression, a wait, a call or a loop. A breakpoint stops it."""
        self._run_to(self.begin_step_over())

    def step_out(self) -> None:
        """Finish the innermost call, if there is one. A breakpoint stops it."""
        self._run_to(self.begin_step_out())

    def begin_step_out(self) -> StepEnd | None:
        brain = self.episode.brain
        if end := end_of_call(brain) if isinstance(brain, Counted) else None:
            self.step_instruction()
        return end

    def begin_step_over(self) -> StepEnd | None:
        """For a window, which can't wait for a long loop: `run` does the rest, if there is any."""
        brain = self.episode.brain
        if not (isinstance(brain, Counted) and self.listing):
            self.step_frame()
            return None
        while not (self._ready() or brain.memory.waiting or self.episode.over):
            self.step_frame()
        end = end_of_step(self.listing, brain)
        self.step_instruction()
        return end

    def before_end(self) -> None:
        """Go to half a second before the death, or whatever else ends the run."""
        self.seek(NEVER)
        self.seek(self.frame - max(1, self.episode.game.frame_rate // 2))

    def run(self, frames: int = NEVER, until: StepEnd | None = None) -> bool:
        """Play up to so many frames. Returns whether a breakpoint stopped it, or the end of a step over."""
        entries = self.listing.entries if self.listing else {}
        breaks = {at for line in self.breakpoints for at in entries.get(line, ())}
        end = until or StepEnd()
        stops = [*breaks, *end.instructions]
        first, last = self.frame, self.frame + frames
        if self._at_breakpoint:
            self.step_instruction()
        if self.frame == first and self._finish_frame(breaks, end):
            return True
        first, hits = self.frame, self._hits(stops)
        if last > first:
            self.seek(last)
        if self._hits(stops) == hits:
            return False

        def hits_by(frame: int) -> int:
            self.seek(frame)
            return self._hits(stops)

        # Running at full speed overshoots, but the counts tell which frame came upon the breakpoint.
        self.seek(bisect_left(range(self.frame), hits + 1, lo=first, key=hits_by) - 1)
        return self._finish_frame(breaks, end)

    def press(self, controls: Controls) -> None:
        """Play a frame by hand while the agent stands by. It goes on from where it was at the next step."""
        if self._within_frame:
            self.seek(self.frame)
        self.timeline.press(controls)
        if self._imagined[0] > self._hits(self.choices):
            self._imagined = 0, []
        self._at_breakpoint = False

    def _run_to(self, end: StepEnd | None) -> None:
        frames = 1
        while end and not self.episode.over and not self.run(frames, end):
            frames *= 2

    def _instruction(self, brain: Counted) -> int:
        if brain.memory.waiting:
            return next(at for at in self.latest if brain.code[at].op == Op.WAIT)
        return int(brain.memory.position)

    def _hits(self, stops: list[int]) -> int:
        return int(self.timeline.tally[RUNS, stops].sum())

    def _ready(self) -> bool:
        """Whether the program has an instruction to run before the coming frame."""
        brain = self.episode.brain
        if not isinstance(brain, Counted) or self.episode.over or self.timeline.by_hand:
            return False
        return bool(
            brain.memory.steps > 0 and not brain.memory.waiting and self.frame % brain.decide_every == 0
        )

    def _execute(self) -> bool:
        brain = self.episode.brain
        ran = self._ready() and isinstance(brain, Counted) and self._execute_in(brain)
        self._within_frame |= ran
        self._at_breakpoint = False
        return ran

    def _execute_in(self, brain: Counted) -> bool:
        """All that a `choose` imagines belongs to its one instruction."""
        ran = counting.execute_one(self.episode.world, brain)
        self.episode.finish_choice()
        return ran

    def _finish_frame(self, breaks: set[int], end: StepEnd) -> bool:
        """Play the rest of this frame, unless one of the instructions to stop at comes first."""
        while (breaks or end.instructions) and (machine := self.machine) is not None and self._ready():
            at = int(machine.position)
            if at in breaks or (at in end.instructions and machine.call_cell <= end.call_cell):
                self._at_breakpoint = True
                return True
            self._execute()
        self.step_frame()
        return False
