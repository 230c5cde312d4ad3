// Checks the limits that a level sets on its playtest, as levels/limits.py does. The page has no other use for them.

const LIMITS = new Map(FORMAT.limits.map((limit) => [limit.name, limit]));

const isLimit = (key) => key.startsWith(FORMAT.limitPrefix);

function checkLimits(level) {
  const limits = {};
  for (const { key, value, line } of [...level.entries.values()].filter(({ key }) => isLimit(key))) {
    const name = key.slice(FORMAT.limitPrefix.length).replace(/-+/g, "_");
    const limit = LIMITS.get(name);
    if (!limit) throw new Mistake(`There is no limit "${name}". Choose from: ${[...LIMITS.keys()].join(", ")}.`, line);
    if (name in limits) throw new Mistake(`${name} is given twice. Keep one of them.`, line);
    limits[name] = readValue(limit, value);
    if (limits[name] === undefined && value.toLowerCase() !== FORMAT.noLimit) {
      throw new Mistake(`${name} can't be "${value}". Give ${limit.expects}, or ${FORMAT.noLimit}.`, line);
    }
    if (limits.min_difficulty > limits.max_difficulty) {
      throw new Mistake("min_difficulty is above max_difficulty, so no level could pass. Change one of them.", line);
    }
  }
}
