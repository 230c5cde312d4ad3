// Reads a level's text as levels/format.py does, and in the same order, so that both stop at the same line.

const NO_TILE = new RegExp(`[^${FORMAT.tileChars.replace(/[\\^-]/g, "\\$&")}]`, "u");
const CELL_PART = new RegExp(`[^${BLANK},()]+`, "gu");
const WHOLE_NUMBER = /^-?[0-9]{1,9}$/;

function parseLevel(text) {
  const level = new Level();
  const lines = text.split("\n");
  const title = titleLength(lines);
  lines.forEach((line, index) => {
    const content = contentOf(line);
    if (index < title || !content) level.tail.push(line);
    else if (isHeading(line)) addGrid(level, line, index + 1);
    else if (level.grids.length) addRow(level, line, content, index + 1);
    else addEntry(level, line, index + 1);
  });
  const game = level.entries.get("game");
  if (!game?.value)
    throw new Mistake(`The level doesn't name its game. Write "game = ${GAME.name}" at the top.`, game?.line ?? 1);
  checkGrids(level);
  for (const char of Object.keys(MARKS)) liftMark(level, char);
  if (level.entries.has("order")) wholeNumber(level.entries.get("order"));
  if (level.entries.has(FORMAT.placesKey)) level.places = readPlaces(level.entries.get(FORMAT.placesKey));
  checkLimits(level);
  if (game.value.toLowerCase() !== GAME.name) {
    throw new Mistake(
      `This page edits ${GAME.name} levels, not ${game.value}. Run "gpagents edit --web" on that level.`,
      game.line,
    );
  }
  if (!level.grids.length)
    throw new Mistake("The level has no grid. Add a line [grid], with rows of tiles under it.", lines.length);
  return level;
}

function addGrid(level, heading, line) {
  if (level.grids.length === FORMAT.most.grids) throw new Mistake(`Keep to ${FORMAT.most.grids} grids.`, line);
  level.grids.push({ above: level.tail.splice(0), heading, line, rows: [] });
}

function addRow(level, text, cells, line) {
  const { rows } = level.grids.at(-1);
  if (cells.includes(" ") && ENTRY.test(cells))
    throw new Mistake("A setting can't follow a grid. Move it above the first [grid].", line);
  if (rows.length && !level.tail.every(strip)) {
    throw new Mistake(
      "A blank line splits this grid. Remove it, or put [grid] above this row to start another grid.",
      line,
    );
  }
  const at = text.indexOf(cells);
  rows.push({
    above: level.tail.splice(0),
    before: text.slice(0, at),
    cells,
    after: text.slice(at + cells.length),
    line,
  });
}

function addEntry(level, text, line) {
  const { key, value } = readEntry(text) ?? {};
  if (!key) throw new Mistake(`This line isn't "key = value" or [grid]. Start a comment with a semicolon.`, line);
  if (level.entries.has(key))
    throw new Mistake(`${key} is already set on line ${level.entries.get(key).line}. Keep one of them.`, line);
  if (level.entries.size === FORMAT.most.keys)
    throw new Mistake(`There are over ${FORMAT.most.keys} keys. Keep only the game's settings.`, line);
  level.entries.set(key, { key, value, line });
  level.head = level.head.concat(level.tail.splice(0), text);
  if (key === "format") checkVersion(wholeNumber({ key, value, line }), line);
}

function wholeNumber({ key, value, line }) {
  if (!WHOLE_NUMBER.test(value)) throw new Mistake(`${key} isn't a whole number. Write "${key} = 1", say.`, line);
  return Number(value);
}

function checkVersion(version, line) {
  if (version > FORMAT.version)
    throw new Mistake(`Level format ${version} is newer than this page, which reads format ${FORMAT.version}.`, line);
  if (version < 1) throw new Mistake(`There is no level format ${version}. Write "format = ${FORMAT.version}".`, line);
}

function checkGrids(level) {
  let cellCount = 0;
  level.grids.forEach(({ rows, line: heading }, z) => {
    if (!rows.length) throw new Mistake("This grid has no rows. Add rows, or remove the line.", heading);
    const { width, height } = level.size(z);
    checkSize(width, height, width * height, rows[0].line);
    for (const { cells, line } of rows) {
      const [stranger] = NO_TILE.exec(cells) ?? [];
      if (stranger) throw new Mistake(`"${stranger}" isn't a ${GAME.name} tile. An empty cell is a dot.`, line);
      if (cells.length !== width) {
        throw new Mistake(
          `This row has ${cells.length} cells, but the first (line ${rows[0].line}) has ${width}. Make them equally long.`,
          line,
        );
      }
    }
    cellCount += width * height;
    checkSize(width, height, cellCount, heading);
  });
}

function liftMark(level, char) {
  const name = MARKS[char];
  const [drawn, second] = level.cellsWith(char);
  const entry = level.entries.get(name);
  if (second) throw new Mistake(`This is a second ${name}. Keep only one ${char}.`, level.lineOf(second));
  if (drawn && entry)
    throw new Mistake(`The ${name} is given here, and drawn as ${char} too. Keep one of them.`, entry.line);
  if (drawn) level.write(drawn, EMPTY);
  if (drawn || entry) level.marks[name] = drawn ?? readCell(entry);
}

function readCell({ value, line }) {
  const parts = value.match(CELL_PART) ?? [];
  if (![2, 3].includes(parts.length) || !parts.every((part) => WHOLE_NUMBER.test(part))) {
    throw new Mistake(`"${value}" isn't a cell. Give X,Y or X,Y,Z in whole numbers from 0.`, line);
  }
  const [x, y, z = 0] = parts.map(Number);
  return { x, y, z };
}
