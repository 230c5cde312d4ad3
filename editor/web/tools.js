// What each tool does to the level. The mouse, a finger and the keyboard all work through the same few steps.

// `begin` takes the first cell of a stroke, and returns what to do at that cell and at each later one.
// A stroke of a tool with `twoEnds` can also be made with two taps.
const TOOLS = {
  brush: {
    begin(first) {
      let last = first;
      return (cell) => {
        level.paint(lineBetween(last, cell), brush);
        last = cell;
      };
    },
  },
  rectangle: {
    twoEnds: true,
    begin: (first) => afresh((cell) => level.fill(boxAround(first, cell), brush)),
  },
  fill: {
    begin(first) {
      level.paint(level.patchAt(first), brush);
      return () => {};
    },
  },
  select: {
    hint: "Select from one corner to the other. To move the selection, begin inside it.",
    twoEnds: true,
    begin: (first) => (selection && holds(selection, first) ? beginMoving(first) : beginSelecting(first)),
  },
  pick: { hint: "Choose a cell, to paint with its tile." },
};
// The start and the goal are put down where a stroke ends, whichever tool paints.
const MARKER = { begin: () => afresh((cell) => level.placeMark(MARKS[brush], cell)) };

let tool = "brush";
let brush = GAME.slots.includes("#") ? "#" : EMPTY;
let stroke = null; // The one under way. It has changed `level`, but not yet the text.

// For a stroke whose result depends only on where it ends.
function afresh(action, text = versions.text) {
  return (cell) => {
    level = parseLevel(text);
    action(keptInside(cell, level.size(z)));
  };
}

// What the tool does, or else what the tile in hand is.
function hint() {
  const { name, description, link } = TILES.get(brush);
  return (
    TOOLS[tool].hint ??
    `${sentence(spaced(name))}: ${description}${link ? " Choose it again for the next number." : ""}`.replaceAll(
      "`",
      "",
    )
  );
}

function takeTool(name) {
  cancelStroke();
  tool = name;
  if (name !== "select") selection = null;
  say(hint());
  refresh();
}

function takeBrush(char) {
  brush = char;
  takeTool(["select", "pick"].includes(tool) ? "brush" : tool);
}

function pickTile(cell) {
  const char = level.markAt(cell) ?? level.tile(cell);
  if (GAME.slots.some((slot) => slot.includes(char))) takeBrush(char);
}

function beginStroke(cell) {
  cancelStroke();
  if (!level.tile(cell) || !mayEdit()) return;
  if (tool === "pick") return pickTile(cell);
  const { begin, twoEnds } = MARKS[brush] && tool !== "select" ? MARKER : TOOLS[tool];
  stroke = { twoEnds, selection };
  stroke.extend = begin(cell);
  moveCursor(cell);
}

// The cursor is the cell under the mouse, or the one that a finger or the arrow keys last went to.
function moveCursor(cell) {
  if (stroke && !sameCell(stroke.last, cell)) {
    stroke.last = cell;
    stroke.extend(cell);
  }
  cursor = level.tile(cell) ? cell : null;
  showCursor();
}

function endStroke() {
  if (!stroke) return;
  stroke = null;
  commit(level.toString());
}

function cancelStroke() {
  if (!stroke) return;
  [level, selection, stroke] = [parseLevel(versions.text), stroke.selection, null];
  redraw();
}

// For a finger, and for the space bar.
function tap(cell) {
  if (stroke) {
    moveCursor(cell);
    return endStroke();
  }
  beginStroke(cell);
  if (stroke?.twoEnds) say("Now choose where it ends.");
  else endStroke();
}
