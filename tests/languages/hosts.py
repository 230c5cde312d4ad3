"""Plays programs that look ahead: in gpagents, and exported to each real runtime.

The Python module plays a real episode on an `EpisodeHost`, which notes every call. The other modules get a
host that gives the same answers, and fails unless it is asked the same, so imagined frames are compared too.
"""

import json
import subprocess
from typing import NamedTuple

from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.exporting import exported
from gpagents.exporting.hosts import EpisodeHost
from tests.languages.runtimes import RUNTIMES, frame_of

_REPLAYS = {
    "javascript": """
const assert = require("assert");
require("./calls.json").forEach(([sensors, axes, first, frames, calls], number) => {
  let at = 0;
  const ask = (call) => (assert.equal(call, calls[at][0], `agent ${number}, call ${at}`), calls[at++][1]);
  const named = (row) => Object.fromEntries(sensors.map((name, i) => [name, row[i]]));
  const host = {
    save: () => ask("save"),
    restore: (saved) => ask(`restore ${saved}`),
    outcome: () => ask("outcome"),
    place: () => ask("place"),
    held: () => new Set(ask("held")),
    step(c) {
      const [values, row] = ask([...[...c.held].sort(), c.action ?? "none", c.argument].join(" "));
      axes.forEach((name, i) => assert(c.axes[name] == values[i]));
      return named(row);
    },
  };
  const agent = new (require(`./agent${number}.js`).Agent)(host);
  for (let frame = 0, readings = named(first); frame < frames; frame++) {
    readings = host.step(agent.act(readings));
  }
  console.log(at);
});
""",
    "lua": """
for number, game in ipairs(require("calls")) do
  local sensors, axes, first, frames, calls = table.unpack(game)
  local at, host = 0, {}
  local function ask(call)
    at = at + 1
    if call ~= calls[at][1] then error(("agent %d, call %d: %s"):format(number - 1, at - 1, call)) end
    return calls[at][2]
  end
  local function named(names, row)
    local result = {}
    for i, name in ipairs(names) do result[name] = not row or row[i] end
    return result
  end
  function host:save() return ask("save") end
  function host:restore(saved) ask("restore " .. saved) end
  function host:outcome() return ask("outcome") end
  function host:place() return ask("place") end
  function host:held() return named(ask("held")) end
  function host:step(c)
    local words = {}
    for name in pairs(c.held) do table.insert(words, name) end
    table.sort(words)
    table.insert(words, (c.action or "none") .. " " .. c.argument)
    local values, row = table.unpack(ask(table.concat(words, " ")))
    for i, name in ipairs(axes) do assert(c.axes[name] == values[i]) end
    return named(sensors, row)
  end
  local agent, readings = require("agent" .. number - 1).Agent.new(host), named(sensors, first)
  for _ = 1, frames do readings = host:step(agent:act(readings)) end
  print(at)
end
""",
}


class Played(NamedTuple):
    frames: list
    """The controls that each real frame held, and its action."""
    imagined: int
    outcome: int
    state: bytes


class NotingHost(EpisodeHost):
    def __init__(self, episode, sensors):
        super().__init__(episode)
        self.calls, self.steps, self._sensors = [], 0, sensors

    def _note(self, call, answer):
        self.calls.append([call, answer])
        return answer

    def step(self, controls):
        readings, self.steps = super().step(controls), self.steps + 1
        call = " ".join([*sorted(controls.held), controls.action or "none", str(controls.argument)])
        axes = list(getattr(controls, "axes", {}).values())
        self._note(call, [axes, [readings[name] for name in self._sensors]])
        return readings

    def save(self):
        return self._note("save", len(self.calls)), super().save()

    def restore(self, saved):
        self._note(f"restore {saved[0]}", 0)
        super().restore(saved[1])

    def outcome(self):
        return self._note("outcome", super().outcome())

    def place(self):
        return self._note("place", super().place())

    def held(self):
        return self._note("held", sorted(super().held()))


def _state_of(episode):
    """Leaves out what only the engine's own agents write."""
    episode.world.s.held_meant = episode.world.s.sensor_notes = 0
    return b"".join(part.tobytes() for part in episode.save().game)


def play_in_engine(program, level, frames, seed=0, slip=0):
    episode = Episode(level, brain_of([program]), seed, slip=slip)
    rows = episode.record(frames)[["held", "action", "argument"]].tolist()
    played = [frame_of(program.vocabulary, *row)[:3] for row in rows]
    return Played(played, int(episode.world.marks.past.frames), episode.outcome, _state_of(episode))


def module_of(program):
    module = {}
    exec(exported(program), module)
    return module


def play_on_host(program, level, frames, seed=0, slip=0):
    """Returns what was played, and what `replay` needs."""
    module, episode, played = module_of(program), Episode(level, seed=seed, slip=slip), []
    sensors, axes = list(module["SENSORS"]), list(module.get("AXES", ()))
    host = NotingHost(episode, sensors)
    agent = module["Agent"](host)
    first = readings = host.sensors()
    while not episode.over and episode.frame < frames:
        controls = agent.act(readings)
        readings = host.step(controls)
        played.append([sorted(EpisodeHost.held(host)), controls.action, controls.argument])
    game = [sensors, axes, [first[name] for name in sensors], len(played), host.calls]
    return Played(played, host.steps - len(played), episode.outcome, _state_of(episode)), game


def replay(language, folder, programs, games):
    suffix, command = RUNTIMES[language]
    for number, program in enumerate(programs):
        (folder / f"agent{number}{suffix}").write_text(exported(program, language), encoding="utf-8")
    text = json.dumps(games)
    (folder / "calls.json").write_text(text)
    (folder / "calls.lua").write_text("return " + text.replace("[", "{").replace("]", "}"))
    command = [*command[:-1], _REPLAYS[language]]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr[-2000:]
    assert done.stdout.split() == [str(len(game[-1])) for game in games]
