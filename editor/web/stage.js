// Drawing. The canvas is only as large as the window, and shows what an empty element scrolls over it.

const $ = (id) => document.getElementById(id);
const SHEET = Object.assign(new Image(), { src: GAME.sheet });
const NEIGHBOURS = [[0, -1], [1, 0], [0, 1], [-1, 0]]; // In the order of the bits of an edge.
const ALL_EDGES = 15;
const SMALLEST_SPRITE = 8;
const PIXELS = new Uint32Array(128); // By a tile's character.
for (const { char, colour } of GAME.tiles) new Uint8Array(PIXELS.buffer).set([...colour, 255], 4 * char.charCodeAt(0));

const rgb = (colour) => `rgb(${colour})`;

function drawSprite(pen, char, edges, x, y, side) {
  const { sprite } = GAME;
  pen.drawImage(SHEET, edges * sprite, TILES.get(char).row * sprite, sprite, sprite, x, y, side, side);
}

function edgesOf(rows, x, y) {
  const char = rows[y].cells[x];
  const differs = ([dx, dy]) => (rows[y + dy]?.cells[x + dx] ?? char) !== char;
  return NEIGHBOURS.reduce((edges, step, bit) => edges | (differs(step) << bit), 0);
}

class Stage {
  zoom = 32;

  fit(level, z) {
    const [width, height] = level.size(z);
    const { clientWidth, clientHeight } = $("stage");
    // A long, low level scrolls sideways rather than shrink.
    const across = Math.max(clientWidth / width, width > 3 * height ? 24 : 0);
    this.zoom = Math.max(1, Math.min(48, Math.floor(Math.min(across, (clientHeight - 20) / height))));
  }

  cellAt(event, z) {
    const { left, top } = $("grid").getBoundingClientRect();
    return { x: Math.floor((event.clientX - left) / this.zoom), y: Math.floor((event.clientY - top) / this.zoom), z };
  }

  draw(level, z, hover) {
    const { zoom } = this;
    const [width, height] = level.size(z);
    Object.assign($("grid").style, { width: `${width * zoom}px`, height: `${height * zoom}px` });
    const canvas = $("canvas");
    const [view, area] = [canvas, $("grid")].map((element) => element.getBoundingClientRect());
    Object.assign(canvas, { width: view.width * devicePixelRatio, height: view.height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(Math.round(area.left - view.left), Math.round(area.top - view.top));
    pen.fillStyle = rgb(GAME.background);
    pen.fillRect(0, 0, area.width, area.height);

    const seen = (from, to, count) => [Math.max(0, Math.floor(from / zoom)), Math.min(count, Math.ceil(to / zoom))];
    const xs = seen(view.left - area.left, view.right - area.left, width);
    const ys = seen(view.top - area.top, view.bottom - area.top, height);
    const beneath = GAME.overlays ? 0 : z;
    this.drawTiles(pen, level.grids[beneath].rows, xs, ys, false);
    if (beneath !== z) {
      pen.fillStyle = "#0008";
      pen.fillRect(0, 0, area.width, area.height);
      this.drawTiles(pen, level.grids[z].rows, xs, ys, true);
    }
    if (zoom >= 2 * SMALLEST_SPRITE) this.drawLines(pen, xs, ys, area);
    const side = Math.max(zoom, 12);
    for (const [char, name] of Object.entries(MARKS)) {
      const cell = level.marks[name];
      const corner = (at) => (at + 0.5) * zoom - side / 2;
      if (cell?.z === beneath) drawSprite(pen, char, ALL_EDGES, corner(cell.x), corner(cell.y), side);
    }
    if (level.tile(hover)) {
      Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2 });
      pen.strokeRect(hover.x * zoom, hover.y * zoom, zoom, zoom);
    }
  }

  drawTiles(pen, rows, [left, right], [top, bottom], seeThrough) {
    const { zoom } = this;
    if (right <= left || bottom <= top) return;
    // Too small for sprites, each cell is a pixel of a picture that is then blown up.
    const pixels = zoom < SMALLEST_SPRITE && new ImageData(right - left, bottom - top);
    const colours = pixels && new Uint32Array(pixels.data.buffer);
    for (let y = top; y < Math.min(bottom, rows.length); y++) {
      const { cells } = rows[y];
      for (let x = left; x < Math.min(right, cells.length); x++) {
        if (seeThrough && cells[x] === EMPTY) continue;
        if (pixels) colours[(y - top) * (right - left) + x - left] = PIXELS[cells[x].charCodeAt(0)];
        else drawSprite(pen, cells[x], edgesOf(rows, x, y), x * zoom, y * zoom, zoom);
      }
    }
    if (pixels) {
      const picture = new OffscreenCanvas(pixels.width, pixels.height);
      picture.getContext("2d").putImageData(pixels, 0, 0);
      pen.imageSmoothingEnabled = false;
      pen.drawImage(picture, left * zoom, top * zoom, pixels.width * zoom, pixels.height * zoom);
      pen.imageSmoothingEnabled = true;
    }
  }

  drawLines(pen, [left, right], [top, bottom], area) {
    pen.fillStyle = "#0002";
    for (let x = left; x < right; x++) pen.fillRect(x * this.zoom, 0, 1, area.height);
    for (let y = top; y < bottom; y++) pen.fillRect(0, y * this.zoom, area.width, 1);
  }
}
