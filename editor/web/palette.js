// The palette. A slot is the characters that share a button: one tile, or the numbers of a linked one.

const spaced = (name) => name.replaceAll("_", " ");
const slotOf = (char) => GAME.slots.findIndex((slot) => slot.includes(char));

// Of a linked tile's numbers, this is one that waits for its other end, or else one that isn't in use.
function firstChoice(slot) {
  if (slot.length === 1) return slot;
  const linked = linkedEnds(level);
  const having = (count) => [...slot].find((char) => linked.get(char).ends.length === count);
  return having(1) ?? having(0) ?? slot[0];
}

function takeSlot(slot) {
  takeBrush(slot.includes(brush) ? slot[(slot.indexOf(brush) + 1) % slot.length] : firstChoice(slot));
}

// Takes the slot that lies so many steps from that of `char`.
function stepBrush(steps, char = brush) {
  if (slotOf(char) >= 0) takeSlot(GAME.slots.at((slotOf(char) + steps) % GAME.slots.length));
}

function makePalette() {
  for (const slot of GAME.slots) {
    const icon = make("canvas", { width: GAME.sprite, height: GAME.sprite });
    icon.style.background = rgb(GAME.background);
    const button = make("button", { onclick: () => takeSlot(slot) }, icon, make("span"), make("code"));
    $("palette").append(button);
    showTile(button, slot[0]);
  }
}

function showTile(button, char) {
  const { name, description } = TILES.get(char);
  const [icon, caption, code] = button.children;
  Object.assign(button, { value: char, title: description });
  button.setAttribute("aria-label", spaced(name));
  [caption.textContent, code.textContent] = [spaced(name), char];
  icon.getContext("2d").clearRect(0, 0, icon.width, icon.height);
  drawSprite(icon.getContext("2d"), char, ALL_EDGES, 0, 0, GAME.sprite);
}

function refreshPalette() {
  const inHand = $("palette").children[slotOf(brush)];
  if (inHand.getAttribute("aria-pressed") !== "true") scrollWithin($("palette"), inHand);
  for (const button of $("palette").children) setPressed(button, button === inHand);
  showTile(inHand, brush);
}
