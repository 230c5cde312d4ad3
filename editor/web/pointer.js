// The mouse, pens and fingers on the grid. A finger taps to paint, and its swipe is left to the browser to scroll.

const WHEEL_STEP = 30; // A touchpad's pinch arrives as many small turns of the wheel.

let pointer = null; // The one that is down: its `id`, and whether it `drags` or may turn out to be a tap.
let pinch = null;
let wheelTurned = 0;

const swipeDraws = () => $("swipe").getAttribute("aria-pressed") === "true";

function pressPointer(event) {
  if (!event.isPrimary) return dropPointer();
  const cell = stage.cellAt(event, z);
  if (event.button === 2 || event.altKey) return pickTile(cell);
  if (event.button !== 0) return;
  pointer = { id: event.pointerId, drags: event.pointerType !== "touch" || swipeDraws() };
  if (!pointer.drags) return;
  $("grid").setPointerCapture(event.pointerId);
  beginStroke(cell);
}

function movePointer(event) {
  const isHovering = event.pointerType !== "touch" && !stroke;
  if (isHovering || (pointer?.id === event.pointerId && pointer.drags)) moveCursor(stage.cellAt(event, z));
}

function releasePointer(event) {
  if (pointer?.id !== event.pointerId) return;
  if (pointer.drags) endStroke();
  else tap(stage.cellAt(event, z));
  pointer = null;
}

// The browser has begun to scroll, or a second finger has come down.
function dropPointer() {
  if (pointer?.drags) cancelStroke();
  pointer = null;
}

function leaveGrid(event) {
  if (event.pointerType !== "touch" && !stroke) moveCursor(null);
}

// Two fingers zoom, and carry the point between them along.
function followPinch(event) {
  if (event.touches.length !== 2) {
    pinch = null;
    return;
  }
  if (event.cancelable) event.preventDefault();
  const [a, b] = event.touches;
  const spread = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
  const between = { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
  pinch ??= { zoomBySpread: stage.zoom / spread, point: stage.pointAt(between) };
  stage.zoomTo(pinch.zoomBySpread * spread);
  stage.bring(pinch.point, between);
}

function turnWheel(event) {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  wheelTurned += event.deltaY;
  if (Math.abs(wheelTurned) < WHEEL_STEP) return;
  stage.zoomStep(-Math.sign(wheelTurned), event);
  wheelTurned = 0;
}

function connectPointer() {
  Object.assign($("grid"), {
    onpointerdown: pressPointer,
    onpointermove: movePointer,
    onpointerup: releasePointer,
    onpointercancel: dropPointer,
    onpointerleave: leaveGrid,
    oncontextmenu: (event) => event.preventDefault(),
  });
  for (const name of ["touchstart", "touchmove", "touchend"])
    $("scroller").addEventListener(name, followPinch, { passive: false });
  $("scroller").addEventListener("wheel", turnWheel, { passive: false });
  $("swipe").onclick = () => setPressed($("swipe"), !swipeDraws());
}
