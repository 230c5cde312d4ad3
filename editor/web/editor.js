// The editor's state. The text is the one source: each change makes a new text, and all else is read from that.

const stage = new Stage();
const versions = new Versions(FIRST_TEXT);
let savedText = FIRST_TEXT; // As last opened or downloaded.
let level = parseLevel(`game = ${GAME.name}\n[grid]\n${EMPTY}`); // From the latest text that could be read.
let isReadable = true;
let mistakes = [];
let z = 0; // The grid that is shown.
let cursor = null;
let highlight = null; // The box that the last undo or redo changed.
let drawPending = false;

const isUnsaved = () => versions.text !== savedText;

function say(notice) {
  $("notice").textContent = notice;
}

function readText() {
  const found = examine(versions.text);
  [level, isReadable, mistakes] = [found.level ?? level, Boolean(found.level), found.mistakes];
  z = Math.min(z, level.grids.length - 1);
  [stroke, highlight] = [null, null];
  if (selection && !level.tile(cornersOf(selection)[1])) selection = null;
  if (cursor?.z !== z || !level.tile(cursor)) cursor = null;
}

function storeDraft() {
  $("no-draft").hidden = keepDraft({ text: versions.text, saved: !isUnsaved() });
}

function commit(text, gesture) {
  versions.change(text, gesture);
  readText();
  storeDraft();
  say(hint());
  refresh();
}

// The picture is of an older text while the present one can't be read, so a change to it would lose what was typed.
function mayEdit() {
  if (!isReadable) say("Painting waits until the mistake in the text is mended or undone.");
  return isReadable;
}

// Makes a change to `level` as one step. Returns whether it could be made.
function edit(action) {
  cancelStroke();
  if (!mayEdit()) return false;
  try {
    action();
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    readText();
    say(error.message);
    return false;
  }
  commit(level.toString());
  return true;
}

// `way` is "undo" or "redo". The view goes to what has changed.
function travel(way) {
  if (stroke) return cancelStroke();
  if (way === "undo" && dropTypedSize()) return;
  const [oldText, oldLevel] = [versions.text, level];
  versions[way]();
  if (versions.text === oldText) return refresh();
  selection = null;
  commit(versions.text);
  const box = changedBox(oldLevel, level);
  if (box) showBox(box);
  highlight = box;
  $("text").selectionStart = $("text").selectionEnd = endOfChange(oldText, versions.text);
  let change = describeTextChange(oldText, versions.text);
  if (level.grids.length < oldLevel.grids.length) change = `there is one ${$("add").value} fewer`;
  else if (box) change = `the outlined cells${level.grids.length > 1 ? ` of ${gridName(z)}` : ""} have changed`;
  say(`${sentence(way)}: ${change}.`);
}

function showBox(box) {
  showGrid(box.z);
  stage.reveal(box);
}

function showStart() {
  const { start } = level.marks;
  [z, mapViews] = [level.tile(start) ? start.z : 0, []];
  refresh();
  stage.open(level.size(z), start);
}

function showMistake() {
  const [{ cell, line }] = mistakes;
  if (cell) showBox(boxAround(cell));
  else selectLine(line);
}

function showCursor() {
  const char = level.markAt(cursor) ?? level.tile(cursor);
  $("cell").textContent = char ? `${cursor.x},${cursor.y} ${spaced(TILES.get(char)?.name ?? char)}` : "";
  redraw();
}

function refresh() {
  const [first, ...others] = mistakes;
  $("problem").textContent = first
    ? `Line ${first.line}: ${first.message}${others.length ? ` (${others.length} more)` : ""}`
    : "";
  $("problem").hidden = !first;
  $("undo").disabled = !versions.earlier.length;
  $("redo").disabled = !versions.later.length;
  $("copy").disabled = $("cut").disabled = $("delete").disabled = $("require").disabled = !selection;
  $("paste").disabled = !copied;
  for (const name of Object.keys(TOOLS)) setPressed($(name), name === tool);
  refreshGrids();
  refreshPalette();
  refreshFields();
  refreshTextBox();
  document.title = `${$("name").value || "untitled"} - ${GAME.name}`;
  stage.layOut(level.size(z));
  showCursor();
}

function draw() {
  const picture = new Picture(stage.zoom, level.size(z));
  picture.level(level, z);
  const wrong = stroke ? [] : mistakes.filter(({ cell }) => cell && (cell.z === z || GAME.gridsAre !== "maps"));
  for (const { cell } of wrong) picture.outline(boxAround(cell), "#ff5040");
  if (highlight) picture.outline(highlight, "#ffba48");
  if (selection) picture.outline(selection, "#fff", true);
  if (cursor) picture.outline(boxAround(cursor), "#fff");
}

function redraw() {
  if (drawPending) return;
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    draw();
  });
}

function connectEditor() {
  for (const name of Object.keys(TOOLS)) $(name).onclick = () => takeTool(name);
  for (const way of ["undo", "redo"]) $(way).onclick = () => travel(way);
  $("problem").onclick = showMistake;
  // On a narrow screen the message would move away before the click, if it took the focus from a field.
  $("problem").onmousedown = (event) => event.preventDefault();
  $("zoom").oninput = () => stage.zoomTo($("zoom").valueAsNumber);
  $("fit").onclick = () => stage.showAll();
  $("scroller").onscroll = window.onresize = redraw;
  document.addEventListener("focusout", () => (versions.gesture = null));
  // A field's own undo, from its menu or a shaken phone, knows nothing of the changes made elsewhere.
  document.addEventListener("beforeinput", (event) => {
    const way = { historyUndo: "undo", historyRedo: "redo" }[event.inputType];
    if (!way) return;
    event.preventDefault();
    travel(way);
  });
}

SHEET.decode().then(() => {
  makePalette();
  makeFields();
  for (const connect of [
    connectEditor,
    connectGrids,
    connectTextBox,
    connectFiles,
    connectSelection,
    connectPointer,
    connectKeyboard,
  ])
    connect();
  readText();
  say("Choose a tile, and paint it on the grid.");
  const draft = readDraft();
  if (draft) {
    if (draft.saved) savedText = draft.text;
    versions.change(draft.text);
    readText();
    say("This is your draft from last time. Undo goes back to the level that the page was made from.");
  }
  showStart();
});
