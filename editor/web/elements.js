// Finding and making the page's elements.

const $ = (id) => document.getElementById(id);
const isField = (element) => element.matches("textarea, select, input:not([type=range], [type=file])");
const setPressed = (button, pressed) => button.setAttribute("aria-pressed", pressed);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Scrolls a list just far enough to show an item. Unlike `scrollIntoView`, it leaves the page where it is.
function scrollWithin(list, item) {
  const [outer, inner] = [list, item].map((element) => element.getBoundingClientRect());
  const needed = (near, far) => Math.min(inner[near] - outer[near], Math.max(0, inner[far] - outer[far]));
  list.scrollBy(needed("left", "right"), needed("top", "bottom"));
}
