"""Going round the loop: change the level, evolve, watch, fix the program."""

from collections.abc import Callable
from threading import Event

from gpagents.agents import Agent
from gpagents.editor.background import Evolution, spare_cores
from gpagents.editor.recording import program_of_run
from gpagents.editor.source_editor import SourceEditor
from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Desk, Mode
from gpagents.editor.studio.edit_screen import EditScreen
from gpagents.editor.studio.evolve_screen import EvolveScreen
from gpagents.editor.studio.play_screen import PlayScreen
from gpagents.editor.studio.screen import Screen
from gpagents.editor.studio.watch_screen import WatchScreen
from gpagents.evolution.runs import Evolved, evolve
from gpagents.evolution.search import Progress

AGENT_KINDS = ("lisp", "basic", "neat", "mlp")


def _verdict(evolved: Evolved) -> str:
    won = f"wins {evolved.solved} of {evolved.levels} levels" if evolved.levels > 1 else evolved.results[0]
    return f"Champion: {won}. It is saved as {evolved.agent}."


class Modes:
    """A mode's screen is made when it is first entered, and is as it was left when entered again."""

    def __init__(self, desk: Desk, mode: Mode) -> None:
        self.desk, self.mode = desk, mode
        self.kind = AGENT_KINDS[0]
        """Of the agents that are evolved."""
        self.screens: dict[Mode, Screen] = {}
        self.screen = self._screen_for(mode)
        self._before_editing = Mode.WATCH if desk.source else Mode.PLAY
        self._searches = 0
        """Each search has a seed of its own, so that asking again can find something else."""

    def go(self, mode: Mode) -> None:
        self.screen.settle()
        screen = self._screen_for(mode)
        if screen is not self.screen:
            screen.enter()
            self.screen.leave()
            self._before_editing = self._before_editing if mode in (Mode.EDIT, Mode.EVOLVE) else mode
            self.mode, self.screen = mode, screen

    def toggle_editing(self) -> None:
        self.go(self._before_editing if self.mode == Mode.EDIT else Mode.EDIT)

    def evolve(self) -> None:
        """Start a search on the level as it stands, or show the one that is running."""
        desk, level, kind = self.desk, self.desk.editor.level, self.kind
        seed = desk.seed + self._searches

        def search(on_progress: Callable[[Progress], None], stop: Event) -> Evolved:
            return evolve(
                level, agent=kind, seed=seed, jobs=spare_cores(), on_progress=on_progress, stop=stop
            )

        if desk.evolution is None:
            desk.game.check(level)
            desk.evolution = Evolution(search)
            self._searches += 1
        self.go(Mode.EVOLVE)

    def update(self) -> None:
        """When a search ends, its champion plays, unless the user has gone on to something else."""
        desk = self.desk
        if desk.evolution is None or not desk.evolution.done or desk.dialog:
            return
        if isinstance(self.screen, EvolveScreen) and not self.screen.seen_enough:
            return
        evolution, desk.evolution, watched = desk.evolution, None, self.mode == Mode.EVOLVE
        self.screens.pop(Mode.EVOLVE, None)
        try:
            evolved = evolution.result()
            self.desk.newcomer = evolved.champion
            desk.say(
                _verdict(evolved) + " F3 plays it." * (not watched),
                theme.GREEN if evolved.solved else theme.AMBER,
            )
            if watched:
                self.watch()
        finally:
            if self.mode == Mode.EVOLVE:
                self.go(Mode.EDIT)

    def watch(self) -> None:
        """Watch a champion that is waiting, or the agent in hand, or else the run that was played."""
        champion, source = self.desk.newcomer, self.desk.source
        if champion and not (source and source.unsaved):
            self._adopt(champion)
        elif source:
            self.go(Mode.WATCH)
            self.desk.newcomer = None
            if champion:
                self.desk.before_dropping_source(lambda: self._adopt(champion))
        else:
            played = self.screens.get(Mode.PLAY)
            self._adopt(
                played.program()
                if isinstance(played, PlayScreen)
                else program_of_run([], self.desk.game.vocabulary)
            )

    def _adopt(self, agent: Agent) -> None:
        self.desk.source = SourceEditor(agent, self.desk.editor.level, self.desk.seed)
        self.desk.newcomer = None
        self.screens.pop(Mode.WATCH, None)
        self.go(Mode.WATCH)

    def _screen_for(self, mode: Mode) -> Screen:
        desk = self.desk
        if mode not in self.screens:
            if mode == Mode.WATCH and desk.source:
                self.screens[mode] = WatchScreen(desk, desk.source)
            elif mode == Mode.EVOLVE and desk.evolution:
                self.screens[mode] = EvolveScreen(desk, desk.evolution)
            else:
                self.screens[mode] = PlayScreen(desk) if mode == Mode.PLAY else EditScreen(desk)
        return self.screens[mode]
