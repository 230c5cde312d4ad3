"use strict";

const RULER = { width: 34, height: 18 };
const LARGEST_CELL = 96;
const ZOOM_STEP = 1.5;
/** The pixels that a printed map has, and the smallest cell at which a long one still reads well. */
const PAPER = { width: 650, height: 620, cell: 8 };

function svgElement(tag, attributes) {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Number the cells from `first` to `last`, on a ruler that spans `count` cells from `origin`. */
function numberRuler(ruler, { first, last, origin, count, cell }) {
  const across = ruler.classList.contains("across");
  const room = across ? 12 + 8 * `${Math.floor(last)}`.length : 22;
  const step = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].find((cells) => cells * cell >= room) ?? 5000;
  const ticks = [];
  for (let at = Math.ceil(first / step) * step; at < last; at += step) {
    ticks.push(Object.assign(document.createElement("span"), { textContent: at }));
    ticks.at(-1).style[across ? "left" : "top"] = `${(100 * (at - origin)) / count}%`;
  }
  ruler.replaceChildren(...ticks);
}

/** A level's sheets, one at a time, with rulers, zoom and a legend that hides layers. */
class LevelMap {
  /** `room` is the width to fill at first. Measuring each map would lay out the whole page. */
  constructor(root, room) {
    this.root = root;
    this.viewport = root.querySelector(".viewport");
    this.sheets = [...root.querySelectorAll(".sheet")];
    /** The first thing to fix, or else the start. It is brought into sight once the map is laid out. */
    this.first = root.dataset.first.split(",").map(Number);
    this.select(Math.min(this.sheetFor(this.first[2]), this.sheets.length - 1));
    const { width, height } = this.size;
    const fit = Math.min(32, (room - RULER.width) / width);
    // A long, low level scrolls sideways rather than shrink.
    this.setCell(Math.min(width > 3 * height ? Math.max(fit, 14) : fit, (0.7 * Math.min(innerHeight, 820)) / height));
    this.listen();
  }

  get size() {
    return this.sheet.viewBox.baseVal;
  }

  /** The pixels that the rulers leave. */
  get room() {
    return { width: this.viewport.clientWidth - RULER.width, height: this.viewport.clientHeight - RULER.height };
  }

