// The kinds of line in a level file. Entries can be read and set here even while the rest holds a mistake.

const FORMAT = GAME.format;
// Blanks and letters are Python's, which differ a little from JavaScript's \s and \w.
const BLANK = String.raw`\p{White_Space}\x1c-\x1f`;
const KEY = String.raw`[A-Za-z][\p{L}\p{N}_.\-]*`;
const IS_BLANK = new RegExp(`[${BLANK}]`, "u");
const ENTRY = new RegExp(`^(${KEY})[${BLANK}]*=(.*)$`, "su");
const HEADING = new RegExp(`^\\[[${BLANK}]*grid[${BLANK}]*\\]`, "iu");
const ENTRY_WITHOUT_SIGN = new RegExp(`^[a-z_]+[${BLANK}:]+[^${BLANK}]+$`, "u");

// Something that gpagents would refuse. Its `line` counts from 1, and some have a `cell` too.
class Mistake extends Error {
  constructor(message, line, cell) {
    super(message);
    Object.assign(this, { line, cell });
  }
}

function strip(text) {
  let [from, to] = [0, text.length];
  while (from < to && IS_BLANK.test(text[from])) from++;
  while (from < to && IS_BLANK.test(text[to - 1])) to--;
  return text.slice(from, to);
}

const plainText = (text) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
const contentOf = (line) => strip(line.split(";", 1)[0]);
const isHeading = (line) => HEADING.exec(contentOf(line))?.[0] === contentOf(line);

function readEntry(line) {
  const [, typed, rest] = ENTRY.exec(strip(line)) ?? [];
  if (!typed) return null;
  const key = typed.toLowerCase();
  const [value] = FORMAT.freeText.includes(key) ? [rest] : rest.split(";", 1);
  return { key, value: strip(value), comment: rest.slice(value.length) };
}

function linesAboveGrids(lines) {
  const end = lines.findIndex(isHeading);
  return end < 0 ? lines : lines.slice(0, end);
}

// The value of each key, as typed. Of two lines with one key, the first counts.
function statedIn(lines) {
  return new Map(
    linesAboveGrids(lines)
      .map(readEntry)
      .filter(Boolean)
      .reverse()
      .map(({ key, value }) => [key, value]),
  );
}

// An empty value removes the entry. A comment beside it stays.
function withEntry(lines, key, value) {
  const entries = linesAboveGrids(lines).map(readEntry);
  const at = entries.findIndex((entry) => entry?.key === key);
  const line = [value && `${key} = ${value}`, entries[at]?.comment].filter(Boolean).join(" ");
  const from = at < 0 ? entries.findLastIndex(Boolean) + 1 || entries.length : at;
  return lines.slice(0, from).concat(line || [], lines.slice(at < 0 ? from : from + 1));
}

// How many of the first lines are a title, as `title_length` in levels/lines.py decides.
function titleLength(lines) {
  const written = [...lines.keys()].filter((index) => strip(lines[index])).slice(0, FORMAT.titleLines + 1);
  const isContent = (text) =>
    text.startsWith(";") || [ENTRY, HEADING, ENTRY_WITHOUT_SIGN].some((kind) => kind.test(text));
  const endsTitle = (index, rank) => {
    if (rank === written.length - 1) return true;
    const [text, below] = [strip(lines[index]), strip(lines[written[rank + 1]])];
    return isContent(text) || !isProse(text, [...text].length === [...below].length && !isContent(below));
  };
  return written.find(endsTitle) ?? lines.length;
}

// Rows of a grid can spell words too, but have no spaces, and are as wide as the next.
function isProse(text, mayBeRow) {
  const { length } = [...text];
  const words = (text.toLowerCase().match(/[\p{L}\p{Nl}\p{No}]+/gu) ?? []).filter((word) => new Set(word).size > 2);
  const isMostlyWords = 2 * [...words.join("")].length > length;
  return length <= FORMAT.longestTitle && words.length > 0 && (text.includes(" ") || (!mayBeRow && isMostlyWords));
}
