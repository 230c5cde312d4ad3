// A level's text, taken apart just enough to paint on. Whatever isn't painted is written back as it was.

const EMPTY = ".";
const MARKS = { S: "start", G: "goal" };
const TILES = new Map(GAME.tiles.map((tile) => [tile.char, tile]));

function checkSize(width, height, cells, line) {
  const { most } = FORMAT;
  if (Math.max(width, height) > most.side || cells > most.cells) {
    throw new Mistake(`That is too large. Keep to ${most.side} cells a side, and ${most.cells} cells in all.`, line);
  }
}

const emptyRow = (width) => ({ above: [], before: "", cells: EMPTY.repeat(width), after: "" });

// Line numbers and `entries` are those of the text that was read. Changes don't keep them up to date.
class Level {
  head = []; // The lines down to the last entry.
  entries = new Map(); // By key: its `value` and `line`.
  grids = []; // Each has a `heading` and `rows`. Both keep the comments and blank lines `above` them.
  tail = [];
  marks = {}; // By name. They are lifted out of the rows.
  places = []; // The required ones.

  toString() {
    const stated = statedIn(this.head);
    const drawn = Object.entries(MARKS).filter(([, name]) => this.marks[name] && !stated.has(name));
    const rowText = (cells, y, z) =>
      drawn.reduce((text, [char, name]) => {
        const mark = this.marks[name];
        return mark.y === y && mark.z === z ? text.slice(0, mark.x) + char + text.slice(mark.x + 1) : text;
      }, cells);
    const grids = this.grids.flatMap((grid, z) => [
      ...grid.above,
      grid.heading,
      ...grid.rows.flatMap((row, y) => [...row.above, row.before + rowText(row.cells, y, z) + row.after]),
    ]);
    return [...this.head, ...grids, ...this.tail].join("\n");
  }

  size(z) {
    const { rows } = this.grids[z];
    return { width: rows[0].cells.length, height: rows.length };
  }

  cellCount() {
    return this.grids.reduce((sum, { rows }) => sum + rows.length * rows[0].cells.length, 0);
  }

  // Undefined outside the level.
  tile(cell) {
    return cell ? this.grids[cell.z]?.rows[cell.y]?.cells[cell.x] : undefined;
  }

  markAt(cell) {
    return Object.keys(MARKS).find((char) => sameCell(this.marks[MARKS[char]], cell));
  }

  // The cells that hold any of `chars`, in reading order.
  cellsWith(chars) {
    const wanted = new RegExp(`[${chars.replace(/[\\^-]/g, "\\$&")}]`, "g");
    return this.grids.flatMap(({ rows }, z) =>
      rows.flatMap(({ cells }, y) => Array.from(cells.matchAll(wanted), ({ index: x }) => ({ x, y, z }))),
    );
  }

  // The cells of the same tile that are joined to this one by their sides, starting with it.
  patchAt(first) {
    const [char, { width, height }] = [this.tile(first), this.size(first.z)];
    const seen = new Uint8Array(width * height);
    const patch = [];
    const take = (cell) => {
      if (this.tile(cell) !== char || seen[cell.y * width + cell.x]) return;
      seen[cell.y * width + cell.x] = 1;
      patch.push(cell);
    };
    take(first);
    for (const { x, y, z } of patch) for (const [dx, dy] of NEIGHBOURS) take({ x: x + dx, y: y + dy, z });
    return patch;
  }

  lineOf(cell) {
    return this.grids[cell.z].rows[cell.y].line;
  }

  mistakeAt(cell, message) {
    return new Mistake(message, this.lineOf(cell), cell);
  }

  mistakeAtMark(name, message) {
    const cell = this.marks[name];
    return new Mistake(message, this.entries.get(name)?.line ?? this.lineOf(cell), this.tile(cell) && cell);
  }

  mistakeInGrid(z, message) {
    return new Mistake(message, this.grids[z].line);
  }

