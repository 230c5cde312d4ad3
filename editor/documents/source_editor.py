"""Changing the source of the agent that a debugger runs. Nothing here draws."""

from contextlib import suppress
from os import PathLike
from pathlib import Path

from gpagents.agents import MAX_AGENT_BYTES, AgentSource, agent_text, load_agent, parse_agent
from gpagents.editor.debugging.debugger import Debugger
from gpagents.editor.debugging.listing import match_lines
from gpagents.editor.documents.saving import Home
from gpagents.editor.documents.text_buffer import TextBuffer
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.games.state import World
from gpagents.languages.claims import without_claims
from gpagents.levels.files import read_text
from gpagents.levels.model import Level


class SourceEditor:
    """The `buffer` may be ahead of the `debugger`, which always runs the last source that was good."""

    def __init__(
        self,
        agent: AgentSource,
        level: Level,
        seed: int = 0,
        world: World | None = None,
        slip: float = 0,
        title: str = "",
    ) -> None:
        """An agent without a file is named by `title`, or else after the level."""
        self._game = get_game(level.game, level.label)
        if isinstance(agent, str | PathLike):
            self.home = Home(Path(agent), Path(agent).suffix.lower())
            text = read_text(Path(agent), MAX_AGENT_BYTES)
        else:
            self.home = Home(None, agent.suffix, title or level.name)
            text = agent_text(load_agent(agent, self._game))
        parsed = parse_agent(text, self.home.suffix, self._game, self.name)
        self.debugger = Debugger(parsed, level, seed, world, slip)
        self._claimed = parsed
        self.buffer = TextBuffer(text)
        self.error: InputError | None = None
        """What was wrong with the source when it was last applied."""
        self._running = self._saved = self._tried = self._matched = self.buffer.lines
        self._origins = match_lines(self._running, self._running)

    @property
    def name(self) -> str:
        """Of its file, or of the one that saving will suggest."""
        return str(self.home.path or self.home.suggestion)

    @property
    def unsaved(self) -> bool:
        return self.buffer.lines != self._saved

    @property
    def unapplied(self) -> bool:
        return self.buffer.lines != self._running

    @property
    def error_line(self) -> int | None:
        """The line of the buffer that `error` is about, for as long as lines aren't added or removed."""
        lines = self.buffer.lines
        if self.error is None or len(lines) != len(self._tried):
            return None
        return min(self.error.place.line or 1, len(lines))

    def running_line(self, line: int) -> int | None:
        """The line of the running program that a line of the buffer stands for."""
        if self._matched is not self.buffer.lines:
            self._matched = self.buffer.lines
            self._origins = match_lines(self._running, self._matched)
        return self._origins.get(line)

    def apply(self) -> bool:
        """Replay with the buffer's program up to the same frame, or from the start if the run was over.

        On a mistake, `error` tells of it and the debugger goes on as it was.
        """
        self._tried, self.error, debugger = self.buffer.lines, None, self.debugger
        try:
            agent = parse_agent(self.buffer.text, self.home.suffix, self._game, self.name)
        except InputError as error:
            self.error = error
            return False
        lines = range(1, len(self._tried) + 1)
        debugger.breakpoints = {line for line in lines if self.running_line(line) in debugger.breakpoints}
        self._running, self._matched = self._tried, ()
        frame = 0 if debugger.episode.over else debugger.frame
        debugger.load(agent)
        debugger.seek(frame)
        return True

    def save(self, path: str | PathLike[str] | None = None, force: bool = False) -> Path:
        self._drop_stale_claims()
        saved = self.home.write(self.buffer.text, Path(path) if path else None, force)
        self._saved = self.buffer.lines
        return saved

    def _drop_stale_claims(self) -> None:
        """What the header says that the program wins holds only for the program that it was written for."""
        text = self.buffer.text
        if without_claims(text) == text:
            return
        with suppress(InputError):
            if parse_agent(text, self.home.suffix, self._game) == self._claimed:
                return
        was_applied = not self.unapplied
        self.buffer.replace_all(without_claims(text))
        if was_applied:
            self.apply()

    def reload(self) -> bool:
        """Take in and apply the file if another program has saved it. Undo brings back what was here."""
        if not (self.home.path and self.home.changed_outside):
            return False
        self.home.note_read()
        self.buffer.replace_all(read_text(self.home.path, MAX_AGENT_BYTES))
        self._saved = self.buffer.lines
        self.apply()
        return True
