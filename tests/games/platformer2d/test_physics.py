"""Presets, and the manual's conversions against the jumps that the rules make."""

import re
import tomllib
from pathlib import Path

import pytest

import gpagents
from gpagents.errors import InputError
from gpagents.games.platformer2d import GAME
from gpagents.games.platformer2d.presets import PRESET
from gpagents.playtesting.verdicts import assumed_physics

PAGE = (Path(__file__).parents[3] / "docs/physics.md").read_text(encoding="utf-8")
FIELD = " ".join(["." * 40] * 9 + ["..S" + "." * 37, "#" * 40])


def example(name):
    return re.search(rf"```toml {name}/gpagents.toml\n(.*?)```", PAGE, re.DOTALL)[1]


def our_jump(play, **settings):
    """The height and the length, in tiles, of a held jump from a full run."""
    game = play(FIELD, **settings).hold("right", 40)
    x, floor, heights = game.x, game.feet, []
    while not heights or heights[-1] > 0:
        heights.append(floor - game.hold("right jumping", 1).feet)
    return max(heights), game.x - x


def engine_jump(tile, run, launch, gravity, fall, gravity_first):
    """The same in another engine, whose speeds are in pixels a step."""
    rise, heights = launch - gravity * gravity_first, [0]
    while len(heights) == 1 or heights[-1] > 0:
        heights.append(heights[-1] + rise)
        rise = max(rise - gravity, -fall)
    return max(heights) / tile, (len(heights) - 1) * run / tile


@pytest.mark.parametrize(
    "name, engine",
    [
        ("seconds", (32, 300 / 60, 640 / 60, 1800 / 60**2, 700 / 60, False)),
        ("frames", (16, 4, 10, 0.8, 12, True)),
    ],
)
def test_the_manuals_examples_jump_as_their_engines_do(play, name, engine):
    for value, formula in re.findall(r"= (\S+) +# (.*)", example(name)):
        assert float(value) == pytest.approx(eval(formula), abs=0.001)
    height, length = our_jump(play, **tomllib.loads(example(name))["settings"])
    their_height, their_length = engine_jump(*engine)
    tile, run = engine[:2]
    assert height == pytest.approx(their_height, abs=0.02)
    assert length == pytest.approx(their_length, abs=1.01 * run / tile)


@pytest.mark.parametrize("name", PRESET.choices)
def test_each_preset_is_in_the_manual_and_jumps_its_height(play, level, name):
    assert f"| `{name}` |" in PAGE
    values = GAME.settings_of(level(FIELD, preset=name))
    assert PRESET.presets[name].items() <= values.items()
    assert our_jump(play, preset=name)[0] == pytest.approx(values["jump_height"], abs=0.02)


def test_any_setting_overrides_a_preset_wherever_either_is_given(tmp_path):
    (tmp_path / "gpagents.toml").write_text(
        'game = "platformer2d"\n[settings]\npreset = "Floater"\ngravity = 30'
    )
    (tmp_path / "a.level").write_text("game = platformer2d\nair_jumps = 0\n[grid]\nS.G\n###")
    level = gpagents.load_level(tmp_path / "a.level")
    values = GAME.settings_of(level)
    assert [values[name] for name in ("air_jumps", "gravity", "fall_speed", "climb_speed")] == [0, 30, 10, 6]
    assert {"preset=floater", "gravity=30", "fall_speed=10"} <= set(assumed_physics(level).split(", "))
    values = GAME.settings_of(gpagents.load_level(tmp_path / "a.level", settings={"preset": "climber"}))
    assert [values[name] for name in ("wall_jump", "gravity", "fall_speed")] == [True, 30, 20]


def test_an_unknown_preset_is_refused_with_the_choices(level):
    with pytest.raises(InputError, match="standard, stomper"):
        GAME.settings_of(level(FIELD, preset="plumber"))
