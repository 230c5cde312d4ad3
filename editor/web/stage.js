// Zooming and scrolling. The canvas is only as large as the stage, and shows what an empty element scrolls over it.

const MOST_ZOOM = 64;
const FITTED_ZOOM = 48; // A small level isn't blown up beyond this.
const PAINTABLE_ZOOM = 24;
const STAGE_MARGIN = 20;

class Stage {
  zoom = 32; // The side of a cell, in pixels.
  size = { width: 1, height: 1 }; // In cells.
  held = null; // The point that the last zoom kept in place, and how the stage was scrolled then.

  layOut(size = this.size) {
    this.size = size;
    Object.assign($("grid").style, { width: `${size.width * this.zoom}px`, height: `${size.height * this.zoom}px` });
    $("zoom").value = this.zoom;
    redraw();
  }

  // The part of the window that shows the level, without scroll bars.
  view() {
    const { left, top } = $("scroller").getBoundingClientRect();
    return new DOMRect(left, top, $("scroller").clientWidth, $("scroller").clientHeight);
  }

  middle() {
    const { left, top, width, height } = this.view();
    return { clientX: left + width / 2, clientY: top + height / 2 };
  }

  // A spot is a place in the window, as events give it. A point is in cells, with fractions.
  pointAt({ clientX, clientY }) {
    const { left, top } = $("grid").getBoundingClientRect();
    return { x: (clientX - left) / this.zoom, y: (clientY - top) / this.zoom };
  }

  cellAt(spot, z) {
    const { x, y } = this.pointAt(spot);
    return { x: Math.floor(x), y: Math.floor(y), z };
  }

  shows({ x, y }) {
    const { left, top, right, bottom } = this.view();
    return holds(
      boxAround(this.cellAt({ clientX: left, clientY: top }), this.cellAt({ clientX: right, clientY: bottom })),
      { x, y },
    );
  }

  bring(point, spot = this.middle()) {
    const there = this.pointAt(spot);
    $("scroller").scrollBy((point.x - there.x) * this.zoom, (point.y - there.y) * this.zoom);
  }

  // A run of zooms holds one point, so the place isn't lost by zooming out until nothing scrolls, and in again.
  zoomTo(zoom, spot = this.middle()) {
    const { left, top } = this.view();
    const state = () =>
      [this.zoom, $("scroller").scrollLeft, $("scroller").scrollTop, spot.clientX - left, spot.clientY - top].join();
    const point = this.held?.state === state() ? this.held.point : this.pointAt(spot);
    this.zoom = clamp(Math.round(zoom), 1, MOST_ZOOM);
    this.layOut();
    this.bring(point, spot);
    this.held = { point, state: state() };
  }

  zoomStep(way, spot) {
    this.zoomTo(this.zoom + way * Math.max(1, this.zoom / 6), spot);
  }

  zoomToFit(axis) {
    const { width, height } = $("stage").getBoundingClientRect();
    return Math.min(FITTED_ZOOM, Math.floor(({ width, height }[axis] - 2 * STAGE_MARGIN) / this.size[axis]));
  }

  showAll() {
    this.zoomTo(Math.min(this.zoomToFit("width"), this.zoomToFit("height")));
  }

  // The first view of a grid. A long, low one scrolls rather than shrinks, and so does any under a finger.
  open(size, cell) {
    this.size = size;
    const across = Math.max(this.zoomToFit("width"), size.width > 3 * size.height ? PAINTABLE_ZOOM : 0);
    this.zoomTo(
      Math.max(
        Math.min(across, this.zoomToFit("height")),
        matchMedia("(pointer: coarse)").matches ? PAINTABLE_ZOOM : 0,
      ),
    );
    this.bring(cell ?? { x: 0, y: 0 });
    this.held = null;
  }

  // Returns a function that brings this view back.
  remember() {
    const [zoom, point] = [this.zoom, this.pointAt(this.middle())];
    return () => {
      this.zoomTo(zoom);
      this.bring(point);
    };
  }

  // Scrolls no further than is needed to see the box, or as much of it as fits.
  reveal({ x, y, width, height }) {
    const [view, grid] = [this.view(), $("grid").getBoundingClientRect()];
    const needed = (from, cells, room) => {
      const [before, after] = [from - STAGE_MARGIN, from + cells * this.zoom + STAGE_MARGIN - room];
      return clamp(0, Math.min(before, after), Math.max(before, after));
    };
    $("scroller").scrollBy(
      needed(grid.left + x * this.zoom - view.left, width, view.width),
      needed(grid.top + y * this.zoom - view.top, height, view.height),
    );
  }
}
