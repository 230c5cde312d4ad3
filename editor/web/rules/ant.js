// The ant needs no start, and begins at 0,0 without one. One that is given must be inside the level.

RULES.mistakes = function* (level) {
  const { start } = level.marks;
  if (start && !level.tile(start)) yield level.mistakeAtMark("start", "The start is outside the level. Move it.");
};