  // Writes tiles from a cell to the right, as far as the row goes.
  write({ x, y, z }, chars) {
    const row = this.grids[z].rows[y];
    if (!row) return;
    row.cells = (row.cells.slice(0, x) + chars + row.cells.slice(x + chars.length)).slice(0, row.cells.length);
    for (const [name, mark] of Object.entries(this.marks)) {
      if (holds({ x, y, z, width: chars.length, height: 1 }, mark) && this.tile(mark) !== EMPTY)
        this.setMark(name, mark);
    }
  }

  paint(cells, char) {
    for (const cell of cells) if (this.tile(cell) && this.tile(cell) !== char) this.write(cell, char);
  }

  rowsIn({ x, y, z, width, height }) {
    return this.grids[z].rows.slice(y, y + height).map(({ cells }) => cells.slice(x, x + width));
  }

  stamp(corner, rows) {
    rows.forEach((chars, dy) => this.write(moved(corner, 0, dy), chars));
  }

  fill(box, char) {
    this.stamp(box, Array(box.height).fill(char.repeat(box.width)));
  }

  // A mark clears the wall that it is put on.
  placeMark(name, cell) {
    const mark = { ...cell, z: GAME.gridsAre === "overlays" ? 0 : cell.z };
    if (TILES.get(this.tile(mark))?.blocks) this.write(mark, EMPTY);
    this.setMark(name, mark);
  }

  // A mark is drawn in its row where that hides nothing, and is otherwise an entry.
  setMark(name, cell) {
    delete this.marks[name];
    const drawable = this.tile(cell) === EMPTY && !this.markAt(cell);
    if (cell) this.marks[name] = cell;
    this.head = withEntry(this.head, name, cell && !drawable ? speltCell(cell) : "");
  }

  // Resizes the grids that `zs` lists. `anchor` names the corner that stays, such as "bottom left".
  resize(zs, width, height, anchor) {
    const sizes = new Map(zs.map((z) => [z, this.size(z)]));
    const growth = [...sizes.values()].reduce((sum, old) => sum + width * height - old.width * old.height, 0);
    checkSize(width, height, this.cellCount() + growth);
    const shiftOf = (old) => [
      anchor.includes("right") ? width - old.width : 0,
      anchor.includes("bottom") ? height - old.height : 0,
    ];
    for (const [z, old] of sizes) {
      const [dx, dy] = shiftOf(old);
      const fitted = (cells) =>
        dx > 0 ? cells.padStart(width, EMPTY) : cells.slice(-dx, width - dx).padEnd(width, EMPTY);
      const rows = range(0, height).map((y) => this.grids[z].rows[y - dy] ?? emptyRow(old.width));
      this.grids[z].rows = rows.map((row) => ({ ...row, cells: fitted(row.cells) }));
    }
    const move = (cell) => (sizes.has(cell.z) ? moved(cell, ...shiftOf(sizes.get(cell.z))) : cell);
    this.moveMarks(move);
    movePlaces(this, (corners) => corners.map(move));
  }

  addGrid() {
    const { width, height } = this.size(this.grids.length - 1);
    checkSize(width, height, this.cellCount() + width * height);
    this.grids.push({ above: [""], heading: "[grid]", rows: range(0, height).map(() => emptyRow(width)) });
  }

  removeGrid(z) {
    this.grids.splice(z, 1);
    this.moveMarks((cell) => (cell.z === z ? null : { ...cell, z: cell.z - (cell.z > z) }));
    movePlaces(this, ([low, high]) => [
      { ...low, z: low.z - (low.z > z) },
      { ...high, z: high.z - (high.z >= z) },
    ]);
  }

  // Marks that move out of the level are dropped.
  moveMarks(move) {
    const marks = Object.entries(this.marks).map(([name, cell]) => [name, move(cell)]);
    this.marks = {};
    for (const [name, cell] of marks) this.setMark(name, this.tile(cell) ? cell : null);
  }
}
