// Required places: the cells and boxes that every winning route should touch. Each is a pair of corners.

const PLACE_CELL = "[0-9]+(?: ?, ?[0-9]+){1,2}";
const PLACE = new RegExp(`^(${PLACE_CELL})(?: ?(?:to|-|\\.\\.) ?(${PLACE_CELL}))?(?: and | |$)`, "i");
const BLANKS = new RegExp(`[${BLANK}]+`, "gu");

const cornerOf = (pick, a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y), z: pick(a.z, b.z) });
const speltCell = ({ x, y, z }, withZ = z) => (withZ ? [x, y, z] : [x, y]).join(",");

// As `read_places` in levels/required.py.
function readPlaces({ value, line }) {
  const squeezed = (text) => strip(text.replace(BLANKS, " "));
  const places = [];
  for (let rest = squeezed(squeezed(value).replace(/[([]|[)\]] ?,?/g, " ")); rest;) {
    const [whole, first, last = first] = PLACE.exec(rest) ?? [];
    if (!whole)
      throw new Mistake(
        `"${rest.slice(0, 40)}" isn't a cell or a box. Give cells such as 5,1 and boxes such as 7,0 to 9,2.`,
        line,
      );
    if (places.length === FORMAT.most.places)
      throw new Mistake(`There are over ${FORMAT.most.places} required places. Keep fewer.`, line);
    const corners = [first, last].map((corner) => readCell({ value: corner, line }));
    places.push([cornerOf(Math.min, ...corners), cornerOf(Math.max, ...corners)]);
    rest = rest.slice(whole.length);
  }
  return places;
}

// The line stays as it was typed unless the places change.
function setPlaces(level, places) {
  const spell = (all) =>
    all.map((place) => [...new Set(place.map((cell) => speltCell(cell, place[1].z)))].join(" to ")).join("  ");
  if (spell(places) !== spell(level.places)) level.head = withEntry(level.head, FORMAT.placesKey, spell(places));
  level.places = places;
}

// The part of a place that lies in grid z, as a box. Undefined if there is none.
function placeIn(level, [low, high], z) {
  const { width, height } = level.size(z);
  const [first, last] = [
    cornerOf(Math.max, low, { x: 0, y: 0, z }),
    cornerOf(Math.min, high, { x: width - 1, y: height - 1, z }),
  ];
  return first.x <= last.x && first.y <= last.y && first.z <= last.z ? boxAround(first, last) : undefined;
}

// After a change of shape. `move` gives a place's new corners, and what is cut off is dropped.
function movePlaces(level, move) {
  const cut = (place) => {
    const parts = level.grids.map((_, z) => placeIn(level, place, z)).filter(Boolean);
    return parts.length ? [[cornersOf(parts[0])[0], cornersOf(parts.at(-1))[1]]] : [];
  };
  setPlaces(level, level.places.map(move).flatMap(cut));
}

// Makes a box a required place. If some already overlap it, they are removed instead. Returns whether it was added.
function togglePlace(level, box) {
  const [first, last] = cornersOf(box);
  const isApart = ([low, high]) => ["x", "y", "z"].some((axis) => high[axis] < first[axis] || low[axis] > last[axis]);
  const isNew = level.places.every(isApart);
  setPlaces(level, isNew ? [...level.places, [first, last]] : level.places.filter(isApart));
  return isNew;
}
