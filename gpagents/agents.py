"""Agents of every kind: their files, and packing them for the rollout loop."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import cast

import numpy as np

from gpagents.engine.arena import Arena, Case
from gpagents.engine.brains import Brain
from gpagents.engine.runner import Results, requests
from gpagents.errors import InputError, Place
from gpagents.games import choose_game, game_for_agent, game_names, get_game
from gpagents.games.contract import Game
from gpagents.games.state import NEVER
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.gc_pause import collector_paused
from gpagents.languages.machine import pack
from gpagents.languages.operators import CHOICES
from gpagents.languages.parser import check_syntax, declared_game, parse
from gpagents.languages.program import SUFFIXES, Language, Program
from gpagents.languages.tokens import op_of, sensors_in
from gpagents.levels.files import read_text, write_file
from gpagents.levels.guard import FileKind, check_output
from gpagents.networks.network import SUFFIX as NETWORK_SUFFIX
from gpagents.networks.network import Network, pack_networks
from gpagents.networks.storage import parse_network

Agent = Program | Network
AgentSource = Agent | str | PathLike[str]

MAX_AGENT_BYTES = 16 * 2**20
_LANGUAGES = {suffix: language for language, suffix in SUFFIXES.items()}


def kind_of(agent: Agent) -> str:
    """Its name as a value of `--agent`."""
    return kinds_of(agent)[0]


def kinds_of(agent: Agent) -> tuple[str, ...]:
    """The values of `--agent` that can go on from it."""
    return (agent.language,) if isinstance(agent, Program) else ("neat", "mlp")


def _sensors_of(agent: Agent) -> list[Word]:
    if isinstance(agent, Program):
        return [agent.vocabulary.sensors[sensor] for sensor in sorted(sensors_in(agent.tokens))]
    return [agent.interface.vocabulary.sensors[sensor] for sensor in agent.interface.sensors]


def looks_ahead(agent: Agent) -> bool:
    """Whether it imagines frames to come, by `choose` or through a forecast sensor."""
    chooses = isinstance(agent, Program) and not CHOICES.isdisjoint(map(op_of, agent.tokens))
    return chooses or any(word.expensive for word in _sensors_of(agent))


def assists_of(agent: Agent) -> list[str]:
    """Its sensors that plan or aim for it."""
    return [word.name for word in _sensors_of(agent) if word.assist]


def _vocabularies() -> Iterator[Vocabulary]:
    return (get_game(name).vocabulary for name in game_names())


def _parse_for_any_game(text: str, language: Language, file: str | PathLike[str]) -> Program:
    check_syntax(text, language, file)
    errors = []
    for vocabulary in _vocabularies():
        try:
            return parse(text, language, vocabulary, file)
        except InputError as error:
            errors.append(error)
    raise _furthest(errors)


def _furthest(errors: Sequence[InputError]) -> InputError:
    """The game or language that fits the most of a text is the one that was meant."""
    return max(
        errors, key=lambda error: (error.place.line or 0, error.place.column or 0, "mean" in error.remedy)
    )


def _parse_in_any_language(text: str, game: Game | None, file: str | PathLike[str]) -> Agent:
    errors = []
    for suffix in [NETWORK_SUFFIX] if text.lstrip().startswith("{") else _LANGUAGES:
        try:
            return parse_agent(text, suffix, game, file)
        except InputError as error:
            errors.append(error)
    raise _furthest(errors)


@collector_paused()
def parse_agent(
    text: str,
    suffix: str | None = None,
    game: Game | str | None = None,
    file: str | PathLike[str] = "<agent>",
) -> Agent:
    """The agent whose source is `text`; `str(agent)` gives the source back.

    Without a `suffix` (`.lisp`, `.bas` or `.json`), the language is told from the text.
    Without a `game`, the agent plays the one that it names, or else the first whose words fit.
    """
    game = choose_game(game) if isinstance(game, str) else game
    if suffix is None:
        return _parse_in_any_language(text.removeprefix("\ufeff"), game, file)
    if suffix.lower() == NETWORK_SUFFIX:
        network = parse_network(text, file)
        if game:
            game_for_agent(network.game, game, Place(file))
        return network
    language = _LANGUAGES.get(suffix.lower())
    if language is None:
        raise InputError(file, "isn't named like an agent", "Give a .lisp, .bas or network .json file.")
    declared = declared_game(text, language, file)
    if declared and game:
        game = game_for_agent(declared, game, Place(file))
    game = game or (get_game(declared, Place(file)) if declared else None)
    if game is None:
        return _parse_for_any_game(text, language, file)
    return parse(text, language, game.vocabulary, file, _vocabularies)


def load_agent(source: AgentSource, game: Game | None = None) -> Agent:
    """The agent in a `.lisp`, `.bas` or `.json` file. An agent that is already loaded is only checked."""
    if isinstance(source, str | PathLike):
        path = Path(source)
        return parse_agent(read_text(path, MAX_AGENT_BYTES), path.suffix, game, path)
    if game:
        game_for_agent(source.game, game, "agent")
    return source


@collector_paused()
def agent_text(agent: Agent) -> str:
    return str(agent)


def check_agent_output(agent: Agent, path: Path, force: bool) -> None:
    """Raise unless the guard lets this agent be saved at `path`."""
    check_output(path, FileKind(f"a {kind_of(agent)} agent", (agent.suffix,)), force)


def save_agent(agent: Agent, path: str | PathLike[str]) -> None:
    """Write an agent's file, replacing any that is there."""
    check_agent_output(agent, Path(path), force=True)
    write_file(Path(path), agent_text(agent))


def brain_of(agents: Sequence[Agent]) -> Brain:
    """Agents of one kind, with the same timing, ready to play."""
    if isinstance(agents[0], Network):
        return pack_networks(cast(Sequence[Network], agents))
    programs = cast(Sequence[Program], agents)
    return pack([one.tokens for one in programs], programs[0].steps_per_frame, programs[0].decide_every)


def play_agents(
    arena: Arena, agents: Sequence[Agent], cases: Sequence[Case], patience: int = NEVER
) -> Results:
    """Agents of any kinds and timings on each case, as `results[case, agent]`."""
    timings = [(one.steps_per_frame if isinstance(one, Program) else 0, one.decide_every) for one in agents]
    if agents and timings.count(timings[0]) == len(agents):
        return arena.play(brain_of(agents), len(agents), cases, patience)
    groups: dict[tuple[int, int], list[int]] = {}
    for index, timing in enumerate(timings):
        groups.setdefault(timing, []).append(index)
    results = requests(np.zeros((len(cases), len(agents))))
    for group in groups.values():
        results[:, group] = play_agents(arena, [agents[index] for index in group], cases, patience)
    return results
