// Choosing, adding, removing and resizing a level's grids.

let sizeShown = ""; // A size that is being typed is replaced only when the grid or its size changes.

function gridName(index) {
  if (GAME.gridsAre === "overlays") return index ? "Overlay" : "Map";
  return GAME.gridsAre === "layers" ? `Layer ${index}` : `Map ${index + 1}`;
}

function showGrid(index) {
  if (!level.grids[index] || index === z) return;
  cancelStroke();
  [z, selection, highlight] = [index, null, null];
  refresh();
  moveCursor(cursor && { ...cursor, z });
}

function isSizeBeingTyped() {
  const { width, height } = level.size(z);
  return $("width").valueAsNumber !== width || $("height").valueAsNumber !== height;
}

function refreshGrids() {
  const [tabs, count, size] = [$("maps"), level.grids.length, level.size(z)];
  $("grids").hidden = GAME.maxGrids === 1 && count === 1;
  $("add").disabled = count >= GAME.maxGrids;
  $("remove").disabled = GAME.gridsAre === "overlays" ? z === 0 : count === 1;
  // The buttons are kept, since a refresh can come between the press and the release of a click on one.
  while (tabs.children.length > count) tabs.lastChild.remove();
  tabs.append(...range(tabs.children.length, count).map((index) => make("button", { onclick: () => showGrid(index) }, gridName(index))));
  [...tabs.children].forEach((button, index) => setPressed(button, index === z));

  const shown = [z, size.width, size.height].join();
  if (shown === sizeShown) return;
  [sizeShown, $("width").value, $("height").value] = [shown, size.width, size.height];
  scrollWithin(tabs, tabs.children[z]);
}

function resize(event) {
  event.preventDefault();
  const chosen = GAME.gridsAre === "maps" ? [z] : [...level.grids.keys()];
  selection = null;
  edit(() => chosen.forEach((index) => level.resize(index, $("width").valueAsNumber, $("height").valueAsNumber, $("anchor").value)));
}

function connectGrids() {
  $("size").onsubmit = resize;
  $("add").onclick = () => {
    if (edit(() => level.addGrid())) showGrid(level.grids.length - 1);
  };
  $("remove").onclick = () => {
    const name = gridName(z);
    selection = null;
    if (edit(() => level.removeGrid(z))) say(`${name} is removed. Undo brings it back.`);
  };
}
