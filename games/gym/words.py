"""An environment's vocabulary."""

from dataclasses import replace
from typing import NamedTuple

from gpagents.errors import InputError
from gpagents.games.custom.declaration import check_vocabulary
from gpagents.games.gym import spaces
from gpagents.games.gym.known import Part, known
from gpagents.games.gym.pool import Environment
from gpagents.games.gym.spaces import Reading, Sample, Translation
from gpagents.games.vocabulary import Vocabulary, Word

NUMBERED = "numbered"
"""The group of `obs0`, `obs1` and so on, where sensors with telling names say the same."""
_NAMED = "named"
"""The group of the telling names, where the user has given others."""
_FEW_STATES = 64
"""Up to this many, a sensor for each state is of use beside those for its parts."""


class Variant(NamedTuple):
    """The settings that change an environment's words or what wins it, and so are part of the game's name."""

    env_id: str
    sensors: str = ""
    actions: str = ""
    bins: str = ""
    threshold: str = ""

    @property
    def name(self) -> str:
        chosen = "&".join(
            f"{key}={value}" for key, value in self._asdict().items() if value and key != "env_id"
        )
        return f"gym:{self.env_id}{'?' * bool(chosen)}{chosen}"


def _names(kind: str, given: str, prefix: str, count: int) -> list[str]:
    names = given.split(",") if given else [f"{prefix}{index}" for index in range(count)]
    if len(names) != count:
        raise InputError(
            kind, f"`{kind}` has {len(names)} names, not {count}", "Give one for each, with commas."
        )
    return names


def _free(word: Word, taken: set[str]) -> Word:
    """The user's own names come first."""
    return _free(replace(word, name=f"{word.name}_"), taken) if word.name in taken else word


def _named_sensors(parts: tuple[Part, ...], width: int) -> list[tuple[Word, Reading]]:
    if parts and parts[0].divisor and width == 1:
        return [(part.word, Reading(0, part.divisor, part.modulus)) for part in parts]
    # Other versions and options of an environment observe more or less.
    return [(part.word, Reading(at)) for at, part in enumerate(parts) if len(parts) == width]


def words_of(
    variant: Variant, env: Environment, translation: Translation, seen: Sample
) -> tuple[Vocabulary, Translation]:
    """Also the translation with its readings. A word has the same index in every variant."""
    usual, width, count = known(env), seen.observations.shape[1], len(translation.actions)
    names = _names("actions", variant.actions or usual.actions, "act", count)
    keys = {2: ("left", "right"), 3: ("left", "down", "right")}.get(count, tuple("1234567890"))
    actions = tuple(
        Word(f"Send the action {_shown(action)}.", key="".join(keys[index : index + 1]), name=name)
        for index, (name, action) in enumerate(zip(names, translation.actions, strict=True))
    )
    names = _names("sensors", variant.sensors or usual.sensors, "obs", width)
    plain, named = spaces.sensors_of(env.observation_space, names, seen), _named_sensors(usual.parts, width)
    is_replaced = named and not variant.sensors and not width < len(plain) <= _FEW_STATES + 1
    sensors = [replace(word, group=NUMBERED if is_replaced else "") for word, _ in plain]
    taken = {word.name for word in (*sensors, *actions)}
    sensors += [_free(replace(word, group=_NAMED if variant.sensors else ""), taken) for word, _ in named]
    limits = translation.axis_limits
    names = _names(
        "axes", usual.axes if usual.axes.count(",") + 1 == len(limits) else "", "axis", len(limits)
    )
    axes = tuple(_free(spaces.axis_word(name, at, *limits[at]), taken) for at, name in enumerate(names))
    # Whoever sets the bins, or names them, wants them used.
    binned = bool(axes) and not (variant.bins or variant.actions)
    vocabulary = Vocabulary(
        variant.name, tuple(sensors), actions=actions, axes=axes, binned_actions=binned, can_imagine=False
    )
    check_vocabulary(vocabulary)
    return vocabulary, translation._replace(readings=tuple(reading for _, reading in plain + named))


def _shown(action: int | tuple[float, ...]) -> str:
    return ", ".join(f"{value:g}" for value in action) if isinstance(action, tuple) else str(action)
