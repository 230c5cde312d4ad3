"""Level texts on which the tool and the web editor must agree: chosen ones, and mutated ones."""

import random

import gpagents
from gpagents.errors import InputError
from gpagents.games import get_game

FINE = "fine"

GOOD = {
    "pathfinder": (
        "format = 1\ngame = pathfinder\nstamina = 70 ; enough\n[grid]\nS.1#\n.f2.\n\n[grid]\n1.G\n2~.\n"
    ),
    "platformer2d": (
        "game = platformer2d\nbody_width = 1.5\nbody_height = 2\nceiling = closed\n[grid]\n"
        "..........\n..%%~...@.\n.S%%..1.1.\n....1.o..G\n##########\n"
    ),
    "platformer3d": (
        "game = platformer3d\nspeed = 5\n[grid]\n#^##\n#.##\n[grid]\nS..#\n...#\n[grid]\n...G\n....\n"
    ),
    "castle": "game = castle\ndifficulty = easy\n[grid]\n#####\n#S.gX\n#.D1#\n#####\n[grid]\n.....\n...<.\n",
    "ant": "game = ant\n[grid]\nS.f\n.ff\n",
}

# A change to a game's good text, and the line that is then refused. None is for a text that is refused by a
# check of the tool's that names no line.
_CHANGES = {
    "pathfinder": [
        ("format", "My first level\n\nformat", FINE),
        ("format", "\ufeffCaves\nby Ada Brown\nformat", FINE),
        ("format", "Title one\nTitle two\nTitle three\nTitle four\nformat", 4),
        ("format = 1", "format 1", 1),
        ("format = 1", "format = 0", 1),
        ("format = 1", "format = 2", 1),
        ("format = 1", "format = 1.0", 1),
        ("format = 1", "order = first", 1),
        ("game = pathfinder", "GAME=Pathfinder", FINE),
        ("game = pathfinder\n", "", None),
        ("stamina", "stamnia", 3),
        ("stamina", "constructor", 3),
        ("70", "", 3),
        ("70", "7.0", 3),
        ("70", "0x10", 3),
        ("70", "+1_0", FINE),
        ("70", "\uff17", FINE),
        ("70", "70\nStamina = 8", 4),
        ("70", "70\nstart = 0,0", 4),
        ("70", "70\nrequired_places = (1, 0), (0,0 to 2,1) and 1,1,1", FINE),
        ("70", "70\nrequired_places = 1,0,2,1", 4),
        ("70", "70\nlimits.max-traps = 0\nlimits.min_window = None", FINE),
        ("70", "70\nlimits.max_trap = 0", 4),
        ("70", "70\nlimits.max_traps = 0.5", 4),
        ("70", "70\nlimits.min_difficulty = .6\nlimits.max_difficulty = .5", 5),
        ("S.1#", "..1#", None),
        ("S.1#", "S.1#\n", 7),
        (".f2.", ".f2", 6),
        (".f2.", ".é2.", 6),
        (".f2.", ".Q2.", 6),
        (".f2.", ".S2.", 6),
        (".f2.", "1f2.", 9),
        (".f2.", "hunger = no", 6),
        ("2~.", ".~.", 6),
        ("1.G\n2~.\n", "", 8),
    ],
    "platformer2d": [
        ("1.5", "15e-1", FINE),
        ("1.5", "1,5", 2),
        ("1.5", "nan", 2),
        ("1.5", "2.5", 8),
        ("height = 2", "height = 3.5", 8),
        ("height = 2\nceiling = closed", "height = 3.5", FINE),
        (".S%%", ".S%.", 8),
        ("@", ".", 9),
        ("@.\n.S%%..1.1.\n....1", "..\n.S%%..1...\n.....", 8),
        ("o..G", "o...", None),
        ("ceiling = closed", "finish = coins", FINE),
    ],
    "platformer3d": [
        ("5\n[grid]\n#^##\n#.##\n[grid]\nS", "5\nstart = 0,0,0\n[grid]\n#^##\n#.##\n[grid]\n.", FINE),
        ("5\n[grid]\n#^##\n#.##\n[grid]\nS", "5\nstart = 3,1,0\n[grid]\n#^##\n#.##\n[grid]\n.", None),
        ("S..#", ".S.#", None),
        ("S..#\n...#", "...#\n.S.#", None),
    ],
    "castle": [
        ("...<.", "...#.", None),
        ("...<.", ".D...", None),
        ("...<.\n", ".....\n...#.\n", FINE),
        (".....\n...<.", "......", None),
        ("...<.\n", "[grid]\n.\n", None),
    ],
    "ant": [("S.f", "S.#", 3), ("S", ".", FINE), ("[grid]\nS", "start = 9,9\n[grid]\n.", None)],
}

