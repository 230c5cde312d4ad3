// A level's text, taken apart just enough to paint on. Whatever isn't painted is written back as it was.

const EMPTY = ".";
const MARKS = { S: "start", G: "goal" };
const TILES = new Map(GAME.tiles.map((tile) => [tile.char, tile]));
const ENTRY = /^\s*([A-Za-z][\w.-]*)\s*=(.*)$/s;
const FREE_TEXT = ["name", "description"];

class Mistake extends Error {}

const spaced = (name) => name.replaceAll("_", " ");
const spelt = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value));
const sameCell = (a, b) => Boolean(a && b) && a.x === b.x && a.y === b.y && a.z === b.z;

function checkSize(width, height, cells) {
  const { side, cells: most } = GAME.limits;
  if (Math.max(width, height) > side || cells > most) {
    throw new Mistake(`Keep to ${side} cells a side, and ${most} cells in all.`);
  }
}

function readEntry(line) {
  const [, typed, rest] = ENTRY.exec(line) ?? [];
  if (!typed) return null;
  const key = typed.toLowerCase();
  const value = FREE_TEXT.includes(key) ? rest : rest.split(";")[0];
  return { key, value: value.trim(), comment: rest.slice(value.length) };
}

function readCell(text) {
  const parts = text.match(/[^\s,()]+/g) ?? [];
  if (![2, 3].includes(parts.length) || !parts.every((part) => /^-?\d{1,9}$/.test(part))) {
    throw new Mistake(`"${text}" isn't a cell. Give X,Y or X,Y,Z.`);
  }
  const [x, y, z = 0] = parts.map(Number);
  return { x, y, z };
}

class Level {
  head = []; // The lines above the first grid.
  grids = []; // Each has a `heading` and `rows`. Both keep the comments and blank lines `above` them.
  tail = [];
  marks = {}; // By name. They are lifted out of the rows.

  constructor(text) {
    text.replace(/^\ufeff/, "").split(/\r\n?|\n/).forEach((line, index) => {
      try {
        this.readLine(line);
      } catch (error) {
        throw error instanceof Mistake ? new Mistake(`Line ${index + 1}: ${error.message}`) : error;
      }
    });
    if (!this.grids.length || this.grids.some((grid) => !grid.rows.length)) {
      throw new Mistake("A level needs a line [grid], and rows of tiles under each such line.");
    }
    if (!this.entry("game")) throw new Mistake(`Add the line "game = ${GAME.name}" at the top.`);
    checkSize(Math.max(...this.grids.flatMap((_, z) => this.size(z))), 1, this.cellCount());
  }

  readLine(line) {
    const content = line.split(";")[0].trim();
    if (!content) {
      this.tail.push(line);
    } else if (/^\[\s*grid\s*\]$/i.test(content)) {
      if (this.grids.length === GAME.limits.grids) throw new Mistake("This is one grid too many.");
      this.grids.push({ above: this.tail.splice(0), heading: line, rows: [] });
    } else if (this.grids.length) {
      this.readRow(line, content);
    } else {
      this.checkEntry(readEntry(line));
      this.head = this.head.concat(this.tail.splice(0), line);
    }
  }

  checkEntry(entry) {
    if (!entry) throw new Mistake("This isn't key = value or [grid]. Comments start with a semicolon.");
    const { key, value } = entry;
    if (this.entry(key)) throw new Mistake(`${key} is already set.`);
    if (key === "game" && value.toLowerCase() !== GAME.name) {
      throw new Mistake(`This page edits ${GAME.name} levels, not ${value}.`);
    }
    if (key === "format" && Number(value) > GAME.format) {
      throw new Mistake(`Level format ${value} is newer than this page, which reads format ${GAME.format}.`);
    }
    if (Object.values(MARKS).includes(key)) this.marks[key] = readCell(value);
  }

