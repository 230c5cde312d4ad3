// The 2D platformer's own checks, as in its fitting.py and placing.py, and how its settings show in the picture.

const BLOCK = "%";

// The middle of the body, in tiles across, with its feet in this cell and nudged aside if need be.
// It is undefined where the body doesn't fit.
function standingRoom(level, values, { x, y, z }) {
  const { solids, unitsInTile } = GAME.rules;
  const halved = (tiles) => Math.round((tiles / 2) * unitsInTile) / unitsInTile;
  const [half, height] = [halved(values.body_width), 2 * halved(values.body_height)];
  const isWall = (cell) => {
    if (cell.x < 0 || cell.x >= level.size(z).width) return true;
    return cell.y < 0 ? values.ceiling === "closed" : (solids + BLOCK).includes(level.tile(cell));
  };
  const fits = (middle) => {
    const body = boxAround(
      { x: Math.floor(middle - half), y: Math.floor(y + 1 - height), z },
      { x: Math.ceil(middle + half) - 1, y },
    );
    return holds(body, { x, y, z }) && !cellsOf(body).some(isWall);
  };
  // The nearest place that fits is the cell's middle, or has one side of the body against a cell's edge.
  const against = range(-4, 6).flatMap((edge) => [x + edge - half, x + edge + half]);
  return [x + 0.5, ...against].sort((a, b) => Math.abs(a - x - 0.5) - Math.abs(b - x - 0.5)).find(fits);
}

function* roomMistakes(level, values, cells, what) {
  if (cells.some((cell) => standingRoom(level, values, cell) !== undefined)) return;
  const cause = `The player's body, of ${values.body_width} by ${values.body_height} tiles, doesn't fit at ${what}.`;
  yield level.mistakeAt(cells[0], `${cause} Clear the tiles around it, move it, or lower body_width and body_height.`);
}

function* teleportMistakes(level, values) {
  for (const [char, { ends, exits }] of linkedEnds(level)) {
    const unpaired = [...pairingMistakes(level, char, ends, exits)];
    yield* unpaired;
    for (const end of unpaired.length ? [] : exits.length ? exits : ends) {
      yield* roomMistakes(
        level,
        values,
        [...end].sort((a, b) => b.y - a.y),
        `teleport ${char}`,
      );
    }
  }
}

// A patch that isn't a rectangle has an inner corner: a square of four cells, of which it fills three.
function* blockMistakes(level) {
  const square = (cell, step) => cellsOf(boxAround(cell, moved(cell, step, step)));
  const isCorner = (cell) => square(cell, -1).filter((each) => level.tile(each) === BLOCK).length === 3;
  const corners = level
    .cellsWith(BLOCK)
    .flatMap((cell) => square(cell, 1))
    .filter(isCorner);
  const [first] = corners.sort((a, b) => a.y - b.y || a.x - b.x);
  if (first) yield level.mistakeAt(first, `This patch of ${BLOCK} isn't a rectangle. Fill it in, or part it in two.`);
}

Object.assign(RULES, {
  *mistakes(level, values) {
    const { coins, mostCells } = GAME.rules;
    if (level.cellCount() > mostCells)
      yield level.mistakeInGrid(0, `The level is too large. Keep to ${mostCells} cells.`);
    yield* roomMistakes(level, values, [level.marks.start], "the start");
    if (values.finish === "coins" && !level.cellsWith(coins).length) {
      const message = `The finish is coins, but the level has none. Add some as ${coins}, or finish otherwise.`;
      yield new Mistake(message, level.entries.get("finish")?.line ?? level.grids[0].line);
    }
    yield* teleportMistakes(level, values);
    yield* blockMistakes(level);
  },

  startArea(level, values) {
    const { start } = level.marks;
    const { body_width: width, body_height: height } = values;
    const middle = (level.tile(start) && standingRoom(level, values, start)) ?? start.x + 0.5;
    return { x: middle - width / 2, y: start.y + 1 - height, width, height };
  },

  plans(level, values) {
    const { width, height } = level.size(0);
    const { goal } = level.marks;
    return [
      values.ceiling === "closed" && { x: 0, y: -1 / 2, width, height: 2 / 3, colour: "#61452e" },
      values.finish === "column" && goal && { x: goal.x, y: 0, width: 1, height, colour: "#ffd04066" },
    ].filter(Boolean);
  },
});