_CHARACTERS = " \t;=[]#.,-_SG019eé@%\n\xa0\x1c\u2028\ufeff"
_VALUES = ("", "0", "1", "-1", "2.5", "4", "1e1", "1_0", "inf", "Yes", "off", "9999999999", "1 2", "a;b")
_CELLS = ("0,0", "1, 1", "(3,1,1)", "3 0 2", "3,0,3", "9,9", "-1,0", "1", "0,0 to 1,1", "1,1-2,2 3,1")
_LINES = (
    "",
    "[grid]",
    "[ GRID ] ; more",
    "; a note",
    "A title here",
    "Caves",
    "name: x",
    "name = a; b",
    "..",
)


def chosen_cases(game):
    assert all(old in GOOD[game] for old, _, _ in _CHANGES[game])
    return [
        (GOOD[game], FINE),
        *((GOOD[game].replace(old, new, 1), line) for old, new, line in _CHANGES[game]),
    ]


def _mutated(game, text, dice):
    lines = text.split("\n")
    rows = [index for index, line in enumerate(lines) if line and "=" not in line and "[" not in line]
    at, kind = dice.randrange(len(lines)), dice.randrange(10)
    if kind < 3 and rows:
        at = dice.choice(rows)
        x = dice.randrange(len(lines[at]))
        lines[at] = lines[at][:x] + dice.choice(game.legend).char + lines[at][x + 1 :]
    elif kind < 5:
        setting = dice.choice(game.settings)
        lines.insert(1, f"{setting.name} = {dice.choice(_VALUES + 4 * setting.choices)}")
    elif kind == 5:
        key, drawn = dice.choice([("start", "S"), ("goal", "G"), ("required_places", ".")])
        lines = [
            line.replace(drawn, ".") for line in (lines[0], f"{key} = {dice.choice(_CELLS)}", *lines[1:])
        ]
    elif kind == 6:
        lines.insert(dice.choice([0, at]), dice.choice([*_LINES, dice.choice(lines)]))
    elif kind == 7:
        del lines[at]
    else:
        x = dice.randint(0, len(lines[at]))
        lines[at] = lines[at][:x] + dice.choice(["", *_CHARACTERS]) + lines[at][x + dice.randrange(2) :]
    return "\n".join(lines)


def mutated_texts(game, count, seed):
    dice, texts = random.Random(seed), []
    for _ in range(count):
        text = GOOD[game]
        for _ in range(dice.randint(1, 3)):
            text = _mutated(get_game(game), text, dice)
        texts.append(text)
    return texts


def refusal_of(text):
    """The tool's error for a text, or None."""
    try:
        level = gpagents.parse_level(text)
        get_game(level.game).build(level)
    except InputError as error:
        return error
    return None


def agrees(refusal, lines):
    """Whether the page's mistakes, given by their lines, match the tool's error."""
    if refusal is None or refusal.place.line is None:
        return bool(lines) == bool(refusal)
    # Of several unpaired doors, the tool may name any.
    return refusal.place.line in (lines if refusal.cause.startswith("door") else lines[:1])
