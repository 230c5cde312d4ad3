"""Going round the loop: change the level, evolve, watch, fix the program."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import TypeVar

from gpagents.agents import Agent, kind_of, load_agent
from gpagents.commands.evolve import evolve
from gpagents.editor.documents.source_editor import SourceEditor
from gpagents.editor.studio import chrome, theme
from gpagents.editor.studio.background import Errand, Evolution, spare_cores
from gpagents.editor.studio.desk import Desk, Mode
from gpagents.editor.studio.playtesting.overlay import program_of
from gpagents.editor.studio.reloading import Reloader
from gpagents.editor.studio.screens.edit import EditScreen
from gpagents.editor.studio.screens.evolve import EvolveScreen, traits_of
from gpagents.editor.studio.screens.play import PlayScreen
from gpagents.editor.studio.screens.screen import Screen
from gpagents.editor.studio.screens.watch import WatchScreen
from gpagents.editor.studio.search_choices import SearchChoices, ask_choices
from gpagents.evolution.progress import Progress
from gpagents.games.state import World
from gpagents.languages.recording import program_of_run
from gpagents.levels.model import Level
from gpagents.training.interface import Evolved

T = TypeVar("T")


def _verdict(evolved: Evolved) -> str:
    won = f"wins {evolved.solved} of {evolved.levels} levels" if evolved.levels > 1 else evolved.results[0]
    steadiness = f" It wins {evolved.steadiness}." if evolved.steadiness else ""
    traits = "".join(f" {trait}" for trait in traits_of(evolved.champion))
    return f"Champion: {won}.{steadiness}{traits} It is saved as {evolved.agent}."


class Modes:
    """A mode's screen is made when it is first entered, and is as it was left when entered again."""

    def __init__(self, desk: Desk, mode: Mode) -> None:
        self.desk, self.mode = desk, mode
        self.choices = SearchChoices() if desk.given_slip is None else SearchChoices(slip=desk.given_slip)
        if desk.source:
            self.choices = replace(self.choices, agent=kind_of(desk.source.debugger.agent))
        self._reloader = Reloader(desk, self._show_reloaded_level)
        self.screens: dict[Mode, Screen] = {}
        self.screen = self._screen_for(mode)
        self._before_editing = Mode.WATCH if desk.source else Mode.PLAY
        self._searches = 0
        """Each search has a seed of its own, so that asking again can find something else."""
        self._search_again = False

    def play(self, trial: Level | None = None) -> None:
        """A `trial` is the level with another start, to be played in its place."""

        def show(_: World) -> None:
            self.desk.trial = trial
            self._show(Mode.PLAY)

        self._when_ready(None, lambda world: world, show, trial)

    def edit(self) -> None:
        self._show(Mode.EDIT)

    def toggle_editing(self) -> None:
        if self.mode != Mode.EDIT:
            self.edit()
        elif self._before_editing == Mode.WATCH:
            self._watch_source()
        else:
            self.play()

    def evolve(self) -> None:
        """Start a search on the level as it stands, or show the one that is running."""
        desk, level, choices = self.desk, self.desk.editor.level, self.choices
        seed, options = desk.seed + self._searches, choices.options(desk.game)

        def search(on_progress: Callable[[Progress], None], stop: Event) -> Evolved:
            return evolve(level, **options, seed=seed, jobs=spare_cores(), on_progress=on_progress, stop=stop)

        if desk.evolution is None:
            desk.game.check(level)
            desk.evolution = Evolution(search, choices.summary(desk.game))
            self._searches += 1
        self._show(Mode.EVOLVE)

    def choose_and_evolve(self) -> None:
        """A search that is running is stopped first, with its work saved."""

        def start(choices: SearchChoices) -> None:
            self.choices = choices
            if self.desk.evolution:
                self.desk.evolution.stop.set()
                self._search_again = True
            self.evolve()

        ask_choices(self.desk, self.choices, start)

    def watch(self) -> None:
        """The first of: a new champion, the agent in hand, a playtest's proof, the run that was played."""
        desk, played = self.desk, self.screens.get(Mode.PLAY)
        champion = desk.newcomer if desk.newcomer and desk.newcomer.exists() else None
        finding = desk.playtester.finding
        if champion and desk.source and desk.source.unsaved:
            self._watch_source(lambda: self._adopt(champion))
        elif champion:
            self._adopt(champion)
        elif desk.source:
            self._watch_source()
        elif finding and (program := program_of(finding, None)):
            self._adopt(*program)
        elif isinstance(played, PlayScreen) and played.frames and not desk.trial:
            self._adopt(played.program())
        else:
            advice = "There is no agent yet. Press Enter to type a program, or F5 to evolve one."
            self._adopt(program_of_run([], desk.game.vocabulary), advice=advice)

    def update(self, seconds: float) -> None:
        desk = self.desk
        if desk.dialog:
            return
        if desk.errand and desk.errand.done:
            errand, desk.errand = desk.errand, None
            # What was said as the wait began is about what comes after it, and should still be read.
            desk.notice = desk.notice._replace(until=desk.notice.until + errand.seconds)
            errand.finish()
        elif desk.evolution and desk.evolution.done:
            self._end_search(desk.evolution)
        elif self.mode == Mode.EVOLVE and not (desk.evolution or desk.errand):
            self.edit()
        elif not desk.errand:
            self._reloader.update(seconds)

    def _show_reloaded_level(self) -> None:
        if self.mode == Mode.PLAY:
            self.play()
        elif self.mode == Mode.WATCH:
            self._watch_source()

    def _end_search(self, evolution: Evolution) -> None:
        """Its champion plays, unless the user has gone on to something else."""
        if isinstance(self.screen, EvolveScreen) and not self.screen.seen_enough:
            return
        desk, watched = self.desk, self.mode == Mode.EVOLVE and self.desk.errand is None
        desk.evolution, again, self._search_again = None, self._search_again, False
        self.screens.pop(Mode.EVOLVE, None)
        if again:
            self.evolve()
            return
        evolved, latest = evolution.outcome(), evolution.latest
        desk.newcomer = evolved.agent
        is_stale = evolved.levels == 1 and latest is not None and latest.level != desk.editor.level
        colour = theme.GREEN if evolved.solved and not is_stale else theme.AMBER
        remarks = " The level has changed since." * is_stale + " F3 plays it." * (not watched)
        desk.say(_verdict(evolved) + remarks, colour)
        if watched:
            self.watch()

    def _watch_source(self, then: Callable[[], None] = lambda: None) -> None:
        def show(_: World) -> None:
            self._show(Mode.WATCH)
            then()

        assert self.desk.source
        self._when_ready(self.desk.source.debugger.agent, lambda world: world, show)

    def _adopt(self, given: Agent | Path, role: str = "", advice: str = "") -> None:
        """An agent without a file is named after the level and its `role`."""
        desk, level = self.desk, self.desk.editor.level
        agent = load_agent(given, desk.game)

        def replace_source(source: SourceEditor) -> None:
            desk.source = source
            self.screens.pop(Mode.WATCH, None)
            self._show(Mode.WATCH)
            if advice:
                desk.say(advice)

        def offer(source: SourceEditor) -> None:
            desk.newcomer = None if given is desk.newcomer else desk.newcomer
            desk.before_dropping_source(lambda: replace_source(source))

        def prepare(world: World) -> SourceEditor:
            return SourceEditor(given, level, desk.seed, world, desk.slip, f"{level.name[:40]} {role}")

        self._when_ready(agent, prepare, offer)

    def _when_ready(
        self,
        agent: Agent | None,
        make: Callable[[World], T],
        use: Callable[[T], None],
        trial: Level | None = None,
    ) -> None:
        """Prepare the level and `make` something of its world in the background, and then `use` that."""
        desk, level = self.desk, self.desk.editor.level

        def arrive(made: T) -> None:
            self.screen.settle()
            if desk.editor.level is level:
                use(made)
            else:
                desk.say(f"Ready. {'F3' if agent else 'F2'} plays the level with your latest changes.")

        excuse = f" {chrome.COMPILING}" * desk.rehearsal.is_first(agent)
        desk.errand = Errand(
            f"Getting ready.{excuse}", lambda: make(desk.rehearsal.run(trial or level, agent)), arrive
        )

    def _show(self, mode: Mode) -> None:
        self.desk.errand = None
        self.screen.settle()
        screen = self._screen_for(mode)
        screen.enter()
        if screen is not self.screen:
            self.screen.leave()
            self._before_editing = self._before_editing if mode in (Mode.EDIT, Mode.EVOLVE) else mode
            self.mode, self.screen = mode, screen

    def _screen_for(self, mode: Mode) -> Screen:
        desk = self.desk
        if mode not in self.screens:
            if mode == Mode.WATCH and desk.source:
                self.screens[mode] = WatchScreen(desk, desk.source)
            elif mode == Mode.EVOLVE and desk.evolution:
                self.screens[mode] = EvolveScreen(desk, desk.evolution)
            else:
                self.screens[mode] = (
                    PlayScreen(desk) if mode == Mode.PLAY else EditScreen(desk, self.play, self._adopt)
                )
        return self.screens[mode]
