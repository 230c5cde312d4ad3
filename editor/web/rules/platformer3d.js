// The 3D platformer's own checks, as in its layout.py.

// The tiles of the stack that a cell is in, from the bottom up.
const stackAt = (level, cell) => level.grids.map((_, z) => level.tile({ ...cell, z }) ?? EMPTY);
const isCube = (char) => Boolean(char) && GAME.rules.solids.includes(char);

Object.assign(RULES, {
  // A mark on the top cube of a stack means the cell above it, which may be in the air over the last layer.
  tileUnderMark(level, mark) {
    const z = mark.z + isCube(level.tile(mark));
    return z === level.grids.length ? level.tile({ ...mark, z: z - 1 }) && EMPTY : level.tile({ ...mark, z });
  },

  *mistakes(level) {
    const { start } = level.marks;
    const below = stackAt(level, start).slice(0, start.z + 1 + isCube(level.tile(start)));
    const floor = below.findLastIndex(isCube);
    const overLava = below.includes(GAME.rules.lava, floor + 1);
    if (floor < 0 || overLava) {
      const cause = overLava ? "is in or over lava" : "has no ground below it";
      yield level.mistakeAtMark("start", `The start ${cause}. Move it above a solid cube.`);
    }
  },
});
