// What keeps the game from playing a level that could be read. Painting goes on in spite of these mistakes.

// What a game may do in its own way. Its script in rules/ then replaces these.
const RULES = {
  // Further mistakes, in a level whose tiles, settings and marks are in order.
  *mistakes(level) {
    for (const [char, { ends, exits }] of linkedEnds(level)) yield* pairingMistakes(level, char, ends, exits);
  },
  // The tile that must not be solid. It is undefined outside the level.
  tileUnderMark: (level, mark) => level.tile(mark),
  // Where the start is drawn, in cells.
  startArea: (level) => boxAround(level.marks.start),
  // Areas in cells, each with a colour, that show what the settings add to the grid.
  plans: () => [],
};

const sentence = (text) => text[0].toUpperCase() + text.slice(1);

// Each check relies on those before it, so only the first that fails is reported.
function mistakesIn(level) {
  const values = valuesOf(level);
  for (const check of [gridMistakes, tileMistakes, settingMistakes, markMistakes, RULES.mistakes]) {
    const found = [...check(level, values)];
    if (found.length) return found;
  }
  return [];
}

function* gridMistakes(level) {
  const most = GAME.maxGrids;
  if (level.grids.length > most)
    yield level.mistakeInGrid(most, `This grid is one too many. A ${GAME.name} level has at most ${most}.`);
}

function* tileMistakes(level) {
  const strangers = [...FORMAT.tileChars].filter((char) => !TILES.has(char)).join("");
  const [cell] = level.cellsWith(strangers);
  if (cell) yield level.mistakeAt(cell, `"${level.tile(cell)}" isn't a ${GAME.name} tile. Paint over it.`);
}

function* settingMistakes(level) {
  for (const { key, value, line } of level.entries.values()) {
    const setting = SETTINGS.get(key);
    if (NOT_SETTINGS.includes(key) || isLimit(key)) continue;
    if (!setting) yield new Mistake(`${GAME.name} has no setting "${key}". ${suggestKey(key)}`, line);
    else if (readValue(setting, value) === undefined) {
      yield new Mistake(`${key} can't be ${value ? `"${value}"` : "empty"}. Give ${setting.expects}.`, line);
    }
  }
}

function* markMistakes(level, values) {
  for (const [name, excuses] of GAME.needs) {
    const under = level.marks[name] && RULES.tileUnderMark(level, level.marks[name]);
    if (!level.marks[name]) {
      if (excuses.some(([setting, choice]) => values[setting] === choice)) continue;
      yield level.mistakeInGrid(0, `The level has no ${name}. Take it from the palette, and put it down.`);
    } else if (!under || TILES.get(under).blocks) {
      yield level.mistakeAtMark(
        name,
        `The ${name} is ${under ? "inside a solid tile" : "outside the level"}. Move it.`,
      );
    }
  }
}

// By the character of each linked tile: its `ends`, each a list of cells, and those that are marked as `exits`.
function linkedEnds(level) {
  const linked = new Map(GAME.tiles.filter(({ link }) => link).map(({ char }) => [char, { ends: [], exits: [] }]));
  const seen = new Set();
  const keyOf = ({ x, y, z }) => `${x},${y},${z}`;
  for (const first of level.cellsWith([...linked.keys()].join(""))) {
    if (seen.has(keyOf(first))) continue;
    const { char, link } = TILES.get(level.tile(first));
    const end = link.is_patch ? level.patchAt(first) : [first];
    for (const cell of end) seen.add(keyOf(cell));
    linked.get(char).ends.push(end);
    if (end.some((cell) => level.tile(moved(cell, 0, -1)) === link.exit_char)) linked.get(char).exits.push(end);
  }
  return linked;
}

function* pairingMistakes(level, char, ends, exits) {
  const { link } = TILES.get(char);
  const complain = ([cell], words) =>
    level.mistakeAt(
      cell,
      sentence(words.join(". ").replaceAll("{char}", char).replaceAll("{count}", ends.length).replaceAll("`", "")),
    );
  if (exits.length > 1) yield complain(exits[1], link.second_exit);
  else if (ends.length === 1) yield complain(ends[0], link.alone);
  else if (ends.length > 2 && !exits.length) yield complain(ends.at(link.is_patch ? 2 : -1), link.crowded);
}

// The `level` that a text holds, if it can be read, and its `mistakes`.
function examine(text) {
  try {
    const level = parseLevel(text);
    return { level, mistakes: mistakesIn(level) };
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return { mistakes: [error] };
  }
}
