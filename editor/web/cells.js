// A cell is {x, y, z}, where z counts grids. A box is its top left cell, with a width and a height.

const NEIGHBOURS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
]; // In the order of the bits of a sprite's edges.

const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const moved = (cell, dx, dy) => ({ ...cell, x: cell.x + dx, y: cell.y + dy });
const sameCell = (a, b) => Boolean(a && b) && a.x === b.x && a.y === b.y && a.z === b.z;

function boxAround(a, b = a) {
  const [width, height] = [Math.abs(a.x - b.x) + 1, Math.abs(a.y - b.y) + 1];
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), z: a.z, width, height };
}

function cornersOf({ x, y, z, width, height }) {
  return [
    { x, y, z },
    { x: x + width - 1, y: y + height - 1, z },
  ];
}

function holds(box, { x, y, z }) {
  return z === box.z && x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

function cellsOf({ x: left, y: top, z, width, height }) {
  return range(top, top + height).flatMap((y) => range(left, left + width).map((x) => ({ x, y, z })));
}

// The nearest place for a cell or a box inside a grid of this size.
function keptInside(box, size) {
  return {
    ...box,
    x: clamp(box.x, 0, size.width - (box.width ?? 1)),
    y: clamp(box.y, 0, size.height - (box.height ?? 1)),
  };
}

function lineBetween(from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  const along = (axis, step) => Math.round(((to[axis] - from[axis]) * step) / (steps || 1));
  return range(0, steps + 1).map((step) => moved(from, along("x", step), along("y", step)));
}
