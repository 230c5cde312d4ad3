"""Playtests in the background: one when it is asked for, and then another after each change."""

from gpagents.agents import Agent
from gpagents.editor.studio.background import Playtest
from gpagents.levels.model import Level
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.verdicts import DEFAULT_SECONDS

_REPEAT_SECONDS = 4
"""The search for a win after a change. It starts from the earlier proof, and the cause has to wait for it."""


class Playtester:
    def __init__(self) -> None:
        self.active = False
        """From the first request until the playtest is put away."""
        self.repeats = True
        self.due = False
        """Whether a playtest is to begin as soon as the level is ready for it."""
        self.job: Playtest | None = None
        self.finding: Finding | None = None
        self.level: Level | None = None
        """The one that `finding` is about."""
        self.finished = False
        """False while `finding` holds only the verdict."""
        self._seen: Level | None = None
        self._proof: Agent | None = None
        self._seconds = DEFAULT_SECONDS

    @property
    def running(self) -> bool:
        return self.due or bool(self.job and not self.job.stop.is_set())

    def request(self, level: Level, proof: Agent | None = None) -> None:
        """`proof` is a program that is expected to win."""
        self.stop()
        self.active, self.due, self._seen, self._proof = True, True, level, proof or self._proof
        self._seconds = DEFAULT_SECONDS

    def stop(self) -> None:
        self.due = False
        if self.job:
            self.job.stop.set()

    def forget(self) -> None:
        """Drop all findings, as they no longer describe the level. The proof is still worth trying."""
        self.stop()
        self.finding = self.level = None

    def put_away(self) -> None:
        self.forget()
        self.active = False

    def toggle_repeats(self) -> None:
        self.repeats = not self.repeats
        if not self.repeats:
            self.due = False
        elif not self.running:
            self._seen = None

    def update(self, level: Level, is_ready: bool, seed: int) -> None:
        """`is_ready` says that the level is playable, and has been left alone for a moment."""
        if level is not self._seen and self.active and self.repeats:
            self.stop()
            self.due, self._seconds = not (level is self.level and self.finished), _REPEAT_SECONDS
        self._seen = level
        if self.job:
            self._collect(self.job)
        # A job that was stopped ends before the next begins, so that strokes can't pile them up.
        if self.due and is_ready and self.job is None:
            earlier = self._proof or (self.finding.agent if self.finding else None)
            self.job, self.due = Playtest(level, earlier, seed, self._seconds), False

    def _collect(self, job: Playtest) -> None:
        is_done = job.done
        if is_done:
            self.job = None
        if job.stop.is_set() or not (finding := job.outcome() if is_done else job.verdict):
            return
        self.finding, self.level, self.finished = finding, job.level, is_done
        if finding.verdict == "beatable":
            self._proof = finding.agent
        elif finding.diagnosis and finding.diagnosis.proof and not finding.diagnosis.repair:
            self._proof = finding.diagnosis.proof
