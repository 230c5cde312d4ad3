"""Two poles on one cart, with velocities: the task in Stanley and Miikkulainen's NEAT paper (2002).

gpagents evolve double_pole --game examples/double_pole.py --agent neat
"""

import math

from gpagents.kit import BaseState, Outcome, Setting, Word, Words, define_game

GRAVITY, CART_MASS, POLE_MASS_A_METRE, MOST_FORCE = -9.8, 1.0, 0.1, 10.0
CART_FRICTION, HINGE_FRICTION = 0.0005, 0.000002
TRACK, FALLEN, TICK, TICKS_A_FRAME = 2.4, math.radians(36), 0.01, 2
SETTINGS = (
    Setting("long_pole", 1.0, "Its length in metres.", 0.01, 10),
    Setting("short_pole", 0.1, "Its length in metres.", 0.01, 10),
    Setting("lean", 1.0, "Degrees that the long pole leans at the start.", -36, 36),
)


class Action(Words):
    PUSH = Word("Push the cart to the right, in per cent of 10 newtons.", -100, 100)


class Sensor(Words):
    CART = Word("Metres from the middle of the track.", -2.4, 2.4, 0.1)
    CART_SPEED = Word("Metres a second.", -2, 2, 0.05)
    LONG_ANGLE = Word("Radians from upright.", -0.63, 0.63, 0.005)
    LONG_SPIN = Word("Radians a second.", -2, 2, 0.02)
    SHORT_ANGLE = Word("Radians from upright.", -0.63, 0.63, 0.005)
    SHORT_SPIN = Word("Radians a second.", -2, 2, 0.02)


class State(BaseState):
    speed: float
    long_angle: float
    long_spin: float
    short_angle: float
    short_spin: float


def motion(s):
    return s.x, s.speed, s.long_angle, s.long_spin, s.short_angle, s.short_spin


def pole(length, angle, spin):
    """A pole's force on the cart, the mass that it adds, and its own pull towards falling."""
    half, mass = length / 2, POLE_MASS_A_METRE * length
    pull = HINGE_FRICTION * spin / (mass * half) + GRAVITY * math.sin(angle)
    force = mass * half * spin**2 * math.sin(angle) + 0.75 * mass * math.cos(angle) * pull
    return force, mass * (1 - 0.75 * math.cos(angle) ** 2), pull


def slope(rules, push, now):
    """How fast each part of the motion changes, by Wieland's equations."""
    _, speed, long_angle, long_spin, short_angle, short_spin = now
    long_force, long_mass, long_pull = pole(rules.long_pole, long_angle, long_spin)
    short_force, short_mass, short_pull = pole(rules.short_pole, short_angle, short_spin)
    friction = CART_FRICTION * ((speed > 0) * 1 - (speed < 0) * 1)
    cart = (push - friction + long_force + short_force) / (CART_MASS + long_mass + short_mass)
    long_turn = -1.5 * (cart * math.cos(long_angle) + long_pull) / rules.long_pole
    short_turn = -1.5 * (cart * math.cos(short_angle) + short_pull) / rules.short_pole
    return speed, cart, long_spin, long_turn, short_spin, short_turn


def moved(a, b, t):
    cart = a[0] + b[0] * t, a[1] + b[1] * t
    return (*cart, a[2] + b[2] * t, a[3] + b[3] * t, a[4] + b[4] * t, a[5] + b[5] * t)


def reset(w):
    w.s.long_angle = math.radians(w.rules.lean)


def step(w, controls):
    s, rules = w.s, w.rules
    push = MOST_FORCE * controls.argument / 100 if controls.action == Action.PUSH else 0.0
    for _ in range(TICKS_A_FRAME):
        now = result = trial = motion(s)
        for weight, reach in ((1, 0.5), (2, 0.5), (2, 1.0), (1, 0.0)):  # fourth-order Runge-Kutta
            rate = slope(rules, push, trial)
            result, trial = moved(result, rate, TICK * weight / 6), moved(now, rate, TICK * reach)
        s.x, s.speed, s.long_angle, s.long_spin, s.short_angle, s.short_spin = result
    s.score, s.progress = s.frame, s.frame / rules.time_limit
    if not (abs(s.x) <= TRACK and abs(s.long_angle) <= FALLEN and abs(s.short_angle) <= FALLEN):
        s.outcome = Outcome.FELL
    elif s.frame == rules.time_limit:
        s.outcome = Outcome.WON


def sense(w, sensor):
    return motion(w.s)[sensor]


def draw(surface, w):
    import pygame

    metre = surface.width / 6
    cart = pygame.Vector2(surface.width / 2 + w.s.x * metre, surface.height * 0.7)
    surface.fill("gray50", ((3 - TRACK) * metre, cart.y + 16, 2 * TRACK * metre, 2))
    surface.fill("steelblue", (cart.x - 24, cart.y, 48, 16))
    for length, angle in ((w.rules.long_pole, w.s.long_angle), (w.rules.short_pole, w.s.short_angle)):
        tip = cart + pygame.Vector2(0, -length * metre).rotate_rad(angle)
        pygame.draw.line(surface, "gold" if length > 0.5 else "tomato", cart, tip, 4)


GAME = define_game(
    "double_pole",
    "Keep two poles upright on one cart for 100,000 steps.",
    state=State,
    sensors=Sensor,
    actions=Action,
    settings=SETTINGS,
    time_limit=100_000,
    reset=reset,
    step=step,
    sense=sense,
    draw=draw,
)