  listen() {
    const { root, viewport } = this;
    const resized = () => (this.first && viewport.clientWidth ? this.centre(this.first) : this.drawRulers());
    new ResizeObserver(resized).observe(viewport);
    viewport.addEventListener("scroll", () => this.drawRulers());
    for (const button of root.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => this.zoomBy(+button.dataset.zoom ? ZOOM_STEP ** button.dataset.zoom : 0));
    }
    viewport.addEventListener("keydown", (event) => {
      const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 }[event.key];
      if (factor !== undefined && !event.ctrlKey && !event.metaKey) this.zoomBy(factor);
    });
    const zoomAtPointer = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 300), this.pixelOf(event));
    };
    viewport.addEventListener("wheel", zoomAtPointer, { passive: false });
    viewport.addEventListener("pointermove", (event) => {
      const [x, y] = this.pointAt(this.pixelOf(event)).map(Math.floor);
      this.say(event.target.closest(".sheet") ? `Pointer at ${x},${y}` : "");
    });
    root.querySelector(".which-map")?.addEventListener("change", ({ target }) => this.select(target.selectedIndex));
    for (const box of root.querySelectorAll(".legend input")) {
      box.addEventListener("change", () => this.hide(`[data-layer="${box.value}"]`, () => !box.checked));
    }
    root.querySelector("select.cause")?.addEventListener("change", ({ target }) => {
      this.hide(".heat", (heat) => heat.dataset.cause !== target.value);
    });
  }

  hide(selector, isHidden) {
    for (const part of this.root.querySelectorAll(selector)) part.classList.toggle("off", isHidden(part));
  }

  say(text) {
    this.root.querySelector(".where").textContent = text;
  }

  /** The number of the sheet that shows this grid. */
  sheetFor(z) {
    return this.root.dataset.grids === "maps" ? Math.floor(z) : 0;
  }

  select(index) {
    if (this.sheet === this.sheets[index] || !this.sheets[index]) return;
    this.sheet?.classList.remove("current");
    (this.sheet = this.sheets[index]).classList.add("current");
    const choice = this.root.querySelector(".which-map");
    if (choice) choice.selectedIndex = index;
    if (!this.cell) return;
    this.setCell(this.cell);
    this.drawRulers();
  }

  setCell(cell) {
    const { style, dataset } = this.sheet;
    this.cell = cell;
    style.setProperty("--cell", cell);
    style.width = `${this.size.width * cell}px`;
    style.height = `${this.size.height * cell}px`;
    style.imageRendering = cell > 1.5 * dataset.pixels ? "pixelated" : "auto";
  }

  pixelOf(event) {
    const box = this.viewport.getBoundingClientRect();
    return [event.clientX - box.left - 1 - RULER.width, event.clientY - box.top - 1 - RULER.height];
  }

  pointAt([x, y]) {
    return [(this.viewport.scrollLeft + x) / this.cell, (this.viewport.scrollTop + y) / this.cell];
  }

  /** The pixel in the middle of what is visible of the map. */
  get middle() {
    return ["width", "height"].map((side) => Math.min(this.room[side], this.size[side] * this.cell) / 2);
  }

  /** What is at `pixel`, or else in the middle, stays there. A factor of 0 fits the whole map. */
  zoomBy(factor, pixel) {
    const point = this.pointAt(pixel ?? this.middle);
    const tallest = parseFloat(getComputedStyle(this.viewport).maxHeight) - RULER.height - 4;
    const fit = Math.min((this.room.width - 1) / this.size.width, tallest / this.size.height, LARGEST_CELL);
    this.setCell(Math.min(LARGEST_CELL, Math.max(factor ? Math.min(fit, this.cell, 8) : fit, this.cell * factor)));
    this.put(point, pixel ?? this.middle);
  }

  put([x, y], [left, top]) {
    this.first = null;
    this.viewport.scrollTo(x * this.cell - left, y * this.cell - top);
    this.drawRulers();
  }

  /** Scroll no further than it takes to keep a point well inside. */
  follow(point) {
    const { scrollLeft, scrollTop } = this.viewport;
    const { width, height } = this.room;
    const within = (pixel, side) => Math.min(Math.max(pixel, 0.35 * side), 0.6 * side);
    const [x, y] = point.map((cells) => cells * this.cell);
    this.put(point, [within(x - scrollLeft, width), within(y - scrollTop, height)]);
  }

  centre([x, y, , width, height]) {
    this.put([x + width / 2, y + height / 2], this.middle);
  }

  /** Bring a box of cells into sight, and frame it. */
  point(box) {
    const [x, y, z, width, height] = box;
    this.select(this.sheetFor(z));
    this.setCell(Math.max(this.cell, 12));
    const frame = { x: x - 0.5, y: y - 0.5, width: width + 1, height: height + 1 };
    this.root.querySelectorAll(".spot").forEach((spot) => spot.setAttribute("width", 0));
    withAttributes(this.sheet.querySelector(".spot"), frame);
    this.centre(box);
  }

  drawRulers() {
    const { width, height } = this.room;
    if (width <= 0) return;
    const [first, last] = [this.pointAt([0, 0]), this.pointAt([width, height])];
    this.viewport.querySelectorAll(".ruler").forEach((ruler, axis) => {
      const count = axis ? this.size.height : this.size.width;
      numberRuler(ruler, { first: first[axis], last: Math.min(last[axis], count), origin: 0, count, cell: this.cell });
    });
  }

  /** Paper doesn't scroll, so it gets every sheet, and a long one in strips. */
  layOutForPrint() {
    const strips = this.sheets.flatMap((sheet, z) => {
      const { width, height } = sheet.viewBox.baseVal;
      const count = Math.ceil(width / Math.max(PAPER.width / PAPER.cell, 2 * height));
      const columns = Math.ceil(width / count);
      const cell = Math.min(24, PAPER.width / columns, PAPER.height / height);
      const firsts = Array.from({ length: Math.ceil(width / columns) }, (_, index) => index * columns);
      return firsts.map((first) => this.strip(z, first, Math.min(columns, width - first), cell));
    });
    this.root.querySelector(".strips").replaceChildren(...strips);
  }

  strip(z, first, count, cell) {
    const sheet = this.sheets[z];
    const { height } = sheet.viewBox.baseVal;
    const board = Object.assign(document.createElement("div"), { className: "board strip" });
    const [corner, across, down] = [...sheet.parentElement.children].slice(0, 3).map((part) => part.cloneNode());
    corner.textContent = this.sheets.length > 1 ? `z = ${z}` : "";
    numberRuler(across, { first, last: first + count, origin: first, count, cell });
    numberRuler(down, { first: 0, last: height, origin: 0, count: height, cell });
    const part = svgElement("svg", { viewBox: `${first} 0 ${count} ${height}`, style: `--cell: ${1.2 * cell}` });
    part.style.imageRendering = cell > 1.5 * sheet.dataset.pixels ? "pixelated" : "auto";
    part.append(svgElement("use", { href: `#${sheet.firstElementChild.id}` }));
    board.style.width = `${RULER.width + count * cell}px`;
    board.append(corner, across, down, part);
    return board;
  }
}
