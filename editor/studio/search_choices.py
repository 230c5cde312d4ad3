"""What F5 evolves, and the dialog in which that is chosen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.dialogs import Choice
from gpagents.editor.studio.panels.settings_panel import choices_of
from gpagents.errors import InputError, Place
from gpagents.evolution.settings import DEFAULT_SECONDS, SEARCH_FLAGS
from gpagents.evolution.steadying import DEFAULT_SLIP
from gpagents.games.contract import Game
from gpagents.games.settings import Setting, spelt

AGENT_KINDS = ("lisp", "basic", "neat", "mlp")

_SENSORS = {"usual": None, "none": ("-assists",), "all": ("default", "assists")}
"""`--sensors`, for each choice of assists."""
_SETTINGS = {
    "Agent": Setting("agent", "", "a Lisp-like or a BASIC-like program, or a network.", choices=AGENT_KINDS),
    "Slip": Setting(
        "slip",
        0.0,
        "the champion should also win if presses land late with this chance. 0 ends at the first win.",
        high=SEARCH_FLAGS["slip"].high,
    ),
    "Look-ahead": Setting("look_ahead", True, "whether a program may imagine its moves before it makes one."),
    "Assists": Setting("assists", "", "the sensors that plan or aim for the agent.", choices=tuple(_SENSORS)),
    "Seconds": Setting("seconds", 0.0, "the most that the search may take.", 1),
}
"""By their labels."""


@dataclass(frozen=True)
class SearchChoices:
    agent: str = AGENT_KINDS[0]
    slip: float = DEFAULT_SLIP
    look_ahead: bool = True
    assists: str = "usual"
    seconds: float = DEFAULT_SECONDS

    def options(self, game: Game) -> dict[str, Any]:
        """For `evolve`. Defaults are left out, so that the champion's header gives a short command."""
        usual = SearchChoices()
        chosen = {each.name: getattr(self, each.name) for each in _settings_for(game).values()}
        options = {name: value for name, value in chosen.items() if value != getattr(usual, name)}
        return {"sensors": _SENSORS[options.pop("assists", usual.assists)], **options}

    def texts(self, game: Game) -> dict[str, str]:
        return {label: spelt(getattr(self, each.name)) for label, each in _settings_for(game).items()}

    def summary(self, game: Game) -> str:
        return ", ".join(f"{label.lower()} {text}" for label, text in self.texts(game).items())


def _settings_for(game: Game) -> dict[str, Setting]:
    words = game.vocabulary
    applies = {
        "slip": bool(words.controls),
        "look_ahead": words.can_imagine,
        "assists": any(word.assist for word in words.sensors),
    }
    return {label: each for label, each in _SETTINGS.items() if applies.get(each.name, True)}


def ask_choices(desk: Desk, choices: SearchChoices, then: Callable[[SearchChoices], None]) -> None:
    settings = _settings_for(desk.game)

    def ask(texts: Mapping[str, str], message: str) -> None:
        fields = {
            label: Choice(texts[label], few) if (few := choices_of(each)) else texts[label]
            for label, each in settings.items()
        }
        desk.ask("Evolve an agent", message, {"Evolve": answer}, fields)

    def answer(texts: Mapping[str, str]) -> None:
        try:
            values: Any = {each.name: each.read(texts[label], Place("")) for label, each in settings.items()}
        except InputError as error:
            ask(texts, f"{error.cause}. {error.remedy}")
        else:
            then(replace(choices, **values))

    ask(
        choices.texts(desk.game),
        "\n".join(f"{label}: {each.description}" for label, each in settings.items()),
    )