  readRow(line, content) {
    const z = this.grids.length - 1;
    const { rows } = this.grids[z];
    if (rows.length && this.tail.some((skipped) => !skipped.trim())) {
      throw new Mistake("A blank line splits this grid. Remove it, or start another grid with [grid].");
    }
    const cells = Array.from(content, (char, x) => {
      if (!TILES.has(char)) throw new Mistake(`"${char}" isn't a ${GAME.name} tile.`);
      if (!MARKS[char]) return char;
      if (this.marks[MARKS[char]]) throw new Mistake(`This is a second ${MARKS[char]}.`);
      this.marks[MARKS[char]] = { x, y: rows.length, z };
      return EMPTY;
    });
    if (rows.length && cells.length !== rows[0].cells.length) {
      throw new Mistake(`This row has ${cells.length} cells, but the first has ${rows[0].cells.length}.`);
    }
    const at = line.indexOf(content);
    rows.push({ above: this.tail.splice(0), before: line.slice(0, at), cells, after: line.slice(at + content.length) });
  }

  toString() {
    const grids = this.grids.flatMap((grid, z) => [
      ...grid.above,
      grid.heading,
      ...grid.rows.flatMap((row, y) => [...row.above, row.before + this.rowText(y, z) + row.after]),
    ]);
    return [...this.head, ...grids, ...this.tail].join("\n");
  }

  rowText(y, z) {
    const cells = [...this.grids[z].rows[y].cells];
    for (const [char, name] of Object.entries(MARKS)) {
      const cell = this.marks[name];
      if (cell?.y === y && cell.z === z && !this.entry(name)) cells[cell.x] = char;
    }
    return cells.join("");
  }

  entry(key) {
    return this.head.map(readEntry).find((entry) => entry?.key === key);
  }

  // An empty value removes the entry. A comment beside it stays.
  setEntry(key, value) {
    const at = this.head.findIndex((line) => readEntry(line)?.key === key);
    const parts = [value && `${key} = ${value}`, this.entry(key)?.comment].filter(Boolean);
    this.head.splice(at < 0 ? this.head.length : at, 1, ...(parts.length ? [parts.join(" ")] : []));
  }

  // A mark is drawn in its row where that hides nothing, and is otherwise an entry.
  setMark(name, cell) {
    delete this.marks[name];
    const drawable = this.tile(cell) === EMPTY && !this.markAt(cell);
    if (cell) this.marks[name] = cell;
    this.setEntry(name, cell && !drawable ? [cell.x, cell.y, ...(cell.z ? [cell.z] : [])].join(",") : "");
  }

  size(z) {
    return [this.grids[z].rows[0].cells.length, this.grids[z].rows.length];
  }

  cellCount() {
    return this.grids.reduce((sum, { rows }) => sum + rows.length * rows[0].cells.length, 0);
  }

  tile(cell) {
    return cell && this.grids[cell.z]?.rows[cell.y]?.cells[cell.x];
  }

  markAt(cell) {
    return Object.keys(MARKS).find((char) => sameCell(this.marks[MARKS[char]], cell));
  }

  paint(cell, char) {
    const old = this.tile(cell);
    if (!old || old === char) return;
    if (MARKS[char]) {
      const mark = { ...cell, z: GAME.overlays ? 0 : cell.z };
      if (TILES.get(this.tile(mark))?.blocks) this.paint(mark, EMPTY);
      this.setMark(MARKS[char], mark);
    } else {
      this.grids[cell.z].rows[cell.y].cells[cell.x] = char;
      if (this.markAt(cell)) this.setMark(MARKS[this.markAt(cell)], cell);
    }
  }

  resize(z, width, height, anchor) {
    const [oldWidth, oldHeight] = this.size(z);
    checkSize(width, height, this.cellCount() + width * height - oldWidth * oldHeight);
    const dx = anchor.includes("right") ? width - oldWidth : 0;
    const dy = anchor.includes("bottom") ? height - oldHeight : 0;
    const grid = this.grids[z];
    const old = grid.rows;
    grid.rows = Array.from({ length: height }, (_, y) => ({
      ...(old[y - dy] ?? { above: [], before: "", after: "" }),
      cells: Array.from({ length: width }, (_, x) => old[y - dy]?.cells[x - dx] ?? EMPTY),
    }));
    this.moveMarks((cell) => (cell.z === z ? { x: cell.x + dx, y: cell.y + dy, z } : cell));
  }

  addGrid() {
    const [width, height] = this.size(this.grids.length - 1);
    checkSize(width, height, this.cellCount() + width * height);
    const row = () => ({ above: [], before: "", cells: Array(width).fill(EMPTY), after: "" });
    this.grids.push({ above: [""], heading: "[grid]", rows: Array.from({ length: height }, row) });
  }

