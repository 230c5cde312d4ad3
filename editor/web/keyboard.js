// Keys. Those with Ctrl work everywhere, single ones wherever nothing is being typed, and the cursor's on the grid.

const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

const CONTROL_KEYS = {
  z: (event) => travel(event.shiftKey ? "redo" : "undo"),
  y: () => travel("redo"),
  s: () => download(),
  o: () => $("file").click(),
};

const SINGLE_KEYS = {
  b: () => takeTool("brush"),
  r: () => takeTool("rectangle"),
  f: () => takeTool("fill"),
  m: () => takeTool("select"),
  i: () => takeTool("pick"),
  s: () => stepBrush(0, "S"),
  g: () => stepBrush(0, "G"),
  ",": () => stepBrush(-1),
  ".": () => stepBrush(1),
  "+": () => stage.zoomStep(1),
  "=": () => stage.zoomStep(1),
  "-": () => stage.zoomStep(-1),
  delete: () => deleteSelection(),
  backspace: () => deleteSelection(),
  escape() {
    if (stroke) cancelStroke();
    else selection = null;
    refresh();
  },
};

const GRID_KEYS = {
  " ": () => tap(cursorInSight()),
  Enter: () => tap(cursorInSight()),
  Home: () => stage.showAll(),
  PageUp: () => showGrid(z + 1),
  PageDown: () => showGrid(z - 1),
  ...Object.fromEntries(Object.keys(ARROWS).map((key) => [key, stepCursor])),
};

// Without a cursor, the keys begin at the start, or else in the middle of the view.
function cursorInSight() {
  const { start } = level.marks;
  const cell = cursor ?? (start?.z === z && stage.shows(start) ? start : stage.cellAt(stage.middle(), z));
  return keptInside(cell, level.size(z));
}

// Shift is like the mouse's button: the stroke lasts for as long as it is held.
function stepCursor({ key, shiftKey }) {
  if (shiftKey && !stroke) {
    beginStroke(cursorInSight());
    if (stroke) stroke.endsWithShift = true;
  }
  moveCursor(keptInside(moved(cursorInSight(), ...ARROWS[key]), level.size(z)));
  stage.reveal(boxAround(cursor));
}

function actionOf(event) {
  const key = event.key?.toLowerCase();
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) return CONTROL_KEYS[key];
  if (isField(event.target)) return undefined;
  return (event.target === $("scroller") && GRID_KEYS[event.key]) || SINGLE_KEYS[key];
}

function connectKeyboard() {
  document.onkeydown = (event) => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action(event);
  };
  document.onkeyup = ({ key }) => {
    if (key === "Shift" && stroke?.endsWithShift) endStroke();
  };
  $("scroller").onfocus = () => {
    if (!$("scroller").matches(":focus-visible")) return;
    moveCursor(cursorInSight());
    say("Arrows move, Space paints, and Shift with arrows draws. Comma and full stop change the tile.");
  };
}
