// Reads the values of a game's settings, as games/settings.py does.

const SETTINGS = new Map(GAME.settings.map((setting) => [setting.name, setting]));
const NOT_SETTINGS = ["format", "game", "order", FORMAT.placesKey, ...FORMAT.freeText, ...Object.values(MARKS)];
const YES_NO = new Map(FORMAT.yesNo);

const spelt = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value));

// Python takes the digits of every script. Unicode lists each script's in order, from 0 to 9.
function digitValue(digit) {
  let zero = digit.codePointAt(0);
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return (digit.codePointAt(0) - zero) % 10;
}

// NaN for what Python's `int` or `float` would refuse.
function readNumber(word, whole) {
  const plain = word.replace(/\p{Nd}/gu, digitValue).replace(/(\d)_(?=\d)/g, "$1");
  if (!whole && /^[+-]?inf(inity)?$/.test(plain)) return plain.startsWith("-") ? -Infinity : Infinity;
  return (whole ? /^[+-]?\d+$/ : /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/).test(plain) ? Number(plain) : NaN;
}

// Undefined for a value that the setting can't have.
function readValue(setting, text = "") {
  const word = text.toLowerCase();
  if (typeof setting.default === "string") return setting.choices.find((choice) => choice === word);
  if (typeof setting.default === "boolean") return YES_NO.get(word);
  const number = readNumber(word, setting.whole);
  return setting.low <= number && number <= setting.high ? number : undefined;
}

// Every setting's default, under the preset that the level states.
function defaultsUnder(stated) {
  const usual = Object.fromEntries(GAME.settings.map((setting) => [setting.name, setting.default]));
  const chosen = (setting) => setting.presets[readValue(setting, stated.get(setting.name)) ?? setting.default];
  return Object.assign(usual, ...GAME.settings.map(chosen));
}

// Every setting's value. One that is stated wrongly has its default.
function valuesOf(level) {
  const stated = statedIn(level.head);
  const defaults = defaultsUnder(stated);
  const valueOf = (setting) => readValue(setting, stated.get(setting.name)) ?? defaults[setting.name];
  return Object.fromEntries(GAME.settings.map((setting) => [setting.name, valueOf(setting)]));
}

// A remedy for a misspelt key: the one that shares the most pairs of letters with it, if that is half of them.
function suggestKey(key) {
  const pairs = (word) => new Set(range(0, word.length + 1).map((at) => ` ${word} `.slice(at, at + 2)));
  const typed = pairs(key);
  const likeness = (name) =>
    (2 * [...pairs(name)].filter((pair) => typed.has(pair)).length) / (typed.size + pairs(name).size);
  const [nearest] = [...SETTINGS.keys(), ...NOT_SETTINGS].sort((a, b) => likeness(b) - likeness(a));
  return likeness(nearest) >= 0.5 ? `Did you mean ${nearest}?` : "Remove the line. The game's own are under Settings.";
}