  removeGrid(z) {
    this.grids.splice(z, 1);
    this.moveMarks((cell) => (cell.z === z ? null : { ...cell, z: cell.z - (cell.z > z) }));
  }

  // Marks that end up outside the level are dropped.
  moveMarks(move) {
    const marks = Object.entries(this.marks).map(([name, cell]) => [name, move(cell)]);
    this.marks = {};
    for (const [name, cell] of marks) this.setMark(name, this.tile(cell) ? cell : null);
  }

  // The settings that the level states. A wrong one is undefined.
  stated() {
    const stated = GAME.settings.filter(({ name }) => this.entry(name));
    return new Map(stated.map((setting) => [setting, readValue(setting, this.entry(setting.name).value)]));
  }

  defaults() {
    const stated = this.stated();
    const usual = Object.fromEntries(GAME.settings.map((setting) => [setting.name, setting.default]));
    return Object.assign(usual, ...GAME.settings.map((setting) => setting.presets[stated.get(setting) ?? setting.default]));
  }

  // By the character of each linked tile: how many ends it has, and how many of those are marked as its exit.
  countEnds() {
    const counts = new Map(GAME.tiles.filter(({ link }) => link).map(({ char }) => [char, { ends: 0, exits: 0 }]));
    for (const { rows } of counts.size ? this.grids : []) {
      const seen = new Set();
      const claim = ([x, y], char) => {
        const key = y * GAME.limits.side + x;
        return rows[y]?.cells[x] === char && !seen.has(key) && seen.add(key);
      };
      rows.forEach(({ cells }, y) => cells.forEach((char, x) => {
        if (!counts.has(char) || !claim([x, y], char)) return;
        const { link } = TILES.get(char);
        const end = [[x, y]];
        for (const [atX, atY] of link.is_patch ? end : []) {
          end.push(...NEIGHBOURS.map(([dx, dy]) => [atX + dx, atY + dy]).filter((cell) => claim(cell, char)));
        }
        counts.get(char).ends += 1;
        counts.get(char).exits += end.some(([atX, atY]) => rows[atY - 1]?.cells[atX] === link.exit_char);
      }));
    }
    return counts;
  }

  // Of these numbers, one that waits for its other end, or else one that isn't in use.
  nextToLink(slot) {
    const counts = this.countEnds();
    const having = (ends) => [...slot].find((char) => counts.get(char).ends === ends);
    return having(1) ?? having(0) ?? slot[0];
  }

  // What keeps the game from playing it, as far as the declarations tell.
  problem() {
    const stated = this.stated();
    for (const [{ name, expects }, value] of stated) if (value === undefined) return `${name} must be ${expects}.`;
    const values = this.defaults();
    for (const [{ name }, value] of stated) values[name] = value;
    for (const [name, excuses] of GAME.needs) {
      if (!this.marks[name] && excuses.some(([setting, choice]) => values[setting] === choice)) continue;
      const under = this.tile(this.marks[name]);
      if (!under) return `The level has no ${name}.`;
      if (TILES.get(under).blocks) return `The ${name} is inside a solid tile.`;
    }
    for (const [char, { ends, exits }] of this.countEnds()) {
      const { link } = TILES.get(char);
      const complaint = (exits > 1 && link.second_exit) || (ends === 1 && link.alone) || (ends > 2 && !exits && link.crowded);
      if (complaint) return complaint.join(". ").replaceAll("{char}", char).replaceAll("{count}", ends);
    }
    return "";
  }
}

// Undefined for a value that the setting can't have.
function readValue(setting, text) {
  const word = text.toLowerCase();
  if (typeof setting.default === "string") return setting.choices.find((choice) => choice === word);
  if (typeof setting.default === "boolean") {
    return /^(yes|true|on|1)$/.test(word) || (/^(no|false|off|0)$/.test(word) ? false : undefined);
  }
  const number = !word || (setting.expects.includes("whole") && !/^[+-]?\d+$/.test(word)) ? NaN : Number(word);
  return setting.low <= number && number <= setting.high ? number : undefined;
}
