"""Names for the numbers of Gymnasium's own environments, in the order of their documentation."""

from typing import Any, NamedTuple

from gpagents.games.vocabulary import Word


class Part(NamedTuple):
    """A named sensor. Of a Discrete observation, it reads `observation // divisor % modulus`."""

    word: Word
    divisor: int = 0
    modulus: int = 0


class Known(NamedTuple):
    sensors: str = ""
    """In place of `obs0`, `obs1` and so on."""
    actions: str = ""
    axes: str = ""
    parts: tuple[Part, ...] = ()
    """Beside `obs0`, `obs1` and so on, which stored agents use."""


def _number(name: str, description: str, high: float, low: float | None = None) -> Part:
    step = 0.01 if high <= 2 else 0.1
    return Part(Word(description, -high if low is None else low, high, step, name=name))


def _flag(name: str, description: str) -> Part:
    return Part(Word(description, name=name))


def _digit(name: str, description: str, divisor: int, count: int) -> Part:
    return Part(Word(description, 0, max(1, count - 1), name=name), divisor, count)


def _each(joints: str, quantity: str, high: float) -> list[Part]:
    meaning = {"angle": "angle, in radians", "spin": "angular velocity"}[quantity]
    return [
        _number(f"{joint}_{quantity}", f"The {joint.replace('_', ' ')}'s {meaning}.", high)
        for joint in joints.split(",")
    ]


def _torques(joints: str) -> str:
    return ",".join(f"{joint}_torque" for joint in joints.split(","))


def _runner(joints: str, lowest: float, highest: float, speed: float, spin: float) -> Known:
    parts = (
        _number("height", "The torso's height.", highest, lowest),
        *_each(f"torso,{joints}", "angle", 1),
        _number("x_velocity", "The torso's speed forwards.", speed),
        _number("z_velocity", "The torso's speed upwards.", 3),
        *_each(f"torso,{joints}", "spin", spin),
    )
    return Known(axes=_torques(joints), parts=parts)


def _turns(*functions: str) -> list[Part]:
    """Such as `sin1`, the sine of the first joint's angle."""
    return [_number(name, f"The {name[:3]} of the angle of joint {name[3]}.", 1) for name in functions]


def _leg(leg: str) -> list[Part]:
    joints = (
        _number(f"{joint}{leg}_{quantity}", f"The scaled {quantity} of {joint} {leg}.", 1.5)
        for joint in ("hip", "knee")
        for quantity in ("angle", "speed")
    )
    return [*joints, _flag(f"leg{leg}_down", f"Leg {leg} touches the ground.")]


def _grid(rows: int, columns: int) -> Known:
    row = _digit("row", "The player's row, from 0 at the top.", columns, rows)
    return Known(parts=(row, _digit("column", "The player's column, from 0 on the left.", 1, columns)))


_CART_POSITION = _number("cart_position", "The cart's place on its rail.", 1)
_CART_VELOCITY = _number("cart_velocity", "The cart's speed along its rail.", 3)
_LANDER = (
    _number("x", "How far the lander is to the right of the pad.", 1),
    _number("y", "How far the lander is above the pad.", 1.5, -0.5),
    _number("x_velocity", "The speed to the right.", 1),
    _number("y_velocity", "The speed upwards.", 1),
    _number("angle", "The tilt, in radians anticlockwise.", 1),
    _number("spin", "The angular velocity.", 1),
    _flag("leg1_down", "The first leg touches the ground."),
    _flag("leg2_down", "The second leg touches the ground."),
)
_WALKER = (
    *_each("hull", "angle", 1),
    *_each("hull", "spin", 0.2),
    _number("x_velocity", "The scaled speed forwards.", 1),
    _number("y_velocity", "The scaled speed upwards.", 1),
    *_leg("1"),
    *_leg("2"),
    *(_number(f"lidar{ray}", f"The share of ray {ray} that is clear.", 1, 0) for ray in range(10)),
)
_KNOWN = {
    "acrobot": Known("cos1,sin1,cos2,sin2,spin1,spin2", "torque_negative,torque_none,torque_positive"),
    "cartpole": Known("cart_position,cart_velocity,pole_angle,pole_velocity", "push_left,push_right"),
    "mountain_car": Known("position,velocity", "push_left,coast,push_right"),
    "continuous_mountain_car": Known("position,velocity", axes="force"),
    "pendulum": Known("cos,sin,spin", axes="torque"),
    "lunar_lander": Known(axes="main_engine,side_engine", parts=_LANDER),
    "bipedal_walker": Known(axes=_torques("hip1,knee1,hip2,knee2"), parts=_WALKER),
    "inverted_pendulum": Known(
        axes="force",
        parts=(_CART_POSITION, *_each("pole", "angle", 0.2), _CART_VELOCITY, *_each("pole", "spin", 3)),
    ),
    "inverted_double_pendulum": Known(
        axes="force",
        parts=(
            _CART_POSITION,
            *_turns("sin1", "sin2", "cos1", "cos2"),
            _CART_VELOCITY,
            *_each("joint1,joint2", "spin", 5),
            _number("rail_force", "The force with which the rail's ends hold the cart back.", 10),
        ),
    ),
    "swimmer": Known(
        axes=_torques("joint1,joint2"),
        parts=(
            *_each("tip,joint1,joint2", "angle", 2),
            _number("x_velocity", "The tip's speed forwards.", 2),
            _number("y_velocity", "The tip's speed sideways.", 3),
            *_each("tip,joint1,joint2", "spin", 5),
        ),
    ),
    "reacher": Known(
        axes=_torques("joint1,joint2"),
        parts=(
            *_turns("cos1", "cos2", "sin1", "sin2"),
            *(_number(f"target_{way}", f"The target's {way}.", 0.2) for way in "xy"),
            *_each("joint1,joint2", "spin", 10),
            *(_number(f"miss_{way}", f"The fingertip's {way} less the target's.", 0.4) for way in "xy"),
        ),
    ),
    "hopper": _runner("thigh,leg,foot", 0.7, 1.7, 5, 10),
    "walker2d": _runner("right_thigh,right_leg,right_foot,left_thigh,left_leg,left_foot", 0.8, 2, 5, 10),
    "half_cheetah": _runner(
        "back_thigh,back_shin,back_foot,front_thigh,front_shin,front_foot", -0.6, 0.6, 10, 20
    ),
    "taxi": Known(
        parts=(
            _digit("row", "The taxi's row, from 0 at the top.", 100, 5),
            _digit("column", "The taxi's column, from 0 on the left.", 20, 5),
            _digit("passenger", "At red (0), green (1), yellow (2) or blue (3), or in the taxi (4).", 4, 5),
            _digit("destination", "Red (0), green (1), yellow (2) or blue (3).", 1, 4),
        )
    ),
}
"""By the module that defines the environment, less any version."""
_CLASSIC = ("Acrobot", "CartPole", "MountainCar", "MountainCarContinuous", "Pendulum")


def known(env: Any) -> Known:
    package, _, module = str(env.spec.entry_point).partition(":")[0].rpartition(".")
    if not package.startswith("gymnasium.envs.") or package.endswith(("phys2d", "tabular")):
        return Known()
    if module == "frozen_lake":
        return _grid(env.unwrapped.nrow, env.unwrapped.ncol)
    if module == "cliffwalking":
        return _grid(*env.unwrapped.shape)
    found = _KNOWN.get(module.partition("_v")[0], Known())
    # Under another id, a classic task keeps the numbered words that its stored agents use.
    return found if env.spec.name in _CLASSIC else found._replace(sensors="", actions="")
