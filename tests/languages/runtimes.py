"""Plays agents on a script of readings: in gpagents, and exported to each real runtime.

A frame's controls come out as (held names, action, argument, axis values).
"""

import json
import subprocess
import sys
from typing import NamedTuple

import numpy as np

from gpagents.agents import brain_of
from gpagents.engine.brains import begin, decide
from gpagents.exporting import exported
from gpagents.games.compiling import frame_kernel
from gpagents.games.marks import Marks, new_marks
from gpagents.games.records import record
from gpagents.games.state import NO_ACTION, SENSES, BaseRules, BaseState
from gpagents.networks.interface import Interface
from gpagents.networks.network import Link, Network

_PYTHON = """
import json, runpy
for number, (sensors, rows, axes) in enumerate(json.load(open("scripts.json"))):
    agent = runpy.run_path(f"agent{number}.py")["Agent"]()
    rows = [[float(x) if isinstance(x, str) else x for x in row] for row in rows]
    frames = [agent.act(dict(zip(sensors, row))) for row in rows]
    print(json.dumps([[sorted(c.held), c.action, c.argument, [c.axes[a] for a in axes]] for c in frames]))
"""
_JAVASCRIPT = """
require("./scripts.json").forEach(([sensors, rows, axes], number) => {
  const agent = new (require(`./agent${number}.js`).Agent)();
  const reading = (x) => (typeof x == "string" ? Number(x) : x);
  const frames = rows
    .map((row) => agent.act(Object.fromEntries(sensors.map((name, i) => [name, reading(row[i])]))))
    .map((c) => [[...c.held].sort(), c.action, c.argument, axes.map((name) => c.axes[name])]);
  console.log(JSON.stringify(frames));
});
"""
_LUA = """
local special = {NaN = 0 / 0, Infinity = math.huge, ["-Infinity"] = -math.huge}
for number, script in ipairs(require("scripts")) do
  local agent, frames = require("agent" .. number - 1).Agent.new(), {}
  for _, row in ipairs(script[2]) do
    local sensors, held, axes = {}, {}, {}
    for i, name in ipairs(script[1]) do sensors[name] = special[row[i]] or row[i] end
    local c = agent:act(sensors)
    for name in pairs(c.held) do table.insert(held, '"' .. name .. '"') end
    table.sort(held)
    for i, name in ipairs(script[3]) do axes[i] = ("%.17g"):format(c.axes[name]) end
    assert(math.type(c.argument) == "integer")
    local action = c.action and '"' .. c.action .. '"' or "null"
    held, axes = table.concat(held, ","), table.concat(axes, ",")
    table.insert(frames, ("[[%s],%s,%d,[%s]]"):format(held, action, c.argument, axes))
  end
  print("[" .. table.concat(frames, ",") .. "]")
end
"""
RUNTIMES = {
    "python": (".py", [sys.executable, "-S", "-c", _PYTHON]),
    "javascript": (".js", ["node", "-e", _JAVASCRIPT]),
    "lua": (".lua", ["lua5.4", "-e", _LUA]),
}


class Scripted(NamedTuple):
    s: BaseState
    rules: BaseRules
    readings: np.ndarray
    marks: Marks = new_marks()


def _sense(w, sensor):
    return w.readings[w.s.frame, sensor]


SENSES[Scripted] = _sense


@frame_kernel
def _play(w, brain, controls, axes):
    begin(brain, 0, 0)
    held = 0
    for frame in range(len(w.readings)):
        w.s.frame, action, argument = frame, NO_ACTION, 0
        if frame % brain.decide_every == 0:
            held, action, argument = decide(brain, w)
        controls[frame, 0], controls[frame, 1], controls[frame, 2] = held, action, argument
        for axis in range(axes.shape[1]):
            axes[frame, axis] = w.s.axis_values[axis]


def random_network(words, random, uses_bins=False):
    """Its links go every way, so it has loops."""
    sensors = sorted(random.sample(range(len(words.sensors)), random.randint(1, len(words.sensors))))
    interface = Interface(words, tuple(sensors), uses_bins)
    nodes = range(interface.frame.first_hidden + random.randint(0, 5))
    ends = {(random.choice(nodes), random.choice(nodes[len(sensors) + 1 :])) for _ in range(4 * len(nodes))}
    links = tuple(Link(*pair, random.gauss(0, 1)) for pair in sorted(ends))
    return Network.expressed_by(Network(interface, links).genome(), interface, random.choice([1, 1, 3]))


def frame_of(words, held, action, argument, axes=()):
    names = sorted(word.name for bit, word in enumerate(words.controls) if held >> bit & 1)
    return [names, words.actions[action].name if action != NO_ACTION else None, argument, list(axes)]


def play_here(agent, rows):
    words, rules = agent.vocabulary, record(BaseRules)
    for limits, declared in ((rules.axis_limits, words.axes), (rules.argument_limits, words.actions)):
        limits[: 2 * len(declared)] = [end for word in declared for end in word.bounds]
    controls, axes = np.zeros((len(rows), 3), np.int64), np.zeros((len(rows), len(words.axes)))
    _play(Scripted(record(BaseState), rules, np.array(rows, float)), brain_of([agent]), controls, axes)
    return [
        frame_of(words, *row, values) for row, values in zip(controls.tolist(), axes.tolist(), strict=True)
    ]


def play_exported(language, folder, scripts):
    """One process plays all the scripts, each an agent and its rows of readings."""
    suffix, command = RUNTIMES[language]
    data = []
    for number, (agent, rows) in enumerate(scripts):
        (folder / f"agent{number}{suffix}").write_text(exported(agent, language), encoding="utf-8")
        rows = [[x if np.isfinite(x) else json.dumps(x) for x in row] for row in rows]
        data.append([list(agent.vocabulary.sensor_ids), rows, [word.name for word in agent.vocabulary.axes]])
    text = json.dumps(data)
    (folder / "scripts.json").write_text(text)
    (folder / "scripts.lua").write_text("return " + text.replace("[", "{").replace("]", "}"))
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr[-2000:]
    # JavaScript writes a whole float without its point, and to fewer digits than an integer has.
    return [json.loads(line, parse_int=float) for line in done.stdout.splitlines()]


def assert_play_alike(language, folder, scripts, expected=None):
    expected = expected or [play_here(*script) for script in scripts]
    played = play_exported(language, folder, scripts)
    for (agent, _), theirs, ours in zip(scripts, played, expected, strict=True):
        assert theirs == ours, str(agent)[:2000]
