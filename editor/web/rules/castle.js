// The castle's own checks, as in its prepare.py. Any tile may be in either grid, and the overlay is on top.

// The cells of the map whose topmost tile of one sort is among `chars`. Enemies and the ground are such sorts.
function cellsShowing(level, chars, isOfSort) {
  const isCovered = (cell) => cell.z === 0 && isOfSort(level.tile({ ...cell, z: 1 }) ?? EMPTY);
  return level.cellsWith(chars).filter((cell) => !isCovered(cell));
}

RULES.mistakes = function* (level, values) {
  const { obstacles, doors, notGround, enemies, mostSide, mostEnemies, mostDoors } = GAME.rules;
  const [map, overlay = map] = level.grids.map((_, z) => level.size(z));
  if (Math.max(map.width, map.height) > mostSide) {
    yield level.mistakeInGrid(
      0,
      `The level is ${map.width} x ${map.height}. Keep it within ${mostSide} x ${mostSide}.`,
    );
  }
  if (overlay.width > map.width || overlay.height > map.height) {
    yield level.mistakeInGrid(1, "The second grid is larger than the first. Make them one size.");
  }

  const isGround = (char) => char !== EMPTY && !notGround.includes(char);
  const groundAt = (cell) => [1, 0].map((z) => level.tile({ ...cell, z }) ?? EMPTY).find(isGround) ?? EMPTY;
  const inObstacle = "is in a wall, a door or furniture. Move it onto open floor.";
  for (const [name, cell] of Object.entries(level.marks)) {
    if (!level.tile({ ...cell, z: 0 }))
      yield level.mistakeAtMark(name, `The ${name} is outside the level. Move it onto open floor.`);
    else if (obstacles.includes(groundAt(cell))) yield level.mistakeAtMark(name, `The ${name} ${inObstacle}`);
  }

  const isEnemy = (char) => Object.values(enemies).join("").includes(char);
  const present = cellsShowing(level, enemies[values.difficulty], isEnemy);
  for (const cell of present)
    if (obstacles.includes(groundAt(cell))) yield level.mistakeAt(cell, `This enemy ${inObstacle}`);
  for (const [cells, most, what] of [
    [present, mostEnemies, "enemies"],
    [cellsShowing(level, doors, isGround), mostDoors, "doors"],
  ]) {
    if (cells.length > most)
      yield level.mistakeAt(cells[most], `The level has ${cells.length} ${what}. Keep to ${most} at most.`);
  }
};
