"""Names such as `gym:CartPole-v1?sensors=x,v,a,w`: an environment, and the settings that shape its words."""

import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from gpagents.errors import InputError, Place, suggest
from gpagents.games.contract import Game
from gpagents.games.custom.loading import SOURCES
from gpagents.games.gym import gymnasium
from gpagents.games.gym.game import BINS, THRESHOLD, gym_game, translation_of
from gpagents.games.gym.words import Variant
from gpagents.levels.model import Level, Origin

_SHAPING = Variant._fields[1:]


def _registered_id(env_id: str, place: Place | str) -> str:
    """Gymnasium would import the module of a `module:Name` id, so it is only ever given ids that it lists."""
    registry = gymnasium(place).registry
    if env_id in registry:
        return env_id
    ids = {known.lower(): known for known in registry}
    if env_id.lower() in ids:
        return str(ids[env_id.lower()])
    advice = re.sub(r"(?<=`).+(?=`)", lambda found: f"gym:{ids[found[0]]}", suggest(env_id, ids))
    remedy = f"{advice} To import a module that registers it, give gym:MODULE:ID as LEVEL or as --game."
    raise InputError(place, f"Gymnasium has no environment `{env_id}`", remedy)


def _checked(key: str, text: str, place: Place) -> str:
    if key == BINS.name:
        if (bins := BINS.read(text, place)) == 1:
            raise InputError(place, "one bin leaves nothing to choose", "Give 2 or more.")
        return str(bins or "")
    if key == THRESHOLD.name:
        return f"{THRESHOLD.read(text, place):.12g}"
    return ",".join(re.findall(r"[^\s,]+", text.lower()))


def _variant(name: str, place: Place | str) -> Variant:
    env_id, _, query = name.partition(":")[2].partition("?")
    place = place if isinstance(place, Place) else Place(place)
    chosen = {key: value for key, _, value in (pair.partition("=") for pair in query.split("&") if pair)}
    for key in sorted(chosen.keys() - _SHAPING):
        raise InputError(place, f"`{key}` can't be part of an environment's name", suggest(key, _SHAPING))
    values = {key: _checked(key, text, place) for key, text in chosen.items()}
    return Variant(_registered_id(env_id.strip(), place), **values)


def _game(variant: Variant, place: Place | str) -> Game:
    gym_game(Variant(variant.env_id, bins=variant.bins))
    try:
        return gym_game(variant)
    except InputError as error:
        raise InputError(place, error.cause, error.remedy) from None


def find_environment(name: str, place: Place | str) -> Game:
    return _game(_variant(name, place), place)


def choose_environment(typed: str) -> Game:
    module, _, rest = typed.partition(":")[2].rpartition(":")
    if module:
        gymnasium(typed)
        module = module.removesuffix(".py")
        if (folder := str(Path.cwd())) not in sys.path:
            sys.path.append(folder)
        try:
            import_module(module)
        except Exception as error:
            cause = f"`{module}` can't be imported ({type(error).__name__}: {error})"
            raise InputError(typed, cause, "Install it, or put it in this folder or on PYTHONPATH.") from None
    game = find_environment(f"gym:{rest}", typed)
    if module:
        plain = game.name.partition("?")[0]
        SOURCES[plain] = f"gym:{module}:{plain.partition(':')[2]}"
    return game


def level_of(game: Game) -> Level:
    return Level(game.name, _variant(game.name, game.name).env_id, origin=Origin(game.name))


def with_full_name(level: Level) -> Level:
    """Moves the settings that shape the game out of the level, and into the game's name."""
    variant = _variant(level.game, level.label)
    place = Place(level.label)
    for key in (key for key in _SHAPING if key in level.settings):
        place = level.setting_place(key)
        variant = variant._replace(**{key: _checked(key, level.settings[key], place)})
    others: Mapping[str, str] = {key: value for key, value in level.settings.items() if key not in _SHAPING}
    for key in sorted(others.keys() - {"time_limit"}):
        cause = f"an environment has no setting `{key}`"
        raise InputError(level.setting_place(key), cause, suggest(key, [*_SHAPING, "time_limit"]))
    return replace(level, game=_game(variant, place).name, settings=others)


def with_numbered_words(level: Level, sensors_too: bool) -> Level:
    """The level under the name that makes search use its bins, and if asked only its numbered sensors."""
    variant, game = _variant(level.game, level.label), find_environment(level.game, level.label)
    words, translation = game.vocabulary, translation_of(game)
    if words.binned_actions and words.actions:
        variant = variant._replace(bins=str(round(len(words.actions) ** (1 / len(words.axes)))))
    if sensors_too and translation and not variant.sensors:
        width = 1 + max(reading.element for reading in translation.readings)
        if words.sensors[0].name == "obs0" and not words.sensors[-1].name.startswith("obs"):
            variant = variant._replace(sensors=",".join(word.name for word in words.sensors[:width]))
    return replace(level, game=variant.name)


def renamed(game: Game, declared: str, place: Place | str) -> Game | None:
    """`game` in the words of an agent's own name for it, or None if that means another set of actions."""
    played, own = _variant(game.name, place), _variant(declared, place)
    if own.env_id != played.env_id:
        return None
    if len(_game(own, place).vocabulary.actions) != len(game.vocabulary.actions):
        return None
    return _game(
        played._replace(sensors=own.sensors or played.sensors, actions=own.actions or played.actions), place
    )
