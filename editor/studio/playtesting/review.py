"""Going through a playtest's findings in the level editor, and acting on them."""

from collections.abc import Callable

from gpagents.agents import Agent
from gpagents.editor.studio import chrome, theme
from gpagents.editor.studio.canvas import Canvas
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.markings import Markings
from gpagents.editor.studio.playtesting.overlay import Entry, entries_of, markings_of, program_of
from gpagents.games.drawing.shapes import Colour
from gpagents.playtesting.advice import figures
from gpagents.playtesting.diagnosing import repaired
from gpagents.playtesting.findings import Diagnosis, Finding
from gpagents.playtesting.verdicts import assumed_physics
from gpagents.wording import counted, percent

Watch = Callable[[Agent, str], None]
"""Opens a program in the debugger, under a name."""

_COLOURS = {"beatable": theme.GREEN, "unproven": theme.AMBER, "impossible": theme.RED}


class Review:
    def __init__(self, desk: Desk, canvas: Canvas, watch: Watch) -> None:
        self._desk, self._canvas, self._watch, self.tester = desk, canvas, watch, desk.playtester
        self.finding: Finding | None = None
        self.entries: list[Entry] = []
        self.chosen: int | None = None
        self.details = ""
        """The finding's figures, and the physics that it assumed."""
        self._is_playable = True
        tester = self.tester
        step = Command(
            "n",
            "Go to the playtest's next finding",
            lambda: self._step(1),
            enabled=lambda: bool(self.entries),
        )
        watch_it = Command(
            "v",
            "Watch that finding's program, or the best win",
            self._show,
            enabled=lambda: bool(self._program),
        )
        repair = Command(
            "return", "Apply the playtest's repair", self._repair, enabled=lambda: bool(self._diagnosis)
        )
        repeat = Command(
            "ctrl+f6",
            "Playtest after each change, or don't",
            tester.toggle_repeats,
            lit=lambda: tester.repeats,
        )
        hide = Command("shift+f6", "Put the playtest away", tester.put_away)
        self.actions = {"next": step, "watch": watch_it, "repair": repair, "retest": repeat, "close": hide}
        """Those that the panel offers."""
        self.commands = [
            Command(
                "f6",
                "Playtest: can it be won, and what should change?",
                self._start_or_stop,
                "Playtest",
                "playtest",
                lambda: tester.running,
            ),
            step,
            Command("shift+n", "Go to the finding before", lambda: self._step(-1), enabled=step.enabled),
            watch_it,
            repair,
            repeat,
            hide,
        ]

    @property
    def is_stale(self) -> bool:
        return self.tester.level is not self._desk.editor.level

    @property
    def headline(self) -> tuple[str, Colour]:
        tester, finding = self.tester, self.finding
        if finding and not self.is_stale:
            more = " Looking further…" if tester.running else "" if tester.finished else " Stopped early."
            return f"{finding.verdict.title()}: {finding.reason}.{more}", _COLOURS[finding.verdict]
        before = f" Before your changes: {finding.verdict}." if finding else ""
        if not tester.running:
            return f"Not playtested as it stands; F6 does that.{before}", theme.DIM
        if not self._is_playable:
            return f"The playtest waits until the level can be played.{before}", theme.DIM
        if self._desk.rehearsal.is_first(None):
            return f"Getting ready. {chrome.COMPILING}", theme.TEXT
        so_far = tester.job.progress if tester.job and not tester.due else 0
        return f"Playtesting…{f' {percent(so_far)} of the way.' * (so_far > 0)} F6 stops.{before}", theme.TEXT

    def update(self, is_at_rest: bool, is_playable: bool) -> None:
        desk, tester, self._is_playable = self._desk, self.tester, is_playable
        tester.update(desk.editor.level, is_at_rest and is_playable, desk.seed)
        if tester.finding is not self.finding:
            level, self.finding = tester.level, tester.finding
            self.entries, self.chosen, self.details = [], None, ""
            if level and self.finding:
                self.entries = entries_of(level, self.finding)
                physics = [f"assumed {physics}" for physics in [assumed_physics(level)] if physics]
                self.details = "; ".join([*figures(level, self.finding), *physics])
            self._mark()

    def choose(self, index: int) -> None:
        self.chosen = index
        self._mark()
        if cells := self.entries[index].advice.cells:
            self._canvas.look_at(cells[0])

    @property
    def _program(self) -> tuple[Agent, str] | None:
        entry = None if self.chosen is None else self.entries[self.chosen]
        return program_of(self.finding, entry) if self.finding else None

    @property
    def _diagnosis(self) -> Diagnosis | None:
        """If it has a repair. That was proved only for the level as it was tested."""
        diagnosis = self.finding and self.finding.diagnosis
        return diagnosis if diagnosis and diagnosis.repair and not self.is_stale else None

    def _mark(self) -> None:
        level, finding = self.tester.level, self.finding
        marked = markings_of(level, finding, self.entries, self.chosen) if level and finding else Markings()
        self._canvas.markings = marked

    def _start_or_stop(self) -> None:
        if self.tester.running:
            self.tester.stop()
        else:
            self._desk.game.check(self._desk.editor.level)
            self.tester.request(self._desk.editor.level)

    def _step(self, way: int) -> None:
        self.choose((min(way, 0) if self.chosen is None else self.chosen + way) % len(self.entries))

    def _show(self) -> None:
        if program := self._program:
            self._watch(*program)

    def _repair(self) -> None:
        if diagnosis := self._diagnosis:
            editor = self._desk.editor
            editor.change(repaired(editor.level, diagnosis.repair))
            self._canvas.look_at(diagnosis.repair[0].at)
            self.tester.forget()
            self.tester.request(editor.level, diagnosis.proof)
            self._desk.say(
                f"Changed {counted(len(diagnosis.repair), 'tile')}. Ctrl+Z undoes that.", theme.GREEN
            )
