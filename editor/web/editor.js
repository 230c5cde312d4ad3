// The controls. The level's text is the one state: each change makes a new text, and undo takes up an old one.

const HISTORY_CHARACTERS = 50e6;

const stage = new Stage();
const undone = [];
const done = [];
let text = FIRST_TEXT;
let level = new Level(text);
let downloaded = text;
let z = 0;
let brush = GAME.slots.includes("#") ? "#" : EMPTY;
let picking = false;
let hover = null;
let stroke = null; // The last cell of a drag.
let typing = false; // Whether the last change came from the text box, so that the next one joins it.
let mistake = ""; // In the text box, which then holds something other than `text`.
let drawPending = false;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function redraw() {
  if (drawPending) return;
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    stage.draw(level, z, hover);
  });
}

function refresh() {
  z = Math.min(z, level.grids.length - 1);
  if (!mistake && !typing) $("text").value = text;
  $("text").ariaInvalid = Boolean(mistake);
  $("problem").textContent = mistake || level.problem();
  $("name").value = level.entry("name")?.value ?? "";
  document.title = `${$("name").value || "untitled"} - ${GAME.name}`;
  [$("width").value, $("height").value] = level.size(z);
  $("zoom").value = stage.zoom;
  $("undo").disabled = !done.length && !mistake;
  $("redo").disabled = !undone.length;
  $("download").disabled = Boolean(mistake);
  $("add").disabled = level.grids.length >= GAME.limits.grids;
  $("remove").disabled = GAME.overlays ? z === 0 : level.grids.length === 1;
  $("maps").hidden = $("add").hidden = $("remove").hidden = GAME.limits.grids === 1;
  $("pick").ariaPressed = picking;
  refreshPalette();
  refreshSettings();
  // The buttons are kept, since a refresh can come between the press and the release of a click on one.
  while ($("maps").children.length > level.grids.length) $("maps").lastChild.remove();
  while ($("maps").children.length < level.grids.length) $("maps").append(mapButton($("maps").children.length));
  [...$("maps").children].forEach((button, index) => (button.ariaPressed = index === z));
  stage.draw(level, z, hover);
}

function mapButton(index) {
  const textContent = GAME.overlays ? (index ? "Overlay" : "Map") : `Map ${index + 1}`;
  return make("button", { textContent, onclick: () => choose(() => (z = index)) });
}

// For what changes the view or the tool, but not the level.
function choose(action) {
  action();
  refresh();
}

function remember(newText, typed = false) {
  if (newText !== text) {
    if (!(typed && typing)) done.push(text);
    done.splice(0, done.length - Math.ceil(HISTORY_CHARACTERS / text.length));
    undone.length = 0;
    [text, typing] = [newText, typed];
  }
  refresh();
}

// The level stays as it is while the text box holds a mistake, so that nothing typed there is lost.
function change(action) {
  try {
    if (!mistake) action();
    remember(mistake ? text : level.toString());
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    level = new Level(text);
    $("problem").textContent = error.message;
  }
}

function travel(from, to) {
  if (!mistake && from.length) {
    to.push(text);
    text = from.pop();
  }
  [level, mistake, typing, stroke] = [new Level(text), "", false, null];
  refresh();
}

function readTextBox(event) {
  try {
    [level, mistake] = [new Level($("text").value), ""];
    if (event.inputType === "insertFromPaste") stage.fit(level, Math.min(z, level.grids.length - 1));
    remember($("text").value, true);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    choose(() => (mistake = error.message));
  }
}

function download() {
  document.activeElement.blur();
  if (mistake) return;
  const stem = $("name").value.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-|-$/g, "").slice(0, 60);
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: `${stem || "untitled"}.level` }).click();
  downloaded = text;
}

function paintTo(cell) {
  const steps = MARKS[brush] ? 0 : Math.max(Math.abs(cell.x - stroke.x), Math.abs(cell.y - stroke.y));
  for (let step = 0; step <= steps; step++) {
    const between = (axis) => Math.round(cell[axis] + ((stroke[axis] - cell[axis]) * step) / (steps || 1));
    level.paint({ x: between("x"), y: between("y"), z }, brush);
  }
  stroke = cell;
}

function press(event) {
  document.activeElement.blur();
  const cell = stage.cellAt(event, z);
  if (mistake || !level.tile(cell)) return;
  if (picking || event.button === 2 || event.altKey) {
    choose(() => ([brush, picking] = [level.markAt(cell) ?? level.tile(cell), false]));
  } else if (event.button === 0) {
    $("grid").setPointerCapture(event.pointerId);
    stroke = cell;
    move(event);
  }
}

function move(event) {
  hover = stage.cellAt(event, z);
  // A mark clears the wall that it is put on, so it is put down only where the drag ends.
  if (stroke && MARKS[brush]) stroke = hover;
  else if (stroke) paintTo(hover);
  const tile = TILES.get(level.markAt(hover) ?? level.tile(hover));
  if (tile) $("cell").textContent = `${hover.x},${hover.y}  ${tile.name}`;
  redraw();
}

function release() {
  if (stroke) change(() => paintTo(stroke));
  stroke = null;
}

function resize(event) {
  event.preventDefault();
  const [width, height] = [$("width").valueAsNumber, $("height").valueAsNumber];
  const chosen = GAME.overlays ? [...level.grids.keys()] : [z];
  change(() => chosen.forEach((index) => level.resize(index, width, height, $("anchor").value)));
}

function pressKey(event) {
  const inField = event.target.matches("textarea, input:not([type=range]), select");
  const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${event.key}`;
  const keys = { "ctrl+z": "undo", "ctrl+y": "redo", "ctrl+shift+z": "redo", "ctrl+s": "download", i: "pick" };
  const id = keys[key.toLowerCase()];
  if (id && (!inField || id === "download")) {
    event.preventDefault();
    $(id).click();
  }
}

SHEET.decode().then(() => {
  $("palette").append(...GAME.slots.map(paletteButton));
  makeSettings();
  $("name").onchange = () => change(() => level.setEntry("name", $("name").value.trim()));
  $("undo").onclick = () => travel(done, undone);
  $("redo").onclick = () => travel(undone, done);
  $("pick").onclick = () => choose(() => (picking = !picking));
  $("zoom").oninput = () => choose(() => (stage.zoom = $("zoom").valueAsNumber));
  $("download").onclick = download;
  $("add").onclick = () =>
    change(() => {
      level.addGrid();
      z = level.grids.length - 1;
    });
  $("remove").onclick = () => change(() => level.removeGrid(z));
  $("size").onsubmit = resize;
  $("text").oninput = readTextBox;
  $("text").onblur = () => (typing = false);
  Object.assign($("grid"), { onpointerdown: press, onpointermove: move, onpointerup: release, onpointercancel: release });
  $("grid").oncontextmenu = (event) => event.preventDefault();
  $("grid").onpointerleave = () => {
    hover = null;
    redraw();
  };
  $("scroller").onscroll = window.onresize = redraw;
  document.onkeydown = pressKey;
  window.onbeforeunload = (event) => {
    if (text !== downloaded || mistake) event.preventDefault();
  };
  refresh();
  choose(() => stage.fit(level, z));
});
