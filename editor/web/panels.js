// The palette and the form of settings. Both show the state that editor.js keeps.

// A slot is the characters that share a button: one tile, or the numbers of a linked one.
function paletteButton(slot) {
  const icon = make("canvas", { width: GAME.sprite, height: GAME.sprite });
  icon.style.background = rgb(GAME.background);
  const take = () => {
    const next = slot[(slot.indexOf(brush) + 1) % slot.length];
    brush = slot.length === 1 || slot.includes(brush) ? next : level.nextToLink(slot);
    picking = false;
  };
  return make("button", { value: slot[0], onclick: () => choose(take) }, icon, make("code"));
}

function refreshPalette() {
  GAME.slots.forEach((slot, index) => {
    const button = $("palette").children[index];
    const inHand = slot.includes(brush);
    if (inHand) button.value = brush;
    const tile = TILES.get(button.value);
    const again = slot.length > 1 ? " Click again for the next number." : "";
    Object.assign(button, { ariaPressed: inHand && !picking, ariaLabel: spaced(tile.name) });
    button.title = `${spaced(tile.name)}: ${tile.description}${again}`;
    button.lastChild.textContent = slot.length > 1 ? `${slot[0]}-${slot.at(-1)}` : slot;
    const pen = button.firstChild.getContext("2d");
    pen.reset();
    drawSprite(pen, tile.char, ALL_EDGES, 0, 0, GAME.sprite);
    if (inHand) $("brush").replaceChildren(make("b", {}, spaced(tile.name)), tile.description + again);
  });
}

function settingField(setting) {
  const { name, description, expects } = setting;
  const choices = typeof setting.default === "boolean" ? ["yes", "no"] : setting.choices;
  const onchange = ({ target }) => change(() => level.setEntry(name, target.value.trim()));
  const options = choices.length ? ["", ...choices].map((value) => make("option", { value }, value)) : [];
  const field = make(options.length ? "select" : "input", { name, onchange }, ...options);
  return make("label", { title: `${description} Give ${expects}.` }, name, field);
}

function makeSettings() {
  let group = $("settings");
  for (const setting of GAME.settings) {
    if (setting.heading) {
      group = make("details", { name: "heading" }, make("summary", {}, setting.heading, make("span")));
      $("settings").append(group);
    }
    group.append(settingField(setting));
  }
}

// A setting that the level doesn't state shows its default, which follows the preset.
function refreshSettings() {
  const defaults = level.defaults();
  for (const setting of GAME.settings) {
    const field = $("settings").querySelector(`label > [name="${setting.name}"]`);
    const stated = level.entry(setting.name)?.value ?? "";
    const usual = spelt(defaults[setting.name]);
    if (field.options) {
      field.options[0].textContent = `(${usual})`;
      field.value = stated && spelt(readValue(setting, stated) ?? stated);
    } else {
      Object.assign(field, { placeholder: usual, value: stated });
    }
    field.classList.toggle("stated", Boolean(stated));
  }
  for (const group of $("settings").querySelectorAll("details")) {
    const count = group.querySelectorAll(".stated").length;
    group.querySelector("span").textContent = count ? ` (${count} set)` : "";
  }
}
