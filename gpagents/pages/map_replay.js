"use strict";

/** Things that are further apart in two looks, in cells, have jumped and not moved. */
const LONGEST_GLIDE = 4;

/** A stage for `Player` that draws a replay of playtesting/report/replays.py on a `LevelMap`. */
class MapReplay {
  constructor(map) {
    this.map = map;
    this.sprites = JSON.parse(map.root.querySelector(".sprites").textContent);
  }

  load(replay) {
    const [xs, ys, zs] = [replay.x, replay.y, replay.z].map((steps) => sums(steps).map((n) => n / replay.units));
    Object.assign(this, { replay, xs, ys, zs, looks: sums(replay.looks), changesShown: null });
    // The first replay's way is on the map already, as its route.
    if (this.hasShown) this.drawWay();
    this.hasShown = true;
  }

  drawWay() {
    const { map, xs, ys, zs } = this;
    const paths = map.sheets.map(() => []);
    zs.forEach((z, n) => {
      const goesOn = n && map.sheetFor(z) === map.sheetFor(zs[n - 1]);
      paths[map.sheetFor(z)]?.push(`${goesOn ? "L" : "M"}${xs[n]} ${ys[n]}`);
    });
    map.sheets.forEach((sheet, z) => sheet.querySelector(".replayed").setAttribute("d", paths[z].join("")));
  }

  show(moment, frame) {
    const { map } = this;
    const [x, y, z] = [this.xs[moment], this.ys[moment], this.zs[moment]];
    const [left, top, right, bottom] = this.replay.body;
    map.select(map.sheetFor(z));
    // A player outside the map stays half in sight at its edge.
    const within = (at, side) => Math.min(Math.max(at, 0), side);
    const corner = { x: within(x, map.size.width) + left, y: within(y, map.size.height) + top };
    for (const sheet of map.sheets) {
      const width = sheet === map.sheet ? right - left : 0;
      withAttributes(sheet.querySelector(".body"), { ...corner, width, height: bottom - top });
    }
    this.showChanges(frame);
    this.showThings(frame);
    map.say(`Player at ${[x, y, z].slice(0, map.root.dataset.grids === "layers" ? 3 : 2).map(Math.floor)}`);
    map.follow([x, y]);
  }

  /** Uncover the picture without them in the cells whose tiles are away. */
  showChanges(frame) {
    const changes = this.replay.changes.filter(([when]) => when <= frame);
    if (changes.length === this.changesShown) return;
    this.changesShown = changes.length;
    const away = this.map.sheets.map(() => new Set());
    for (const [, x, y, z, isAway] of changes) away[this.map.sheetFor(z)][isAway ? "add" : "delete"](`M${x} ${y}h1v1h-1z`);
    this.map.sheets.forEach((sheet, z) => sheet.querySelector(".away")?.setAttribute("d", [...away[z]].join("")));
  }

  /** Each is placed between where two looks found it. */
  showThings(frame) {
    const { looks, replay } = this;
    const look = lastUpTo(looks, frame);
    const share = (frame - looks[look]) / (looks[look + 1] - looks[look]) || 0;
    const [now = [], next = []] = replay.things.slice(look, look + 2);
    const group = this.map.sheet.querySelector(".things");
    while (group.children.length > now.length) group.lastChild.remove();
    while (group.children.length < now.length) group.append(svgElement("image", { preserveAspectRatio: "none" }));
    now.forEach(([number, sprite, ...box], index) => {
      const later = next.find((thing) => thing[0] === number)?.slice(2) ?? box;
      const glides = Math.hypot(later[0] - box[0], later[1] - box[1]) < LONGEST_GLIDE * replay.units;
      const [x, y, width, height] = box.map((value, n) => (value + glides * share * (later[n] - value)) / replay.units);
      const image = withAttributes(group.children[index], { x, y, width, height });
      // Setting the same address again would load the image again.
      if (image.getAttribute("href") !== this.sprites[sprite]) image.setAttribute("href", this.sprites[sprite]);
    });
  }
}
