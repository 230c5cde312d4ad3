// Draws the part of the level that is in sight.

const SHEET = Object.assign(new Image(), { src: GAME.sheet });
const ALL_EDGES = 15;
const SMALLEST_SPRITE = 8;
const SMALLEST_MARK = 12;
const LAYERS_SEEN_BELOW = 4;
const UNKNOWN_TILE = [255, 0, 200];
const PIXELS = new Uint32Array(128); // By a tile's character.
for (const code of PIXELS.keys()) {
  new Uint8Array(PIXELS.buffer).set([...(TILES.get(String.fromCharCode(code))?.colour ?? UNKNOWN_TILE), 255], 4 * code);
}

const rgb = (colour) => `rgb(${colour})`;

function drawSprite(pen, char, edges, x, y, width, height = width) {
  const { sprite } = GAME;
  if (TILES.has(char)) {
    pen.drawImage(SHEET, edges * sprite, TILES.get(char).row * sprite, sprite, sprite, x, y, width, height);
  } else {
    pen.fillStyle = rgb(UNKNOWN_TILE);
    pen.fillRect(x, y, width, height);
  }
}

function edgesOf(rows, x, y) {
  const char = rows[y].cells[x];
  const differs = ([dx, dy]) => (rows[y + dy]?.cells[x + dx] ?? char) !== char;
  return NEIGHBOURS.reduce((edges, step, bit) => edges | (differs(step) << bit), 0);
}

class Picture {
  constructor(zoom, { width, height }) {
    const canvas = $("canvas");
    const [view, grid] = [canvas, $("grid")].map((element) => element.getBoundingClientRect());
    Object.assign(canvas, { width: view.width * devicePixelRatio, height: view.height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(Math.round(grid.left - view.left), Math.round(grid.top - view.top));
    const seen = (from, to, count) => [Math.max(0, Math.floor(from / zoom)), Math.min(count, Math.ceil(to / zoom))];
    Object.assign(this, { pen, zoom, whole: { x: 0, y: 0, width, height } });
    this.columns = seen(view.left - grid.left, view.right - grid.left, width);
    this.rows = seen(view.top - grid.top, view.bottom - grid.top, height);
  }

  // The grids under grid z show through it, each darker than the one above. So does an overlay, faintly.
  level(level, z) {
    const { pen } = this;
    const lowest = { maps: z, overlays: 0, layers: Math.max(0, z - LAYERS_SEEN_BELOW) }[GAME.gridsAre];
    this.tint(this.whole, rgb(GAME.background));
    for (const each of range(lowest, z + 1)) {
      if (each > lowest) this.tint(this.whole, each === z ? "#0005" : "#0003");
      this.tiles(level.grids[each].rows, each > lowest);
    }
    pen.globalAlpha = 0.6;
    if (GAME.gridsAre === "overlays") for (const { rows } of level.grids.slice(z + 1)) this.tiles(rows, true);
    pen.globalAlpha = 1;
    if (this.zoom >= 2 * SMALLEST_SPRITE) this.gridLines();
    const values = valuesOf(level);
    for (const plan of RULES.plans(level, values)) this.tint(plan, plan.colour);
    for (const box of level.places.map((place) => placeIn(level, place, z)).filter(Boolean)) {
      this.tint(box, "#d070ff44");
      this.outline(box, "#d070ff");
    }
    for (const [char, name] of Object.entries(MARKS)) {
      const cell = level.marks[name];
      if (!cell || (cell.z !== z && GAME.gridsAre === "maps")) continue;
      pen.globalAlpha = cell.z === z ? 1 : 0.4;
      this.mark(char, name === "start" ? RULES.startArea(level, values) : boxAround(cell));
    }
    pen.globalAlpha = 1;
  }

  pixelsOf({ x, y, width, height }) {
    return [x, y, width, height].map((cells) => cells * this.zoom);
  }

  tint(area, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(...this.pixelsOf(area));
  }

  // A dark edge keeps it visible on any tile.
  outline(box, colour, dashed) {
    for (const [strokeStyle, lineWidth, dashes] of [
      ["#000a", 4, []],
      [colour, 2, dashed ? [6, 4] : []],
    ]) {
      Object.assign(this.pen, { strokeStyle, lineWidth }).setLineDash(dashes);
      this.pen.strokeRect(...this.pixelsOf(box));
    }
  }

  // It is large enough to find at any zoom.
  mark(char, area) {
    const [x, y, width, height] = this.pixelsOf(area);
    const growth = Math.max(0, SMALLEST_MARK / Math.max(width, height) - 1);
    drawSprite(
      this.pen,
      char,
      ALL_EDGES,
      x - (width * growth) / 2,
      y - (height * growth) / 2,
      width * (1 + growth),
      height * (1 + growth),
    );
  }

  tiles(rows, seeThrough) {
    const {
      pen,
      zoom,
      columns: [left, right],
      rows: [top, bottom],
    } = this;
    if (right <= left || bottom <= top) return;
    // Too small for sprites, each cell is a pixel of a picture that is then blown up.
    const pixels = zoom < SMALLEST_SPRITE && new ImageData(right - left, bottom - top);
    const colours = pixels && new Uint32Array(pixels.data.buffer);
    for (let y = top; y < Math.min(bottom, rows.length); y++) {
      const { cells } = rows[y];
      for (let x = left; x < Math.min(right, cells.length); x++) {
        if (seeThrough && cells[x] === EMPTY) continue;
        if (pixels) colours[(y - top) * (right - left) + x - left] = PIXELS[cells.charCodeAt(x)];
        else drawSprite(pen, cells[x], edgesOf(rows, x, y), x * zoom, y * zoom, zoom);
      }
    }
    if (pixels) {
      const small = new OffscreenCanvas(pixels.width, pixels.height);
      small.getContext("2d").putImageData(pixels, 0, 0);
      pen.imageSmoothingEnabled = false;
      pen.drawImage(small, left * zoom, top * zoom, pixels.width * zoom, pixels.height * zoom);
      pen.imageSmoothingEnabled = true;
    }
  }

  gridLines() {
    const hair = 1 / this.zoom;
    for (const x of range(...this.columns)) this.tint({ ...this.whole, x, width: hair }, "#0002");
    for (const y of range(...this.rows)) this.tint({ ...this.whole, y, height: hair }, "#0002");
  }
}
