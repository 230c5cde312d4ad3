// The fields for the name and the settings. Each keystroke goes straight into the text, whatever else that holds.

// In a setting, a semicolon would begin a comment.
const valueIn = (field) => strip(FORMAT.freeText.includes(field.name) ? field.value : field.value.replaceAll(";", ""));

// The change is made to the text from before the typing began, so an entry that is emptied and retyped keeps its line.
function typeInField({ target: field }) {
  const gesture = field.options ? null : field;
  commit(withEntry(versions.textBefore(gesture).split("\n"), field.name, valueIn(field)).join("\n"), gesture);
}

function settingField({ name, description, expects, choices, default: usual }) {
  const values = typeof usual === "boolean" ? ["yes", "no"] : choices;
  // The first option is the default, and the last shows a value in the text that isn't one of the choices.
  const options = [
    make("option", { value: "" }),
    ...values.map((value) => make("option", { value }, value)),
    make("option", { disabled: true }),
  ];
  const field = values.length
    ? make("select", {}, ...options)
    : make("input", { autocomplete: "off", autocapitalize: "off" });
  Object.assign(field, { name, oninput: typeInField, title: `Give ${expects}.` });
  return make("label", {}, name, field, make("small", {}, description));
}

function makeFields() {
  $("name").oninput = typeInField;
  let group = $("settings");
  for (const setting of GAME.settings) {
    if (setting.heading) {
      group = make("details", {}, make("summary", {}, setting.heading, make("span")));
      $("settings").append(group);
    }
    group.append(settingField(setting));
  }
}

// A field that already means this value is left alone, or it would lose a space at its end.
function showInField(field, value) {
  if (valueIn(field) !== value) field.value = value;
}

// A setting that the level doesn't state shows its default, which follows the preset.
function refreshFields() {
  const stated = statedIn(versions.text.split("\n"));
  const defaults = defaultsUnder(stated);
  showInField($("name"), stated.get("name") ?? "");
  for (const field of $("settings").querySelectorAll("input, select")) {
    const typed = stated.get(field.name) ?? "";
    const value = readValue(SETTINGS.get(field.name), typed);
    const isWrong = stated.has(field.name) && value === undefined;
    const usual = spelt(defaults[field.name]);
    if (field.options) {
      field.firstChild.textContent = `(${usual})`;
      field.value = spelt(value ?? "");
      Object.assign(field.lastChild, { textContent: typed, hidden: !isWrong }, isWrong && { selected: true });
    } else {
      field.placeholder = usual;
      showInField(field, typed);
    }
    field.classList.toggle("stated", stated.has(field.name));
    field.setAttribute("aria-invalid", isWrong);
  }
  for (const group of $("settings").querySelectorAll("details")) {
    const count = group.querySelectorAll(".stated").length;
    group.querySelector("span").textContent = count ? ` (${count} set)` : "";
  }
}
