"use strict";

/** A second press of a heading reverses the order. Rows without a value stay last. */
function sortBy(heading) {
  const way = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = way > 0 ? "ascending" : "descending";
  const body = heading.closest("table").tBodies[0];
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const order = (...rows) => {
    const [one, other] = rows.map((row) => row.cells[heading.cellIndex].dataset.sort);
    if (one === undefined || other === undefined) return (one === undefined) - (other === undefined);
    return way * (heading.cellIndex ? one - other : byName(one, other));
  };
  body.append(...[...body.rows].sort(order));
}

for (const button of document.querySelectorAll("#summary th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}

const levels = new Map();
const room = document.querySelector("#summary").offsetWidth - 4;
for (const root of document.querySelectorAll(".map")) {
  const map = new LevelMap(root, room);
  const controls = root.querySelector(".player");
  levels.set(root.closest(".level").id, { map, player: controls && new Player(controls, new MapReplay(map)) });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-place], [data-replay]");
  const id = link?.hash?.slice(1) ?? link?.closest(".level").id;
  if (!levels.has(id)) return;
  const { map, player } = levels.get(id);
  event.preventDefault();
  // So that the browser's Back returns to the list.
  if (!link.closest(".level")) history.pushState(null, "", `#${id}`);
  document.getElementById(id).scrollIntoView();
  if (link.dataset.place) {
    map.point(link.dataset.place.split(",").map(Number));
    map.viewport.focus({ preventScroll: true });
  } else {
    player.choose(+link.dataset.replay);
    player.start();
    player.play.focus({ preventScroll: true });
  }
});

addEventListener("beforeprint", () => levels.forEach(({ map }) => map.layOutForPrint()));
