// Choosing, adding, removing and resizing a level's grids.

let mapViews = []; // For each map that has been shown, what brings its zoom and its place back.
let sizeShown = ""; // A size that is being typed is replaced only when the grid or its size changes.

function gridName(index) {
  if (GAME.gridsAre === "overlays") return index ? "Overlay" : "Map";
  return GAME.gridsAre === "layers" ? `Layer ${index}` : `Map ${index + 1}`;
}

function showGrid(index) {
  if (!level.grids[index] || index === z) return;
  cancelStroke();
  mapViews[z] = stage.remember();
  [z, selection, highlight] = [index, null, null];
  refresh();
  // Layers and overlays lie over one another, and so share one view.
  if (GAME.gridsAre === "maps" && mapViews[z]) mapViews[z]();
  else if (GAME.gridsAre === "maps") stage.open(level.size(z));
  moveCursor(cursor && { ...cursor, z });
}

function isSizeBeingTyped() {
  const { width, height } = level.size(z);
  return $("width").valueAsNumber !== width || $("height").valueAsNumber !== height;
}

// A size isn't part of the level until Resize is pressed. Until then, Undo in its field takes back only the typing.
function dropTypedSize() {
  if (!document.activeElement.matches("#size input") || !isSizeBeingTyped()) return false;
  sizeShown = "";
  refreshGrids();
  return true;
}

function refreshGrids() {
  const [tabs, count, size] = [$("maps"), level.grids.length, level.size(z)];
  $("grids").hidden = GAME.maxGrids === 1 && count === 1;
  $("add").disabled = count >= GAME.maxGrids;
  $("remove").disabled = GAME.gridsAre === "overlays" ? z === 0 : count === 1;
  // The buttons are kept, since a refresh can come between the press and the release of a click on one.
  while (tabs.children.length > count) tabs.lastChild.remove();
  tabs.append(
    ...range(tabs.children.length, count).map((index) =>
      make("button", { onclick: () => showGrid(index) }, gridName(index)),
    ),
  );
  [...tabs.children].forEach((button, index) => setPressed(button, index === z));

  const shown = [z, size.width, size.height].join();
  if (shown === sizeShown) return;
  [sizeShown, $("width").value, $("height").value] = [shown, size.width, size.height];
  for (const index of [z - 1, z + 1, z]) if (tabs.children[index]) scrollWithin(tabs, tabs.children[index]);
}

function resize(event) {
  event.preventDefault();
  const chosen = GAME.gridsAre === "maps" ? [z] : [...level.grids.keys()];
  selection = null;
  edit(() => level.resize(chosen, $("width").valueAsNumber, $("height").valueAsNumber, $("anchor").value));
}

function connectGrids() {
  $("size").onsubmit = resize;
  $("add").onclick = () => {
    if (edit(() => level.addGrid())) showGrid(level.grids.length - 1);
  };
  $("remove").onclick = () => {
    const name = gridName(z);
    [selection, mapViews] = [null, []];
    if (!edit(() => level.removeGrid(z))) return;
    if (GAME.gridsAre === "maps") stage.open(level.size(z));
    say(`${name} is removed. Undo brings it back.`);
  };
}
