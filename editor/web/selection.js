// Selecting a box of one grid, and moving, copying and pasting its tiles.

// A box. Once it is moved or pasted it also has a `piece`, and the text `beneath` it without that piece.
// So a further move uncovers what it had covered. That holds for as long as the text is the one in `result`.
let selection = null;
let copied = ""; // Rows of tiles. A button can't read the system's clipboard, so the page has its own too.

function beginSelecting(first) {
  return (cell) => (selection = boxAround(first, keptInside(cell, level.size(z))));
}

// The start and the goal go along.
function lift(box) {
  const marks = Object.entries(level.marks).filter(([, cell]) => holds(box, cell));
  const piece = { rows: level.rowsIn(box), marks: marks.map(([name, { x, y }]) => [name, x - box.x, y - box.y]) };
  level.fill(box, EMPTY);
  return { ...box, piece, beneath: level.toString() };
}

// `level` must be the one beneath it.
function putDown(box) {
  const { x, y, piece } = box;
  level.stamp(box, piece.rows);
  for (const [name] of piece.marks) level.setMark(name, null);
  for (const [name, dx, dy] of piece.marks) level.setMark(name, { x: x + dx, y: y + dy, z });
  selection = { ...box, result: level.toString() };
}

function beginMoving(first) {
  const lifted = selection.result === versions.text ? selection : lift(selection);
  const shifted = (cell) => keptInside(moved(lifted, cell.x - first.x, cell.y - first.y), level.size(z));
  return afresh((cell) => putDown(shifted(cell)), lifted.beneath);
}

// Returns the text for the clipboard, which is empty if nothing is selected.
function copySelection() {
  endStroke();
  if (!selection) return "";
  copied = level.rowsIn(selection).join("\n");
  say(`Copied ${selection.width} × ${selection.height} cells.`);
  refresh();
  return copied;
}

function deleteSelection() {
  endStroke();
  if (!selection || !mayEdit()) return;
  if (selection.result === versions.text && !selection.piece.marks.length) commit(selection.beneath);
  else edit(() => level.fill(selection, EMPTY));
}

function requireSelection() {
  endStroke();
  let isAdded;
  if (!edit(() => (isAdded = togglePlace(level, selection)))) return;
  say(
    isAdded
      ? "A playtest will flag a win that skips this place. Press Require again to take that back."
      : "Nothing here is required now.",
  );
}

// A whole level is opened. Rows of tiles land at the cursor, or else in the middle of the view.
function paste(text) {
  if (text.split("\n").some(isHeading)) return openText(text, "The pasted level");
  takeTool("select");
  if (!mayEdit()) return;
  const rows = strip(text)
    .split("\n")
    .map((row) => strip(row).replace(/[SG]/g, EMPTY));
  const isRow = (row) => row && row.length === rows[0].length && [...row].every((char) => TILES.has(char));
  if (!rows.every(isRow))
    return say(`The clipboard holds neither a level nor equally long rows of ${GAME.name} tiles.`);
  const size = level.size(z);
  const [width, height] = [Math.min(rows[0].length, size.width), Math.min(rows.length, size.height)];
  const corner = cursor ?? moved(stage.cellAt(stage.middle(), z), -(width >> 1), -(height >> 1));
  const box = keptInside({ ...corner, width, height }, size);
  edit(() => putDown({ ...box, piece: { rows, marks: [] }, beneath: versions.text }));
  stage.reveal(box);
  const isCut = width < rows[0].length || height < rows.length;
  say(
    isCut
      ? `Only ${width} × ${height} of the pasted cells fit.`
      : "Pasted. Move it into place. The tiles under it are kept meanwhile.",
  );
}

function connectSelection() {
  const take = (andDelete) => {
    const rows = copySelection();
    if (andDelete) deleteSelection();
    return rows;
  };
  for (const [name, andDelete] of [
    ["copy", false],
    ["cut", true],
  ]) {
    // Where the browser refuses, the page's own clipboard still has the rows.
    $(name).onclick = () => {
      const rows = take(andDelete);
      navigator.clipboard?.writeText(rows).catch(() => {});
    };
    document.addEventListener(name, (event) => {
      if (isField(document.activeElement) || !selection) return;
      event.preventDefault();
      event.clipboardData.setData("text/plain", take(andDelete));
    });
  }
  $("paste").onclick = () => paste(copied);
  $("require").onclick = requireSelection;
  $("delete").onclick = deleteSelection;
  document.addEventListener("paste", (event) => {
    if (isField(document.activeElement)) return;
    event.preventDefault();
    paste(plainText(event.clipboardData.getData("text/plain")) || copied);
  });
}
