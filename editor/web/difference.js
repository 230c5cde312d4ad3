// What an undo or a redo changed, so that it can be shown even if it was out of sight.

// The first grid that differs, as a box around its changed cells and marks. Undefined if all are alike.
function changedBox(old, now) {
  for (const z of now.grids.keys()) {
    const size = now.size(z);
    if (!old.grids[z] || old.size(z).width !== size.width || old.size(z).height !== size.height)
      return { x: 0, y: 0, z, ...size };
    const marks = Object.values(MARKS).filter((name) => !sameCell(old.marks[name], now.marks[name]));
    const cells = marks
      .map((name) => now.marks[name] ?? old.marks[name])
      .filter((cell) => cell?.z === z && now.tile(cell));
    now.grids[z].rows.forEach((row, y) => {
      const before = old.grids[z].rows[y].cells;
      const xs = row.cells === before ? [] : range(0, size.width).filter((x) => row.cells[x] !== before[x]);
      if (xs.length) cells.push({ x: xs[0], y, z }, { x: xs.at(-1), y, z });
    });
    const corner = (pick) => ({ x: pick(...cells.map(({ x }) => x)), y: pick(...cells.map(({ y }) => y)), z });
    if (cells.length) return boxAround(corner(Math.min), corner(Math.max));
  }
  return undefined;
}

// Where in the new text the change ends.
function endOfChange(old, now) {
  let [same, tail] = [0, 0];
  const shorter = Math.min(old.length, now.length);
  while (same < shorter && old[same] === now[same]) same++;
  while (same + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return now.length - tail;
}

function describeTextChange(old, now) {
  const [before, after] = [old, now].map((text) => statedIn(text.split("\n")));
  const key = [...before.keys(), ...after.keys()].find((each) => before.get(each) !== after.get(each));
  return key ? `${key} is now ${after.get(key) || "not set"}` : "the text has changed";
}
