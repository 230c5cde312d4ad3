"""Agents of every kind: their files, and packing them for the rollout loop."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from gpagents.engine.brains import Brain
from gpagents.errors import InputError, Place
from gpagents.games import game_for_agent, game_names, get_game
from gpagents.games.contract import Game
from gpagents.games.vocabulary import Vocabulary
from gpagents.gc_pause import collector_paused
from gpagents.languages.machine import pack
from gpagents.languages.parser import check_syntax, declared_game, parse
from gpagents.languages.printer import print_program
from gpagents.languages.program import SUFFIXES, Language, Program
from gpagents.levels.files import read_text, write_file
from gpagents.levels.guard import FileKind, check_output
from gpagents.networks.network import SUFFIX as NETWORK_SUFFIX
from gpagents.networks.network import Network, pack_networks
from gpagents.networks.storage import format_network, parse_network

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
    # The game whose words fit the longest is the one that was meant.
    raise max(
        errors, key=lambda error: (error.place.line or 0, error.place.column or 0, "mean" in error.remedy)
    )


@collector_paused()
def parse_agent(
    text: str, suffix: str, game: Game | None = None, file: str | PathLike[str] = "<agent>"
) -> Agent:
    """The agent in a file's text. Without `game`, it plays the one it names, or else the first that fits."""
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
    return print_program(agent) if isinstance(agent, Program) else format_network(agent)


def check_agent_output(agent: Agent, path: Path, force: bool) -> None:
    """Raise unless the guard lets this agent be saved at `path`."""
    check_output(path, FileKind(f"a {kind_of(agent)} agent", (agent.suffix,)), force)


def save_agent(agent: Agent, path: str | PathLike[str]) -> None:
    """Write an agent's file, replacing any that is there."""
    check_agent_output(agent, Path(path), force=True)
    write_file(Path(path), agent_text(agent))


def brain_of(agents: Sequence[Agent]) -> Brain:
    """Agents of one kind, with the same timing, ready to play."""
    if networks := [agent for agent in agents if isinstance(agent, Network)]:
        return pack_networks(networks)
    programs = [agent for agent in agents if isinstance(agent, Program)]
    return pack([one.tokens for one in programs], programs[0].steps_per_frame, programs[0].decide_every)
